import json
from importlib.util import find_spec

import pytest
from harness import ADD, needs

from judge.formats.loading import load_problem

NEW = "problem_format_version: 2025-09\nname: Sum\nlimits: {time_limit: 1}\n"
SMALL_ONLY = "a, b = map(int, input().split())\nprint(a + b if a < 10 else 0)\n"


def cases(**pairs):
    """`secret__g__1=5` is the case secret/g/1, whose input is `5 5`."""
    files = {}
    for name, number in pairs.items():
        path = "data/" + name.replace("__", "/")
        files |= {f"{path}.in": f"{number} {number}\n", f"{path}.ans": f"{2 * number}\n"}
    return files


DATA = cases(sample__1=1, secret__1=2, secret__2=20)
LEGACY = DATA | {"problem.yaml": "name: Sum\n", ".timelimit": "1\n"}


def validator(body):
    return (
        "import sys\ngiven, answer, feedback = sys.argv[1:4]\n"
        "def write(name, text): open(feedback + name, 'w').write(str(text))\n" + body
    )


def scoring(name, value, status=42):
    return validator(f"write({name!r}, {value!r})\nsys.exit({status})")


def test_a_package_is_read_without_writing_into_it(cli):
    folder = cli.write(
        LEGACY | cases(secret__10=3) | {"data/secret/.gitkeep": "", "data/secret/-x.in": ""}, "p"
    )
    before = sorted(folder.rglob("*"))
    cli.write({"my.py": SMALL_ONLY})
    result = cli.result("p", "my.py")
    assert [(case["name"], case["verdict"]) for case in result["cases"]] == [
        *(("sample/1", "AC"), ("secret/1", "AC"), ("secret/10", "AC"), ("secret/2", "WA"))
    ]
    assert sorted(folder.rglob("*")) == before


@pytest.mark.parametrize(
    ("files", "kind"),
    [
        ({"problem.yaml": ""}, "icpc"),
        ({"problem.yaml": "limits: {memory: 512}\nsource: Somewhere"}, "icpc"),
        ({"problem.yaml": b"\xef\xbb\xbfname: Sum\r\nlicense: cc0\r\n"}, "icpc"),
        ({"domjudge-problem.ini": "timelimit='2'"}, "icpc"),
        ({"problem.yaml": "limits: {time: 1s}"}, "native"),
        ({"problem.yaml": "title: Sum"}, "native"),
        ({}, "plain"),
    ],
)
def test_the_format_is_told_without_a_flag(cli, files, kind):
    assert load_problem(cli.write(DATA | files)).format == kind


@pytest.mark.parametrize("spec", ["name: Sum", "titel: Sum", "validation: check.py\nlimits: {time: 1s}"])
def test_a_typo_in_our_own_spec_is_still_an_unknown_key(cli, spec):
    cli.write({"problem.yaml": spec, "cases/1.in": "", "cases/1.out": ""}, "p")
    assert "problem.yaml:1: unknown key" in cli("show", "p", status=2).stderr


@pytest.mark.parametrize(
    ("flags", "printed", "verdict"),
    [
        ("", "YES\n\n 1.0", "AC"),
        ("", "yes 1", "WA"),
        ("case_sensitive", "YES 1.0", "WA"),
        ("space_change_sensitive", "yes  1.0", "WA"),
        ("float_tolerance 1e-2", "yes 1.009", "AC"),
        ("float_absolute_tolerance 1e-3", "yes 1.009", "WA"),
    ],
)
@pytest.mark.parametrize("where", ["problem.yaml", "data/testdata.yaml", "data/secret/1.yaml"])
@pytest.mark.slow
def test_flags_reach_the_default_validator(cli, flags, printed, verdict, where):
    line = {
        "problem.yaml": f"validator_flags: {flags}",
        "data/testdata.yaml": f"output_validator_flags: {flags}",
        "data/secret/1.yaml": f"output_validator_args: {flags.split()}",
    }[where]
    cli.write({"data/secret/1.in": "", "data/secret/1.ans": "yes 1.0\n", ".timelimit": "1", where: line}, "p")
    cli.write({"my.py": f"print({printed!r})"})
    assert cli.verdict("p", "my.py") == verdict


