format: 1
title: Long Words
data: [words.txt]
input:
  - line: {n: 1..9}
generate:
  random: {count: 3}
solutions:
  solutions/counts_line_break.py: WA
