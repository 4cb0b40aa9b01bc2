import json
import os
import shutil
from fractions import Fraction

import pytest
from harness import ADD, SUM_CASES, Judge

from judge.classroom.marking import with_marks
from judge.files.names import natural_key
from judge.model.plan import ProblemSet
from judge.model.results import (
    BatchResult,
    CaseResult,
    Change,
    DiffRow,
    Evidence,
    GroupResult,
    SolutionResult,
)
from judge.model.students import Attempt, Student
from judge.model.verdict import Verdict


class Browser:
    def __init__(self, driver):
        self.driver = driver

    def open(self, page, fragment=""):
        self.driver.get("about:blank")
        self.complaints()
        self.requests()
        self.driver.get(page.as_uri() + fragment)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def each(self, selector, expression="node.textContent.trim()"):
        script = f"return [...document.querySelectorAll(arguments[0])].map(node => {expression})"
        return self.driver.execute_script(script, selector)

    def table(self, selector):
        return self.each(f"{selector} tr", "[...node.cells].map(cell => cell.textContent.trim())")

    def complaints(self):
        """Errors of the script and breaches of the content security policy, since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]

    def requests(self):
        events = [json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance")]
        sent = [event for event in events if event["method"] == "Network.requestWillBeSent"]
        return [event["params"]["request"]["url"] for event in sent]

    def fits_its_window(self, selector="html"):
        return self.each(selector, "node.scrollWidth <= node.clientWidth") == [True]

    def prefer(self, scheme):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})


def start_chromium(profile):
    from selenium import webdriver

    # Given both paths, selenium looks for nothing to download.
    chromium, chromedriver = shutil.which("chromium"), shutil.which("chromedriver")
    assert chromium and chromedriver, "chromium and chromedriver must be on PATH"
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    flags = [
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-dev-shm-usage",
        "--window-size=1280,900",
    ]
    for flag in [*flags, f"--user-data-dir={profile}", *["--no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    return webdriver.Chrome(options, webdriver.ChromeService(chromedriver))


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with start_chromium(tmp_path_factory.mktemp("profile")) as driver:
        yield Browser(driver)


@pytest.fixture
def phone(browser):
    screen = {"width": 320, "height": 740, "deviceScaleFactor": 1, "mobile": True}
    browser.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    yield
    browser.driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


@pytest.fixture(scope="session")
def graded_class(tmp_path_factory):
    """One real run of `judge grade` that writes every report."""
    cli = Judge(tmp_path_factory.mktemp("class"))
    cli.write(SUM_CASES | {"problem.yaml": "limits: {time: 300ms}\n"}, "problems/add")
    cli.write({"1.in": "a b\n", "1.out": "a b\n"}, "problems/echo")
    echo = "print(input())\n"
    cli.write(
        {
            "right/add.py": ADD,
            "right/echo.py": echo,
            "wrong/add.py": "print(3)\n",
            "wrong/echo.py": "print('a\\tc ')\n",
            "endless/add.py": "import time\nwhile time.process_time() < 20:\n    pass\n",
            "unbuildable/add.py": "x = 1\nprint(\n",
            "unbuildable/echo.py": echo,
            "twice/add/first.py": "x = 0\nprint(1 // x)\n",
            "twice/add/second.py": ADD,
        },
        "class",
    )
    reports = ["--csv=out.csv", "--junit=out.xml", "--html=out.html", "--json=out.json"]
    env = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(cli.folder / "out.md")}
    layouts = ["--layout={student}/{problem}/{attempt}", "--layout={student}"]
    cli.log = cli("grade", "class", *layouts, *reports, status=1, env=env).stdout
    return cli


@pytest.fixture(scope="session")
def batches():
    return Batches


class Batches:
    """Results that no quick run gives."""

    @staticmethod
    def result(author, problem, verdict="AC", score=None, max_score=100, cases=None, **fields):
        if cases is None:
            cases = (
                () if verdict in ("CE", "JE") else (CaseResult("1", Verdict(verdict), 0.01, 0.01, 1 << 20),)
            )
        return SolutionResult(
            problem,
            fields.pop("solution", f"{author or 'solutions'}/{problem}.py"),
            Verdict(verdict),
            None if verdict == "JE" else Fraction(100 * (verdict == "AC") if score is None else score),
            max_score and Fraction(max_score),
            cases,
            author=author,
            language=fields.pop("language", "python"),
            **fields,
        )

    @staticmethod
    def of(results, **fields):
        """Gives a batch whose authors are its students."""
        attempts = {}
        for result in results:
            attempts.setdefault(result.author, []).append(Attempt(result.solution))
        names = sorted(filter(None, attempts), key=natural_key)
        students = tuple(Student(name, attempts=tuple(attempts[name])) for name in names)
        problems = ProblemSet(dict.fromkeys(result.problem for result in results), True)
        return with_marks(BatchResult(tuple(results), students=students, problems=problems, **fields))

    @classmethod
    def filled_with(cls, text):
        """The text stands wherever a user's text can."""
        decoded = os.fsencode(text).decode(errors="replace")
        evidence = Evidence(decoded, 99, (DiffRow(1, text, "x" + text, True),), text)
        case = CaseResult(text, Verdict.WA, message=text, evidence=evidence)
        group = GroupResult(text, Verdict.WA, Fraction(0), None, (text,))
        return cls.of(
            (
                cls.result(text, text, "WA", cases=(case,), solution=text, groups=(group,), language=text),
                cls.result("", text, "CE", solution=text + "2", message=text),
            ),
            unmatched=(text + "3",),
            changes=(
                Change("worse", text, text, text, text),
                Change("worse", text, text + "2", None, text),
                Change("better", text, text, text, text),
            ),
        )

    @classmethod
    def large_class(cls, students, problems, verdict="TLE"):
        return cls.of(
            tuple(
                cls.result(f"student with a long name {student}", f"problem-{problem}", verdict)
                for student in range(students)
                for problem in range(problems)
            )
        )
