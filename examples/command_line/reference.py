import sys


def copy_column(number, rows, out):
    for row in rows:
        print("".join(row.split()[number - 1 : number]), file=out)


if len(sys.argv) == 2:
    copy_column(int(sys.argv[1]), sys.stdin, sys.stdout)
elif len(sys.argv) == 4:
    try:
        with open(sys.argv[2]) as rows, open(sys.argv[3], "w") as out:
            copy_column(int(sys.argv[1]), rows, out)
    except OSError as error:
        sys.exit(f"cannot open {error.filename}")
else:
    print("usage: column N [IN OUT]", file=sys.stderr)
    sys.exit(2)
