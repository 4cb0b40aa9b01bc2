"""A problem, whichever format it was read from."""

from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Literal, NamedTuple

from judge.model.description import InputDescription
from judge.model.expectation import KnownSolution
from judge.model.limits import MIB, Allowance, Limits
from judge.model.scoring import Group
from judge.model.source import Source


class Recipe(NamedTuple):
    """How to make an input: run a generator with arguments, or else draw from the input description."""

    name: str
    generator: Source | None = None
    args: tuple[str, ...] = ()
    seed: int = 0
    size: int = 100


class Case(NamedTuple):
    name: str
    input: Path
    answer: Path | None
    """None where the format lets the reference make it, or the interactor needs none."""
    time_s: float | None = None
    memory_bytes: int | None = None
    args: tuple[str, ...] = ()
    """The solution's own arguments."""
    checker_args: tuple[str, ...] = ()
    """For the checker or interactor. The `icpc` comparison reads its flags from them."""
    validator_args: Mapping[str, tuple[str, ...]] | None = None
    """By the name of the validator's file or folder; the key `*` serves the others."""
    files: Path | None = None
    """A folder whose content is put in the solution's working folder."""
    recipe: Recipe | None = None
    """Makes the input when that file is absent."""


class Comparison(NamedTuple):
    """A checker that is built in. `judge.checkers.comparisons` knows the names."""

    name: str = "lines"
    tolerance: float = 0.0


class ProtocolProgram(NamedTuple):
    """A checker or an interactor, and how it is called. `judge.checkers.protocols` lists the protocols."""

    source: Source
    protocol: str


Checker = Comparison | ProtocolProgram


class Validator(NamedTuple):
    """A program that reads an input on stdin and says by its exit status whether it is valid."""

    source: Source
    valid_statuses: frozenset[int] = frozenset({0, 42})


class NamedFiles(NamedTuple):
    """Files in the working folder that stand for stdin and stdout."""

    input: str | None = None
    output: str | None = None


class TimeInference(NamedTuple):
    """The time limit is the slowest accepted time, times `factor`, rounded up to a multiple of `step`."""

    factor: float
    step: float = 1.0


class Problem(NamedTuple):
    name: str
    folder: Path
    format: Literal["native", "plain", "icpc", "polygon", "hydro", "luogu"]
    cases: tuple[Case, ...]
    title: str = ""
    source: str = ""
    statement: Path | None = None
    limits: Limits = Limits()
    allowances: Mapping[str, Allowance] = MappingProxyType({})
    time_inference: TimeInference | None = None
    """Set where the package states no time limit; `limits.time_s` is then only a ceiling."""
    helper_limits: Limits = Limits(30.0, 2048 * MIB, 1024 * MIB)
    """For the problem's own checkers, validators and generators."""
    checkers: tuple[Checker, ...] = (Comparison(),)
    """All must accept. With an interactor they judge the file that it writes, so there may be none."""
    interactor: ProtocolProgram | None = None
    passes: int = 1
    """The most times that a solution may be run on one case."""
    files: NamedFiles = NamedFiles()
    languages: frozenset[str] | None = None
    """The only languages that solutions may use."""
    solution_files: Mapping[str, tuple[Path, ...]] = MappingProxyType({})
    """Built with every solution, by language; the key `*` serves the others."""
    groups: Group | None = None
    """Without groups a solution scores 100 when it is accepted, and else 0."""
    reference: Source | None = None
    brute: Source | None = None
    generator: Source | None = None
    validators: tuple[Validator, ...] = ()
    description: InputDescription | None = None
    recipes: tuple[Recipe, ...] = ()
    known_solutions: tuple[KnownSolution, ...] = ()
    includes: tuple[Path, ...] = ()
    """What the problem's own programs share. A submitted program never gets it."""
    notes: tuple[str, ...] = ()
    """What the loader left aside without changing a verdict, for `show` and `verify` to say."""

    @property
    def is_ours(self) -> bool:
        """Whether our own rules hold, and not another judge's."""
        return self.format in ("native", "plain")

    @property
    def referees(self) -> list[ProtocolProgram]:
        return [each for each in (*self.checkers, self.interactor) if isinstance(each, ProtocolProgram)]

    def limits_for(self, language: str, case: Case | None = None) -> Limits:
        limits = self.limits
        if case and (case.time_s or case.memory_bytes):
            limits = limits._replace(
                time_s=case.time_s or limits.time_s, memory_bytes=case.memory_bytes or limits.memory_bytes
            )
        allowance = self.allowances.get(language)
        return allowance.apply(limits) if allowance else limits
