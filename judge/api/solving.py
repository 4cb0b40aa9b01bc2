"""Judging one solution."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Unpack

from judge.api.arguments import PathName, Settings, listed, parsed, working
from judge.finding.problem_names import unknown_address
from judge.formats.loading import load_problem
from judge.formats.locating import find_problem, find_solution, is_problem
from judge.formats.native_programs import parse_checker
from judge.judging.batch import Entry, judge_entries
from judge.judging.overrides import Overrides
from judge.judging.prepare import list_tests, prepare
from judge.model.errors import JudgeError
from judge.model.limits import KIB, MIB, parse_size, parse_time
from judge.model.problem import Problem
from judge.model.progress import RunPlan
from judge.model.results import CaseResult, Evidence, SolutionResult
from judge.model.selection import choose_cases
from judge.model.source import Source
from judge.model.verdict import Verdict
from judge.toolchain.languages import Languages

# The cases of a run share this much room for each of their streams.
_EVIDENCE_BYTES, _LEAST_EVIDENCE_BYTES = 16 * MIB, 16 * KIB


def run(
    problem: PathName | None,
    solution: PathName,
    *,
    cases: str | Iterable[str] = (),
    fail_fast: bool = False,
    time_limit: str | float | None = None,
    memory_limit: str | int | None = None,
    checker: str | None = None,
    language: str | None = None,
    explain: bool = False,
    debug: bool = False,
    shrink: bool = False,
    whole_evidence: bool = False,
    **settings: Unpack[Settings],
) -> SolutionResult:
    """As `judge run`. Limits are written as in a spec. Raises JudgeError where no verdict can be given.

    A `problem` of None is found from the solution. With `whole_evidence` or `debug`, a failure keeps
    all of its input, output and stderr, and one of the named `cases` keeps its stderr even if it passes.
    """
    overrides = Overrides(
        parsed(parse_time, time_limit),
        parsed(parse_size, memory_limit),
        parse_checker(checker) if checker else None,
    )
    patterns = listed(cases)
    with working(**settings) as (pool, progress):
        pool.builder.hides_sizes = False  # This shows the answers anyway, and gives no mark.
        loaded = overrides.apply(problem_of(solution, problem))
        # A batch would carry on past a missing file, language or compiler. Here they are errors.
        first, *others = candidates(loaded, Source(find_solution(solution), language), pool.builder.languages)
        bundle = pool.builder.bundle(loaded, first)
        pool.builder.tools(bundle.language)
        loaded = list_tests(pool, loaded)
        ready = prepare(pool, loaded, only=choose_cases(loaded, patterns) if patterns else None)
        names = {case.name for case in choose_cases(loaded, patterns)}
        chosen = tuple(case for case in ready.cases if case.name in names)
        limits = ready.limits_for(bundle.language.name)
        progress.plan = RunPlan(ready, chosen, bundle.language.title, limits, pool.sandbox)
        entry = Entry(ready, bundle, os.fspath(solution), cases=chosen, fail_fast=fail_fast)
        if whole_evidence or debug:
            entry = entry._replace(evidence_bytes=max(_EVIDENCE_BYTES // len(chosen), _LEAST_EVIDENCE_BYTES))
        (result,) = judge_entries(pool, [entry], progress)
        for source in others:
            if result.passed:
                break
            (other,) = judge_entries(pool, [entry._replace(source=source)])
            if other.rank > result.rank:
                entry, result = entry._replace(source=source), other

        # These imports are late, since a passing run saves over 10 ms without them.
        if debug:
            from judge.diagnosis.debugging import debug_solution

            result = debug_solution(pool, entry, result)
        if entry.evidence_bytes:
            shows_stderr = bool(patterns) or debug
            result = result._replace(cases=tuple(_trimmed(case, shows_stderr) for case in result.cases))
        if result.failures and (explain or shrink):
            progress.judged(result)
            from judge.authoring.stress.after_failure import searched, with_shrunk_failure
            from judge.diagnosis.explaining import explain_solution

            if explain:
                result = explain_solution(pool, entry, result)
                progress.explained(result)
                result = searched(pool, entry, result, wants_input=not shrink)
            if shrink:
                result = with_shrunk_failure(pool, entry, result)
        return result


def candidates(problem: Problem, solution: Source, languages: Languages) -> list[Source]:
    """A folder is read as `grade` reads a student's, unless it is one of the problem's own programs."""
    if not solution.path.is_dir() or problem.declared(solution.path):
        return [solution]
    from judge.finding.candidates import candidates_in_folder  # One file saves 15 ms without the sites.

    found = candidates_in_folder(problem, solution.path, languages)
    return [source._replace(language=solution.language) for source in found] or [solution]


def _trimmed(case: CaseResult, keeps_stderr: bool) -> CaseResult:
    """Of a case that passes, only stderr is of any interest."""
    if case.verdict is not Verdict.AC or not case.evidence:
        return case
    stderr = case.evidence.stderr
    return case._replace(evidence=Evidence(stderr=stderr) if keeps_stderr and stderr else None)


def problem_of(solution: PathName, problem: PathName | None = None) -> Problem:
    """Loads the problem that is named, or else finds the solution's own."""
    path = Path(solution)
    if problem is not None and os.path.realpath(find_problem(problem)) != os.path.realpath(path.parent):
        return load_problem(problem)
    # Most runs name a problem that lies elsewhere, and save a millisecond without these.
    from judge.finding.problems import Problems
    from judge.formats.own_cases import ProblemsBeside

    if problem is not None:
        return ProblemsBeside().of(path) or load_problem(problem)
    problems = Problems()
    if not find_solution(path).exists():
        if os.fspath(solution) in problems.folders:
            raise JudgeError(f"name a solution too: judge run {solution} SOLUTION")
        raise JudgeError(f"{solution}: no such file or folder")
    if is_problem(path):
        raise JudgeError(f"{solution} is a problem; name a solution too: judge run {solution} SOLUTION")
    if name := problems.of_solution(find_solution(path), os.fspath(solution)):
        if isinstance(found := problems.load(name), str):
            raise JudgeError(found)
        return problems.beside.get(name, found)
    raise JudgeError(
        f"found no problem for {solution}, and no cases of its own such as 1.in and 1.out beside it. "
        f"{unknown_address(find_solution(path))}"
        f"Name one with 'judge run PROBLEM {solution}', or type an input with 'judge try {solution}'."
    )
