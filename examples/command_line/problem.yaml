# A command-line tool: its cases give arguments and files, and expect a status, stderr and a written file.
title: One Column
scoring: each
cases:
  sample-column:
    description: prints one column of stdin
    hint: Count from one.
    args: ["2"]
    stdin: "a b\nc d\n"
    stdout: "b\nd\n"
  sample-no-argument:
    description: explains itself when it has no argument
    status: 2
    stderr: {contains: usage}
  short-row:
    description: prints an empty line for a row that is too short
    hint: A row may have fewer words than the number of the column.
    args: ["2"]
    stdin: "a b\nc\nd e\n"
    stdout: "b\n\ne\n"
  from-file:
    description: reads one file and writes another
    args: ["1", in.txt, out.txt]
    given: {in.txt: data/rows.txt}
    writes: {out.txt: data/first.txt}
    stdout: ""
  missing-file:
    description: names a file that it cannot open
    args: ["1", absent.txt, out.txt]
    status: nonzero
    stderr: {regex: 'cannot open .*absent\.txt'}
solutions:
  solutions/counts_from_zero.py: WA
