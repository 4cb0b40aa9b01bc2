format: 1
title: Eat the Trees
source: HDU 1693
limits:
  time: 2s
  memory: 32MiB
  languages:
    python: {time_factor: 5, extra_memory: 128MiB}
    pypy: {time_factor: 5, extra_memory: 128MiB}
    java: {time_factor: 2, extra_memory: 128MiB}
    kotlin: {time_factor: 2, extra_memory: 128MiB}
    javascript: {time_factor: 2, extra_memory: 128MiB}
reference: reference.py
include: [../lib/plugdp, ../lib/boards, ../lib/search]
input:
  - line: {t: 1..10}
  - repeat:
      times: t
      each:
        - line: {n: 1..11, m: 1..11}
        - grid:
            rows: n
            columns: m
            values: 0..1
            draw: {0: {text: "██", style: grey42}, 1: {text: "♣ ", style: green}}
generate:
  random-01: generator.py 1 --boards 10 --size 4 4 --blocked 15 --scatter 0
  random-02: generator.py 2 --boards 10 --size 5 6 --blocked 10 --scatter 0
  random-03: generator.py 3 --boards 10 --size 11 3 --blocked 10 --scatter 0
  random-04: generator.py 4 --boards 10 --size 4 11 --blocked 20 --scatter 0
  random-05: generator.py 5 --boards 10 --scatter 0
  random-06: generator.py 6 --boards 10 --size 11 11 --blocked 30 --scatter 0
  random-07: generator.py 7 --boards 10 --size 11 11 --blocked 12 --scatter 0
  random-08: generator.py 8 --boards 10 --size 11 11 --blocked 4 --scatter 0
solutions:
  solutions/right.cpp: AC
  solutions/overflow.cpp: WA
  solutions/stale_table.cpp: WA
  solutions/wrapping_rows.cpp: WA
  solutions/singular.cpp: WA
  solutions/plain_search.cpp: TLE
