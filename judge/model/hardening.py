"""What `judge harden` gives."""

from typing import Literal, NamedTuple

from judge.model.authoring import Counterexample
from judge.model.results import CaseResult


class Mutation(NamedTuple):
    program: str
    file: str
    line: int
    before: str
    after: str


class Weakness(NamedTuple):
    """The cases accept this program, and an input is known on which it fails."""

    program: str
    mutation: Mutation | None
    """A program that somebody wrote has none."""
    failure: CaseResult


class FoundCase(NamedTuple):
    name: str | None
    """A case that was not written has none."""
    group: str | None
    excerpt: str
    input_bytes: int
    catches: tuple[Weakness, ...]
    """Each weakness stands under the first case that catches it."""
    covers: tuple[str, ...]
    """These are features of the input or the answer that no case had before."""
    rare: tuple[Mutation, ...] = ()
    """Few inputs defeat these, and this one does."""


class SlowestInput(NamedTuple):
    """These are CPU times of one program. A timeout counts as the limit."""

    program: str
    before_s: float
    found_s: float
    limit_s: float


class Tally(NamedTuple):
    tried: int = 0
    defeated_before: int = 0
    defeated_after: int = 0
    untried: int = 0
    """These are not among the `tried`: the time ran out, or they could not be judged."""


class ReferenceFault(NamedTuple):
    """The reference failed on a valid input, or the brute force disagreed with it."""

    kind: Literal["reference", "brute"]
    program: str
    example: Counterexample


class Hardening(NamedTuple):
    problem: str
    seed: int
    inputs: int = 0
    too_slow: int = 0
    """So many more inputs were left out, as the reference passed a limit on them."""
    brute_crashes: int = 0
    """On so many inputs the brute force crashed, and so could not confirm the reference."""
    mutants: Tally = Tally()
    programs: Tally = Tally()
    """This counts the programs of `against`, and the solutions that are listed as accepted."""
    cases: tuple[FoundCase, ...] = ()
    uncaught: tuple[Weakness, ...] = ()
    """There was no room for a case that catches these."""
    survivors: tuple[Mutation, ...] = ()
    """No input is known on which these fail, so they may be right."""
    fault: ReferenceFault | None = None
    seconds: float = 0.0
    ran_out_of_time: bool = False
    slowest: tuple[SlowestInput, ...] = ()
    """The reference comes first."""

    @property
    def is_undecided(self) -> bool:
        """Whether too little was tried to say that the cases have no weakness."""
        has_tried_enough = self.mutants.tried >= self.mutants.untried and not self.programs.untried
        return not (has_tried_enough and self.mutants.tried + self.programs.tried and self.inputs)

    @property
    def weaknesses(self) -> list[Weakness]:
        return [*(weakness for case in self.cases for weakness in case.catches), *self.uncaught]