@pytest.mark.parametrize(
    ("files", "seconds"),
    [
        ({".timelimit": b"\xef\xbb\xbf2.5\r\n"}, 2.5),
        ({"domjudge-problem.ini": "name = 'Sum'\r\ntimelimit='3'\r\n"}, 3),
        ({".timelimit": "4", "problem.yaml": NEW}, 1),
        ({"problem.yaml": "limits: {time_multiplier: 10, time_resolution: 2}"}, 4),
        ({"problem.yaml": "problem_format_version: 2025-09"}, 1),
    ],
)
def test_the_time_limit_is_stated_or_inferred(cli, files, seconds):
    slow = "import time\nwhile time.process_time() < 0.23: pass\n" + ADD
    package = cases(secret__1=1) | {"problem.yaml": "", "submissions/accepted/slow.py": "#!cpython3\n" + slow}
    cli.write(package | files, "p")
    cli.write({"my.py": ADD})
    assert f" {seconds:g} s" in cli("run", "p", "my.py").stdout


def test_no_time_limit_and_nothing_to_infer_it_from(cli):
    cli.write(DATA | {"problem.yaml": "name: Sum"}, "p")
    cli.write({"my.py": ADD})
    assert ".timelimit" in cli("run", "p", "my.py", status=2).stderr
    assert cli.verdict("p", "my.py", "--time-limit", "1s") == "AC"


def test_every_output_validator_must_accept(cli):
    package = {
        "problem.yaml": "validation: custom\nvalidator_flags: a",
        "data/secret/testdata.yaml": "output_validator_flags: b",
        "output_validators/any.py": "import sys\nsys.exit(42)",
        "output_validators/flags/main.py": validator("write('judgemessage.txt', sys.argv[4:])\nsys.exit(43)"),
    }
    cli.write(LEGACY | package, "p")
    cli.write({"my.py": ADD})
    messages = [case["message"] for case in cli.result("p", "my.py")["cases"]]
    assert messages == ["['a']", "['a', 'b']", "['a', 'b']"]


@pytest.mark.parametrize("name", ["score.txt", "score_multiplier.txt"])
def test_a_pass_fail_problem_takes_no_score_from_its_validator(cli, name):
    cli.write(DATA | {"problem.yaml": NEW, "output_validator/v.py": scoring(name, "much")}, "p")
    cli.write({"my.py": ADD})
    result = cli.result("p", "my.py")
    assert (result["verdict"], result["score"]) == ("AC", 100)


SUBTASKS = cases(sample__1=30, secret__a__1=1, secret__a__2=2, secret__b__1=3, secret__b__2=40)


@pytest.mark.slow
def test_legacy_graders_give_subtasks(cli):
    subtask = "on_reject: break\ngrader_flags: min\naccept_score: "
    package = {
        "problem.yaml": "type: scoring",
        ".timelimit": "1",
        "data/testdata.yaml": "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample",
        "data/secret/testdata.yaml": "grader_flags: first_error accept_if_any_accepted",
        "data/secret/a/testdata.yaml": subtask + "30",
        "data/secret/b/testdata.yaml": subtask + "70",
        "submissions/accepted/all.py": ADD,
        "submissions/partially_accepted/small.py": SMALL_ONLY,
    }
    cli.write(SUBTASKS | package, "p")
    done = cli("run", "p", "p/submissions/partially_accepted/small.py", "--json", "-", status=1)
    (result,) = json.loads(done.stdout)["results"]
    assert (result["verdict"], result["score"], result["max_score"]) == ("AC", 30, 100)
    cli("verify", "p")
    cli.write({"submissions/partially_accepted/small.py": ADD}, "p")
    assert "only a part of the score" in " ".join(cli("verify", "p", status=1).stdout.split())


