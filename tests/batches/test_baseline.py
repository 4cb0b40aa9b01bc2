"""With a baseline, only what got worse fails."""

import json

import pytest
from harness import ADD, SUM_CASES, eventually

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
@pytest.mark.slow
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
    assert changes(cli, status=1) == [("worse", "half.py", None)]
    assert changes(cli, "s/sum/right.py", status=0) == []


def test_updating_from_a_part_keeps_the_rest(cli):
    cli("grade", "s/sum/right.py", "--baseline", "b.json", "--update-baseline")
    assert changes(cli, status=0) == []


def test_nothing_is_worse_than_the_first_baseline(cli):
    report = cli("grade", "s", "--baseline=first.json", "--update-baseline").stdout
    assert "Known failures\n  s/sum/half.py" in report and "✓ Nothing got worse" in report
    assert "Worse" not in report


def test_it_serves_from_another_folder(cli):
    cli("grade", ".", "--baseline", "../b.json", cwd=cli.folder / "s")
    cli("grade", cli.folder / "s", "--baseline", "b.json")


@pytest.mark.slow
def test_a_slowdown_is_reported_and_an_edit_past_the_limit_fails(cli):
    cli.write({"s/sum/right.py": BURN.format(0.85)})
    assert [kind for kind, *_ in changes(cli, status=0)] == ["slower"]
    cli("grade", "s", "--baseline", "b.json", "--update-baseline")
    cli.write({"s/sum/right.py": BURN.format(1.05)})
    assert ("worse", "right.py", "1") in changes(cli, status=1)


def test_one_that_breaks_while_its_neighbour_is_mended_fails(cli):
    cli.write({"right.py": "print(3)", "half.py": ADD}, "s/sum")
    assert ("worse", "right.py", "2") in changes(cli, status=1)


@pytest.mark.parametrize(
    "content",
    ["", "<<<<<<< HEAD", "[]", '{"format": 1}', '{"format": 9}', "[" * 99_999],
    ids=lambda text: text[:12],
)
@pytest.mark.slow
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
    done = cli("grade", "s", "--baseline", "b.json", "--update-baseline", "--html=out.html", status=2)
    assert "✗ 2 solutions could not be judged" in done.stdout
    assert "2 solutions could not be judged</h1>" in (cli.folder / "out.html").read_text()
    assert "Nothing got worse" not in done.stdout + (cli.folder / "out.html").read_text()
    assert (cli.folder / "b.json").read_bytes() == before


def rename(cli, old, new):
    (cli.folder / old).rename(cli.folder / new)


def rename_case(cli, old, new):
    for ending in (".in", ".out"):
        rename(cli, f"problems/sum/{old}{ending}", f"problems/sum/{new}{ending}")


def test_deleting_the_case_that_fails_is_worse_until_it_is_accepted(cli):
    cli.write({"s/sum/right.py": "print(1 + 2)"})
    rename_case(cli, "2", "../../2")
    assert changes(cli, status=1) == [
        ("better", "half.py", None),
        ("worse", "half.py", "2"),
        ("worse", "right.py", "2"),
    ]
    cli("grade", "s", "--baseline", "b.json", "--update-baseline")
    assert changes(cli, status=0) == []


def test_an_update_lists_what_it_accepted(cli):
    cli.write({"s/sum/right.py": "print(42)"})
    (cli.folder / "s/sum/unbuilt.py").unlink()
    report = cli("grade", "s", "--baseline", "b.json", "--update-baseline", "--junit=out.xml").stdout
    for words in ("was AC, now WA", "it has gone", "✓ Accepted 2 solutions that got worse"):
        assert words in report
    assert "Nothing got worse" not in report
    assert "<failure" not in (cli.folder / "out.xml").read_text()


def test_renames_change_nothing_in_the_whole_or_in_any_shard(cli):
    rename(cli, "s/sum/half.py", "s/sum/second half.py")
    rename(cli, "s/sum/unbuilt.py", "s/sum/a.py")
    rename_case(cli, "2", "0")
    rename_case(cli, "1", "2")
    for shard in ("1/1", "1/2", "2/2"):
        assert changes(cli, "s", "--shard", shard, status=0) == []
    cli("grade", "s", "--shard=2/2", "--baseline", "b.json", "--update-baseline")
    assert changes(cli, status=0) == []


def test_a_copy_of_a_failing_solution_is_new(cli):
    cli.write({"s/sum/copy.py": "print(3)"})
    assert changes(cli, status=1) == [("worse", "copy.py", "2")]


def test_a_baseline_without_digests_opens_and_matches_by_name(cli):
    solutions = {
        "s/sum/half.py": {"verdict": "WA", "score": 0.0, "failures": {"2": "WA"}},
        "s/sum/right.py": {"verdict": "AC", "score": 100.0},
        "s/sum/unbuilt.py": {"verdict": "CE", "score": 0.0},
    }
    solutions = {path: {"problem": "sum", "slowest_s": 0.5} | each for path, each in solutions.items()}
    cli.write({"b.json": json.dumps({"format": 1, "cases": {"sum": ["1", "2"]}, "solutions": solutions})})
    assert changes(cli, status=0) == []
    rename_case(cli, "1", "../../1")
    assert changes(cli, status=1) == [("worse", "half.py", "1"), ("worse", "right.py", "1")]


def test_shards_that_update_one_baseline_lose_nothing(cli):
    gate = cli.folder / "gate"
    waits = f"import os, time\nopen({str(gate)!r}, 'x')\nend = time.time() + 20\n"
    waits += f"while os.path.exists({str(gate)!r}) and time.time() < end: time.sleep(0.01)\n"
    cli.write({"t/a/one.py": waits, "t/b/one.py": "", "problems/one/1.in": "", "problems/one/1.out": ""})
    cli.write({"problems/one/problem.yaml": "limits: {time: 20s}"})
    update = ("grade", "t", "--baseline=new.json", "--update-baseline", "--no-sandbox")
    with cli.start(*update, "--shard=1/2") as first:
        eventually(gate.exists)
        cli(*update, "--shard=2/2")
        gate.unlink()
    assert first.returncode == 0
    assert list(json.loads((cli.folder / "new.json").read_text())["solutions"]) == [
        "t/a/one.py",
        "t/b/one.py",
    ]


def test_part_of_the_cases_cannot_stand_for_all(cli):
    cli("run", "sum", "s/sum/right.py", "--case=1", "--json=part.json")
    assert "only some cases" in cli("merge", "part.json", "--baseline=b.json", status=2).stderr
