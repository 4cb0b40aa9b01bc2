"""A problem, whichever format it was read from."""

from collections.abc import Callable, Mapping
from math import ceil
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from judge.model.description import InputDescription
from judge.model.errors import JudgeError
from judge.model.expectation import ACCEPTED, KnownSolution
from judge.model.limits import MIB, Allowance, Limits
from judge.model.results import CaseResult
from judge.model.scoring import Group
from judge.model.source import Source

EXPRESSION = Path("<expression>")
"""This stands for the path of the driver that is built in. The file in its `includes`, if any, runs first."""
NO_INPUT = Path("/dev/null")
"""The input of a case that has none. It reads as an empty file."""
ANY_STATUS = -1
SYSTEM_JARS = Path("/usr/share/java")
"""Any program may read these, so a problem may name them as its libraries."""

FIGURE_NOTE = "an answer is a figure, so spacing counts; 'checker: lines' forgives it"


class Recipe(NamedTuple):
    """How to make an input: run a generator with arguments, or else draw from the input description."""

    name: str
    generator: Source | None = None
    args: tuple[str, ...] = ()
    seed: int = 0
    size: int = 100


def climbing_size(position: int, count: int) -> int:
    """The sizes of a series of random inputs climb evenly, up to 100."""
    return ceil(100 * (position + 1) / count)


class Comparison(NamedTuple):
    """A checker that is built in. `judge.checkers.comparisons` knows the names."""

    name: str = "lines"
    tolerance: float = 0.0

    @property
    def searches(self) -> bool:
        """Whether it looks for the answer anywhere in the output, whatever else is there."""
        return self.name in ("contains", "regex")


class Expected(NamedTuple):
    """What stderr or a written file must hold."""

    file: Path
    comparison: Comparison | None = None
    """None stands for the problem's checker."""


class UnitTest(NamedTuple):
    """One of a course's own tests. Until they are listed, one of these stands for a whole file."""

    file: str
    selector: tuple[str, ...] = ()
    """How the harness finds and runs it."""
    preload: tuple[str, ...] = ()
    """The installed modules that it needs. They are imported off the clock."""
    versions: str = ""
    """Changes with those modules."""
    fault: str = ""
    """Why the file could not be listed."""


class Case(NamedTuple):
    """One run of a solution: what it is given, and what is expected of it.

    Every text is a file. One that is written in a spec lies in the cache.
    """

    name: str
    input: Path = NO_INPUT
    answer: Path | None = None
    """What stdout must hold. None where that is not checked, is yet to be made, or an interactor decides."""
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
    sample: bool = False
    """Whether students may see it. Every other case is secret."""
    without_newline: bool = False
    """Whether its input is exported with no final newline added."""
    input_sha256: str = ""
    answer_sha256: str = ""
    """What the package says that the files hash to. It is checked when they are made."""
    description: str = ""
    hint: str = ""
    """Students see these two even of a secret case, the hint only when it fails."""
    given: Mapping[str, Path] = MappingProxyType({})
    """The files that are put in the working folder, by their names there."""
    checks_stdout: bool = True
    comparison: Comparison | None = None
    """It checks stdout in place of the problem's checker."""
    stderr: Expected | None = None
    writes: Mapping[str, Expected] = MappingProxyType({})
    status: int | None = 0
    """The exit status. None stands for any but 0."""
    test: UnitTest | None = None
    """It is run in place of the solution's own start, and alone gives the verdict."""
    checks_leaks: bool = False
    runs: bool = True
    """One that does not run the solution passes once that is built, unless its `source_check` objects."""
    source_check: Source | None = None
    """The `args` are then its command line, with its name as the spec gives it."""
    spec: Path | None = None
    """The YAML file that declares it, if one does."""

    def __hash__(self) -> int:
        """Its mappings have no hash."""
        return hash((self.name, self.input))

    @property
    def lacks_answer(self) -> bool:
        return self.checks_stdout and not self.answer

    @property
    def is_plain(self) -> bool:
        """Whether it only gives stdin and checks stdout, so that any other input could take its place."""
        gives_more = self.args or self.given
        expects_more = self.comparison or self.stderr or self.writes or self.status != 0 or self.checks_leaks
        return self.checks_stdout and not gives_more and not expects_more

    @property
    def answers(self) -> list[Path]:
        """The files that say what it expects."""
        expected = [each.file for each in (self.stderr, *self.writes.values()) if each]
        return [path for path in (self.answer, *expected, self.spec) if path]

    @property
    def paths(self) -> list[Path]:
        return [path for path in (self.input, *self.given.values(), *self.answers) if path != NO_INPUT]

    def label(self, result: CaseResult) -> CaseResult:
        """Adds what the case says of itself, which no run decides and no cache keeps."""
        return result._replace(
            name=self.name, sample=self.sample, description=self.description, hint=self.hint
        )

    def no_answer(self) -> JudgeError:
        return JudgeError(f"{self.input} has no answer. Put it in a .out or .ans file beside it.")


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

    def checked(self, error: Callable[[str], JudgeError]) -> "NamedFiles":
        for name in filter(None, self):
            if name in (".", "..") or "/" in name or not name.isprintable():
                raise error(f"'{name}' must be a plain file name, with no folder")
        return self


