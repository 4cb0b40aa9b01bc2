"""What the page's script shows of each solution: lines of JSON, each parsed only when it is opened."""

from collections import defaultdict
from collections.abc import Sequence
from urllib.parse import urlencode

from jinja2.utils import htmlsafe_json_dumps

from judge.classroom.standings import Cell, Standings
from judge.model.cause import KINDS
from judge.model.limits import KIB, MIB, format_size
from judge.model.results import MEANINGS, BatchResult, Change, DiffRow, Evidence, SolutionResult
from judge.model.students import Student
from judge.model.verdict import Verdict
from judge.report.failure import shared_ends
from judge.report.findings import changes_by_solution, one_line
from judge.report.text import escape_controls, printable

_EXCERPT_CHARACTERS = 8 * MIB
_CHANGES = ("worse", "slower", "better")


class PageData:
    """Solutions share many inputs and lists of case names, so those are given once, and then by number."""

    def __init__(self, batch: BatchResult, standings: Standings) -> None:
        self._results = batch.results
        self._changes = changes_by_solution(batch)
        self._cells = defaultdict(list)
        for row in standings.rows if standings.has_marks else ():
            for cell in row.cells.values():
                for result in cell.attempts:
                    self._cells[id(result)].append((row.student, cell))
        self._numbers = {id(result): number for number, result in enumerate(batch.results)}
        self._share = _EXCERPT_CHARACTERS // max(sum(not result.passed for result in batch.results), 1)
        self._inputs: dict[str, int] = {}
        self._name_lists: dict[tuple[str, ...], int] = {}

    def number(self, result: SolutionResult) -> int:
        return self._numbers[id(result)]

    def changes(self, result: SolutionResult) -> list[Change]:
        return self._changes.get((result.problem, result.solution), [])

    def chief_change(self, results: Sequence[SolutionResult]) -> Change | None:
        """Picks the change that marks a cell: the most pressing kind, and that of a case if there is one."""
        changes = [change for result in results for change in self.changes(result)]
        return min(changes, key=lambda change: (_CHANGES.index(change.kind), not change.case), default=None)

    def cells(self, result: SolutionResult) -> list[tuple[Student, Cell]]:
        """Lists the students who handed it in, each with their cell of its problem."""
        return self._cells.get(id(result), [])

    def line(self, result: SolutionResult, top: str) -> str:
        """`top` is the markup that stands above the cases."""
        cases = result.cases
        fields = {
            "top": top,
            "names": self._name_lists.setdefault(tuple(case.name for case in cases), len(self._name_lists)),
            "microseconds": [int(case.time_s * 1e6) for case in cases],
            "kibibytes": [case.memory_bytes // KIB for case in cases],
            "limits": result.limits,
            "ownLimits": {at: case.limits for at, case in enumerate(cases) if case.limits != result.limits},
            "notes": self._notes(result),
            "cause": escape_controls(KINDS.get(result.cause.kind, result.cause.kind)) if result.cause else "",
        }
        if (shrunk := result.shrunk) and shrunk.evidence:
            excerpts = self._excerpts(shrunk.evidence)
            fields["shrunk"] = {
                "verdict": shrunk.verdict,
                "message": printable(shrunk.message),
                "excerpts": excerpts,
            }
        return _json(fields)

    def last_line(self) -> str:
        """Gives what the lines before it share."""
        names = [list(map(escape_controls, names)) for names in self._name_lists]
        inputs = list(map(printable, self._inputs))
        solutions = [
            (escape_controls(each.solution), escape_controls(each.problem)) for each in self._results
        ]
        return _json({"meanings": MEANINGS, "inputs": inputs, "names": names, "solutions": solutions})

    def _notes(self, result: SolutionResult) -> dict[int, tuple[object, ...]]:
        """The chief failure and those that changed are explained, and others while there is room."""
        notes: dict[int, tuple[object, ...]] = {}
        room, explained = self._share, result.explained_failure
        changed = {change.case for change in self.changes(result)}
        for at, case in enumerate(result.cases):
            if case is explained or (case.evidence and (room > 0 or case.name in changed)):
                excerpts, labels = None, [printable(case.description), printable(case.hint)]
                if case.evidence:
                    room -= len(case.message) + self._cost(case.evidence)
                    excerpts = self._excerpts(case.evidence)
                notes[at] = case.verdict, printable(case.message), excerpts, case is explained, labels
            elif case.message or case.verdict is not Verdict.AC:
                notes[at] = case.verdict, escape_controls(one_line(case.message))
        return notes

    def _cost(self, evidence: Evidence) -> int:
        diff = sum(len(row.expected or "") + len(row.got or "") + 30 for row in evidence.diff)
        dialogue = sum(len(turn.text) + 20 for turn in evidence.dialogue)
        printed = len(evidence.stderr) + len(evidence.output) + sum(len(text) for _, text in evidence.files)
        return diff + dialogue + printed + (0 if evidence.input in self._inputs else len(evidence.input))

    def _excerpts(self, evidence: Evidence) -> dict[str, object]:
        return {
            "input": self._inputs.setdefault(evidence.input, len(self._inputs)),
            "size": format_size(evidence.input_bytes) if evidence.truncated else "",
            "diff": [(row.line, row.differs, *diff_sides(row)) for row in evidence.diff],
            "dialogue": [(turn.speaker, printable(turn.text)) for turn in evidence.dialogue],
            "output": printable(evidence.output),
            "stderr": printable(evidence.stderr),
            "command": printable(evidence.command),
            "has_input": evidence.has_input,
            "files": [(escape_controls(name), printable(text)) for name, text in evidence.files],
        }


def address(result: SolutionResult | Change, case: str = "") -> str:
    """Gives the link to a solution, or to a case of it. It goes by names, so that it outlasts a regrade."""
    return link(solution=result.solution, problem=result.problem, case=case)


def link(**names: str) -> str:
    return "#" + urlencode({key: escape_controls(name) for key, name in names.items() if name}, safe="/")


def diff_sides(row: DiffRow) -> list[tuple[str, str, str] | None]:
    """Splits each side into what is before its difference, the difference, and what is after it."""
    left, right = (printable(side or "") for side in row.sides)
    start, same_at_end = shared_ends(left, right) if row.differs else (max(len(left), len(right)), 0)
    sides: list[tuple[str, str, str] | None] = []
    for side, text in zip(row.sides, (left, right), strict=True):
        end = len(text) - same_at_end
        sides.append(None if side is None else (text[:start], text[start:end], text[end:]))
    return sides


def _json(value: object) -> str:
    # With `--html -` the page may land in a CI log, where ## can begin a command.
    return htmlsafe_json_dumps(value, ensure_ascii=False, separators=(",", ":")).replace("##", "#\\u0023")
