title: Leap Year
prompts: true
input:
  - line: {year: 1583..9999}
