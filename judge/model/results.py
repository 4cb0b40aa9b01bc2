"""What judging gives. Users' text in here is raw: each report escapes it in its own way."""

from fractions import Fraction
from typing import Literal, NamedTuple

from judge.model.cause import Cause, Explanation, Turn
from judge.model.limits import Limits
from judge.model.marks import Assignment, MarkChange
from judge.model.plan import PlanRow, ProblemSet
from judge.model.students import Student
from judge.model.verdict import Verdict

PARTLY, UNFINISHED, NOT_RUN, BLOCKED = "partly", "unfinished", "not run", "blocked"
"""The words that stand in tables where a verdict would mislead."""
MEANINGS = {str(verdict): verdict.meaning for verdict in Verdict}
MEANINGS |= {PARTLY: "Partly accepted", UNFINISHED: "Passed the cases that were run"}
Shard = tuple[int, int]
"""Which part of a batch, and of how many."""


class DiffRow(NamedTuple):
    line: int
    expected: str | None
    """The line keeps its line break, where it has one. It is None past the end of the text."""
    got: str | None
    differs: bool
    skipped_columns: tuple[int, int] = (0, 0)
    """How much was cut from the start of each side to bring the difference into view."""

    @property
    def sides(self) -> list[str | None]:
        """What was expected and what was got, each led by … if its start was cut."""
        pairs = zip((self.expected, self.got), self.skipped_columns, strict=True)
        return [f"…{text}" if text and skipped else text for text, skipped in pairs]


class Evidence(NamedTuple):
    """Short excerpts that explain a failure."""

    input: str = ""
    input_bytes: int = 0
    """The size of the whole input, of which `input` is the start."""
    diff: tuple[DiffRow, ...] = ()
    stderr: str = ""
    truncated: bool = False
    """Whether the input goes on past `input`."""
    output: str = ""
    """What it printed, where no diff shows that, as before a crash."""
    dialogue: tuple[Turn, ...] = ()
    command: str = ""
    """The command line, where the case is more than stdin and stdout."""
    files: tuple[tuple[str, str], ...] = ()
    """The name and the start of each file that the case gave it."""
    has_input: bool = True
    """It is false of a unit test, and of a command that is given no stdin."""


class CaseResult(NamedTuple):
    name: str
    verdict: Verdict
    time_s: float = 0.0
    wall_s: float = 0.0
    memory_bytes: int = 0
    message: str = ""
    limits: Limits = Limits()
    share: Fraction | None = None
    """The part of the case's points that the checker gave, where it gave a part."""
    points: Fraction | None = None
    """The points that the checker gave, where it named them outright."""
    evidence: Evidence | None = None
    cached: bool = False
    sample: bool = False
    digest: str = ""
    """Names the input and answer that were judged, so that a renamed case is still known."""
    status: int = 0
    """The exit status, or minus the signal that ended the program."""
    earned: Fraction | None = None
    worth: Fraction | None = None
    """What the case earned and could earn, where its group adds up its cases."""
    description: str = ""
    hint: str = ""
    without_newline: bool = False
    """Whether this is a second try, without the final newline that cleaning added to the input."""


class GroupResult(NamedTuple):
    name: str
    verdict: Verdict | None
    """None where the group was not run to the end, and has not failed."""
    score: Fraction | None
    """None where cases that were not run or not judged could change it."""
    max_score: Fraction | None
    """None where the score has no upper bound."""
    blocked_by: tuple[str, ...] = ()
    """The groups that this one needs and that failed."""


