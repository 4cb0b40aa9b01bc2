format: 1
title: Wall
source: BZOJ 3753
limits:
  time: 2s
  memory: 256MiB
  languages:
    python: {time_factor: 5, extra_memory: 128MiB}
    pypy: {time_factor: 5, extra_memory: 128MiB}
    java: {time_factor: 2, extra_memory: 128MiB}
    kotlin: {time_factor: 2, extra_memory: 128MiB}
    javascript: {time_factor: 2, extra_memory: 128MiB}
reference: reference.py
include: [../lib/plugdp, ../lib/boards]
input:
  - line: {n: 1..10, m: 1..10}
  - grid: {name: worth, rows: n, columns: m, values: -10^6..10^6, draw: numbers}
  - grid:
      name: marks
      rows: n
      columns: m
      values: 0..2
      draw: {0: "·   ", 1: {text: "out ", style: red}, 2: {text: "in  ", style: green}}
  - require: max(worth) >= 0
  - require: max(marks) == 2
generate:
  random-01: generator.py 1 --size 3 4 --largest 9 --negative 50 --marked 30 --scatter 0
  random-02: generator.py 2 --size 4 4 --largest 9 --negative 25 --marked 30 --scatter 0
  random-03: generator.py 3 --size 6 7 --largest 99 --negative 50 --marked 15 --scatter 0
  random-04: generator.py 4 --size 10 3 --largest 1000 --negative 50 --marked 20 --scatter 0
  random-05: generator.py 5 --size 4 10 --largest 1000 --negative 50 --marked 20 --scatter 0
  random-06: generator.py 6 --size 9 9 --largest 1 --negative 50 --marked 20 --scatter 0
  random-07: generator.py 7 --size 10 10 --largest 1000000 --negative 75 --marked 50 --scatter 0
  random-08: generator.py 8 --size 10 10 --largest 1000000 --negative 25 --marked 30 --scatter 0
  random-09: generator.py 9 --size 10 10 --largest 1000000 --negative 50 --marked 15 --scatter 1
  random-10: generator.py 10 --size 10 10 --largest 1000000 --negative 50 --marked 50 --scatter 1
  random-11: generator.py 11 --size 10 10 --largest 1000000 --negative 75 --marked 5 --scatter 0
  random-12: generator.py 12 --size 10 10 --largest 1000000 --negative 50 --marked 0 --scatter 0
solutions:
  solutions/right.cpp: AC
  solutions/zero_start.cpp: WA
  solutions/touching.cpp: WA
  solutions/holes.cpp: WA
  solutions/early_close.cpp: WA
