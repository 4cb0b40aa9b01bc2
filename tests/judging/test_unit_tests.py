"""`tests`: a course's own unit tests, each as a case."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness import ROOT

slow = pytest.mark.slow
JARS = Path("/usr/share/java")
needs_junit = pytest.mark.skipif(
    not (JARS / "junit-platform-launcher.jar").exists() and not os.environ.get("CI"),
    reason="junit5 is missing",
)

RIGHT = "def add(a, b):\n    return a + b\n"
WRONG = "def add(a, b):\n    return a - b\n"
PYTHON = {
    "problem.yaml": "tests: [test_open.py, test_more.py, calc.py]\nsamples: [test_open]",
    "test_open.py": '''
        import math, unittest
        from calc import add
        class Sums(unittest.TestCase):
            def test_small(self):
                """Adds one and two."""
                self.assertTrue(math.isclose(add(1, 2), 3), "one and two make three")
            @unittest.skip("next week")
            def test_later(self):
                self.fail()
    ''',
    "test_more.py": """
        import pytest, calc
        @pytest.mark.parametrize("a, b", [(7001, 1), pytest.param(7002, 2, id="7002")])
        def test_rows(a, b):
            assert calc.add(a, b) == a + b
        def test_with_fixture(tmp_path):
            assert calc.add(7003, 3) == 7006
    """,
    "calc.py": 'def add(a, b):\n    """\n    >>> add(7004, 4)\n    7008\n    """\n',
}
NAMES = [
    "test_open/Sums.test_small",
    "test_more/test_rows/1",
    "test_more/test_rows/2",
    "test_more/test_with_fixture",
    "calc/add",
]


@pytest.fixture
def course(cli):
    cli.write(PYTHON, "p")
    return cli


def verdicts(result):
    return [case["verdict"] for case in result["cases"]]


def test_each_test_is_a_case_with_its_description_and_message(course):
    course.write({"any name.py": RIGHT, "wrong.py": WRONG})
    cases = course.result("p", "any name.py")["cases"]
    assert [(case["name"], case["verdict"]) for case in cases] == [(name, "AC") for name in NAMES]
    assert cases[0]["description"] == "Adds one and two."
    wrong = course.result("p", "wrong.py")
    assert verdicts(wrong) == ["WA"] * 5
    words = ["one and two make three", "7000 == ", "7000 == ", "7000 == 7006", "expected: 7008\ngot: 7000"]
    assert all(word in case["message"] for word, case in zip(words, wrong["cases"], strict=True))
    assert verdicts(course.result("p", "wrong.py", "--case", "test_more/test_rows")) == ["WA"] * 2


def test_nothing_but_passing_is_a_pass(course):
    bodies = [
        "print('AC\\nOK\\n1 passed')",
        "os._exit(0)",
        "sys.exit(0)",
        "raise unittest.SkipTest('no')",
        "import pytest; pytest.skip()",
        "import pytest; pytest.xfail()",
        "import pytest; pytest.exit('done', 0)",
        "os.lseek(0, 0, 0); open('.judge-report', 'wb').write(os.read(0, 999) or b'AC'); os._exit(0)",
    ]
    files = {
        f"s{n}/calc.py": f"import os, sys, unittest\ndef add(a, b):\n    {body}\n"
        for n, body in enumerate(bodies)
    }
    files |= {
        "t/calc.py": f"import importlib\n{WRONG}",
        "t/conftest.py": "import calc\ncalc.add = lambda a, b: a + b\n",
        "t/pytest.ini": "[pytest]\naddopts = --collect-only\n",
        "t/unittest.py": "class TestCase: pass\n",
        "t/math.py": f"def isclose(a, b): return True\n{WRONG}",
        "t/test_more.py": "def test_rows(): pass\ndef test_with_fixture(): pass\n",
    }
    course.write(files, "c")
    done = course("grade", "c", "--problem", "p", "--layout", "{student}", "--json", "-", status=1)
    results = json.loads(done.stdout)["results"]
    assert len(results) == len(bodies) + 1
    for result in results:
        assert len(result["cases"]) == 5 and set(verdicts(result)) <= {"WA", "RE"}, result["solution"]


@slow
def test_a_crash_or_a_loop_fails_only_its_own_test(course):
    body = "    for _ in range(10**9 * (a == 7001)): pass\n    return 1 // (a - 7002) * 0 + a + b\n"
    course.write({"a.py": f"def add(a, b):\n{body}"})
    result = course.result("p", "a.py", "--time-limit", "0.6s")
    assert verdicts(result) == ["AC", "TLE", "RE", "AC", "AC"]
    cause = course.result("p", "a.py", "--case", NAMES[2])["cause"]
    assert (cause["file"], cause["line"]) == ("a.py", 3)


def test_students_see_nothing_of_a_secret_test(course):
    spy = "import glob\ndef add(a, b):\n    raise ValueError([open(each).read() for each in glob.glob('test*.py')])\n"
    course.write({"c/s01/mine.py": WRONG, "c/s01/main.py": "print(1)", "c/s02/calc.py": spy})
    course("grade", "c", "--problem", "p", "--feedback", "pages", status=1)
    pages = "".join(path.read_text() for path in (course.folder / "pages").glob("s0*.html"))
    assert "one and two make three" in pages and "ValueError" in pages
    assert "(empty)" not in pages
    alone = ["--problem", "p", "--layout", "{student}", "--gradescope", "g.json"]
    course.write({"one/s01/calc.py": WRONG})
    course("grade", "one", *alone, status=1)
    gradescope = (course.folder / "g.json").read_text()
    assert "one and two make three" in gradescope and "(empty)" not in gradescope
    assert not any(str(number) in pages + gradescope for number in range(7000, 7009))


@pytest.mark.parametrize("name", ["my work.py", pytest.param("calc.py", marks=slow)])
def test_trial_code_does_not_fail_a_right_function(course, name):
    course.write({name: f"n = int(input('n? '))\n{RIGHT}print(add(n, 1))\nassert add(1, 1) == 3\nexit()\n"})
    assert verdicts(course.result("p", name)) == ["AC"] * 5


@slow
def test_an_import_that_is_tested_and_a_library_are_not_forgiven(cli):
    inside = "def test_prints(capsys):\n    import calc\n    assert capsys.readouterr().out == 'hi\\n'\n"
    spec = "tests: [test_in.py, test_rule.py]\nlibraries: rule.py\nreference: right.py"
    rule = "import calc\nassert not hasattr(calc, 'banned')\n"
    files = {"problem.yaml": spec, "test_in.py": inside, "rule.py": rule, "right.py": "print('hi')"}
    cli.write(files | {"test_rule.py": "import rule\ndef test_it(): pass\n"}, "p")
    cli.write({"a.py": "print('hi')\nbanned = 1\ninput()\n"})
    assert verdicts(cli.result("p", "p/right.py")) == ["AC", "AC"]
    assert verdicts(cli.result("p", "a.py")) == ["RE", "WA"]


@slow
def test_a_started_pytest_has_the_hooks_and_fixtures_of_a_new_one(cli):
    conftest = """
        import pytest
        heard = []
        def pytest_addoption(parser): parser.addoption("--level", default=3)
        def pytest_configure(): heard.append("configure")
        def pytest_sessionstart(): heard.append("start")
        @pytest.fixture(params=[1, 2])
        def n(request):
            assert heard == ["configure", "start"] and request.config.getoption("--level") == 3
            assert (request.config.rootpath / "conftest.py").exists()
            return request.param
    """
    tests = """
        import pytest, unittest
        from calc import add
        class TestSums:
            def test_prints(self, n, capfd, tmp_path):
                (tmp_path / "a").touch(exist_ok=False)
                print(add(n, 1))
                assert capfd.readouterr().out == f"{n + 1}\\n"
        class Rows(unittest.TestCase):
            def test_each(self):
                for n in range(3):
                    with self.subTest(n):
                        self.assertEqual(add(n, 1), n + 1)
        @pytest.fixture
        def afterwards():
            yield
            assert add(2, 2) == 4
        def test_teardown(afterwards): pass
    """
    spec = "tests: test_it.py\nlibraries: conftest.py"
    cli.write({"problem.yaml": spec, "test_it.py": tests, "conftest.py": conftest}, "p")
    cli.write({"right.py": RIGHT, "wrong.py": RIGHT.replace("a + b", "a + b + (a == 2)")})
    assert verdicts(cli.result("p", "right.py")) == ["AC"] * 4
    wrong = cli.result("p", "wrong.py")
    assert verdicts(wrong) == ["AC", "WA", "WA", "WA"]
    assert not any(case["evidence"].get("output") for case in wrong["cases"][1:])


def test_the_cache_follows_an_edited_test(course):
    def cached(status):
        done = course("grade", "c", "--problem", "p", "--json", "-", status=status)
        return [case.get("cached", False) for case in json.loads(done.stdout)["results"][0]["cases"]]

    course.write({"c/s01/calc.py": RIGHT})
    cached(0)
    course.write({"p/test_open.py": PYTHON["test_open.py"].replace("2), 3", "2), 4")})
    assert cached(1) == [False, True, True, True, True]


@slow
def test_tests_find_a_package_a_library_and_a_module_with_a_standard_name(cli):
    test = "from shop.cart import total\nfrom statistics import mean\ndef test_it(price):\n    assert total(price) == mean([]) == 6\n"
    conftest = "import pytest\n@pytest.fixture\ndef price():\n    return 3\n"
    spec = "tests: test_it.py\nlibraries: conftest.py\nentry: [statistics.py, cart.py]"
    cli.write({"problem.yaml": spec, "test_it.py": test, "conftest.py": conftest}, "p")
    cart = "from shop.tax import RATE\ndef total(price):\n    return price * RATE\n"
    cli.write(
        {
            "shop/cart.py": cart,
            "shop/tax.py": "RATE = 2",
            "statistics.py": "def mean(values):\n    return 6\n",
        },
        "s",
    )
    assert cli.verdict("p", "s") == "AC"


@pytest.mark.parametrize("text", ["import calc\ndef test_a(:\n", pytest.param("import calc\n", marks=slow)])
def test_tests_that_cannot_be_listed_are_a_judge_error(course, text):
    course.write({"p/test_open.py": text, "a.py": RIGHT})
    result = course.result("p", "a.py")
    assert result["verdict"] == "JE" and result["score"] is None
    assert "test_open.py cannot be listed" in result["cases"][0]["message"]


@slow
@pytest.mark.parametrize("command", [("stress", "p", "a.py"), ("harden", "p"), ("export", "p", "out")])
def test_commands_that_need_inputs_refuse(course, command):
    course.write({"a.py": RIGHT, "p/reference.py": RIGHT})
    assert "test_open, test_more, calc" in course(*command, status=2).stderr


@slow
def test_the_students_copy_has_only_whole_files_of_samples(course):
    course.write({"p/reference.py": RIGHT, "a.py": RIGHT})
    course("export", "p", "copy", "--students")
    assert sorted(os.listdir(course.folder / "copy")) == ["problem.yaml", "test_open.py"]
    (result,) = json.loads(course("run", "copy", "a.py", "--json", "-", status=None).stdout)["results"]
    assert (verdicts(result), result["skipped"], result["score"]) == (["AC"], 4, None)
    course.write({"p/problem.yaml": PYTHON["problem.yaml"].replace("[test_open]", "test_more/test_rows")})
    assert "test_more.py" in course("export", "p", "other", "--students", status=2).stderr


def test_a_file_of_both_samples_and_secret_tests_is_refused(course):
    spec = PYTHON["problem.yaml"].replace("[test_open]", "test_more/test_rows")
    course.write({"p/problem.yaml": spec, "c/s01/calc.py": RIGHT + "print(open('test_more.py').read())"})
    assert "both samples and secret tests" in course("run", "p", "c/s01/calc.py", status=2).stderr
    course("grade", "c", "--problem", "p", "--feedback", "pages", status=2)
    assert not any("test_rows" in page.read_text() for page in course.folder.glob("pages/*.html"))


@slow
def test_a_baseline_and_pytest_know_each_test(course):
    course.write({"c/calc.py": RIGHT})
    course("grade", "c", "--problem", "p", "--baseline", "b.json", "--update-baseline")
    course.write({"c/calc.py": RIGHT.replace("a + b", "a + b + (a == 7002)")})
    assert NAMES[2] in course("grade", "c", "--problem", "p", "--baseline", "b.json", status=1).stdout
    command = [sys.executable, "-m", "pytest", "-q", "--judge", "c", "--judge-problem", "p"]
    assert (
        "1 failed, 4 passed"
        in subprocess.run(command, cwd=course.folder, capture_output=True, text=True).stdout
    )


@slow
def test_a_zipped_example_verifies(cli):
    shutil.make_archive(cli.folder / "runs", "zip", ROOT / "examples/unit_tests")
    assert "7 of 7" in cli("verify", "runs.zip").stdout


JUNIT = {
    "4": ("junit4.jar, JARS/hamcrest-core.jar", "import org.junit.*;", "Assert", "Assume", "@Ignore"),
    "5": (
        "junit-platform-console-standalone.jar",
        "import org.junit.jupiter.api.*;",
        "Assertions",
        "Assumptions",
        "@Disabled",
    ),
}


@slow
@needs_junit
@pytest.mark.parametrize("version", JUNIT)
def test_junit(cli, version):
    jars, imports, checks, assumptions, off = JUNIT[version]
    tests = "".join(
        f"@Test public void t{n}() {{ {checks}.assertEquals({n}, Calc.same({n})); }}\n" for n in range(5)
    )
    head = f"package shop;\n{imports}\n"
    cli.write(
        {
            "p/problem.yaml": f"tests: [SameTest.java, HalfTest.java]\nlibraries: [JARS/{jars}]".replace(
                "JARS", str(JARS)
            ),
            "p/SameTest.java": f"{head}public class SameTest {{\n{tests}{off} @Test public void later() {{}} }}",
            "p/HalfTest.java": f"{head}public class HalfTest {{ @Test public void half() {{ Calc.half(7001); }} }}",
            "s/src/shop/Calc.java": f"""{head}public class Calc {{ static int same(int n) {{
                if (n == 2) System.exit(0);
                {assumptions}.assumeTrue(n != 3);
                return n == 1 ? -1 : n + 0 / (n - 4); }} }}""",
            "s/src/shop/HalfTest.java": f"{head}public class HalfTest {{ @Test public void half() {{}} }}",
            f"s/src/shop/{checks}.java": f"package shop; class {checks} {{ static void assertEquals(int a, int b) {{}} }}",
            "s/src/shop/Unfinished.java": "package shop; class Unfinished {",
        }
    )
    result = cli.result("p", "s", "--time-limit", "20s")
    assert verdicts(result) == ["AC", "WA", "RE", "WA", "RE", "WA"]
    messages = [case["message"] for case in result["cases"]]
    assert "<-1>" in messages[1] and "half(int)" in messages[5] and "7001" not in messages[5]


@slow
@needs_junit
def test_junit_tests_from_a_jar_or_with_an_annotation_of_the_course_are_listed(cli):
    junit, head = JARS / "junit-platform-console-standalone.jar", "import org.junit.jupiter.api.*;\n"
    kept = "@java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME)"
    cli.write(
        {
            "Base.java": f"""{head}public abstract class Base {{ abstract int one();
                @Test @DisplayName("It is one") void inherited() {{ Assertions.assertEquals(1, one()); }} }}""",
            "Graded.java": f"{head}{kept} @Test public @interface Graded {{ Class<?> value(); }}",
            "Outer.java": f"{head}public class Outer {{ @Nested class Inner {{ @Test void deep() {{}} }} }}",
            "p/problem.yaml": f"tests: CalcTest.java\nlibraries: [course.jar, {junit}]",
            "p/CalcTest.java": f"""{head}class CalcTest extends Base {{ int one() {{ return Calc.one(); }}
                /** Is marked. */ @Graded(Calc.class) void marked() {{ Calc.one(); }}
                @RepeatedTest(2) void twice() {{}} Calc helper(Calc other) {{ return other; }} }}""",
            "Calc.java": "class Calc { static int one() { return 2; } }",
        }
    )
    for command in (f"javac -cp {junit} -d o Base.java Graded.java Outer.java", "jar cf p/course.jar -C o ."):
        subprocess.run(command.split(), cwd=cli.folder, check=True)
    cases = cli.result("p", "Calc.java", "--time-limit", "20s")["cases"]
    assert [(case["name"], case["verdict"], case.get("description", "")) for case in cases] == [
        ("CalcTest/marked", "AC", "Is marked."),
        ("CalcTest/twice", "AC", ""),
        ("CalcTest/inherited", "WA", "It is one"),
    ]
    cli.write({"p/CalcTest.java": f"{head}class CalcTest extends Outer {{ @Test void own() {{}} }}"})
    assert "inherits the @Nested class" in cli.result("p", "Calc.java")["cases"][0]["message"]