@pytest.mark.parametrize(
    ("a", "b", "score"),
    [
        ("max_score: 30", "max_score: 70", 30),
        ("max_score: 30", "max_score: 70\nscore_aggregation: sum", 65),
        ("max_score: 30\nrequire_pass: sample", "max_score: 70\nscore_aggregation: sum", 35),
        ("scoring: {score: 30}", "scoring: {score: 70, aggregation: min}", 30),
    ],
)
def test_groups_of_2025(cli, a, b, score):
    groups = {"data/secret/a/test_group.yaml": a, "data/secret/b/test_group.yaml": b}
    cli.write(SUBTASKS | groups | {"problem.yaml": NEW + "type: scoring"}, "p")
    cli.write({"my.py": SMALL_ONLY})
    result = cli.result("p", "my.py")
    assert (result["score"], result["max_score"]) == (score, 100)


@pytest.mark.parametrize(
    ("settings", "program", "outcome"),
    [
        ("", scoring("score_multiplier.txt", 0.5), 50),
        ("", scoring("score.txt", 20), 40),
        ("score_aggregation: min", scoring("score.txt", 70), 70),
        ("max_score: unbounded", scoring("score.txt", 500), 1000),
        ("", scoring("score.txt", 51), "for a case worth 50"),
        ("", scoring("score.txt", 1, status=43), "rejected the output, yet"),
        ("", scoring("score.txt", "nan"), "no number"),
        ("", scoring("score_multiplier.txt", 1.5), "within its range"),
        ("score_aggregation: pass-fail", scoring("score.txt", 1), "does not allow"),
        ("max_score: unbounded", scoring("score_multiplier.txt", 1), "no score.txt"),
    ],
)
def test_scores_from_the_validator(cli, settings, program, outcome):
    files = {"data/secret/test_group.yaml": settings, "output_validator/v.py": program}
    cli.write(DATA | files | {"problem.yaml": NEW + "type: scoring"}, "p")
    cli.write({"my.py": ADD})
    result = cli.result("p", "my.py")
    if isinstance(outcome, str):
        assert (result["verdict"], result["score"]) == ("JE", None)
        assert outcome in result["cases"][-1]["message"]
    else:
        assert (result["verdict"], result["score"]) == ("AC", outcome)


@pytest.mark.parametrize(
    ("validation", "verdict", "score"), [("custom score", "AC", 7.5), ("custom", "JE", None)]
)
def test_a_legacy_score_must_be_asked_for(cli, validation, verdict, score):
    spec = f"type: scoring\nvalidation: {validation}"
    cli.write(LEGACY | {"problem.yaml": spec, "output_validators/v.py": scoring("score.txt", 2.5)}, "p")
    cli.write({"my.py": ADD})
    result = cli.result("p", "my.py")
    assert (result["verdict"], result["score"]) == (verdict, score)


@pytest.mark.parametrize(
    ("solution", "verdict"),
    [
        (ADD, "AC"),
        ("print(0)", "WA"),
        ("import os, time\nos.close(1)\ntime.sleep(0.3)\nos._exit(3)", "RE"),
    ],
)
@pytest.mark.slow
def test_interactive(cli, solution, verdict):
    talk = "print(open(given).read(), end='', flush=True)\n"
    talk += "sys.exit(42 if sys.stdin.readline() == open(answer).read() else 43)"
    package = {
        "problem.yaml": NEW + "type: pass-fail interactive",
        "output_validator/in/v.py": validator(talk),
    }
    cli.write(cases(secret__1=4) | package, "p")
    cli.write({"my.py": solution})
    assert cli.verdict("p", "my.py") == verdict


@pytest.mark.parametrize(("passes", "verdict"), [(3, "AC"), (2, "JE")])
def test_multi_pass(cli, passes, verdict):
    again = "n = int(input())\nif n < 8: write('nextpass.in', f'{n} {n}')\nsys.exit(42)"
    spec = f"validation: custom multi-pass\nlimits: {{validation_passes: {passes}, time_limit: 1}}"
    cli.write(cases(secret__1=1) | {"problem.yaml": spec, "output_validator/v.py": validator(again)}, "p")
    cli.write({"my.py": ADD})
    assert cli.verdict("p", "my.py") == verdict


