"""From the results of cases to the verdict and score of a solution.

Every format's rules are a tree: a Group holds further groups, and Slots, each of which stands for a case.
A case that did not run is neither passed nor failed, so whatever it could still change is left as None.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from judge.model.marks import format_score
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
    checker_score: Literal["taken", "floored", "ignored", "forbidden", "bounded", "required"] = "taken"
    """What becomes of a score that the checker gives. `floored` rounds a share down to whole points.
    The rest are ICPC's rules: a score is JE if `forbidden`, JE past `points` if `bounded`, and its lack is JE
    if `required`."""

    @property
    def is_worthless(self) -> bool:
        return self.points == self.rejected_points == 0 and self.checker_score != "required"


class Group(NamedTuple):
    name: str
    members: tuple["Group | Slot", ...]
    max_score: Fraction | None
    combine: Literal["sum", "min", "max", "avg", "verdict"] = "sum"
    """`verdict` gives `max_score` if the group is accepted, whatever its members earned."""
    needs: tuple[str, ...] = ()
    """Earlier groups that must be accepted for this one to earn anything."""
    verdict_from: Literal["first", "worst", "nobody"] = "first"
    """Which failing member gives the group its verdict."""
    accept_any: bool = False
    stop_at_failure: bool = False
    """Whether the members after the first failing one are disregarded."""
    counts: bool = True
    """Whether the parent takes any notice of this group."""
    patterns: tuple[str, ...] = ()
    """In our own format, a case belongs to the group if its name fits one of these."""

    @property
    def is_all_or_nothing(self) -> bool:
        """Whether one case that fails outright settles the score, and keeps the group from being accepted."""
        return self.combine in ("min", "verdict") and self.verdict_from != "nobody" and not self.accept_any

    @property
    def subgroups(self) -> list["Group"]:
        return [member for member in self.members if isinstance(member, Group)]

    def slots(self) -> Iterator[Slot]:
        for member in self.members:
            if isinstance(member, Group):
                yield from member.slots()
            else:
                yield member

    def ungrouped_cases(self) -> list[str]:
        """Lists the cases of a root that are in none of its groups, and so earn nothing."""
        if not self.subgroups or self.combine == "verdict":
            return []
        grouped = {slot.case for group in self.subgroups for slot in group.slots()}
        return [slot.case for slot in self.slots() if slot.is_worthless and slot.case not in grouped]


class Score(NamedTuple):
    verdict: Verdict
    score: Fraction | None
    max_score: Fraction | None
    groups: tuple[GroupResult, ...] = ()
    cases: tuple[CaseResult, ...] = ()
    """The cases that were scored, each with its own points where its group adds them up."""


def best_score(members: Sequence[Group | Slot], combine: str) -> Fraction | None:
    """Returns the most that a group of these members can earn, or None where that has no bound."""
    scores = []
    for member in members:
        if isinstance(member, Slot):
            scores.append(None if member.checker_score == "required" else member.points)
        elif member.counts:
            scores.append(member.max_score)
    bounded = [score for score in scores if score is not None]
    if len(bounded) == len(scores) or (bounded and combine == "min"):
        return _combine(combine, bounded)
    return None


def with_score_faults(root: Group | None, cases: Sequence[CaseResult]) -> Sequence[CaseResult]:
    """A case whose checker gave a score against the rules of its group becomes JE."""
    slots = root.slots() if root else ()
    ruled = {slot.case: slot for slot in slots if slot.checker_score in ("forbidden", "bounded", "required")}
    checked = []
    for case in cases:
        if case.name in ruled and (fault := _score_fault(ruled[case.name], case)):
            case = case._replace(
                verdict=Verdict.JE, message=f"the output validator {fault}", share=None, points=None
            )
        checked.append(case)
    return checked


def _score_fault(slot: Slot, case: CaseResult) -> str | None:
    if slot.checker_score == "required" and case.verdict is Verdict.AC:
        return "wrote no score.txt, which this case needs" if case.points is None else None
    if case.points is None and case.share is None:
        return None
    if case.verdict is not Verdict.AC:
        return "rejected the output, yet wrote a score"
    if slot.checker_score == "forbidden":
        return "wrote a score, which the package does not allow for this case"
    if case.points is not None and not 0 <= case.points <= slot.points + ROUNDING:
        return f"gave {format_score(case.points)} points for a case worth {format_score(slot.points)}"
    return None


def score_cases(root: Group | None, cases: Sequence[CaseResult], is_whole: bool = True) -> Score:
    """`is_whole` says whether these are all of the problem's cases. The verdict is that of those that ran."""
    failures = [case.verdict for case in cases if case.verdict is not Verdict.AC]
    verdict = failures[0] if failures else Verdict.AC
    score: Fraction | None = _ZERO if failures else FULL_SCORE
    max_score: Fraction | None = FULL_SCORE
    groups: tuple[GroupResult, ...] = ()
    if root:
        scorer = _Scorer(cases)
        whole = scorer.of_group(root)
        verdict, score, max_score = whole.verdict or verdict, whole.score, root.max_score
        groups = tuple(scorer.results[:-1])
        cases = [scorer.cases[case.name] for case in cases]
    if Verdict.JE in failures:
        verdict, score = Verdict.JE, None
        groups = tuple(group._replace(score=None) for group in groups)
    if not is_whole and not failures:
        score = None
    return Score(verdict, score, max_score, groups, tuple(cases))


