# A course's own tests: doctest, unittest and pytest. They import the module `runs`.
title: Run-length encoding
tests: [examples.txt, test_encode.py, test_decode.py]
samples: [examples, test_encode]
groups:
  encode: {cases: [examples, test_encode], points: 40, scoring: each}
  decode: {cases: test_decode, points: 60, scoring: each}
solutions:
  one_digit.py: WA
