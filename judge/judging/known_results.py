"""Which results the cache may keep, and under which keys. Paths and times of change play no part."""

from collections.abc import Sequence
from pathlib import Path

from judge.files.digests import digest_of
from judge.judging.case_data import CaseData
from judge.judging.result_cache import ResultCache
from judge.model.codec import decode, encode
from judge.model.errors import BuildFailure
from judge.model.execution import OVERRUN
from judge.model.problem import Case, Comparison, Problem
from judge.model.results import CaseResult
from judge.model.verdict import Verdict
from judge.running.worker import Worker
from judge.toolchain.bundle import Bundle
from judge.toolchain.identity import code_digest
from judge.toolchain.program import Program

# A run that uses more than these parts of a limit may pass it another time.
_NEAR_TIME, _NEAR_MEMORY = 0.7, 0.9
_KILLED = -9
_BUILD = "build"
_KNOWN_FROM_THE_CASE = ("name", "limits", "sample", "digest", "description", "hint")


def rules_digest(worker: Worker, problem: Problem) -> str:
    """Names all that decides a result, apart from the solution and the case."""
    helpers = [(worker.helper(problem, each.source).digest, each.protocol) for each in problem.referees]
    helpers += [(worker.helper(problem, each).digest, "source") for each in problem.source_checks]
    # A program's path plays no part, but its place among the checkers does.
    checkers = [each if isinstance(each, Comparison) else "program" for each in problem.checkers]
    limits = (problem.limits, sorted(problem.allowances.items()), problem.helper_limits)
    rules = (problem.rules, problem.passes, problem.files, problem.allows_prompts)
    return digest_of(code_digest(), helpers, checkers, limits, rules)


def case_key(case: Case, content_digest: str) -> str:
    return digest_of(
        content_digest, case.time_s, case.memory_bytes, case.checker_args, case.test and case.test.versions
    )


class KnownResults(ResultCache):
    """The result cache as one batch uses it. To look a case up, the batch reads it only once."""

    def __init__(self, refresh: bool = False) -> None:
        super().__init__(refresh)
        self._rules: dict[tuple[Path, str], str] = {}
        self._keys: dict[tuple[tuple[Path, str], str], tuple[str, str]] = {}

    def build(self, worker: Worker, problem: Problem, bundle: Bundle) -> Program:
        """Builds the solution, unless it is known not to build."""
        subject = worker.builder.digest(bundle)
        if failure := self.build_failure(worker, subject):
            raise failure
        if self.refresh:
            self.put(subject, _BUILD, None)
        try:
            return worker.build(problem, bundle)
        except BuildFailure as new:
            if new.repeatable:
                self.put(subject, _BUILD, {"message": str(new), "record": new.record})
            raise

    def build_failure(self, worker: Worker, build_digest: str) -> BuildFailure | None:
        known = self.values(build_digest).get(_BUILD)
        if known and worker.builder.builds.holds(known["record"]):
            return BuildFailure(known["message"])
        return None

    def subject(self, worker: Worker, problem: Problem, program: Program) -> str:
        if problem.key not in self._rules:
            self._rules[problem.key] = rules_digest(worker, problem)
        return digest_of(program.digest, self._rules[problem.key])

    def load(
        self, subject: str, problem: Problem, language: str, cases: Sequence[Case]
    ) -> dict[int, CaseResult]:
        """Returns the results that are known, by the positions of their cases."""
        values = self.values(subject)
        if not values:
            return {}
        results = {}
        for position, case in enumerate(cases):
            digest, key = self.digest_and_key(problem, case)
            if value := values.get(key):
                value = value | {"name": case.name, "digest": digest, "cached": True}
                limits = problem.limits_for(language, case)
                results[position] = case.label(decode(CaseResult, value)._replace(limits=limits))
        return results

    def store(self, subject: str, case: Case, result: CaseResult) -> None:
        """The key comes from the result, which names the bytes that were really judged."""
        key = case_key(case, result.digest)
        if _is_settled(result):
            value = encode(result, sparse=True, exact=True)
            self.put(subject, key, {name: value[name] for name in value if name not in _KNOWN_FROM_THE_CASE})
        elif self.refresh:
            self.put(subject, key, None)

    def digest_and_key(self, problem: Problem, case: Case) -> tuple[str, str]:
        """The digest names the content of the case. The key also covers its own limits and arguments."""
        place = (problem.key, case.name)
        if place not in self._keys:
            try:
                with CaseData(problem, case) as data:
                    digest = data.digest()
            except OSError:
                digest = ""  # Judging the case meets the same fault, and reports it.
            self._keys[place] = digest, case_key(case, digest)
        return self._keys[place]


def _is_settled(result: CaseResult) -> bool:
    """Says whether another run is sure to give the same verdict."""
    limits = result.limits
    if result.verdict is Verdict.JE:
        return False
    if result.verdict is Verdict.TLE:
        only_waited = result.time_s < limits.time_s * (1 - _NEAR_TIME)
        return only_waited or result.time_s >= limits.time_s * OVERRUN
    if result.verdict is Verdict.RE and result.status == _KILLED:
        return False  # The host may have been short of memory.
    near_memory = _NEAR_MEMORY < result.memory_bytes / limits.memory_bytes < 1 / _NEAR_MEMORY
    near_time = result.time_s >= limits.time_s * _NEAR_TIME or result.wall_s >= limits.wall_s * _NEAR_TIME
    return not near_memory and not near_time
