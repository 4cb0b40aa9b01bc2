"""From the results of cases to the verdict and score of a solution."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from judge.model.results import CaseResult, GroupResult
from judge.model.verdict import Verdict

FULL_SCORE = Fraction(100)
_ZERO = Fraction(0)
_WORST_FIRST = (Verdict.JE, Verdict.RE, Verdict.MLE, Verdict.TLE, Verdict.OLE, Verdict.WA)


class Slot(NamedTuple):
    """A case's place in a group."""

    case: str
    points: Fraction
    rejected_points: Fraction = _ZERO


class Group(NamedTuple):
    name: str
    members: tuple["Group | Slot", ...]
    max_score: Fraction | None
    combine: Literal["sum", "min", "max", "avg"] = "sum"
    needs: tuple[str, ...] = ()
    """Earlier groups that must be accepted for this one to earn anything."""
    blame: Literal["first", "worst", "nobody"] = "first"
    """Which failing member gives the group its verdict."""
    accept_any: bool = False
    stop_at_failure: bool = False
    """Whether the members after the first failing one are disregarded."""
    counts: bool = True
    """Whether the parent takes any notice of this group."""


class Score(NamedTuple):
    verdict: Verdict
    score: Fraction
    max_score: Fraction | None
    groups: tuple[GroupResult, ...] = ()


def score_cases(root: Group | None, cases: Sequence[CaseResult]) -> Score:
    """Scores the cases that were run. A case that was not run earns nothing and takes no blame."""
    failures = [case.verdict for case in cases if case.verdict is not Verdict.AC]
    if root is None:
        score = Score(failures[0] if failures else Verdict.AC, _ZERO if failures else FULL_SCORE, FULL_SCORE)
    else:
        groups: dict[str, GroupResult] = {}
        whole = _fold(root, {case.name: case for case in cases}, groups)
        score = Score(whole.verdict, whole.score, whole.max_score, tuple(groups.values()))
    return score._replace(verdict=Verdict.JE, score=_ZERO) if Verdict.JE in failures else score


def _fold(group: Group, cases: Mapping[str, CaseResult], done: dict[str, GroupResult]) -> GroupResult:
    verdicts: list[Verdict] = []
    scores: list[Fraction] = []
    for member in group.members:
        if isinstance(member, Group):
            done[member.name] = inner = _fold(member, cases, done)
            if not member.counts:
                continue
            verdicts.append(inner.verdict)
            scores.append(inner.score)
        elif case := cases.get(member.case):
            verdicts.append(case.verdict)
            scores.append(_earned(member, case))
        else:
            scores.append(_ZERO)
            continue
        if group.stop_at_failure and verdicts[-1] is not Verdict.AC:
            break
    needed = [done[name] for name in group.needs]
    failed = [other for other in needed if other.verdict is not Verdict.AC]
    if failed:
        blockers = tuple(other.name for other in failed)
        return GroupResult(group.name, failed[0].verdict, _ZERO, group.max_score, blockers)
    return GroupResult(group.name, _blame(group, verdicts), _combine(group, scores), group.max_score)


def _earned(slot: Slot, case: CaseResult) -> Fraction:
    if case.points is not None:
        return case.points
    if case.share is not None:
        return slot.points * case.share
    return slot.points if case.verdict is Verdict.AC else slot.rejected_points


def _blame(group: Group, verdicts: list[Verdict]) -> Verdict:
    failures = [verdict for verdict in verdicts if verdict is not Verdict.AC]
    if not failures or group.blame == "nobody" or (group.accept_any and Verdict.AC in verdicts):
        return Verdict.AC
    return failures[0] if group.blame == "first" else min(failures, key=_WORST_FIRST.index)


def _combine(group: Group, scores: list[Fraction]) -> Fraction:
    if not scores:
        return _ZERO
    if group.combine in ("min", "max"):
        return min(scores) if group.combine == "min" else max(scores)
    return sum(scores, _ZERO) / (len(scores) if group.combine == "avg" else 1)


def format_score(score: Fraction) -> str:
    return f"{float(score):.2f}".rstrip("0").rstrip(".")
