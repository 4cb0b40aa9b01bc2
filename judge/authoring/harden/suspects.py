"""Programs that may be wrong, and the short limits under which they are tried."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from math import ceil, log

from judge.authoring.harden.families import Family, Original
from judge.authoring.harden.probes import Probe
from judge.judging.batch import Entry
from judge.judging.case import judge_case
from judge.model.hardening import Mutation
from judge.model.limits import MIB, Limits
from judge.model.problem import Case, Problem
from judge.model.results import CaseResult
from judge.model.verdict import Verdict
from judge.running.worker import Worker
from judge.toolchain.program import Program

_SHORTEST_S, _SLACK_S, _SLOWER = 0.05, 0.03, 4
_RARE = 5
"""A mutant is rare if at most one input in so many defeats it."""
BY_A_LIMIT = (Verdict.TLE, Verdict.OLE)
"""Under short limits these verdicts prove nothing."""


class State(Enum):
    WAITING = auto()
    UNJUDGED = auto()
    VOID = auto()
    """It is a mutant that does not build, or that builds to the same code as another."""
    DEFEATED = auto()
    """A case that the problem already has defeats it."""
    STANDING = auto()
    """It has passed all that it was tried on."""
    WEAK = auto()
    """It passes every case that the problem has, and fails a new input, which is its `witness`."""


@dataclass(eq=False)
class Suspect:
    name: str
    entry: Entry | None = None
    """A program that somebody wrote has this, and a mutant has the next three."""
    family: Family | None = None
    number: int = 0
    mutation: Mutation | None = None
    state: State = State.WAITING
    unchecked: Sequence[Case] = ()
    """These cases of the problem were put off, since they are slow and may not matter."""
    is_put_off: bool = False
    """It waits for a build of its own, which costs as much as trying many others."""
    tried: int = 0
    """It has been run on so many of the probes, which it takes in order."""
    failed: list[Probe] = field(default_factory=list)
    """It failed these. A mutant goes on after its first failure, to show how rare they are."""
    timed_out: list[Probe] = field(default_factory=list)
    """On these it passed a short limit, which proves nothing yet."""
    original: Original | None = None
    """A mutant that has been built is held against this, which is its program with no mistake."""
    lacks_verdict: bool = False
    """It got JE on a probe. It goes on, since a later one may catch it, but it cannot survive."""
    program: Program = field(init=False)
    """It has one once it is standing."""
    witness: Probe = field(init=False)
    failure: CaseResult = field(init=False)
    """It has these two once it is weak."""

    @property
    def is_rare(self) -> bool:
        return 0 < len(self.failed) * _RARE <= self.tried

    def is_missed_by(self, worker: Worker, case: Case) -> bool:
        return self.family is not None and self.family.misses(worker, self.number, case)


def judge_briefly(
    worker: Worker, problem: Problem, program: Program, case: Case, usual_s: float
) -> CaseResult:
    """Each new set of limits costs a process, so they go in powers of four."""
    real = problem.limits_for(program.language.name, case)
    time_s, output_bytes = _rounded_up(_SHORTEST_S, _SLOWER * usual_s + _SLACK_S), real.output_bytes
    if case.answer and not problem.referees:
        output_bytes = int(_rounded_up(MIB, 4 * case.answer.stat().st_size))
    short = Limits(min(time_s, real.time_s), real.memory_bytes, min(output_bytes, real.output_bytes))
    return judge_case(worker, problem, program, case, short, timed=False)


def _rounded_up(start: float, wanted: float) -> float:
    return start * (1 << 2 * ceil(log(max(wanted / start, 1), 4)))
