format: 1
title: The Magic Park
source: BZOJ 1187, HNOI 2007
limits:
  time: 1s
  memory: 162MiB
  languages:
    python: {time_factor: 5, extra_memory: 128MiB}
    pypy: {time_factor: 5, extra_memory: 128MiB}
    java: {time_factor: 2, extra_memory: 128MiB}
    kotlin: {time_factor: 2, extra_memory: 128MiB}
    javascript: {time_factor: 2, extra_memory: 128MiB}
reference: reference.py
include: [../lib/plugdp, ../lib/boards, ../lib/search]
input:
  - line: {n: 2..100, m: 2..6}
  - grid: {rows: n, columns: m, values: -1000..1000, draw: numbers}
generate:
  random-01: generator.py 1 --size 3 3 --low -9 --high 9
  random-02: generator.py 2 --size 4 5 --low -9 --high 9
  random-03: generator.py 3 --size 7 6 --low -99 --high 99
  random-04: generator.py 4 --size 100 2 --low -1000 --high 1000
  random-05: generator.py 5 --size 100 3 --low -1000 --high 1000
  random-06: generator.py 6 --size 61 4 --low -1000 --high 1000
  random-07: generator.py 7 --size 99 5 --low -400 --high 1000
  random-08: generator.py 8 --size 100 6 --low -1 --high 1
  random-09: generator.py 9 --size 100 6 --low -1000 --high -1
  random-10: generator.py 10 --size 100 6 --low -1000 --high 400
  random-11: generator.py 11 --size 100 6 --low -400 --high 1000
  random-12: generator.py 12 --size 100 6 --low -1000 --high 1000
solutions:
  solutions/right.cpp: AC
  solutions/zero_start.cpp: WA
  solutions/early_close.cpp: WA
  solutions/corner.cpp: WA
  solutions/drops_losses.cpp: WA
