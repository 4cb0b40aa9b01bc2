format: 1
title: Two Colours
checker: {program: checker.py, protocol: icpc}
input:
  - line: {n: 2..30}
  - tree: {nodes: n}
generate:
  random: {count: 6}
solutions:
  solutions/alternating.py: WA
