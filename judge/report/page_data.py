"""What the page's script shows of each solution: lines of JSON, each parsed only when it is opened."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import urlencode

from jinja2.utils import htmlsafe_json_dumps

from judge.checkers.streams import shared_length
from judge.classroom.standings import Standings
from judge.model.limits import KIB, MIB, format_size
from judge.model.results import (
    NOT_RUN,
    PARTLY,
    UNFINISHED,
    BatchResult,
    Change,
    DiffRow,
    Evidence,
    SolutionResult,
)
from judge.model.scoring import format_score
from judge.model.verdict import Verdict
from judge.report.findings import changes_by_solution, describe_change, one_line, place_of
from judge.report.student_words import mark_notes
from judge.report.text import escape_controls, escape_unprintable

MEANINGS = {str(verdict): verdict.meaning for verdict in Verdict}
MEANINGS |= {PARTLY: "Partly accepted", UNFINISHED: "Passed the cases that were run"}
_EXCERPT_CHARACTERS = 8 * MIB
_LONGEST_MESSAGE = 8 * KIB
_KINDS = ("worse", "slower", "better")
_UNUSUAL = re.compile(r"[^\t\r\n -~]+")


class DiffSide(NamedTuple):
    before: str
    changed: str
    after: str


class SolutionChange(NamedTuple):
    result: SolutionResult
    change: Change


class PageData:
    """Solutions share many inputs and lists of case names, so those are given once, and then by number."""

    def __init__(self, batch: BatchResult, standings: Standings) -> None:
        self._results = batch.results
        self._changes = changes_by_solution(batch)
        self._rows = {row.name: row for row in standings.authors}
        self._numbers = {id(result): number for number, result in enumerate(batch.results)}
        self._share = _EXCERPT_CHARACTERS // max(sum(not result.passed for result in batch.results), 1)
        self._inputs: dict[str, int] = {}
        self._name_lists: dict[tuple[str, ...], int] = {}

    def number(self, result: SolutionResult) -> int:
        return self._numbers[id(result)]

    def changes(self, result: SolutionResult) -> list[Change]:
        return self._changes.get((result.problem, result.solution), [])

    def chief_change(self, results: Sequence[SolutionResult]) -> SolutionChange | None:
        """Picks the change that marks a cell: the most pressing kind, and that of a case if there is one."""
        changes = [SolutionChange(result, change) for result in results for change in self.changes(result)]
        return min(
            changes, key=lambda each: (_KINDS.index(each.change.kind), not each.change.case), default=None
        )

    def lines(self) -> Iterator[str]:
        """Yields a line for each solution, and a last one for what they share."""
        for result in self._results:
            yield _json(self._solution(result))
        names = [list(map(escape_controls, names)) for names in self._name_lists]
        inputs = list(map(printable, self._inputs))
        solutions = [
            (escape_controls(each.solution), escape_controls(each.problem)) for each in self._results
        ]
        yield _json({"meanings": MEANINGS, "inputs": inputs, "names": names, "solutions": solutions})

    def _solution(self, result: SolutionResult) -> dict[str, object]:
        cases, message = result.cases, result.message
        if len(message) > _LONGEST_MESSAGE:
            message = message[:_LONGEST_MESSAGE] + "…"
        changes = []
        for change in self.changes(result):
            link = address(result, change.case) if change.case else ""
            changes.append((change.kind, describe_change(change), link))
        cause = result.cause and {
            "message": printable(result.cause.message),
            "place": place_of(result.cause),
            "source": printable(result.cause.source_line.strip()),
        }
        groups = []
        for group in result.groups:
            score = format_score(group.score, group.max_score) if group.verdict else ""
            needs = escape_controls(", ".join(group.blocked_by))
            groups.append((escape_controls(group.name), group.verdict or NOT_RUN, score, needs))
        return _identity(result) | {
            "about": [
                escape_controls(each) for each in (result.author, result.problem, result.language) if each
            ],
            "files": escape_controls(", ".join(result.files)),
            "message": printable(message),
            "cause": cause,
            "warnings": printable("\n".join(result.warnings)),
            "remarks": list(map(escape_controls, result.notes)),
            "skipped": result.skipped,
            "changes": changes,
            "attempts": self._attempt_rows(result),
            "groups": groups,
            "names": self._name_lists.setdefault(tuple(case.name for case in cases), len(self._name_lists)),
            "microseconds": [int(case.time_s * 1e6) for case in cases],
            "kibibytes": [case.memory_bytes // KIB for case in cases],
            "limits": result.limits,
            "ownLimits": {at: case.limits for at, case in enumerate(cases) if case.limits != result.limits},
            "notes": self._notes(result),
        }

    def _attempt_rows(self, result: SolutionResult) -> list[dict[str, object]]:
        if not (row := self._rows.get(result.author)):
            return []
        attempts = row.attempts[result.problem]
        late = {attempt.solution for attempt in row.student.attempts if attempt.late}
        listed = []
        for attempt in attempts:
            notes = ["late"] if attempt.solution in late else []
            if attempt is attempts[0]:
                marks = [mark for mark in row.student.marks if mark.problem == result.problem]
                notes = ["counts", *(mark_notes(marks[0]) if marks else notes)]
            place = {"number": self.number(attempt), "address": address(attempt)}
            listed.append(_identity(attempt) | place | {"note": ", ".join(notes)})
        return listed if len(listed) > 1 or len(notes) > 1 else []

    def _notes(self, result: SolutionResult) -> dict[int, tuple[object, ...]]:
        """The chief failure and those that changed are explained, and others while there is room."""
        notes: dict[int, tuple[object, ...]] = {}
        room, explained = self._share, result.explained_failure
        changed = {change.case for change in self.changes(result)}
        for at, case in enumerate(result.cases):
            if case is explained or (case.evidence and (room > 0 or case.name in changed)):
                excerpts = None
                if case.evidence:
                    room -= len(case.message) + self._cost(case.evidence)
                    excerpts = self._excerpts(case.evidence)
                notes[at] = case.verdict, printable(case.message), excerpts, case is explained
            elif case.message or case.verdict is not Verdict.AC:
                notes[at] = case.verdict, one_line(case.message)
        return notes

    def _cost(self, evidence: Evidence) -> int:
        diff = sum(len(row.expected or "") + len(row.got or "") + 30 for row in evidence.diff)
        dialogue = sum(len(turn.text) + 20 for turn in evidence.dialogue)
        printed = len(evidence.stderr) + len(evidence.output)
        return diff + dialogue + printed + (0 if evidence.input in self._inputs else len(evidence.input))

    def _excerpts(self, evidence: Evidence) -> dict[str, object]:
        return {
            "input": self._inputs.setdefault(evidence.input, len(self._inputs)),
            "size": format_size(evidence.input_bytes) if evidence.truncated else "",
            "diff": [(row.line, row.differs, *diff_sides(row)) for row in evidence.diff],
            "dialogue": [(turn.speaker, printable(turn.text)) for turn in evidence.dialogue],
            "output": printable(evidence.output),
            "stderr": printable(evidence.stderr),
        }


def address(result: SolutionResult, case: str = "") -> str:
    """Gives the link to a solution, or to a case of it. It goes by names, so that it outlasts a regrade."""
    names = {"solution": result.solution, "problem": result.problem, "case": case}
    return "#" + urlencode({key: escape_controls(name) for key, name in names.items() if name}, safe="/")


def diff_sides(row: DiffRow) -> list[DiffSide | None]:
    """Splits what was expected and what was got round the part that differs. None is past the end."""
    left, right = (printable(side or "") for side in row.sides)
    start = shared_length(left, right) if row.differs else max(len(left), len(right))
    same_at_end = shared_length(left[start:][::-1], right[start:][::-1])
    sides: list[DiffSide | None] = []
    for side, text in zip(row.sides, (left, right), strict=True):
        end = len(text) - same_at_end
        sides.append(None if side is None else DiffSide(text[:start], text[start:end], text[end:]))
    return sides


def _identity(result: SolutionResult) -> dict[str, object]:
    return {"outcome": result.outcome, "score": format_score(result.score, result.max_score)}


def printable(text: str) -> str:
    """Spacing is kept as it is: the page draws it, and a copy of an input is then true."""
    return _UNUSUAL.sub(lambda match: escape_unprintable(match[0]), text)


def _json(value: object) -> str:
    # With `--html -` the page may land in a CI log, where ## can begin a command.
    return htmlsafe_json_dumps(value, ensure_ascii=False, separators=(",", ":")).replace("##", "#\\u0023")
