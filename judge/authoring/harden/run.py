"""Hardening from start to end.

Suspects are mutants of the right solutions, and programs that people wrote. They are screened on the
problem's cases. Those that stand are tried on new inputs. A few of these inputs are chosen, shrunk and added.
"""

from collections.abc import Sequence
from time import monotonic

from judge.authoring.cases.adding import add_cases
from judge.authoring.cases.case_folder import check_writable
from judge.authoring.cases.groups import Places
from judge.authoring.cases.new_cases import NewCase
from judge.authoring.harden.candidates import Candidates
from judge.authoring.harden.choosing import Choice, Chooser
from judge.authoring.harden.clock import Clock
from judge.authoring.harden.probes import Doubt, Probes
from judge.authoring.harden.screening import Screening
from judge.authoring.harden.search import Search
from judge.authoring.harden.suspects import State, Suspect
from judge.authoring.random_inputs import check_has_random_inputs
from judge.authoring.stress.differential import DifferentialTest
from judge.authoring.stress.shrinking import shrink
from judge.judging.batch import Entry
from judge.judging.prepare import build_referees, prepare
from judge.model.errors import JudgeError
from judge.model.hardening import Fault, FoundCase, Hardening, Tally, Weakness
from judge.model.problem import Problem
from judge.model.progress import Progress
from judge.model.source import Source
from judge.model.verdict import Verdict
from judge.running.pool import Pool

_TURN, _SEARCH_ENDS, _CHOICE_ENDS, _CHECKING_ENDS = 0.15, 0.75, 0.88, 0.92
"""These are shares of the time. Screening and searching take turns, and the end is kept for writing."""
_FEWEST_INPUTS = 40
"""So many get turns of their own, since they serve to cover features however slow the suspects are."""
_EXCERPT_BYTES = 1024
_SERIES = "harden"


def reference_for_hardening(problem: Problem, only_check: bool) -> Source:
    """Raise JudgeError, with what to add, unless the problem has all that it takes."""
    if not only_check or not problem.rules.is_writable:
        check_writable(problem)
    if not problem.reference:
        raise JudgeError(
            f"{problem.name} has no reference solution, to make mutants of and to answer new inputs. "
            "Add a reference.py, or name one under 'reference' in problem.yaml."
        )
    check_has_random_inputs(problem)
    return problem.reference


def harden_problem(
    pool: Pool,
    problem: Problem,
    against: Sequence[Entry],
    seed: int,
    most: int,
    only_check: bool,
    clock: Clock,
    progress: Progress,
) -> Hardening:
    reference = reference_for_hardening(problem, only_check)
    progress.begin("building")
    build_referees(pool, problem)
    if problem.cases:
        problem = prepare(pool, problem)
    screening = Screening(pool, problem, against, seed, clock)
    places = Places(problem, _SERIES)
    candidates = Candidates(pool.worker, problem, seed, places)
    covered = candidates.covered()
    probes = Probes(pool, problem, reference, candidates, clock)
    _search(screening, Search(pool, problem, screening, probes, clock), probes, clock, progress)

    choices: list[Choice] = []
    if not probes.doubts:
        clock.allow(1, until=_CHOICE_ENDS)
        chooser = Chooser(pool, problem, probes, clock, progress)
        choices = chooser.choose(screening.in_state(State.WEAK), covered, most)
        doubts = pool.map(lambda worker, choice: probes.cross_check(worker, choice.probe), choices)
        probes.doubts += [doubt for doubt in doubts if doubt]
    result = Hardening(problem.name, seed, len(probes.all), probes.too_slow)
    if probes.doubts:
        fault = _fault(pool, problem, reference, probes.doubts[0], clock, progress)
        return result._replace(fault=fault, seconds=monotonic() - clock.started)

    clock.allow(1, until=_CHECKING_ENDS)
    progress.begin("trying the survivors on the slow cases")
    pool.map(screening.finish, screening.in_state(State.STANDING), problem.limits.memory_bytes)
    cases = _found_cases(pool, problem, places, choices, only_check, progress)
    result = _with_suspects(result, screening.suspects, choices)._replace(cases=cases)
    ran_out = clock.ran_out or any(suspect.unchecked for suspect in screening.in_state(State.STANDING))
    return result._replace(seconds=monotonic() - clock.started, ran_out_of_time=ran_out)


