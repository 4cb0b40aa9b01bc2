"""Hardening from start to end.

Suspects are mutants of the right solutions, and programs that people wrote. They are screened on the
problem's cases, and tried on new inputs. A few of these are chosen, shrunk and added, as are the slowest.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from time import monotonic

from judge.authoring.cases.adding import add_cases
from judge.authoring.cases.case_folder import check_writable
from judge.authoring.cases.naming import Places
from judge.authoring.cases.new_cases import NewCase
from judge.authoring.context import Context, check_has_plain_cases
from judge.authoring.harden.choosing import Chooser, ChosenInput
from judge.authoring.harden.clock import Clock
from judge.authoring.harden.features import covered_features
from judge.authoring.harden.probes import SERIES, Probe, Probes, ReferenceDoubt
from judge.authoring.harden.search import Screening, Search
from judge.authoring.harden.slowest import SlowestSearch
from judge.authoring.harden.suspects import State, Suspect
from judge.authoring.random_inputs import check_has_random_inputs
from judge.authoring.stress.shrinking import shrink_if_it_fails
from judge.judging.batch import Entry
from judge.judging.prepare import build_referees, prepare
from judge.model.errors import JudgeError
from judge.model.hardening import FoundCase, Hardening, ReferenceFault, Tally, Weakness
from judge.model.problem import Problem
from judge.model.source import Source

_SEARCH_ENDS, _FOR_SLOW_SOLUTIONS = 0.56, 0.22
_CONFIRMING_ENDS, _CHOICE_ENDS, _CLIMBING_ENDS, _CHECKING_ENDS = 0.68, 0.73, 0.9, 0.93
"""These are shares of the time. The end is kept for writing."""
_EXCERPT_BYTES = 1024


def check_can_harden(problem: Problem, only_check: bool) -> None:
    """Raise JudgeError, with what to add, unless the problem has all that it takes."""
    check_writable(problem, only_check)
    check_has_plain_cases(problem, "harden")
    if not problem.authoring.reference:
        raise JudgeError(
            f"{problem.name} has no reference solution, to make mutants of and to answer new inputs. "
            "Add a reference.py, or name one under 'reference' in problem.yaml."
        )
    check_has_random_inputs(problem)


def harden_problem(
    context: Context, against: Sequence[Entry], seed: int, most: int, only_check: bool, clock: Clock
) -> Hardening:
    pool = context.pool
    context.progress.begin("building")
    build_referees(pool, context.problem)
    if context.problem.cases:
        context.problem = prepare(pool, context.problem)
    with ThreadPoolExecutor(1) as reader:  # Large cases are read while the compiler works.
        reading = reader.submit(covered_features, context.problem)
        screening = Screening(context, against, seed, clock)
    covered = reading.result()
    probes = Probes(context, screening.reference, seed, covered, clock)
    search = Search(context, screening, probes, clock)
    # Where wrong solutions are listed, the search for their slowest inputs gets more of the time.
    are_all_right = all(known.is_correct for known in context.problem.authoring.solutions)
    head_start = 0.0 if are_all_right else _FOR_SLOW_SOLUTIONS
    slow = SlowestSearch(context, probes, seed, clock)
    try:
        search.run(until=_SEARCH_ENDS - head_start)
        clock.allow(1, until=_CONFIRMING_ENDS - head_start)
        search.confirm()
        clock.allow(1, until=_CHOICE_ENDS - head_start)
        choices = Chooser(context, probes, clock).choose(screening.suspects, covered, most)
        clock.allow(_CLIMBING_ENDS - _CHOICE_ENDS + head_start, until=_CLIMBING_ENDS)
        slowest = slow.run(screening.suspects)
        choices = _with_slowest(choices, slow.found, most)
        for doubt in pool.map(probes.cross_check, [choice.probe for choice in choices]):
            if doubt:
                raise doubt
    except ReferenceDoubt as doubt:
        fault = _fault(context, screening.reference.source, doubt, clock)
        return _counted(context, probes, seed, clock)._replace(fault=fault)

    clock.allow(1, until=_CHECKING_ENDS)
    standing, memory_bytes = screening.in_state(State.STANDING), context.problem.limits.memory_bytes
    context.map("trying the survivors on the slow cases", screening.run_unchecked, standing, memory_bytes)
    cases = list(map(_found_case, choices))
    if choices and not only_check:
        new_cases = [_new_case(choice.probe, probes.places) for choice in choices]
        added = add_cases(context, new_cases, cross_checks=False)
        cases = [case._replace(name=each.case.name) for case, each in zip(cases, added, strict=True)]
    result = _with_suspects(_counted(context, probes, seed, clock), screening.suspects, choices)
    ran_out = clock.ran_out or any(suspect.unchecked for suspect in screening.in_state(State.STANDING))
    return result._replace(cases=tuple(cases), slowest=tuple(slowest), ran_out_of_time=ran_out)


def _counted(context: Context, probes: Probes, seed: int, clock: Clock) -> Hardening:
    inputs, crashes, seconds = len(probes.all), len(probes.brute_crashes), monotonic() - clock.started
    return Hardening(context.problem.name, seed, inputs, probes.too_slow, crashes, seconds=seconds)


def _with_slowest(choices: list[ChosenInput], slowest: dict[Probe, str], most: int) -> list[ChosenInput]:
    """The slowest inputs take the places of the last cases, but of none that catches something."""
    taken = {choice.probe for choice in choices}
    slow = [ChosenInput(probe, [], frozenset([why])) for probe, why in slowest.items() if probe not in taken]
    catching = [choice for choice in choices if choice.catches]
    others = [choice for choice in choices if not choice.catches]
    return [*catching, *others[: max(most - len(catching) - len(slow), 0)], *slow][:most]


def _fault(context: Context, reference: Source, doubt: ReferenceDoubt, clock: Clock) -> ReferenceFault:
    problem = context.problem
    source = problem.authoring.brute if problem.authoring.brute and doubt.kind == "brute" else reference
    oracle = reference if doubt.has_output and not problem.interactor else None
    program = context.pool.worker.helper(problem, source)
    if not (example := shrink_if_it_fails(context, program, oracle, doubt.data, clock.end)):
        raise JudgeError(f"{source.path.name} failed once on an input, and not again: {doubt.reason}")
    return ReferenceFault(doubt.kind, source.path.name, example)


def _found_case(choice: ChosenInput) -> FoundCase:
    probe = choice.probe
    excerpt = probe.case.input.read_bytes()[:_EXCERPT_BYTES].decode(errors="replace")
    covers = tuple(sorted(choice.covers, key=lambda text: (len(text), text)))
    catches = tuple(map(_weakness, choice.catches))
    rare = sorted(each.mutation for each in choice.rare if each.mutation and each not in choice.catches)
    return FoundCase(None, probe.group, excerpt, probe.size, catches, covers, tuple(rare))


def _new_case(probe: Probe, places: Places) -> NewCase:
    data, answer = probe.case.input.read_bytes(), probe.case.answer
    series = places.series_of[probe.group] if probe.group else SERIES
    expected = answer.read_bytes() if answer else None
    return NewCase("a new input", data, expected, series=series, keeps_series=bool(probe.group))


def _weakness(suspect: Suspect) -> Weakness:
    return Weakness(suspect.name, suspect.mutation, suspect.failure)


def _with_suspects(
    result: Hardening, suspects: Sequence[Suspect], choices: Sequence[ChosenInput]
) -> Hardening:
    caught = {suspect for choice in choices for suspect in choice.catches}
    uncaught = [each for each in suspects if each.state is State.WEAK and each not in caught]
    survivors = [each.mutation for each in suspects if each.mutation and _has_survived(each)]
    return result._replace(
        mutants=_tally([suspect for suspect in suspects if suspect.mutation], caught),
        programs=_tally([suspect for suspect in suspects if not suspect.mutation], caught),
        uncaught=tuple(map(_weakness, uncaught)),
        survivors=tuple(sorted(survivors)),
    )


def _has_survived(suspect: Suspect) -> bool:
    is_judged = suspect.tried > 0 and not suspect.unchecked and not suspect.lacks_verdict
    return suspect.state is State.STANDING and is_judged


def _tally(suspects: Sequence[Suspect], caught: set[Suspect]) -> Tally:
    real = [suspect for suspect in suspects if suspect.state is not State.VOID]
    before = sum(suspect.state is State.DEFEATED for suspect in real)
    tried = before + sum(suspect.state is State.WEAK or _has_survived(suspect) for suspect in real)
    return Tally(tried, before, before + len(caught.intersection(real)), len(real) - tried)
