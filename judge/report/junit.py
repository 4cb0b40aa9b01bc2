"""JUnit XML: a suite for each solution, and a test for each case."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from judge.model.limits import MIB
from judge.model.results import NOT_RUN, BatchResult, CaseResult, Change, SolutionResult
from judge.model.verdict import Verdict
from judge.report.findings import changes_by_solution, describe_change, details, headline, one_line
from judge.report.text import escape_controls

_WHOLE = "(whole solution)"
# GitLab reads files of up to 30 MB, of which 100,000 tests take about half.
_EXPLANATION_BYTES = 3 * MIB


class _Test(NamedTuple):
    name: str
    state: Literal["passed", "failure", "error", "skipped"] = "passed"
    kind: str = ""
    message: str = ""
    case: CaseResult | None = None
    time_s: float = 0.0


def render_junit(batch: BatchResult) -> bytes:
    """Each suite is written out as it is made, since a tree of all the tests would take much memory."""
    room = _EXPLANATION_BYTES // max(sum(not result.passed for result in batch.results), 1)
    # What an update of the baseline has accepted is a known failure from now on.
    changes = {} if batch.baseline_updated else changes_by_solution(batch)
    suites: list[bytes] = []
    all_tests: list[_Test] = []

    def add(problem: str, path: str, tests: list[_Test], result: SolutionResult | None = None) -> None:
        all_tests.extend(tests)
        suites.append(tostring(_suite(problem, path, tests, result, room), "utf-8"))

    for result in batch.results:
        own = changes.pop((result.problem, result.solution), [])
        add(result.problem, result.solution, list(_tests(result, own, batch.changes is not None)), result)
    for (problem, path), gone in changes.items():
        add(problem, path, [_Test(_WHOLE, "failure", "worse", describe_change(gone[0]))])
    for path in batch.unmatched:
        add("unmatched", path, [_Test(_WHOLE, "error", "unmatched", "no problem matches this file")])
    root = tostring(_with_totals("testsuites", "judge", all_tests), short_empty_elements=False)
    start, end = root.removesuffix(b"</testsuites>"), b"</testsuites>\n"
    return b"\n".join([b'<?xml version="1.0" encoding="UTF-8"?>', start, *suites, end])


def _tests(result: SolutionResult, changes: list[Change], has_baseline: bool) -> Iterator[_Test]:
    worse = {change.case: describe_change(change) for change in changes if change.kind == "worse"}

    def failure(test: _Test, change: str | None) -> _Test:
        if test.kind == Verdict.JE:
            return test._replace(state="error")
        if change is not None:
            return test._replace(message=f"{change} · {test.message}")
        if has_baseline:
            return test._replace(state="skipped", message=f"known failure: {test.message}")
        return test

    for case in result.cases:
        if case.verdict is Verdict.AC:
            yield _Test(case.name, time_s=case.time_s)
        else:
            message = one_line(f"{case.verdict.meaning}: {case.message.strip()}".removesuffix(": "))
            test = _Test(case.name, "failure", str(case.verdict), message, case, case.time_s)
            yield failure(test, worse.pop(case.name, None))
    for name in result.not_run:
        yield _Test(name, "skipped", message=NOT_RUN)
    # What is left is the failure of no one case, such as a score that fell.
    rest = one_line("; ".join(worse.values()))
    if not result.passed and not result.failures:
        test = _Test(_WHOLE, "failure", str(result.verdict), headline(result))
        yield failure(test, rest if worse else None)
    elif worse:
        yield _Test(_WHOLE, "failure", "worse", rest, result.explained_failure)


def _suite(problem: str, path: str, tests: list[_Test], result: SolutionResult | None, room: int) -> Element:
    """`room` is how many bytes the explanations may take."""
    title = f"{path} ({problem})"
    suite = _with_totals("testsuite", title, tests)
    failures = []
    for test in tests:
        time = f"{test.time_s:.3f}"
        element = SubElement(suite, "testcase", classname=title, name=test.name, file=path, time=time)
        if test.state == "skipped":
            SubElement(element, "skipped", message=test.message)
        elif test.state != "passed":
            failures.append((test, SubElement(element, test.state, type=test.kind, message=test.kind)))
    # Samples are the first to be explained.
    for test, element in sorted(failures, key=lambda pair: not (pair[0].case and pair[0].case.sample)):
        element.text = escape_controls(test.message)
        if room > 0:
            explanation = details(result, test.case).encode()
            if len(explanation) > room:
                explanation = explanation[:room] + "…".encode()
            room -= len(explanation)
            element.set("message", test.message)
            element.text = f"{element.text}\n\n{explanation.decode(errors='ignore')}".rstrip()
    for element in suite.iter():
        element.attrib = {name: escape_controls(value) for name, value in element.items()}
    indent(suite, space="")
    return suite


def _with_totals(tag: str, name: str, tests: list[_Test]) -> Element:
    states = Counter(test.state for test in tests)
    counts = {"failures": states["failure"], "errors": states["error"], "skipped": states["skipped"]}
    totals = {"tests": len(tests), **counts, "time": round(sum(test.time_s for test in tests), 3)}
    return Element(tag, {"name": name} | {key: str(number) for key, number in totals.items()})
