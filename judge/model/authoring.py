"""What the setter's commands give. Users' text in here is raw: each report escapes it in its own way."""

from typing import Literal, NamedTuple

from judge.model.cause import Explanation
from judge.model.checks import Check, Status
from judge.model.limits import Limits
from judge.model.problem import Case
from judge.model.results import CaseResult, SolutionResult

CrossCheck = Literal["agrees", "too large", "fails"]


class AddedCase(NamedTuple):
    origin: str
    case: Case
    """For a duplicate, this is the case that has the input already."""
    is_duplicate: bool = False
    cross_check: CrossCheck | None = None
    has_unchecked_spacing: bool = False


class GeneratedCase(NamedTuple):
    name: str
    state: Literal["same", "new", "changed", "dropped", "foreign"]
    """A `dropped` case is no longer in the spec. A `foreign` one is a person's, under a generated name."""
    differing: tuple[str, ...] = ()
    refused_draws: int = 0
    """A validator refused so many inputs from the description before it took this one."""


class Trial(NamedTuple):
    """A solution was judged on this input."""

    input: bytes
    answer: bytes | None
    result: CaseResult
    cost_s: float
    """This is the CPU time of the solution and the oracle. A timeout counts in full, even if it slept."""


class Counterexample(NamedTuple):
    found: Trial
    shrunk: Trial
    tries: int = 0
    ran_out_of_time: bool = False
    is_guess: bool = False
    """This says that nothing in the problem could vouch for the shrunk input."""
    is_steady: bool = True
    """This says that the solution failed again when it was run once more."""

    @property
    def smallest_valid(self) -> Trial:
        return self.found if self.is_guess else self.shrunk


class SearchTally(NamedTuple):
    passed: int = 0
    seconds: float = 0.0
    largest_size: int = 0
    too_slow_from: int | None = None
    """From this size on, the oracle could not answer in time."""
    exhausted: bool = False


class StressResult(NamedTuple):
    problem: str
    solution: str
    seed: int
    against: str | None = None
    limits: Limits | None = None
    compile_error: str | None = None
    search: SearchTally = SearchTally()
    counterexample: Counterexample | None = None
    round: int | None = None
    found_by: str | None = None
    saved_as: str | None = None
    save_error: str | None = None
    explanation: Explanation = Explanation()


class SolutionRun(NamedTuple):
    result: SolutionResult
    breach: str | None
    """This says how the result falls short of what is expected of it."""


class Verification(NamedTuple):
    problem: str
    status: Status
    limits: Limits | None = None
    checks: tuple[Check, ...] = ()
    solutions: tuple[SolutionRun, ...] = ()
    error: str | None = None
