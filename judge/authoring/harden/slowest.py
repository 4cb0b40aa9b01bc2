"""Looking for the input on which a program is slowest.

Styles of input are timed at a middle length, and the slowest is drawn in full. The slowest input so far is
then varied, for as long as that helps. Mutants that are right but slow point to further styles, since other
people's slow programs lack the same shortcuts.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from judge.authoring.context import Context
from judge.authoring.harden.clock import Clock
from judge.authoring.harden.probes import Probe, Probes
from judge.authoring.harden.suspects import State, Suspect
from judge.files.cleaning import read_clean
from judge.inputs.generate.stable_random import StableRandom
from judge.inputs.generate.styles import in_style
from judge.judging.case import judge_case
from judge.judging.helpers import run_unchecked
from judge.model.errors import BuildFailure
from judge.model.hardening import SlowestInput
from judge.model.problem import Case
from judge.model.verdict import Verdict
from judge.running.worker import Worker
from judge.toolchain.program import Program
from judge.toolchain.tools import MissingTool

_STYLES, _MOST_STYLES = 60, 240
"""So many styles are tried for each program, and in all."""
_POWER, _STYLE_S, _STYLES_SHARE = 0.7, 0.2, 0.4
_MOST_MUTANTS, _STYLES_OF_MUTANTS, _MUCH_SLOWER = 12, 3, 3
_STARTS, _PATIENCE = 12, 40
"""So many of the largest cases and probes are timed. A climb ends after so many tries in vain."""
_TURN_S = 2.0
_NOISE, _NOISE_S = 1.1, 0.003
_WORTH_A_CASE, _WORTH_A_CASE_S = 1.25, 0.02


@dataclass
class _Climb:
    name: str
    program: Program
    limit_s: float
    waiting: list[Probe | Case]
    best: Probe | Case | None = None
    best_s: float = 0.0
    before_s: float = 0.0
    tries_in_vain: int = 0
    random: StableRandom = field(default_factory=lambda: StableRandom(""))

    @property
    def goes_on(self) -> bool:
        """A timeout ends the climb, once it is known whether a case has one too."""
        if self.best_s < self.limit_s:
            return self.tries_in_vain < _PATIENCE
        return self.before_s < self.limit_s and any(isinstance(each, Case) for each in self.waiting)


class SlowestSearch:
    def __init__(self, context: Context, probes: Probes, seed: int, clock: Clock) -> None:
        self.found: dict[Probe, str] = {}
        """These are worth a case, each for the reason given."""
        self._context, self._problem = context, context.problem
        self._probes, self._seed, self._clock = probes, seed, clock

    def run(self, suspects: Sequence[Suspect]) -> list[SlowestInput]:
        pool = self._context.pool
        self._context.progress.begin("looking for the slowest inputs")
        climbs = self._climbs(pool.worker)
        slow = [each for each in suspects if each.original and each.tried and not each.is_put_off]
        slow = [each for each in slow if not (each.failed or each.timed_out)]
        # One that only a large case defeats is likely to be slow, and so comes first.
        self._try_styles(
            climbs, sorted(slow, key=lambda each: each.state is not State.DEFEATED)[:_MOST_MUTANTS]
        )
        # The programs take turns, so that each has had its share if the time runs out.
        while any(climb.goes_on for climb in climbs) and not self._clock.cuts_short():
            pool.map(self._take_turn, climbs, self._problem.limits.memory_bytes)
        for climb in climbs:
            worth_s = min(climb.before_s * _WORTH_A_CASE + _WORTH_A_CASE_S, climb.limit_s)
            if climb.before_s < worth_s <= climb.best_s and isinstance(climb.best, Probe):
                self.found[climb.best] = f"the slowest input of {climb.name}"
        return [
            SlowestInput(each.name, each.before_s, max(each.best_s, each.before_s), each.limit_s)
            for each in climbs
            if each.best
        ]

    def _climbs(self, worker: Worker) -> list[_Climb]:
        problem, climbs = self._problem, []
        names = {known.source: known.name for known in problem.authoring.solutions}
        if brute := problem.authoring.brute:
            names.setdefault(brute, brute.path.name)
        cases = sorted(problem.plain_cases, key=lambda case: -case.input.stat().st_size)
        probes = sorted(self._probes.all, key=lambda probe: -probe.reference_s)
        for source, name in names.items():
            with suppress(BuildFailure, MissingTool):
                program = worker.build(problem, worker.builder.bundle(problem, source))
                limit_s = problem.limits_for(program.language.name).time_s
                climbs.append(_Climb(name, program, limit_s, [*cases[:_STARTS], *probes[:_STARTS]]))
        return climbs

    def _try_styles(self, climbs: list[_Climb], mutants: list[Suspect]) -> None:
        problem, pool = self._problem, self._context.pool
        if not problem.authoring.description or problem.interactor:
            return
        items, limits = problem.authoring.description.items, problem.helper_limits._replace(time_s=_STYLE_S)
        programs = [*(climb.program for climb in climbs), *(mutant.program for mutant in mutants)]
        share_s = self._clock.left_s * (1 - _STYLES_SHARE)

        def times_in(worker: Worker, style: str) -> list[float]:
            if self._clock.left_s < share_s or not (data := in_style(items, style, _POWER)):
                return []
            return [run_unchecked(worker, problem, each, limits, data, False).cpu_s for each in programs]

        def in_full(worker: Worker, style: str) -> Probe | None:
            return None if self._clock.is_up() else self._probe(worker, in_style(items, style))

        styles = [f"{self._seed}/{number}" for number in range(min(_STYLES * len(climbs), _MOST_STYLES))]
        times = {style: each for style, each in zip(styles, pool.map(times_in, styles), strict=True) if each}
        if not times:
            return
        slowest = [max(times, key=lambda style: times[style][place]) for place in range(len(programs))]
        slowdowns = {}
        for place, mutant in enumerate(mutants, len(climbs)):
            own = times[slowest[place]]
            # Most mutants are as quick as their original, so the middle one stands for it.
            usual_s = sorted(own[len(climbs) :])[(len(mutants) - 1) // 2] if len(mutants) > 2 else own[0]
            if own[place] > _MUCH_SLOWER * (usual_s + _NOISE_S):
                slowdowns[slowest[place]] = (own[place] / (usual_s + _NOISE_S), mutant)
        telling = sorted(slowdowns, key=lambda style: -slowdowns[style][0])[:_STYLES_OF_MUTANTS]
        wanted = list(dict.fromkeys([*telling, *slowest[: len(climbs)]]))
        full = dict(zip(wanted, pool.map(in_full, wanted), strict=True))
        for style in telling:
            if (probe := full[style]) and (mutation := slowdowns[style][1].mutation):
                self.found[probe] = f"a slow input of a mutant at {mutation.file}:{mutation.line}"
        for climb, style in zip(climbs, slowest, strict=False):
            if probe := full[style]:
                climb.waiting.insert(1, probe)

    def _take_turn(self, worker: Worker, climb: _Climb) -> None:
        end_s = max(self._clock.left_s - _TURN_S, 0)
        while climb.goes_on and self._clock.left_s > end_s:
            self._step(worker, climb)

    def _step(self, worker: Worker, climb: _Climb) -> None:
        tried = climb.waiting.pop(0) if climb.waiting else self._variation(worker, climb)
        if tried is None:
            return
        result = judge_case(worker, self._problem, climb.program, _case_of(tried), timed=False)
        time_s = climb.limit_s if result.verdict is Verdict.TLE else result.time_s
        if not climb.best or time_s >= min(climb.best_s * _NOISE + _NOISE_S, climb.limit_s):
            climb.best, climb.best_s, climb.tries_in_vain = tried, time_s, 0
        if isinstance(tried, Case):
            climb.before_s = max(climb.before_s, time_s)

    def _variation(self, worker: Worker, climb: _Climb) -> Probe | None:
        climb.tries_in_vain += 1
        data = climb.best and self._probes.variation(climb.random, read_clean(_case_of(climb.best).input))
        return self._probe(worker, data)

    def _probe(self, worker: Worker, data: bytes | None) -> Probe | None:
        outcome = self._probes.probe(worker, data, has_features=False) if data else None
        return outcome if isinstance(outcome, Probe) else None


def _case_of(tried: Probe | Case) -> Case:
    return tried.case if isinstance(tried, Probe) else tried
