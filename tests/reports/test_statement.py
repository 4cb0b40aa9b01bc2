"""`judge show` fills in the markers of a Library Checker statement."""

import json

import pytest

INFO = 'timelimit = 1.0\n[[tests]]\nname = "example.in"\nnumber = 1\n[params]\nN_MAX = 200_000\n'
TASK = """\
## @{keyword.statement}
@{lang.en}
Add them.
@{lang.ja}
足してください。
@{lang.end}
## @{keyword.constraints}
N < @{param.N_MAX} < @{param.OTHER}
@{example.example_00}
"""
FILLED = """\
## Problem statement
Add them.
## Constraints
N < 200000 < @{param.OTHER}
Input of `example_00`:

```
1 2
```
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("task", "shown"),
    [
        (TASK, FILLED),
        ("\ufeff" + TASK.replace("\n", "\r\n"), FILLED),
        ("@{lang.ja}\n足してください。\n@{lang.end}\n", "足してください。\n"),
    ],
)
def test_markers_are_filled_in(cli, task, shown):
    programs = ["checker.cpp", "verifier.cpp", "sol/correct.cpp", "common/random.h", "common/testlib.h"]
    cli.write(dict.fromkeys(programs, ""), "p")
    cli.write({"info.toml": INFO, "task.md": task.encode(), "gen/example_00.in": "1 2\n"}, "p")
    assert cli("show", "p").stdout.endswith(shown)
    assert json.loads(cli("show", "p", "--json").stdout)["problem"]["statement"] == shown


def test_the_statement_of_another_format_is_left_alone(cli):
    cli.write({"1.in": "", "1.out": "", "problem.yaml": "", "statement.md": TASK}, "p")
    assert cli("show", "p").stdout.endswith(TASK)