def _search(screening: Screening, search: Search, probes: Probes, clock: Clock, progress: Progress) -> None:
    while not probes.doubts and (screening.in_state(State.WAITING) or not search.is_finished):
        if clock.is_past(_SEARCH_ENDS):
            clock.ran_out = True
            break
        clock.allow(_TURN, until=_SEARCH_ENDS)
        screening.run(progress)
        clock.allow(_TURN, until=_SEARCH_ENDS)
        probes.extend(_FEWEST_INPUTS)
        clock.allow(_TURN, until=_SEARCH_ENDS)
        search.run(progress)
    if not probes.all and not probes.doubts:
        if probes.too_slow:
            raise JudgeError("no input could be tried: the reference passed its limits on each")
        if clock.ran_out:
            raise JudgeError("the time ran out before any input was tried; give more with --time")


def _fault(
    pool: Pool, problem: Problem, reference: Source, doubt: Doubt, clock: Clock, progress: Progress
) -> Fault:
    source = problem.brute if problem.brute and doubt.kind == "brute" else reference
    oracle = reference if doubt.has_output and not problem.interactor else None
    test = DifferentialTest(pool, problem, pool.worker.helper(problem, source), oracle)
    trial = test.run_on(pool.worker, doubt.data)
    if trial.result.verdict is Verdict.AC:
        raise JudgeError(f"{source.path.name} failed once on an input, and not again: {doubt.reason}")
    return Fault(doubt.kind, source.path.name, shrink(pool.worker, test, trial, progress, deadline=clock.end))


def _found_cases(
    pool: Pool,
    problem: Problem,
    places: Places,
    choices: Sequence[Choice],
    only_check: bool,
    progress: Progress,
) -> tuple[FoundCase, ...]:
    found, new_cases = [], []
    for choice in choices:
        case = choice.probe.case
        data, group = case.input.read_bytes(), choice.probe.group
        excerpt = data[:_EXCERPT_BYTES].decode(errors="replace")
        catches = tuple(map(_weakness, choice.catches))
        found.append(
            FoundCase(
                None,
                group,
                excerpt,
                len(data),
                catches,
                tuple(sorted(choice.covers, key=lambda text: (len(text), text))),
            )
        )
        answer = case.answer.read_bytes() if case.answer else None
        new_cases.append(
            NewCase(
                "a new input",
                data,
                answer,
                series=places.series_of.get(group or "", _SERIES),
                keeps_series=bool(group),
            )
        )
    if only_check or not choices:
        return tuple(found)
    added = add_cases(pool, problem, new_cases, progress, cross_checks=False)
    return tuple(case._replace(name=each.case.name) for case, each in zip(found, added, strict=True))


def _weakness(suspect: Suspect) -> Weakness:
    return Weakness(suspect.name, suspect.mutation, suspect.failure)


def _with_suspects(result: Hardening, suspects: Sequence[Suspect], choices: Sequence[Choice]) -> Hardening:
    caught = {suspect for choice in choices for suspect in choice.catches}
    survivors = [each.mutation for each in suspects if each.mutation and _has_survived(each)]
    return result._replace(
        mutants=_tally([suspect for suspect in suspects if suspect.mutation], caught),
        programs=_tally([suspect for suspect in suspects if not suspect.mutation], caught),
        uncaught=tuple(
            _weakness(each) for each in suspects if each.state is State.WEAK and each not in caught
        ),
        survivors=tuple(sorted(survivors)),
    )


def _has_survived(suspect: Suspect) -> bool:
    return suspect.state is State.STANDING and not suspect.unchecked and suspect.passed > 0


def _tally(suspects: Sequence[Suspect], caught: set[Suspect]) -> Tally:
    real = [suspect for suspect in suspects if suspect.state is not State.VOID]
    before = sum(suspect.state is State.DEFEATED for suspect in real)
    tried = before + sum(suspect.state is State.WEAK or _has_survived(suspect) for suspect in real)
    return Tally(tried, before, before + len(caught.intersection(real)), len(real) - tried)
