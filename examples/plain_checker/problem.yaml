format: 1
title: Closest Pair
input:
  - line: {n: 2..100}
  - array: {length: n, values: 1..1000}
generate:
  random: {count: 20}
solutions:
  solutions/last_pair.py: AC
  solutions/neighbours.py: WA