class _Standing(NamedTuple):
    """The verdict and score of a case or group. Each is None if cases that did not run could change it."""

    verdict: Verdict | None
    score: Fraction | None


class _Scorer:
    """Works from the cases up to the root, and collects the result of each group on the way."""

    def __init__(self, cases: Sequence[CaseResult]) -> None:
        self.results: list[GroupResult] = []
        self.cases = {case.name: case for case in cases}
        self._standings: dict[str, _Standing] = {}

    def of_group(self, group: Group) -> _Standing:
        members = self._members(group)
        verdict = _verdict(group, [member.verdict for member in members])
        score = _score(group, verdict, [member.score for member in members])
        standing = _Standing(verdict, score)

        needs = {name: self._standings[name].verdict for name in group.needs}
        blockers = tuple(name for name in needs if needs[name] not in (Verdict.AC, None))
        if blockers:
            standing = _Standing(needs[blockers[0]], _ZERO)
        elif None in needs.values() and verdict is Verdict.AC:
            standing = _Standing(None, None)
        elif None in needs.values() and score != 0:
            standing = _Standing(verdict, None)
        self._standings[group.name] = standing
        if group.combine == "sum":
            self._note_points(group, members, is_blocked=bool(blockers))

        result = GroupResult(group.name, None, None, group.max_score, blockers)
        if verdict and any(slot.case in self.cases for slot in group.slots()):
            result = result._replace(verdict=standing.verdict or verdict, score=standing.score)
        self.results.append(result)
        return standing

    def _members(self, group: Group) -> list[_Standing]:
        """Returns the standings of the members that the group takes notice of."""
        members = []
        for member in group.members:
            if isinstance(member, Slot):
                standing = self._of_slot(member)
            else:
                standing = self.of_group(member)
                if not member.counts:
                    continue
            members.append(standing)
            if group.stop_at_failure and standing.verdict not in (Verdict.AC, None):
                break
        return members

    def _note_points(self, group: Group, standings: list[_Standing], is_blocked: bool) -> None:
        """A case that is in several groups has the sum of its points in them."""
        members = [member for member in group.members if isinstance(member, Slot) or member.counts]
        for member, standing in zip(members, standings, strict=False):
            if isinstance(member, Group) or member.is_worthless or standing.verdict in (None, Verdict.JE):
                continue
            case = self.cases[member.case]
            earned = case.earned or _ZERO
            if standing.score and not is_blocked:
                earned += standing.score
            self.cases[member.case] = case._replace(
                earned=earned, worth=(case.worth or _ZERO) + member.points
            )

    def _of_slot(self, slot: Slot) -> _Standing:
        if case := self.cases.get(slot.case):
            return _Standing(case.verdict, _earned(slot, case))
        return _Standing(None, _ZERO if slot.is_worthless else None)


def _earned(slot: Slot, case: CaseResult) -> Fraction:
    if slot.checker_score != "ignored":
        if case.points is not None:
            return case.points
        if case.share is not None:
            part = slot.points * case.share
            return Fraction(part // 1) if slot.checker_score == "floored" and case.share < 1 else part
    return slot.points if case.verdict is Verdict.AC else slot.rejected_points


def _verdict(group: Group, verdicts: list[Verdict | None]) -> Verdict | None:
    failures = [verdict for verdict in verdicts if verdict and verdict is not Verdict.AC]
    forgives = group.verdict_from == "nobody" or group.accept_any
    if None in verdicts and (forgives or not failures):
        return None
    if not failures or group.verdict_from == "nobody" or (group.accept_any and Verdict.AC in verdicts):
        return Verdict.AC
    return failures[0] if group.verdict_from == "first" else min(failures, key=_WORST_FIRST.index)


def _score(group: Group, verdict: Verdict | None, scores: list[Fraction | None]) -> Fraction | None:
    if group.combine == "verdict":
        if verdict is None:
            return None
        return group.max_score if group.max_score and verdict is Verdict.AC else _ZERO
    known = [score for score in scores if score is not None]
    if len(known) == len(scores):
        return _combine(group.combine, known)
    # One case that earns nothing settles a group that is all or nothing.
    is_settled = group.combine == "min" and min(known, default=None) == 0
    return _ZERO if is_settled else None


def _combine(combine: str, scores: list[Fraction]) -> Fraction:
    if not scores:
        return _ZERO
    if combine == "min":
        return min(scores)
    if combine == "max":
        return max(scores)
    total = sum(scores, _ZERO)
    return total / len(scores) if combine == "avg" else total
