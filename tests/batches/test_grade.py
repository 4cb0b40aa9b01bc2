"""Finding submissions, and the result cache."""

import json
import signal
import sqlite3
import zipfile

import pytest
from harness import ADD, SUM_CASES, eventually

import judge


@pytest.fixture(autouse=True)
def problems(cli, monkeypatch):
    monkeypatch.setenv("JUDGE_CACHE_DIR", str(cli.folder / ".cache"))
    cli.write(SUM_CASES | {"problem.yaml": "limits: {time: 500ms}", "reference.py": ADD}, "problems/sum")
    cli.write(SUM_CASES, "problems/add_two")


def graded(cli, *args, status=0):
    return json.loads(cli("grade", *args, "--json", "-", status=status).stdout)


def rows(document, *keys):
    return [tuple(result[key] for key in keys) for result in document["results"]]


def ran(document):
    return [
        (each["solution"], case["name"])
        for each in document["results"]
        for case in each["cases"]
        if not case.get("cached")
    ]


@pytest.mark.slow
def test_a_class(cli):
    cli.write(
        {
            "s01/SUM.PY": ADD,
            "s01/src/Add-Two.py": "print(3)",
            "s02/sum/main.py": "import part",
            "s02/sum/part.py": ADD,
            "s03/first try.py": b"\xef\xbb\xbf#!/usr/bin/python\r\n#  Judge : Sum\r\nsum(range(10**9))",
            "s04/sum.py": "print(",
            "s04/notes.txt": "",
            "s04/.sum.py": "",
        },
        "class",
    )
    assert rows(graded(cli, "class", status=1), "author", "problem", "verdict", "solution") == [
        ("s01", "add_two", "WA", "class/s01/src/Add-Two.py"),
        ("s01", "sum", "AC", "class/s01/SUM.PY"),
        ("s02", "sum", "AC", "class/s02/sum"),
        ("s03", "sum", "TLE", "class/s03/first try.py"),
        ("s04", "sum", "CE", "class/s04/sum.py"),
    ]


def test_a_repository_is_graded_without_its_problems(cli):
    cli.write({"solutions/sum/a.py": ADD, "solutions/sum/b.py": "print(0)", "problems/lib/shared.py": ""})
    assert rows(graded(cli, ".", status=1), "solution", "verdict") == [
        ("solutions/sum/a.py", "AC"),
        ("solutions/sum/b.py", "WA"),
    ]


def test_what_matches_no_problem_is_listed_after_the_rest_is_graded(cli):
    cli.write({"s/sum.py": ADD, "s/tools/plot.py": "", "s/x.py": "# judge: summ"})
    document = graded(cli, "s", status=2)
    assert (document["unmatched"], rows(document, "verdict")) == (
        ["s/tools/plot.py", "s/x.py"],
        [("AC",)],
    )
    for options in ([], ["--plan"]):
        assert "add_two, sum" in " ".join(cli("grade", "s", *options, status=2).stdout.split())
    assert graded(cli, "s", "--ignore", "tools", "--ignore", "x.*")["unmatched"] == []
    assert len(graded(cli, "s", "--problem", "problems/add_two", status=1)["results"]) == 3


@pytest.mark.parametrize(
    ("names", "authors"),
    [
        (
            [
                "Week 1/Ann Lee_17_assignsubmission_file_/sum.py",
                "Week 1/李 明_18_assignsubmission_file/sum (1).py",
            ],
            ["Ann Lee", "李 明"],
        ),
        (
            ["Ann_17_assignsubmission_file_sum.py", "Ann_18_assignsubmission_file_sum.py"],
            ["Ann (17)", "Ann (18)"],
        ),
        (["leeann_1234_56789_sum.py", "rayb_LATE_1235_56790_add_two-1.py"], ["leeann", "rayb"]),
        (["Lab_alee_attempt_2026-10-01-09-30-00_sum.py"], ["alee"]),
        (["export/s01/sum.py", "export/s02/sum.py"], ["s01", "s02"]),
    ],
)
def test_a_course_site_s_zip(cli, names, authors):
    with zipfile.ZipFile(cli.folder / "class.zip", "w") as archive:
        for name in names:
            archive.writestr(name, ADD)
        archive.writestr("__MACOSX/._sum.py", "junk")
    assert rows(graded(cli, "class.zip"), "author", "solution") == [
        (author, f"class.zip/{name}") for author, name in zip(authors, names, strict=True)
    ]