def test_included_files_constants_arguments_and_files_of_a_case(cli):
    package = {
        "problem.yaml": NEW + "constants: {n: {value: 7, word: seven}}\nlanguages: [python3]",
        "include/python3/main.py": "import sys, my\nprint(my.f({{n}}), *sys.argv[1:], open('extra').read())",
        "data/secret/1.in": "",
        "data/secret/1.ans": "8 seven more\n",
        "data/secret/1.files/extra": "more",
        "data/secret/test_group.yaml": "args: ['{{n.word}}']",
    }
    cli.write(package, "p")
    cli.write({"my.py": "def f(n): return n + 1", "my.c": "int main() {}"})
    assert cli.verdict("p", "my.py") == "AC"
    assert "only in Python" in cli("run", "p", "my.c", status=2).stderr


@pytest.mark.slow
@needs("gcc")
def test_the_folders_of_submissions_are_verified(cli):
    submissions = {
        "accepted/right.py": ADD,
        "accepted/other.hs": "main = return ()",
        "accepted/old.py": "print sum(map(int, raw_input().split()))",
        "accepted/older.py": "#!/usr/bin/python2\n",
        "wrong_answer/small.py": SMALL_ONLY,
        "run_time_error/hog.py": "hoard = b'x' * (300 << 20)",
        "compiler_error/broken.c": "int main( {",
        "either/tagged.py": "# @EXPECTED_RESULTS@: CORRECT, WRONG-ANSWER\nprint(0)",
        "drafts/idea.py": "",
    }
    files = {f"submissions/{name}": text for name, text in submissions.items()}
    folder = cli.write(LEGACY | files | {"problem.yaml": "limits: {memory: 200}"}, "p")
    assert "5 of 5 got the expected verdict" in cli("verify", "p").stdout
    lacking, unsorted = load_problem(folder).notes
    assert lacking.endswith("accepted/old.py (Python 2), accepted/older.py (Python 2), accepted/other.hs")
    assert unsorted.endswith("drafts/idea.py")
    cli.write({"submissions/wrong_answer/small.py": ADD}, "p")
    assert "small.py: expected WA" in " ".join(cli("verify", "p", status=1).stdout.split())


@pytest.mark.parametrize(
    ("rules", "breach"),
    [
        ("wrong_answer/*: {sample: {permitted: [AC]}, 'secret/{2,3}': {required: [WA]}}", None),
        ("wrong_answer/*.{c,py}: {secret/1: {required: [WA]}}", "no case gave that"),
        ("wrong_answer: {permitted: [WA]}", "expected only WA"),
        ("'*/small.py': {score: [0, 60], message: expected}", None),
        ("'*/small.py': {secret: {score: 40}}", "a score of 40 on secret, got 50"),
        ("small.py: {permitted: [AC]}", None),
    ],
)
def test_submissions_yaml(cli, rules, breach):
    files = {"submissions/wrong_answer/small.py": SMALL_ONLY, "submissions/submissions.yaml": rules}
    cli.write(DATA | files | {"problem.yaml": NEW + "type: scoring"}, "p")
    assert (breach or "1 of 1 got the expected verdict") in " ".join(
        cli("verify", "p", status=1 if breach else 0).stdout.split()
    )


def test_input_validators_get_their_arguments(cli):
    check = "import sys\nsys.exit(42 if int(input().split()[0]) <= int(sys.argv[1]) else 0)"
    files = {
        "input_validators/most.py": check,
        "data/test_group.yaml": "input_validator_args: {most: ['20']}",
    }
    cli.write(LEGACY | files | {"input_validators/v.viva": ""}, "p")
    assert "v.viva" in cli("verify", "p").stdout
    cli.write({"data/secret/testdata.yaml": "input_validator_flags: 19"}, "p")
    assert "secret/2" in cli("verify", "p", status=None).stdout


