format: 1
title: Sum of a List
limits:
  time: 2s
  memory: 256MiB

# What a case holds, from top to bottom. It serves to validate, generate and shrink.
input:
  - line: {n: 1..1000}
  - array: {length: n, values: -10^9..10^9}

# The cases that `judge generate` makes, from small to large. reference.py answers them.
generate:
  random: {count: 20}

# Outputs are compared line by line. Where several are right, write a checker.py: it
# gets the input, the output and the answer as files, and exits with 0 or, to reject, 1.
# checker: {float: 1e-6}

# Solutions that `judge verify` holds to a verdict.
# solutions:
#   solutions/overflow.cpp: WA
#   solutions/slow.py: TLE
