format: 1
title: The Smaller
prompts: true
input:
  - line: {a: 1..1000000, b: 1..1000000}
generate:
  random: {count: 4}
solutions:
  solutions/asks.py: AC
  solutions/prints_both.py: WA
