"""With a baseline, only what got worse fails."""

import json

import pytest
from harness import ADD, SUM_CASES

BURN = "import time\nwhile time.process_time() < {}: pass\n" + ADD


@pytest.fixture(autouse=True)
def baseline(cli):
    cli.write(SUM_CASES | {"problem.yaml": "limits: {time: 1s}"}, "problems/sum")
    cli.write({"right.py": ADD, "half.py": "print(3)", "unbuilt.py": "("}, "s/sum")
    cli("grade", "s", "--baseline", "b.json", "--update-baseline")


def changes(cli, *paths, status):
    document = json.loads(
        cli("grade", *(paths or ["s"]), "--baseline", "b.json", "--json", "-", status=status).stdout
    )
    return [
        (change["kind"], change["solution"].removeprefix("s/sum/"), change["case"])
        for change in document["changes"]
    ]


def test_known_failures_pass_and_the_file_is_stable(cli):
    before = (cli.folder / "b.json").read_bytes()
    assert changes(cli, status=0) == []
    cli("grade", "s", "--baseline", "b.json", "--update-baseline", "--no-cache")
    assert (cli.folder / "b.json").read_bytes() == before


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ({"s/sum/right.py": "print(42)"}, [("worse", "right.py", "1"), ("worse", "right.py", None)]),
        ({"s/sum/half.py": "print(42)"}, [("worse", "half.py", "1"), ("better", "half.py", "2")]),
        ({"s/sum/half.py": "("}, [("worse", "half.py", None)]),
        ({"s/sum/new.py": "print(3)"}, [("worse", "new.py", "2")]),
        ({"problems/sum/2.out": "43"}, [("worse", "right.py", "2"), ("worse", "right.py", None)]),
        ({"problems/sum/3.in": "2 2", "problems/sum/3.out": "4"}, [("worse", "half.py", "3")]),
    ],
)
def test_what_got_worse_is_named(cli, edit, expected):
    cli.write(edit)
    assert changes(cli, status=1) == expected


def test_improvements_pass(cli):
    cli.write({"half.py": ADD, "unbuilt.py": ADD, "new.py": ADD}, "s/sum")
    assert changes(cli, status=0) == [
        ("better", "half.py", "2"),
        ("better", "half.py", None),
        ("better", "unbuilt.py", None),
    ]


def test_a_solution_has_gone_but_one_outside_the_batch_has_not(cli):
    assert changes(cli, "s/sum/right.py", status=0) == changes(cli, "s", "--shard=1/2", status=0) == []
    (cli.folder / "s/sum/half.py").unlink()
    assert changes(cli, status=1) == changes(cli, "s/sum/right.py", status=1) == [("worse", "half.py", None)]


def test_updating_from_a_part_keeps_the_rest(cli):
    cli("grade", "s/sum/right.py", "--baseline", "b.json", "--update-baseline")
    assert changes(cli, status=0) == []


def test_it_serves_from_another_folder(cli):
    cli("grade", ".", "--baseline", "../b.json", cwd=cli.folder / "s")
    cli("grade", cli.folder / "s", "--baseline", "b.json")


def test_a_slowdown_is_reported_and_noise_at_the_limit_is_no_failure(cli):
    cli.write({"s/sum/right.py": BURN.format(0.85)})
    assert [kind for kind, *_ in changes(cli, status=0)] == ["slower"]
    cli("grade", "s", "--baseline", "b.json", "--update-baseline")
    cli.write({"s/sum/right.py": BURN.format(1.05)})
    assert [kind for kind, *_ in changes(cli, status=0)] == ["slower", "slower"]
    cli.write({"s/sum/right.py": BURN.format(9)})
    assert ("worse", "right.py", "1") in changes(cli, status=1)


@pytest.mark.parametrize(
    "content",
    ["", "<<<<<<< HEAD", "[]", '{"format": 1}', '{"format": 9}', "[" * 99_999],
    ids=lambda text: text[:12],
)
def test_a_damaged_baseline_is_refused_and_kept(cli, content):
    cli.write({"b.json": content})
    for flags in ((), ("--update-baseline",)):
        assert "b.json" in cli("grade", "s", "--baseline", "b.json", *flags, status=2).stderr
    assert (cli.folder / "b.json").read_text() == content


def test_a_score_that_is_no_number_cannot_excuse_a_fall(cli):
    cli.write({"b.json": (cli.folder / "b.json").read_text().replace("100.0", "NaN")})
    assert "damaged" in cli("grade", "s", "--baseline", "b.json", status=2).stderr


def test_a_slip_on_the_command_line_neither_replaces_nor_skips_it(cli):
    assert "would overwrite" in cli("grade", "s", "--baseline", "b.json", "--json", "b.json", status=2).stderr
    assert "empty" in cli("grade", "s", "--baseline", "", status=2).stderr


def test_a_missing_baseline(cli):
    assert "--update-baseline" in cli("grade", "s", "--baseline", "other.json", status=2).stderr


def test_a_judge_error_is_never_recorded(cli):
    before = (cli.folder / "b.json").read_bytes()
    cli.write({"problems/sum/checker.py": "1 / 0"})
    cli("grade", "s", "--baseline", "b.json", "--update-baseline", status=2)
    assert (cli.folder / "b.json").read_bytes() == before
