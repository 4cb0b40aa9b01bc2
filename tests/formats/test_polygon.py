import pytest
from harness import ADD, needs

from judge.formats.loading import load_problem

SMALL_ONLY = "a, b = map(int, input().split())\nprint(a + b if a < 10 else 0)\n"
TESTS = {"tests/01": "1 2\n", "tests/01.a": "3\n", "tests/02": "20 22\r\n", "tests/02.a": "42\r\n"}
WCMP = '<checker name="std::wcmp.cpp" type="testlib"><source path="files/check.cpp"/></checker>'
OWN_CHECKER = '<checker type="testlib"><source path="files/check.py" type="python.3"/></checker>'


def xml(tests='<test sample="true"/><test/>', assets=WCMP, judging="", groups="", files=""):
    return f"""<?xml version="1.0" encoding="utf-8"?>
    <problem short-name="sum">
      <names><name language="russian" value="Сумма"/><name language="english" value="Sum"/></names>
      <judging {judging}><testset name="tests">
        <time-limit>1500</time-limit><memory-limit>268435456</memory-limit>
        <input-path-pattern>tests/%02d</input-path-pattern>
        <answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests>{tests}</tests><groups>{groups}</groups>
      </testset></judging>
      <files>{files}</files><assets>{assets}</assets>
    </problem>"""


def solutions(**tags):
    each = (
        f'<solution tag="{tag}"><source path="solutions/{name}.py" type="python.{2 if name == "old" else 3}"/>'
        "</solution>"
        for name, tag in tags.items()
    )
    return f"<solutions>{''.join(each)}</solutions>"


def test_limits_title_and_a_standard_checker_that_is_only_named(cli):
    problem = load_problem(cli.write(TESTS | {"problem.xml": xml()}, "p"))
    assert (problem.title, *problem.limits[:2]) == ("Sum", 1.5, 256 << 20)
    cli.write({"my.py": SMALL_ONLY})
    assert [case["verdict"] for case in cli.result("p", "my.py")["cases"]] == ["AC", "WA"]


@pytest.mark.parametrize(
    ("name", "answer", "right", "wrong"),
    [
        ("wcmp", "a b", "a\nb", "A b"),
        ("lcmp", "a b", "a  b", "a\nb"),
        ("fcmp", "a b", "a b", "a  b"),
        ("uncmp", "1 2 2", "2 1 2", "1 1 2"),
        ("nyesno", "YES NO", "yes No", "no yes"),
        ("rcmp4", "1000", "1000.09", "1000.11"),
        ("rncmp", "1000", "1000.00001", "1000.0001"),
    ],
)
@pytest.mark.slow
def test_standard_checkers(cli, name, answer, right, wrong):
    spec = xml("<test/>", WCMP.replace("wcmp", name))
    cli.write({"problem.xml": spec, "tests/01": "", "tests/01.a": answer + "\n"}, "p")
    cli.write({"right.py": f"print({right!r})", "wrong.py": f"print({wrong!r})"})
    assert (cli.verdict("p", "right.py"), cli.verdict("p", "wrong.py")) == ("AC", "WA")


def test_missing_tests_are_generated_and_tags_are_verified(cli):
    assets = WCMP + solutions(
        main="main", small="wrong-answer", crash="rejected", old="accepted", idea="do-not-run"
    )
    assets += '<validators><validator><source path="files/v.py"/></validator></validators>'
    generator = '<executables><executable><source path="files/gen.py"/></executable></executables>'
    package = {
        "problem.xml": xml(
            '<test cmd="gen 1 2"/><test cmd="gen 30 4" group="big"/>', assets, files=generator
        ),
        "files/gen.py": "import sys\nprint(*sys.argv[1:])",
        "files/v.py": "import sys\nsys.exit(3 * (len(input()) > 3 and sys.argv[-1] != 'big'))",
        "solutions/main.py": ADD,
        "solutions/small.py": SMALL_ONLY,
        "solutions/crash.py": "1 / 0",
        "solutions/old.py": "print 3",
    }
    folder = cli.write(package, "p")
    shown = cli("verify", "p").stdout
    assert "3 of 3 got the expected verdict" in shown and "old.py" in shown and "do-not-run" in shown
    assert "34" in cli("show", "p", "--case", "02").stdout
    assert not (folder / "tests").exists()


def test_an_interactor_and_the_main_solution_make_missing_answers(cli):
    assets = WCMP + solutions(main="main") + '<interactor><source path="files/talk.py"/></interactor>'
    talk = "import sys\nprint(open(sys.argv[1]).read(), flush=True)\nopen(sys.argv[2], 'w').write(input())"
    package = {"problem.xml": xml(assets=assets), "files/talk.py": talk, "solutions/main.py": ADD}
    cli.write(package | {"tests/01": "1 2", "tests/02": "20 22"}, "p")
    cli.write({"my.py": SMALL_ONLY})
    assert [case["verdict"] for case in cli.result("p", "my.py")["cases"]] == ["AC", "WA"]


