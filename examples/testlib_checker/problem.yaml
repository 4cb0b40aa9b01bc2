format: 1
title: Order of Tasks
checker: {program: checker.cpp, protocol: testlib}
input:
  - line: {n: 2..30, m: 1..n-1}
  - graph: {nodes: n, edges: m, directed: true, acyclic: true}
generate:
  random: {count: 6}
solutions:
  solutions/by_waiting.py: WA
