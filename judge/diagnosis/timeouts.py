"""How far off a timeout is, told from the solution's times on smaller inputs."""

from judge.diagnosis.investigation import Fault, Investigation
from judge.diagnosis.sampling import ADVICE_ON_LOOPS, only_waited
from judge.model.verdict import Verdict
from judge.timing.ladder import Ladder, scales_of

_BUDGET_S = 2.0
_NEAR_LIMIT = 0.7


def with_growth(investigation: Investigation, fault: Fault | None) -> Fault | None:
    """Inputs on which the solution would be in time do not explain its timeout, and give no growth."""
    result, worker, problem = investigation.result, investigation.worker, investigation.problem
    if result.verdict is not Verdict.TLE or only_waited(result) or (fault and fault.kind != "slow"):
        return fault
    if not investigation.case.is_plain or not (program := investigation.build(worker)):
        return fault
    ladder = Ladder(worker, problem, program, _BUDGET_S)
    for scale in scales_of(worker, problem):
        growth = ladder.growth(scale)
        if growth and growth.exponent and growth.predicted_s > result.limits.time_s * _NEAR_LIMIT:
            words = growth.describe(result.limits)
            if not fault:
                return Fault("slow", None, words, growth=growth)
            where = fault.message.removesuffix(f"; {ADVICE_ON_LOOPS}.")
            return fault._replace(message=f"{words} {where}.", growth=growth)
        if not growth:
            break
    return fault