class TimeInference(NamedTuple):
    """The time limit is the slowest accepted time, times `factor`, rounded up to a multiple of `step`."""

    factor: float
    step: float = 1.0


class Rules(NamedTuple):
    """Where judges differ. Each loader states its own, and the defaults are ours."""

    adds_final_newline: bool = True
    """Whether a text case that lacks its last line break is given one."""
    is_writable: bool = True
    """Whether `add` and `generate` may write cases into the problem."""
    is_strict: bool = True
    """Whether `verify` fails an untidy problem, where it would otherwise only warn."""
    answers_are_outputs: bool = True
    """Whether every case has an answer, and each answer is a right output."""
    interactor_sees_closing: bool = True
    """Whether the interactor reads the end of the output as soon as the solution closes it."""
    interactor_makes_answers: bool = False
    """Whether a missing answer is what the interactor writes when it talks to the reference."""
    runs_among_own_files: bool = False
    """Whether a program finds its own files in its working folder."""
    stderr_counts_as_output: bool = False
    """Whether stderr counts towards the output limit."""
    driver_is_optional: bool = False
    """Whether a solution that has its own `main`, or is in a language with no driver, is built alone."""


FOREIGN_RULES = Rules(adds_final_newline=False, is_writable=False, is_strict=False, answers_are_outputs=False)
"""What holds for the package of any other judge."""


class Authoring(NamedTuple):
    """What a setter makes and checks the cases with. Once they are made, judging needs none of it."""

    reference: Source | None = None
    brute: Source | None = None
    generator: Source | None = None
    validators: tuple[Validator, ...] = ()
    description: InputDescription | None = None
    recipes: tuple[Recipe, ...] = ()
    generator_calls: tuple[Recipe, ...] = ()
    """How another judge's package calls its generators. A seed may follow the arguments."""
    known_solutions: tuple[KnownSolution, ...] = ()
    includes: tuple[Path, ...] = ()
    """What the problem's own programs share. A submitted program never gets it."""

    @property
    def makes_inputs(self) -> bool:
        return bool(self.description or self.generator or self.generator_calls)

    @property
    def solutions(self) -> list[KnownSolution]:
        """The known solutions. The reference comes first, whether or not it is listed among them."""
        if not self.reference:
            return list(self.known_solutions)
        path = self.reference.path
        listed = [known for known in self.known_solutions if known.source.path.resolve() == path.resolve()]
        others = [known for known in self.known_solutions if known not in listed]
        return (listed or [KnownSolution.expecting(path.name, self.reference, ACCEPTED)]) + others


