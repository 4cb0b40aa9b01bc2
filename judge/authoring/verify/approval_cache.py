"""Keeping what a validator or a checker said of each case, in the cache of results."""

from collections.abc import Callable
from functools import cache

from judge.files.digests import digest_of
from judge.judging.case_data import CaseData
from judge.judging.known_results import case_key
from judge.judging.result_cache import ResultCache
from judge.model.problem import Case, Problem


class Approvals:
    """Only approval is kept: a complaint is rare, and is made afresh."""

    def __init__(self, problem: Problem, results: ResultCache | None) -> None:
        self._problem = problem
        self._results = results
        self._load = cache(results.values) if results else None

    def complaint(self, asked_of: object, case: Case, ask: Callable[[], str]) -> str:
        """`asked_of` holds everything but the case that the reply depends on."""
        if not self._results or not self._load:
            return ask()
        key = digest_of(asked_of, self._problem.format)
        with CaseData(self._problem, case) as data:
            item = case_key(case, data.digest())
        if self._load(key).get(item):
            return ""
        if not (complaint := ask()):
            self._results.put(key, item, True)
        return complaint
