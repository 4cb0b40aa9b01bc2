format: 1
title: The Larger, in ANSI C
flags: {c: -O0 -Wall -Wextra -Werror -ansi -pedantic}
input:
  - line: {a: 1..1000000, b: 1..1000000}
generate:
  random: {count: 4}
solutions:
  solutions/c99_comment.c: CE
