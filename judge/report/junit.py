"""JUnit XML: a suite for each solution, and a test for each case."""

import html
import io
from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from judge.model.limits import MIB
from judge.model.results import NOT_RUN, BatchResult, CaseResult, Change, SolutionResult
from judge.model.verdict import Verdict
from judge.report.findings import changes_by_solution, describe_change, details, headline, one_line
from judge.report.text import escape_controls

_WHOLE = "(whole solution)"
# GitLab reads files of up to 30 MB, of which 100,000 tests take about half.
_EXPLANATION_BYTES = 3 * MIB
_HEAD_BYTES = 180

_State = Literal["passed", "failure", "error", "skipped"]


class _Test(NamedTuple):
    name: str
    state: _State = "passed"
    kind: str = ""
    message: str = ""
    """Already escaped."""
    case: CaseResult | None = None
    time_s: float = 0.0


def render_junit(batch: BatchResult) -> bytes:
    # What an update of the baseline has accepted is a known failure from now on.
    changes = {} if batch.baseline_updated else changes_by_solution(batch)
    writer = _Writer(sum(not result.passed for result in batch.results))
    for result in batch.results:
        worse = _worse(changes.pop((result.problem, result.solution), []))
        writer.add(result.problem, result.solution, list(_tests(result, worse, batch)), result)
    for (problem, solution), gone in changes.items():
        if worse := _worse(gone):
            writer.add(problem, solution, [_regression(list(worse.values()), None)])
    for path in batch.unmatched:
        writer.add("unmatched", path, [_Test(_WHOLE, "error", "unmatched", "no problem matches this file")])
    return writer.document()


def _worse(changes: list[Change]) -> dict[str | None, str]:
    """By case."""
    messages: dict[str | None, list[str]] = {}
    for change in changes:
        if change.kind == "worse":
            messages.setdefault(change.case, []).append(describe_change(change))
    return {case: "; ".join(each) for case, each in messages.items()}


def _tests(result: SolutionResult, worse: dict[str | None, str], batch: BatchResult) -> Iterator[_Test]:
    # The baseline names only the first failure of a new solution, whose others are not known ones.
    excuse = "not counted as worse" if worse else "known failure"

    def failed(test: _Test, verdict: Verdict, change: str | None) -> _Test:
        if verdict is Verdict.JE:
            return test._replace(state="error")
        if batch.changes is None:
            return test
        if change is not None:
            return test._replace(message=f"{change} · {test.message}")
        return test._replace(state="skipped", message=f"{excuse}: {test.message}", case=None)

    for case in result.cases:
        if case.verdict is Verdict.AC:
            yield _Test(case.name, time_s=case.time_s)
        else:
            message = one_line(f"{case.verdict.meaning}: {case.message.strip()}".removesuffix(": "))
            test = _Test(case.name, "failure", case.verdict, message, case, case.time_s)
            yield failed(test, case.verdict, worse.pop(case.name, None))
    for name in result.not_run:
        yield _Test(name, "skipped", message=NOT_RUN)
    if result.verdict is not Verdict.AC and not result.first_failure:
        test = _Test(_WHOLE, "failure", result.verdict, headline(result))
        yield failed(test, result.verdict, one_line("; ".join(worse.values())) if worse else None)
    elif worse:
        yield _regression(list(worse.values()), result.first_failure)


def _regression(messages: list[str], case: CaseResult | None) -> _Test:
    """What got worse without being the failure of one case."""
    return _Test(_WHOLE, "failure", "worse", one_line("; ".join(messages)), case)


class _Writer:
    """Joins text, since a tree of 100,000 elements costs several times the memory and time."""

    def __init__(self, failing_solutions: int) -> None:
        self._share = _EXPLANATION_BYTES // max(failing_solutions, 1)
        self._file = io.BytesIO()
        # The totals come first but are known last; leaving room for them saves a copy of everything.
        self._file.write(b" " * _HEAD_BYTES + b"\n")
        self._states: Counter[_State] = Counter()
        self._time_s = 0.0

    def add(self, problem: str, path: str, tests: list[_Test], result: SolutionResult | None = None) -> None:
        file = _escape(escape_controls(path))
        suite = f"{file} ({_escape(escape_controls(problem))})"
        states, time_s = Counter(test.state for test in tests), sum(test.time_s for test in tests)
        self._states += states
        self._time_s += time_s
        lines = [f'<testsuite name="{suite}" {_counters(states, time_s)}>']
        room = self._share
        for test in tests:
            name = _escape(escape_controls(test.name))
            start = f'<testcase classname="{suite}" name="{name}" file="{file}" time="{test.time_s:.3f}"'
            if test.state == "passed":
                lines.append(f"{start}/>")
                continue
            text = message = _escape(test.message)
            if test.state == "skipped":
                lines.append(f'{start}><skipped message="{message}"/></testcase>')
                continue
            if room > 0:
                explanation = details(result, test.case).encode()
                shown = explanation[:room].decode(errors="ignore") + "…" * (len(explanation) > room)
                text = f"{message}\n\n{_escape(shown)}".rstrip()
                room -= len(explanation)
            else:
                message = test.kind
            child = f'<{test.state} type="{test.kind}" message="{message}">{text}</{test.state}>'
            lines.append(f"{start}>{child}</testcase>")
        self._file.write("\n".join([*lines, "</testsuite>\n"]).encode())

    def document(self) -> bytes:
        root = f'<testsuites name="judge" {_counters(self._states, self._time_s)}>'
        self._file.write(b"</testsuites>\n")
        self._file.seek(0)
        self._file.write(f'<?xml version="1.0" encoding="UTF-8"?>\n{root}'.encode())
        return self._file.getvalue()


def _escape(text: str) -> str:
    return html.escape(text, quote=False).replace('"', "&quot;")


def _counters(states: Counter[_State], time_s: float) -> str:
    return (
        f'tests="{states.total()}" failures="{states["failure"]}" errors="{states["error"]}" '
        f'skipped="{states["skipped"]}" time="{time_s:.3f}"'
    )