@pytest.mark.parametrize(
    "authors",
    [
        {"s01/hw1/sum.py": "s01", "s01/hw2/add_two.py": "s01", "s02/old/sum.py": "s02", "s02/sum.py": "s02"},
        {"sum/b.py": "", "sum/s01/a.py": "s01"},
        {"s01/sum/main.py": "s01", "s02/sum/other.py": "s02"},
    ],
)
def test_whose_submission_it_is(cli, authors):
    cli.write(dict.fromkeys(authors, "# Judge: Kattis\n" + ADD), "c")
    assert rows(graded(cli, "c"), "author") == [(author,) for author in authors.values()]


def test_no_hand_in_vanishes(cli):
    cli.write(
        {
            "s01/main.py": "# judge: sum\n" + ADD,
            "s01/add_two.py": ADD,
            "s02/sum.py.txt": ADD,
            "s03/sum.py": ADD,
            "s03/sum.txt": "",
        },
        "c",
    )
    cli.write({"s04/sum/main.py": ADD, "s05/" + "d/" * 35 + "x.py": ""}, "c")
    (cli.folder / "c/s04/sum/loop").symlink_to("loop")
    (cli.folder / "c/s06").symlink_to("s03")
    document = graded(cli, "c", status=2)
    assert rows(document, "solution", "verdict") == [
        ("c/s01", "AC"),
        ("c/s01/add_two.py", "AC"),
        ("c/s02/sum.py.txt", "CE"),
        ("c/s03/sum.py", "AC"),
        ("c/s04/sum", "AC"),
    ]
    assert [label[:5] for label in document["unmatched"]] == ["c/s05", "c/s06"]


def test_a_zip_that_leaves_its_folder_is_refused(cli):
    with zipfile.ZipFile(cli.folder / "class.zip", "w") as archive:
        archive.writestr("../sum.py", ADD)
    assert "sum.py" in cli("grade", "class.zip", status=2).stderr
    assert not list(cli.folder.rglob("sum.py"))


def test_nothing_broken_stops_the_batch(cli):
    cli.write(
        {
            "c/s01/sum.py": ADD,
            "c/s02/sum.zip": "not a zip",
            "c/s03/add_two.py": ADD,
            "c/s04/x": "",
            "problems/add_two/3.in": "",
        }
    )
    (cli.folder / "c/s04/sum.py").symlink_to("../../problems/sum/reference.py")
    assert rows(graded(cli, "c", status=2), "author", "verdict") == [
        ("s01", "AC"),
        ("s02", "CE"),
        ("s03", "JE"),
        ("s04", "CE"),
    ]


@pytest.mark.parametrize("path", ["empty", "missing"])
def test_nothing_to_grade(cli, path):
    cli.write({"empty/notes.txt": ""})
    assert path in cli("grade", path, status=2).stderr


@pytest.mark.slow
def test_only_what_changed_runs_again(cli):
    cli.write({"s/sum.py": ADD, "s/add_two.py": "print(3)"})
    first = graded(cli, "s", status=1)
    second = graded(cli, "s", status=1)
    assert (len(ran(first)), ran(second)) == (4, [])
    assert second["results"][0]["cases"][1]["evidence"] == first["results"][0]["cases"][1]["evidence"]
    cli.write({"s/add_two.py": ADD + "#"})
    assert ran(graded(cli, "s")) == [("s/add_two.py", "1"), ("s/add_two.py", "2")]
    cli.write({"problems/sum/2.out": "43\n"})
    assert ran(graded(cli, "s", status=1)) == [("s/sum.py", "2")]
    for change in ({"problem.yaml": "limits: {time: 3s}"}, {"checker.py": ""}, {"checker.py": "#"}):
        cli.write(change, "problems/add_two")
        assert len(ran(graded(cli, "s", status=1))) == 2
    assert (
        len(ran(graded(cli, "s", "--no-cache", status=1)))
        == len(ran(graded(cli, "s", "--no-sandbox", status=1)))
        == 4
    )


