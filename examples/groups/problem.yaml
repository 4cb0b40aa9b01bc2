format: 1
title: Best Stretch
limits: {time: 1s}
input:
  - line: {n: 1..4000}
  - array: {length: n, values: -9..9}
generate:
  positive: {run: "stretch.py {seed} 20 1", count: 2}
  positive-single: stretch.py 1 1 1
  small: {run: "stretch.py {seed} 20 -9", count: 3}
  large: stretch.py 1 4000 -9
groups:
  positive: {points: 20}
  small: {points: 30, scoring: each}
  large: {points: 50, needs: [positive, small]}
solutions:
  solutions/everything.py: {verdict: WA, score: 20}
  solutions/every_stretch.py: {verdict: TLE, score: 50}
