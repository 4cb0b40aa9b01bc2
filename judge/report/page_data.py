"""What the page's script shows of each solution: lines of JSON, each parsed only when it is opened."""

import re
from collections.abc import Iterator, Sequence

from jinja2.utils import htmlsafe_json_dumps

from judge.model.limits import KIB, MIB, format_size
from judge.model.results import BatchResult, CaseResult, Evidence, SolutionResult
from judge.model.verdict import Verdict
from judge.report.findings import changes_by_solution, describe_change, one_line
from judge.report.matrix import PARTLY, Matrix, out_of, outcome, score_text
from judge.report.text import escape_controls

MEANINGS = {str(verdict): verdict.meaning for verdict in Verdict} | {PARTLY: "Partly accepted"}
_EXCERPT_CHARACTERS = 8 * MIB
_LONGEST_MESSAGE = 8 * KIB
_UNUSUAL = re.compile(r"[^\t\r\n -~]+")


class PageData:
    def __init__(self, batch: BatchResult, matrix: Matrix) -> None:
        self._results = batch.results
        self._changes = changes_by_solution(batch)
        self._cells = {row.name: row.cells for row in matrix.authors}
        self._numbers = {id(result): number for number, result in enumerate(batch.results)}
        self._share = _EXCERPT_CHARACTERS // max(sum(not result.passed for result in batch.results), 1)
        self._inputs: dict[str, int] = {}
        self._name_lists: dict[tuple[str, ...], int] = {}

    def number(self, result: SolutionResult) -> int:
        return self._numbers[id(result)]

    def lines(self) -> Iterator[str]:
        """One for each solution, and a last one for what they share."""
        for result in self._results:
            yield _json(self._solution(result))
        yield _json(
            {
                "meanings": MEANINGS,
                "inputs": list(map(_printable, self._inputs)),
                "names": [list(map(escape_controls, names)) for names in self._name_lists],
            }
        )

    def _solution(self, result: SolutionResult) -> dict[str, object]:
        cases, limits = result.cases, result.limits
        rivals = self._cells[result.author][result.problem].results if result.author else ()
        return {
            "path": escape_controls(result.solution),
            "about": [
                escape_controls(fact) for fact in (result.author, result.problem, result.language) if fact
            ],
            "outcome": outcome(result),
            "score": score_text(result),
            "message": _printable(result.message[:_LONGEST_MESSAGE])
            + "…" * (len(result.message) > _LONGEST_MESSAGE),
            "skipped": result.skipped,
            "changes": [
                (change.kind, describe_change(change))
                for change in self._changes.get((result.problem, result.solution), ())
            ],
            "rivals": [
                (self.number(rival), escape_controls(rival.solution), outcome(rival), score_text(rival))
                for rival in (rivals if len(rivals) > 1 else ())
            ],
            "groups": [
                (
                    escape_controls(group.name),
                    group.verdict,
                    "?" if result.verdict is Verdict.JE else out_of(group.score, group.max_score),
                    escape_controls(", ".join(group.blocked_by)),
                )
                for group in result.groups
            ],
            "names": self._name_lists.setdefault(tuple(case.name for case in cases), len(self._name_lists)),
            "microseconds": [int(case.time_s * 1e6) for case in cases],
            "kibibytes": [case.memory_bytes // KIB for case in cases],
            "limits": limits[:2],
            "ownLimits": {at: case.limits[:2] for at, case in enumerate(cases) if case.limits != limits},
            "notes": self._notes(cases, result.first_failure),
        }

    def _notes(self, cases: Sequence[CaseResult], first: CaseResult | None) -> dict[int, tuple[object, ...]]:
        """The failure that decided is always explained, and others while the solution's share lasts."""
        notes: dict[int, tuple[object, ...]] = {}
        room = self._share
        for at, case in enumerate(cases):
            if case.verdict is Verdict.AC and not case.message:
                continue
            if case.verdict is not Verdict.AC and (case is first or (room > 0 and case.evidence)):
                room -= len(case.message) + self._cost(case.evidence)
                excerpts = case.evidence and self._excerpts(case.evidence)
                notes[at] = case.verdict, _printable(case.message), excerpts, case is first
            else:
                notes[at] = case.verdict, one_line(case.message)
        return notes

    def _cost(self, evidence: Evidence | None) -> int:
        if not evidence:
            return 0
        diff = sum(len(row.expected or "") + len(row.got or "") + 30 for row in evidence.diff)
        return diff + len(evidence.stderr) + (evidence.input not in self._inputs) * len(evidence.input)

    def _excerpts(self, evidence: Evidence) -> dict[str, object]:
        def side(text: str | None, skipped: int) -> str | None:
            return text and "…" * bool(skipped) + _printable(text)

        # The excerpt has lost a byte order mark and a CR on each line, if the file had them.
        whole = len(evidence.input.encode(errors="replace")) + evidence.input.count("\n") + 3
        return {
            "input": self._inputs.setdefault(evidence.input, len(self._inputs)),
            "size": format_size(evidence.input_bytes) if evidence.input_bytes > whole else "",
            "diff": [
                (row.line, row.differs, *map(side, (row.expected, row.got), row.skipped_columns))
                for row in evidence.diff
            ],
            "stderr": _printable(evidence.stderr),
        }


def _printable(text: str) -> str:
    """Spacing is kept as it is: the page draws it, and a copy of an input is then true."""
    return _UNUSUAL.sub(lambda match: escape_controls(match[0]), text)


def _json(value: object) -> str:
    # With `--html -` the page may land in a CI log, where ## can begin a command.
    return htmlsafe_json_dumps(value, ensure_ascii=False, separators=(",", ":")).replace("##", "#\\u0023")