class Problem(NamedTuple):
    name: str
    folder: Path
    format: str
    """It is only for showing. What differs between formats is in `rules`."""
    cases: tuple[Case, ...]
    rules: Rules = Rules()
    title: str = ""
    source: str = ""
    statement: Path | None = None
    statement_values: Mapping[str, str] | None = None
    """Where the statement has markers such as `@{param.N}`, these are the values of its parameters."""
    limits: Limits = Limits()
    allowances: Mapping[str, Allowance] = MappingProxyType({})
    time_inference: TimeInference | None = None
    """Set where the package states no time limit; `limits.time_s` is then only a ceiling."""
    helper_limits: Limits = Limits(30.0, 2048 * MIB, 1024 * MIB)
    """For the problem's own checkers, validators and generators."""
    checkers: tuple[Checker, ...] = (Comparison(),)
    """All must accept. With an interactor they judge the file that it writes, so there may be none."""
    has_figure: bool | None = None
    """Whether `layout` is the checker because an answer is a figure. It is None where one was named."""
    interactor: ProtocolProgram | None = None
    passes: int = 1
    """The most times that a solution may be run on one case."""
    files: NamedFiles = NamedFiles()
    languages: frozenset[str] | None = None
    """The only languages that solutions may use."""
    solution_files: Mapping[str, tuple[Path, ...]] = MappingProxyType({})
    """Built with every solution, by language; the key `*` serves the others."""
    libraries: tuple[Path, ...] = ()
    """Jars, sources and packages that are put beside every solution, under their own names."""
    makefile: Path | None = None
    target: str = ""
    """One of the libraries that builds every solution, and the program that it makes."""
    tests: tuple[Path, ...] = ()
    """The files of unit tests."""
    entries: tuple[str, ...] = ()
    """The names of the files in which a hand-in starts, where the problem declares them."""
    drivers: Mapping[str, Source] = MappingProxyType({})
    """By language, the program that starts and calls a solution's functions."""
    flags: Mapping[str, tuple[str, ...]] = MappingProxyType({})
    """By language, the last flags of every solution."""
    data: tuple[Path, ...] = ()
    """Files and folders that are put in the working folder of every case."""
    allows_prompts: bool = False
    """Whether an output is checked without its prompts."""
    sample_patterns: tuple[str, ...] | None = None
    """The spec's `samples`, where it has them."""
    groups: Group | None = None
    """Without groups a solution scores 100 when it is accepted, and else 0."""
    authoring: Authoring = Authoring()
    notes: tuple[str, ...] = ()
    """What the loader left aside without changing a verdict, for `show` and `verify` to say."""
    withheld: int = 0
    """How many secret cases a copy for students lacks."""

    @property
    def key(self) -> tuple[Path, str]:
        """Tells the problems of a batch apart. A contest's folder holds several."""
        return self.folder, self.name

    @property
    def referees(self) -> list[ProtocolProgram]:
        return [each for each in (*self.checkers, self.interactor) if isinstance(each, ProtocolProgram)]

    @property
    def source_checks(self) -> list[Source]:
        return list(dict.fromkeys(case.source_check for case in self.cases if case.source_check))

    @property
    def plain_cases(self) -> list[Case]:
        return [case for case in self.cases if case.is_plain]

    @property
    def whole_runs(self) -> list[str]:
        """The names of the cases that are more than stdin and stdout."""
        return [case.name for case in self.cases if not case.is_plain]

    def searches(self, case: Case) -> bool:
        """Whether the case's answer is only looked for in stdout, and so may be no right output itself."""
        checkers = [case.comparison] if case.comparison else self.checkers
        return any(isinstance(checker, Comparison) and checker.searches for checker in checkers)

    @property
    def named_groups(self) -> list[Group]:
        return self.groups.subgroups if self.groups else []

    @property
    def is_interactive(self) -> bool:
        """Whether one output cannot be judged alone, as there is an interactor or a further pass."""
        return self.interactor is not None or self.passes > 1

    @property
    def programs(self) -> list[Source]:
        """Every program that the problem names, its solutions first."""
        authoring = self.authoring
        sources = [authoring.reference, authoring.brute, *(each.source for each in authoring.known_solutions)]
        sources += [authoring.generator, *(recipe.generator for recipe in authoring.recipes)]
        sources += [validator.source for validator in authoring.validators]
        sources += [case.recipe.generator for case in self.cases if case.recipe]
        sources += [*(referee.source for referee in self.referees), *self.source_checks]
        return [source for source in dict.fromkeys(sources) if source]

    @property
    def named_paths(self) -> list[Path]:
        """The programs, shared files and statement that its settings name."""
        paths = [*(source.path for source in self.programs), self.statement, *self.data]
        paths += self.authoring.includes
        paths += [path for path in (*self.libraries, *self.tests) if path.parent != SYSTEM_JARS]
        for driver in self.drivers.values():
            paths += [driver.path, *driver.includes]
        return [path for path in paths if path and path != EXPRESSION]

    def with_authoring(self, **fields: Any) -> "Problem":
        return self._replace(authoring=self.authoring._replace(**fields))

    def supplies(self, name: str) -> bool:
        """Whether a file of this name in a hand-in is a copy of a library, which the problem's replaces."""
        return any(path.name == name for path in self.libraries)

    def declared(self, path: Path) -> Source | None:
        """The problem's own program at this path, as the problem means it to be built."""
        for source in self.programs:
            if source.path.name == path.name and source.path.resolve() == path.resolve():
                return source
        return None

    def limits_for(self, language: str, case: Case | None = None) -> Limits:
        time_s, memory_bytes, output_bytes = self.limits
        if case:
            time_s, memory_bytes = case.time_s or time_s, case.memory_bytes or memory_bytes
        allowance = self.allowances.get(language, Allowance())
        memory_bytes = int(memory_bytes * allowance.memory_factor) + allowance.extra_memory_bytes
        return Limits(time_s * allowance.time_factor, memory_bytes, output_bytes)
