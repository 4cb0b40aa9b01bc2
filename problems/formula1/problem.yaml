format: 1
title: Formula 1
source: Ural 1519
limits:
  time: 1s
  memory: 64MiB
  languages:
    python: {time_factor: 5, extra_memory: 128MiB}
    pypy: {time_factor: 5, extra_memory: 128MiB}
    java: {time_factor: 2, extra_memory: 128MiB}
    kotlin: {time_factor: 2, extra_memory: 128MiB}
    javascript: {time_factor: 2, extra_memory: 128MiB}
reference: reference.py
include: [../lib/plugdp, ../lib/boards, ../lib/search]
input:
  - line: {n: 2..12, m: 2..12}
  - grid:
      rows: n
      columns: m
      chars: ".*"
      draw: {".": {text: "· ", style: green}, "*": {text: "██", style: grey42}}
generate:
  random-01: generator.py 1 --size 5 6 --blocked 10 --scatter 0
  random-02: generator.py 2 --size 7 7 --blocked 6 --scatter 0
  random-03: generator.py 3 --size 9 8 --blocked 10 --scatter 0
  random-04: generator.py 4 --size 9 11 --blocked 15 --scatter 0
  random-05: generator.py 5 --size 12 12 --blocked 40 --scatter 0
  random-06: generator.py 6 --size 12 12 --blocked 25 --scatter 0
  random-07: generator.py 7 --size 12 12 --blocked 15 --scatter 0
  random-08: generator.py 8 --size 12 12 --blocked 4 --scatter 0
solutions:
  solutions/right.cpp: AC
  solutions/overflow.cpp: WA
  solutions/small_table.cpp: WA
  solutions/early_close.cpp: WA
  solutions/corner.cpp: WA
  solutions/plain_search.cpp: TLE