@pytest.mark.skipif(not find_spec("checktestdata"), reason="checktestdata is missing")
@pytest.mark.parametrize("most", [20, 19])
def test_checktestdata(cli, most):
    cli.write(LEGACY | {"input_validators/v.ctd": f"INT(1, {most}) SPACE INT(1, 20) NEWLINE"}, "p")
    done = cli("verify", "p", status=None)
    assert ("v.ctd refuses it" in done.stdout, done.returncode != 0) == (most < 20, most < 20)


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"problem.yaml": NEW + "type: submit-answer"}, "problem.yaml:4: submit-answer"),
        ({"problem.yaml": "problem_format_version: 2031-01"}, "unknown value '2031-01'"),
        ({"problem.yaml": "name: x\nvalidator_flag: case_sensitive"}, "Did you mean 'validator_flags'"),
        ({"problem.yaml": NEW + "types: interactive"}, "Did you mean 'type'"),
        ({"problem.yaml": NEW + "constant: {n: 1}"}, "Did you mean 'constants'"),
        ({"problem.yaml": "limits: {validation_pases: 3}"}, "Did you mean 'validation_passes'"),
        (
            {"problem.yaml": "limits: {time_multipliers: {ac_to_timelimit: 3}}", ".timelimit": ""},
            "Did you mean 'ac_to_time_limit'",
        ),
        ({"problem.yaml": "validator_flags: ignore_order"}, "no flag 'ignore_order'"),
        ({"problem.yaml": "validation: custom"}, "asks for an output validator"),
        ({"problem.yaml": "validation: custom", "output_validators/v.hs": ""}, "v.hs: the language"),
        ({"data/secret/testdata.yaml": "grading: custom"}, "testdata.yaml:1: custom graders"),
        ({"data/testdata.yaml": "output_validator_flag: x"}, "Did you mean 'output_validator_flags'"),
        ({"static_validator/v.py": ""}, "static validators"),
        ({"domjudge-problem.ini": "special_compare=float"}, "installed in DOMjudge"),
        ({"data/secret/3.in": ""}, "3.in has no answer"),
        ({"data/3.IN": ""}, "3.IN must be in data/sample or data/secret"),
        ({".timelimit": "fast"}, ".timelimit:1: 'fast' is not a time"),
        ({"submissions/submissions.yaml": "'" + "{a,b}" * 40 + "': {}"}, "the limit"),
    ],
)
def test_what_could_change_a_verdict_is_refused_by_name(cli, files, words):
    cli.write(LEGACY | files, "p")
    assert words in cli("show", "p", status=2).stderr


def test_secret_cases_are_not_passed_over_for_their_folders_letter_case(cli):
    cli.write(cases(sample__1=1, Secret__1=20) | {"problem.yaml": NEW}, "p")
    assert "p/data/Secret must be called secret" in cli("show", "p", status=2).stderr


def test_the_parts_of_a_package_are_found_in_any_letter_case(cli):
    files = {
        "problem.yaml": "problem_format_version: 2025-09",
        ".TimeLimit": "3",
        "Data/secret/1.in": "",
        "Data/secret/1.ans": "",
        "Data/Test_Group.YAML": "output_validator_args: [loose]",
        "Output_Validator/v.py": "",
        "Input_Validators/v.py": "",
        "Include/default/a.txt": "",
        "Submissions/accepted/a.py": ADD,
    }
    problem = load_problem(cli.write(files))
    assert (problem.limits.time_s, [case.checker_args for case in problem.cases]) == (3, [("loose",)])
    assert (
        problem.referees
        and problem.authoring.validators
        and problem.solution_files
        and problem.authoring.reference
    )


def test_links_may_share_cases_but_not_leave_or_loop(cli):
    folder = cli.write(LEGACY, "p")
    cli.write({"elsewhere.ans": "4\n", "my.py": ADD})
    (folder / "data/secret/3.in").symlink_to("1.in")
    (folder / "data/secret/3.ans").symlink_to("1.ans")
    assert len(cli.result("p", "my.py")["cases"]) == 4
    (folder / "data/secret/loop").symlink_to(".")
    assert "the limit is" in cli("show", "p", status=2).stderr
    (folder / "data/secret/4.ans").symlink_to("../../../elsewhere.ans")
    assert "4.ans is a link that leaves the package" in cli("show", "p", status=2).stderr


