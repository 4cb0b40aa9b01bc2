"""From the results of cases to the verdict and score of a solution."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from judge.model.results import CaseResult, GroupResult
from judge.model.verdict import Verdict

FULL_SCORE = Fraction(100)
ROUNDING = Fraction(1, 10**6)
"""How far a score that was written in decimals may be from the one that it stands for."""
_ZERO = Fraction(0)
_WORST_FIRST = (Verdict.JE, Verdict.RE, Verdict.MLE, Verdict.TLE, Verdict.OLE, Verdict.WA)


class Slot(NamedTuple):
    """A case's place in a group."""

    case: str
    points: Fraction
    rejected_points: Fraction = _ZERO
    given: Literal["taken", "floored", "ignored", "forbidden", "bounded", "required"] = "taken"
    """What becomes of a score that the checker gives. The last three are the ICPC format's rules."""


class Group(NamedTuple):
    name: str
    members: tuple["Group | Slot", ...]
    max_score: Fraction | None
    combine: Literal["sum", "min", "max", "avg", "verdict"] = "sum"
    """`verdict` gives `max_score` if the group is accepted, whatever its members earned."""
    needs: tuple[str, ...] = ()
    """Earlier groups that must be accepted for this one to earn anything."""
    blame: Literal["first", "worst", "nobody"] = "first"
    """Which failing member gives the group its verdict."""
    accept_any: bool = False
    stop_at_failure: bool = False
    """Whether the members after the first failing one are disregarded."""
    counts: bool = True
    """Whether the parent takes any notice of this group."""

    def slots(self) -> Iterator[Slot]:
        for member in self.members:
            yield from member.slots() if isinstance(member, Group) else (member,)


class Score(NamedTuple):
    verdict: Verdict
    score: Fraction
    max_score: Fraction | None
    groups: tuple[GroupResult, ...] = ()


def best_score(members: Sequence[Group | Slot], combine: str) -> Fraction | None:
    """The most that a group of these members can earn. None where that has no bound."""
    scores = []
    for member in members:
        if isinstance(member, Slot):
            scores.append(None if member.given == "required" else member.points)
        elif member.counts:
            scores.append(member.max_score)
    bounded = [score for score in scores if score is not None]
    if len(bounded) < len(scores) and not (bounded and combine == "min"):
        return None
    return _combine(combine, bounded)


def with_score_faults(root: Group | None, cases: Sequence[CaseResult]) -> Sequence[CaseResult]:
    """A case whose checker gave a score against the rules of its group becomes JE."""
    slots = root.slots() if root else ()
    ruled = {slot.case: slot for slot in slots if slot.given in ("forbidden", "bounded", "required")}
    return [
        case._replace(verdict=Verdict.JE, message=f"the output validator {fault}", share=None, points=None)
        if case.name in ruled and (fault := _score_fault(ruled[case.name], case))
        else case
        for case in cases
    ]


def _score_fault(slot: Slot, case: CaseResult) -> str | None:
    if slot.given == "required" and case.verdict is Verdict.AC:
        return "wrote no score.txt, which this case needs" if case.points is None else None
    if case.points is None and case.share is None:
        return None
    if case.verdict is not Verdict.AC:
        return "rejected the output, yet wrote a score"
    if slot.given == "forbidden":
        return "wrote a score, which the package does not allow for this case"
    if case.points is not None and not 0 <= case.points <= slot.points + ROUNDING:
        return f"gave {format_score(case.points)} points for a case worth {format_score(slot.points)}"
    return None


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
    verdict = _blame(group, verdicts)
    if group.combine == "verdict":
        scores = [group.max_score] if group.max_score and verdict is Verdict.AC else []
    return GroupResult(group.name, verdict, _combine(group.combine, scores), group.max_score)


def _earned(slot: Slot, case: CaseResult) -> Fraction:
    if slot.given != "ignored":
        if case.points is not None:
            return case.points
        if case.share is not None:
            part = slot.points * case.share
            return Fraction(part // 1) if slot.given == "floored" and case.share < 1 else part
    return slot.points if case.verdict is Verdict.AC else slot.rejected_points


def _blame(group: Group, verdicts: list[Verdict]) -> Verdict:
    failures = [verdict for verdict in verdicts if verdict is not Verdict.AC]
    if not failures or group.blame == "nobody" or (group.accept_any and Verdict.AC in verdicts):
        return Verdict.AC
    return failures[0] if group.blame == "first" else min(failures, key=_WORST_FIRST.index)


def _combine(combine: str, scores: list[Fraction]) -> Fraction:
    if not scores:
        return _ZERO
    if combine in ("min", "max"):
        return min(scores) if combine == "min" else max(scores)
    return sum(scores, _ZERO) / (len(scores) if combine == "avg" else 1)


def format_score(score: Fraction) -> str:
    return f"{float(score):.2f}".rstrip("0").rstrip(".")