class SolutionResult(NamedTuple):
    problem: str
    solution: str
    """The path as the user gave it."""
    verdict: Verdict
    """The verdict on the cases that were run."""
    score: Fraction | None
    """None where cases that were not run or not judged could change it."""
    max_score: Fraction | None
    cases: tuple[CaseResult, ...] = ()
    language: str = ""
    limits: Limits = Limits()
    message: str = ""
    """Why no case ran: the compiler's words for CE, or the fault for JE."""
    groups: tuple[GroupResult, ...] = ()
    skipped: int = 0
    """How many of the problem's cases were not run."""
    author: str = ""
    """The student or team whose work it is. Outside a class, it is the first folder below PATH."""
    digest: str = ""
    """Names the content of the sources, so that a renamed solution is still known."""
    not_run: tuple[str, ...] = ()
    """The names of the cases that were left out, where others were run."""
    files: tuple[str, ...] = ()
    """The names of the files that were built and judged."""
    cause: Cause | None = None
    warnings: tuple[str, ...] = ()
    """The compiler's warnings that bear on the failure. They are no proof of its cause."""
    shrunk: CaseResult | None = None
    """How it fails on the smallest input that was found, which is whole in the evidence."""
    notes: tuple[str, ...] = ()
    """What kept the judge from looking further, such as a missing sanitizer library, and what else it saw."""
    symptom: Cause | None = None
    """The cause that was found first, such as an exception, where a change has taken its place."""

    @property
    def passed(self) -> bool:
        return self.verdict is Verdict.AC and not self.failures

    @property
    def change(self) -> Cause | None:
        """The change of one line that mends the program, if one was found."""
        return self.cause if self.cause and self.cause.kind == "change" else None

    @property
    def observed_cause(self) -> Cause | None:
        """What the program was seen to do wrong, as against a change that mends it."""
        return self.symptom if self.change else self.cause

    @property
    def is_no_program(self) -> bool:
        """Whether it never came to a compiler, as a damaged zip does not. It earns no mark, not even 0."""
        return self.verdict is Verdict.CE and not self.language

    @property
    def has_full_marks(self) -> bool:
        if self.score is None or self.max_score is None:
            return False
        return self.passed and self.score >= self.max_score

    @property
    def rank(self) -> tuple[bool, bool, bool, Fraction, bool, int]:
        """The better result ranks higher. One with no score might be the best, unless another is full."""
        is_unknown, score = self.score is None, self.score or Fraction(0)
        return (
            self.has_full_marks,
            not self.is_no_program,
            is_unknown,
            score,
            self.passed,
            self.accepted_cases,
        )

    @property
    def outcome(self) -> str:
        """The verdict as tables show it, where AC is kept for a solution that passed every case."""
        if self.verdict is not Verdict.AC:
            return str(self.verdict)
        if self.failures:
            return PARTLY
        return UNFINISHED if self.skipped else str(self.verdict)

    @property
    def failures(self) -> list[CaseResult]:
        return [case for case in self.cases if case.verdict is not Verdict.AC]

    @property
    def first_failure(self) -> CaseResult | None:
        """The first case with the solution's own verdict, or else the first that failed."""
        return min(self.failures, key=lambda case: case.verdict is not self.verdict, default=None)

    @property
    def explained_failure(self) -> CaseResult | None:
        """The case that reports explain. A sample is the easiest to read, but must not hide a judge error."""
        samples = [case for case in self.failures if case.sample]
        if samples and self.verdict is not Verdict.JE:
            return samples[0]
        return self.first_failure

    @property
    def accepted_cases(self) -> int:
        return sum(case.verdict is Verdict.AC for case in self.cases)

    @property
    def time_s(self) -> float:
        return max((case.time_s for case in self.cases), default=0.0)

    @property
    def memory_bytes(self) -> int:
        return max((case.memory_bytes for case in self.cases), default=0)


class Tryout(NamedTuple):
    """What `try` gives."""

    solution: str
    problem: str | None = None
    verdict: Verdict | None = None
    """None where the program ended well and nothing could say whether its output is right."""
    compile_error: str = ""
    run: CaseResult | None = None
    """The time and the memory, with the input, the output and stderr as its evidence."""
    valid: bool | None = None
    """None where there is no description or validator to say."""
    answer: str | None = None
    """The reference's output."""
    unjudged: str = ""
    """Why a problem gave no verdict, such as what is wrong with the input."""
    can_be_kept: bool = False
    """Whether `add` would take the input as a case."""
    explanation: Explanation = Explanation()


class Change(NamedTuple):
    """A difference from a baseline."""

    kind: Literal["worse", "better", "slower"]
    problem: str
    solution: str
    case: str | None
    """None where it concerns the solution as a whole."""
    message: str


class BatchResult(NamedTuple):
    results: tuple[SolutionResult, ...]
    unmatched: tuple[str, ...] = ()
    """Source files for which no problem was found."""
    changes: tuple[Change, ...] | None = None
    """None where there is no baseline."""
    shard: Shard | None = None
    notes: tuple[str, ...] = ()
    """What whoever reads the scores should know about the problems."""
    baseline_updated: bool = False
    """Whether the changes were accepted, by writing them into the baseline."""
    students: tuple[Student, ...] = ()
    """Everyone who handed something in or is on the roster, in natural order."""
    out_of: Fraction | None = None
    """The highest total that a student can have. It is None where a score has no bound."""
    not_on_roster: tuple[str, ...] = ()
    """The students who handed something in, and the solutions of nobody, that the roster does not have."""
    mark_changes: tuple[MarkChange, ...] = ()
    assignment: Assignment | None = None
    problems: ProblemSet = ProblemSet({}, is_stated=False)
    plan: tuple[PlanRow, ...] = ()

    def with_authors(self) -> "BatchResult":
        """Gives each result the student that the plan has for it."""
        authors = {row.solution or row.path: row.student for row in self.plan}
        results = (each._replace(author=authors.get(each.solution, "")) for each in self.results)
        return self._replace(results=tuple(results))

    @property
    def passed(self) -> bool:
        """Whether every solution passed or, with a baseline, nothing got worse that was not accepted.

        A doubt about a mark never passes.
        """
        if self.broken or any(student.advice for student in self.students):
            return False
        if self.changes is None:
            is_whole = self.shard or not any(student.reason for student in self.students)
            return bool(is_whole) and all(result.passed for result in self.results)
        return self.baseline_updated or all(change.kind != "worse" for change in self.changes)

    @property
    def broken(self) -> bool:
        """Whether something could not be judged, through no fault of a solution."""
        return bool(self.unmatched) or any(result.verdict is Verdict.JE for result in self.results)
