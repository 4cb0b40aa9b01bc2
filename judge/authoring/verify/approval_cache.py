"""Keeping what a validator or a checker said of each case, in the cache of results."""

from collections.abc import Callable
from functools import cache

from judge.judging.fingerprints import digest_of
from judge.judging.result_cache import ResultCache
from judge.model.problem import Case, Problem
from judge.model.results import CaseResult
from judge.model.verdict import Verdict


class Approvals:
    """Only approval is kept: a complaint is rare, and is made afresh."""

    def __init__(self, problem: Problem, results: ResultCache | None) -> None:
        self._problem = problem
        self._results = results
        self._load = cache(results.load) if results else None

    def complaint(self, asked_of: object, case: Case, ask: Callable[[], str]) -> str:
        """`asked_of` holds everything but the case that the reply depends on."""
        if not self._results or not self._load:
            return ask()
        key, problem = digest_of(asked_of, self._problem.format), self._problem
        if self._load(key)(problem, case, problem.limits):
            return ""
        if not (complaint := ask()):
            self._results.store(key, problem, case, CaseResult(case.name, Verdict.AC))
        return complaint