@pytest.mark.parametrize(
    ("groups", "score"),
    [
        ("", 50),
        ('<group name="b" points-policy="complete-group"/>', 20),
        ('<group name="a"><dependencies><dependency group="b"/></dependencies></group>', 30),
    ],
)
def test_groups(cli, groups, score):
    tests = '<test group="a" points="20.0"/><test group="b" points="50"/><test group="b" points="30"/>'
    cli.write(TESTS | {"problem.xml": xml(tests, groups=groups), "tests/03": "2 2", "tests/03.a": "4"}, "p")
    cli.write({"my.py": SMALL_ONLY})
    result = cli.result("p", "my.py")
    assert (result["score"], result["max_score"]) == (score, 100)


@pytest.mark.parametrize(
    ("judging", "points", "outcome"),
    [
        ("", "40", ("AC", 0.5)),
        ('treat-points-from-checker-as-percent="true"', "40", ("WA", 0.2)),
        ("", "0", ("WA", 0)),
    ],
)
def test_points_from_the_checker(cli, judging, points, outcome):
    spec = xml(f'<test points="{points}"/>', OWN_CHECKER, judging)
    checker = "import sys\nprint('points 0.5 nearly', file=sys.stderr)\nsys.exit(7)"
    cli.write(TESTS | {"problem.xml": spec, "files/check.py": checker}, "p")
    cli.write({"my.py": ADD})
    result = cli.result("p", "my.py")
    assert (result["verdict"], result["score"]) == outcome


def test_named_files(cli):
    cli.write(TESTS | {"problem.xml": xml(judging='input-file="sum.in" output-file="stdout"')}, "p")
    cli.write({"my.py": "print(sum(map(int, open('sum.in').read().split())))"})
    assert cli.verdict("p", "my.py") == "AC"


@needs("gcc")
def test_a_grader_is_built_with_the_solution(cli):
    resource = """<resources><file path="files/grader.c" for-types="c.*">
        <stages><stage name="compile"/></stages><assets><asset name="solution"/></assets></file></resources>"""
    grader = '#include <stdio.h>\nint f(int, int);\nint main() { int a, b; scanf("%d%d", &a, &b); '
    grader += 'printf("%d", f(a, b)); }'
    cli.write(TESTS | {"problem.xml": xml(files=resource), "files/grader.c": grader}, "p")
    cli.write({"my.c": "int f(int a, int b) { return a + b; }"})
    assert cli.verdict("p", "my.c") == "AC"


ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(5))
CYCLE = '<group name="a"><dependencies><dependency group="a"/></dependencies></group>'


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        (f'<!DOCTYPE p [<!ENTITY e0 "ha">{ENTITIES}]><problem>&e5;</problem>', "XML entities are refused"),
        ("<problem>\n<judging>", "line 2"),
        ("<problem/>", "has no <judging>"),
        (xml().replace("tests/%02d<", "../%02d<"), "'../01' leaves the package"),
        (xml().replace("tests/%02d<", "%s%n<"), "not a pattern"),
        (xml().replace("1500", "soon"), "<time-limit>"),
        (xml(assets=OWN_CHECKER.replace("files", "..")), "leaves the package"),
        (xml(assets=WCMP.replace("wcmp", "pointscmp")), "'pointscmp' is not supported"),
        (xml(judging='run-count="2"'), "run-count"),
        (xml().replace('name="tests"', 'name="a"/><testset name="b"'), "has no <testset[@name='tests']>"),
        (xml('<test points="-1"/>'), "points: expected a number"),
        (xml('<test points="1"/>', groups='<group name="a" points-policy="best"/>'), "unknown value 'best'"),
        (xml("<test/>" * 3), "tests/03 is missing"),
        (xml('<test/><test/><test cmd="gen" from-file="3"/>'), "writes several files"),
        (xml('<test group="a" points="5"/>', groups=CYCLE), "depend on each other"),
    ],
    ids=lambda value: value[-20:],
)
def test_refusals(cli, spec, words):
    cli.write(TESTS | {"problem.xml": spec}, "p")
    assert words in cli("show", "p", status=2).stderr


@needs("g++")
def test_a_program_is_built_by_the_cpp_standard_of_its_type(cli):
    checker = '<checker type="testlib"><source path="files/check.cpp" type="cpp.g++14"/></checker>'
    code = "int main() { return __cplusplus != 201402; }\n"
    cli.write(TESTS | {"problem.xml": xml(assets=checker), "files/check.cpp": code}, "p")
    cli.write({"my.py": ADD})
    assert cli.verdict("p", "my.py") == "AC"