def test_a_header_that_links_outside_stops_only_the_input_validators(cli):
    files = {"problem.yaml": "name: P", "data/secret/1.in": "1 2\n", "data/secret/1.ans": "3\n"}
    folder = cli.write(files | {"input_validators/v/v.cpp": '#include "v.h"'}, "p")
    cli.write({"v.h": "int main() { return 42; }", "a.py": "print(3)"})
    (folder / "input_validators/v/v.h").symlink_to("../../../v.h")
    assert cli.verdict("p", "a.py", "--time-limit=2s") == "AC"
    assert "input validators not run" in cli("show", "p").stdout
    (folder / "output_validator").symlink_to("input_validators/v")
    assert "v.h is a link that leaves" in cli("show", "p", status=2).stderr


def test_a_statement_that_links_outside_is_named_and_not_followed(cli):
    folder = cli.write(LEGACY, "p")
    cli.write({"book.pdf": ""})
    (folder / "problem.pdf").symlink_to("../book.pdf")
    problem = load_problem(folder)
    assert problem.statement is None and problem.notes[0].endswith("not followed: problem.pdf")
    (folder / "data/secret/1.ans").unlink()
    (folder / "data/secret/1.ans").symlink_to("../../problem.pdf")
    assert "1.ans is a link that leaves" in cli("show", "p", status=2).stderr


@pytest.mark.parametrize("version", ["2023-07-draft", "2025-09-draft", "draft", "2025-09"])
def test_each_version_knows_its_samples_and_which_submissions_are_right(tmp_path, cli, version):
    files = {f"submissions/{name}/a.py": ADD for name in ("accepted", "wrong_answer", "rejected")}
    problem = load_problem(cli.write(DATA | files | {"problem.yaml": NEW.replace("2025-09", version)}))
    assert [case.name for case in problem.cases if case.sample] == ["sample/1"]
    assert [known.name for known in problem.authoring.solutions if known.is_correct] == [
        "submissions/accepted/a.py"
    ]


@needs("pypy3")
def test_a_submission_runs_on_pypy_unless_it_imports_numpy(cli):
    starts = {"import os, numpy": "cpython", "import os; import numpy": "cpython", "# import numpy": "pypy"}
    for number, (start, name) in enumerate(starts.items()):
        code = f"{start}\nimport sys\nassert sys.implementation.name == {name!r}\n{ADD}"
        cli.write(LEGACY | {f"submissions/accepted/s{number}.py": code}, "p")
    assert "3 of 3 got the expected verdict" in cli("verify", "p").stdout


def test_python_2_is_named_as_the_reason(cli):
    files = {"submissions/accepted/a.py": "print 3", "input_validators/v.py": "#!/usr/bin/python2\n"}
    notes = " ".join(load_problem(cli.write(LEGACY | files)).notes)
    assert "accepted/a.py (Python 2)" in notes
    assert "v.py (Python 2)" in notes


def test_each_program_finds_its_own_files_in_its_working_folder(cli):
    read = "import sys\ndef read(name): return int(open(name).read())\n"
    package = {
        "problem.yaml": NEW,
        "include/default/one.txt": "1",
        "submissions/accepted/sum/two.txt": "2",
        "submissions/accepted/sum/__main__.py": read
        + "print(int(input().split()[0]) * read('one.txt') * read('two.txt'))",
        "input_validators/v/valid.txt": "42",
        "input_validators/v/__main__.py": read + "sys.exit(read('valid.txt'))",
        "output_validator/right.txt": "42",
        "output_validator/v.py": read
        + "sys.exit(read('right.txt') + (sys.stdin.read() != open(sys.argv[2]).read()))",
    }
    cli.write(DATA | package, "p")
    assert "1 of 1 got the expected verdict" in cli("verify", "p").stdout
    cli.write({"silent.py": "pass"})
    assert "it wrote the file" not in cli("run", "p", "silent.py", status=1).stdout


@pytest.mark.parametrize(("version", "verdict"), [("2025-09", "OLE"), ("legacy", "AC")])
def test_stderr_counts_as_output_after_legacy(cli, version, verdict):
    cli.write(cases(secret__1=1) | {"problem.yaml": NEW.replace("2025-09", version)}, "p")
    cli.write({"my.py": "import sys\nsys.stderr.write('x' * (9 << 20))\n" + ADD})
    assert cli.verdict("p", "my.py") == verdict
