format: 1
title: Drawing Circles
source: BZOJ 2170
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
include: [../lib/plugdp, ../lib/boards, ../lib/search]
input:
  - line: {n: 1..20, m: 1..12}
  - grid:
      rows: n
      columns: m
      chars: ".*#"
      draw: {".": {text: "· ", style: green}, "*": {text: "* ", style: yellow}, "#": {text: "██", style: grey42}}
generate:
  random-01: generator.py 1 --size 5 5 --marked 12 --swapped 0
  random-02: generator.py 2 --size 6 7 --marked 15 --swapped 0
  random-03: generator.py 3 --size 3 12 --marked 10 --swapped 0
  random-04: generator.py 4 --size 9 9 --marked 10 --swapped 0
  random-05: generator.py 5 --size 20 5 --marked 10 --swapped 0
  random-06: generator.py 6 --size 13 12 --marked 8 --swapped 0
  random-07: generator.py 7 --size 20 12 --marked 35 --swapped 0
  random-08: generator.py 8 --size 20 12 --marked 20 --swapped 0
  random-09: generator.py 9 --size 20 12 --marked 10 --swapped 0
  random-10: generator.py 10 --size 20 12 --marked 4 --swapped 0
  random-11: generator.py 11 --size 19 11 --marked 3 --swapped 30
solutions:
  solutions/right.cpp: AC
  solutions/overflow.cpp: WA
  solutions/wrong_modulus.cpp: WA
  solutions/any_crossing.cpp: WA
  solutions/hashes_anywhere.cpp: WA
