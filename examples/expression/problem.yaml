format: 1
title: Without Repeats
driver: expression
generate:
  random: {count: 4}
solutions:
  solutions/in_place.py: WA
  solutions/sorts.py: WA
