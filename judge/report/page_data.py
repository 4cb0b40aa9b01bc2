"""What the page's script shows of each solution: lines of JSON, each parsed only when it is opened."""

import re
from collections.abc import Iterator

from jinja2.utils import htmlsafe_json_dumps

from judge.classroom.standings import Standings
from judge.model.limits import KIB, MIB, format_size
from judge.model.results import NOT_RUN, PARTLY, UNFINISHED, BatchResult, Evidence, SolutionResult
from judge.model.scoring import format_score
from judge.model.verdict import Verdict
from judge.report.findings import changes_by_solution, describe_change, one_line
from judge.report.text import escape_controls

MEANINGS = {str(verdict): verdict.meaning for verdict in Verdict}
MEANINGS |= {PARTLY: "Partly accepted", UNFINISHED: "Passed the cases that were run"}
_EXCERPT_CHARACTERS = 8 * MIB
_LONGEST_MESSAGE = 8 * KIB
_UNUSUAL = re.compile(r"[^\t\r\n -~]+")


class PageData:
    """Solutions share many inputs and lists of case names, so those are given once, and then by number."""

    def __init__(self, batch: BatchResult, standings: Standings) -> None:
        self._results = batch.results
        self._changes = changes_by_solution(batch)
        self._attempts = {row.name: row.attempts for row in standings.authors}
        self._numbers = {id(result): number for number, result in enumerate(batch.results)}
        self._share = _EXCERPT_CHARACTERS // max(sum(not result.passed for result in batch.results), 1)
        self._inputs: dict[str, int] = {}
        self._name_lists: dict[tuple[str, ...], int] = {}

    def number(self, result: SolutionResult) -> int:
        return self._numbers[id(result)]

    def lines(self) -> Iterator[str]:
        """Yields a line for each solution, and a last one for what they share."""
        for result in self._results:
            yield _json(self._solution(result))
        names = [list(map(escape_controls, names)) for names in self._name_lists]
        yield _json({"meanings": MEANINGS, "inputs": list(map(_printable, self._inputs)), "names": names})

    def _solution(self, result: SolutionResult) -> dict[str, object]:
        cases, message = result.cases, result.message
        if len(message) > _LONGEST_MESSAGE:
            message = message[:_LONGEST_MESSAGE] + "…"
        changes = self._changes.get((result.problem, result.solution), ())
        attempts = self._attempts[result.author][result.problem] if result.author else []
        groups = []
        for group in result.groups:
            score = format_score(group.score, group.max_score) if group.verdict else ""
            needs = escape_controls(", ".join(group.blocked_by))
            groups.append((escape_controls(group.name), group.verdict or NOT_RUN, score, needs))
        return _identity(result) | {
            "about": [
                escape_controls(each) for each in (result.author, result.problem, result.language) if each
            ],
            "message": _printable(message),
            "skipped": result.skipped,
            "changes": [(change.kind, describe_change(change)) for change in changes],
            "attempts": [_identity(each) | {"number": self.number(each)} for each in attempts],
            "groups": groups,
            "names": self._name_lists.setdefault(tuple(case.name for case in cases), len(self._name_lists)),
            "microseconds": [int(case.time_s * 1e6) for case in cases],
            "kibibytes": [case.memory_bytes // KIB for case in cases],
            "limits": result.limits,
            "ownLimits": {at: case.limits for at, case in enumerate(cases) if case.limits != result.limits},
            "notes": self._notes(result),
        }

    def _notes(self, result: SolutionResult) -> dict[int, tuple[object, ...]]:
        """One failure is always explained, and others while the solution's share lasts."""
        notes: dict[int, tuple[object, ...]] = {}
        room, explained = self._share, result.explained_failure
        for at, case in enumerate(result.cases):
            if case is explained or (room > 0 and case.evidence and case.verdict is not Verdict.AC):
                excerpts = None
                if case.evidence:
                    room -= len(case.message) + self._cost(case.evidence)
                    excerpts = self._excerpts(case.evidence)
                notes[at] = case.verdict, _printable(case.message), excerpts, case is explained
            elif case.message or case.verdict is not Verdict.AC:
                notes[at] = case.verdict, one_line(case.message)
        return notes

    def _cost(self, evidence: Evidence) -> int:
        diff = sum(len(row.expected or "") + len(row.got or "") + 30 for row in evidence.diff)
        return diff + len(evidence.stderr) + (0 if evidence.input in self._inputs else len(evidence.input))

    def _excerpts(self, evidence: Evidence) -> dict[str, object]:
        diff = []
        for row in evidence.diff:
            diff.append([row.line, row.differs, *(side and _printable(side) for side in row.sides)])
        return {
            "input": self._inputs.setdefault(evidence.input, len(self._inputs)),
            "size": format_size(evidence.input_bytes) if evidence.truncated else "",
            "diff": diff,
            "stderr": _printable(evidence.stderr),
        }


def _identity(result: SolutionResult) -> dict[str, object]:
    score = format_score(result.score, result.max_score)
    return {"path": escape_controls(result.solution), "outcome": result.outcome, "score": score}


def _printable(text: str) -> str:
    """Spacing is kept as it is: the page draws it, and a copy of an input is then true."""
    return _UNUSUAL.sub(lambda match: escape_controls(match[0]), text)


def _json(value: object) -> str:
    # With `--html -` the page may land in a CI log, where ## can begin a command.
    return htmlsafe_json_dumps(value, ensure_ascii=False, separators=(",", ":")).replace("##", "#\\u0023")