@pytest.mark.slow
def test_doubtful_results_are_not_kept(cli):
    cli.write({"s/sum.py": "import time\nwhile time.process_time() < 0.4: pass\n" + ADD, "s/add_two.py": ADD})
    cli.write({"problems/add_two/checker.py": "1 / 0"})
    assert len(ran(graded(cli, "s", status=2))) == len(ran(graded(cli, "s", status=2))) == 4


@pytest.mark.slow
@pytest.mark.parametrize(
    "damage",
    [lambda data: b"rubbish" * 999, lambda data: data[:5000], lambda data: data.replace(b'"WA"', b'"AC"')],
)
def test_a_damaged_cache_is_rebuilt(cli, damage):
    cli.write({"s/sum.py": "print(0)"})
    graded(cli, "s", status=1)
    database = cli.folder / ".cache/results.sqlite"
    database.write_bytes(damage(database.read_bytes()))
    assert [len(ran(graded(cli, "s", status=1))) for _ in range(2)] == [2, 0]


def test_the_cache_is_bounded(cli, monkeypatch):
    from judge.judging.result_cache import ResultCache

    monkeypatch.setattr("judge.judging.result_cache.LARGEST_CACHE", 200_000)
    for number in range(60):
        with ResultCache() as cache:
            cache.put(str(number), "build", "x" * 20_000)
    assert 20_000 < (cli.folder / ".cache/results.sqlite").stat().st_size <= 200_000


@pytest.mark.slow
def test_a_killed_batch_goes_on_where_it_stopped(cli):
    cli.write({f"c/{n}/sum.py": f"import time; time.sleep(0.1); print({n})" for n in range(20)})

    def saved():
        try:
            return (
                sqlite3.connect(f"file:{cli.folder}/.cache/results.sqlite?mode=ro", uri=True)
                .execute("SELECT * FROM results")
                .fetchall()
            )
        except sqlite3.Error:
            return []

    with cli.start("grade", "c", "-j1") as first:
        eventually(lambda: len(saved()) > 3)
        first.send_signal(signal.SIGKILL)
    resumed, whole = graded(cli, "c", status=1), graded(cli, "c", "--no-cache", status=1)
    assert 0 < len(ran(resumed)) < 37
    verdicts = [
        [case["verdict"] for each in document["results"] for case in each["cases"]]
        for document in (resumed, whole)
    ]
    assert verdicts[0] == verdicts[1]


@pytest.mark.slow
def test_shards_merge_into_the_whole(cli):
    cli.write({f"c/{n}/sum.py": f"print({n})" for n in range(5)})
    for part in (1, 2, 3):
        cli("grade", "c", "--shard", f"{part}/3", "--json", f"{part}.json", status=1)
    merged = json.loads(cli("merge", "3.json", "1.json", "2.json", "--json", "-", status=1).stdout)
    whole = graded(cli, "c", status=1)
    for each in whole["results"]:
        each["cases"] = [
            {key: value for key, value in case.items() if key != "cached"} for case in each["cases"]
        ]
    assert merged == whole
    assert "shard 2/3 is missing" in cli("merge", "1.json", "3.json", status=2).stderr
    assert "not valid JSON" in cli("merge", "c/1/sum.py", status=2).stderr


def test_from_python(cli, monkeypatch):
    cli.write({"s/sum.py": ADD, "s/add_two.py": "print(3)"})
    monkeypatch.chdir(cli.folder)
    batch = judge.grade("s")
    assert ([result.verdict for result in batch.results], batch.passed) == (["WA", "AC"], False)
    assert judge.grade(["s"], baseline="known.json", update_baseline=True).passed
