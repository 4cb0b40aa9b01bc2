"""Running many changed versions of a program, without a build or a JVM's start for each."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from zlib import crc32

from judge.files.cleaning import read_clean
from judge.files.streams import read_all
from judge.judging.helpers import started_by
from judge.model.limits import KIB, Limits
from judge.model.problem import Case, Comparison, Problem
from judge.mutation.mutants import Mutant
from judge.mutation.python import with_prelude
from judge.mutation.schema import VARIABLE, Schema
from judge.running.runs import Invocation
from judge.running.worker import Worker
from judge.toolchain.bundle import Bundle
from judge.toolchain.program import Program

# The original stays below this, so that the modules which it imports are loaded ahead of the runs.
_RUNS_THE_VARIABLE = f"""\
exec(compile(bytes.fromhex(__import__("os").environ["{VARIABLE}"]), __file__, "exec"))
raise SystemExit
""".encode()
_SIEVE = Path(__file__).with_name("JudgeSieve.java")
_MOST_SIEVED_CASES, _LARGEST_SIEVED_CASE = 30, 16 * KIB
_WORD_FOR_WORD = [Comparison(name) for name in ("lines", "tokens", "layout", "exact", "icpc")]


class Variants:
    """The programs of some mutants. A variable chooses each within one build, where that can hold it."""

    def __init__(self, problem: Problem, original: Bundle, mutants: Sequence[Mutant]) -> None:
        self._problem = problem
        self._original = original
        self.mutants = mutants
        self._shared: Program | None = None
        self._choices: dict[int, str] = {}
        self.failed: set[int] = set()
        """These need not be run. The compiler has refused them, or the sieve has seen them fail."""

    def build_shared(
        self, worker: Worker, passes: Callable[[Program], bool], is_late: Callable[[], bool]
    ) -> None:
        """A fault that depends on the optimiser may not show in a schema, which then tells nothing."""
        build = partial(worker.build, self._problem)
        if self._problem.tests:
            return  # A unit test's run takes no variables.
        if self.mutants[0].source.is_python:
            self._shared = build(with_prelude(self._original, _RUNS_THE_VARIABLE))
            for number, mutant in enumerate(self.mutants):
                if mutant.file == self._original.entry:
                    self._choices[number] = mutant.bundle().files[mutant.file].hex()
            return
        schema = Schema(self._original, self.mutants, is_optimised=False)
        offered = set(schema.held)
        self._shared = schema.built(build, is_late)
        if self._shared and not passes(self._shared):
            self._choices = {number: str(number) for number in schema.held}
            self.failed = offered - set(schema.held)

    def program(self, worker: Worker, number: int) -> Program:
        """Raise BuildFailure for a mutant that has a build of its own, and does not build."""
        if self._shared and number in self._choices:
            return self._shared.with_variables({VARIABLE: self._choices[number]})
        return worker.build(self._problem, self.mutants[number].bundle())

    def sieve(self, worker: Worker, first: int, cases: Sequence[tuple[Case, float]], limits: Limits) -> None:
        """In Java, one JVM goes on from the `first` mutant until one passes the cases, each in its time."""
        problem = self._problem
        if self._original.language.name != "java" or not self._shared or first not in self._choices:
            return
        cases = [each for each in cases if _can_be_sieved(problem, each[0])][:_MOST_SIEVED_CASES]
        if not cases or not (command := started_by(_SIEVE, worker, problem, self._shared.command(limits))):
            return
        files = {f"{at}.in": read_clean(case.input) for at, (case, _) in enumerate(cases)}
        times_ms = ",".join(str(round(1000 * time_s)) for _, time_s in cases)
        checksums = ",".join(_checksum_of_words(case.answer) for case, _ in cases if case.answer)
        numbers = [str(number) for number in self._choices if number >= first]
        with worker.run(Invocation(command, [times_ms, checksums, *numbers], files=files)) as run:
            printed = read_all(run.stdout).decode(errors="replace").split()
        self.failed.update(map(int, set(printed).intersection(numbers)))


def _can_be_sieved(problem: Problem, case: Case) -> bool:
    """The sieve gives only stdin, and wants just the words of the answer."""
    if not case.answer or not case.is_plain or case.files or case.checker_args or problem.data:
        return False
    if problem.interactor or problem.allows_prompts or any(problem.files):
        return False
    is_small = max(case.input.stat().st_size, case.answer.stat().st_size) < _LARGEST_SIEVED_CASE
    return is_small and all(checker in _WORD_FOR_WORD for checker in problem.checkers)


def _checksum_of_words(answer: Path) -> str:
    """This is all that the sandbox gets of an answer."""
    return str(crc32(b" ".join(read_clean(answer).split())))
