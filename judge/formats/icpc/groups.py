"""How the folders under data/ are scored: by the legacy graders, or by the rules of 2025-09."""

from fractions import Fraction
from math import isfinite
from typing import Literal, NamedTuple, TypeVar

from judge.files.yaml_nodes import Node
from judge.formats.common import read_points
from judge.formats.icpc.data import Data, Folder, words
from judge.model.errors import JudgeError, suggestion
from judge.model.scoring import FULL_SCORE, Group, Slot, best_score, format_score

T = TypeVar("T")

_ZERO = Fraction(0)
_LEGACY_KEYS = ("on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range")
_BLAME: dict[str, Literal["first", "worst", "nobody"]] = {
    "worst_error": "worst",
    "no_errors": "worst",
    "first_error": "first",
    "always_accept": "nobody",
}
_COMBINE: dict[str, Literal["sum", "avg", "min", "max"]] = {
    "sum": "sum",
    "avg": "avg",
    "min": "min",
    "max": "max",
}
_GRADER_FLAGS = (*_BLAME, *_COMBINE, "accept_if_any_accepted", "ignore_sample")


class Scoring(NamedTuple):
    root: Group | None
    legacy: bool
    best: Fraction | None = None
    """The score that cannot be bettered, if the problem is scored and has one."""


def read_groups(data: Data, traits: set[str], legacy: bool, minimises: bool) -> Scoring:
    """Drafts of the new format are seen with either kind of settings, so the keys decide."""
    keys = {key for folder in data.root.folders() for key in folder.settings}
    graded = not keys.isdisjoint(_LEGACY_KEYS)
    if "scoring" not in traits:
        if not graded:
            return Scoring(None, legacy)
        root = _graded(data.root, "ignored")
        return Scoring(root._replace(max_score=FULL_SCORE, combine="verdict"), True)
    if "static_validation_score" in keys:
        raise JudgeError("static_validation_score, in the package's test_group.yaml, is not supported")
    if keys & {"max_score", "score_aggregation", "require_pass"} or not (graded or legacy):
        root = _aggregated(data.root)
        return Scoring(root, False, root.max_score)
    root = _graded(data.root, "required" if "score" in traits else "forbidden" if legacy else "taken")
    if minimises:
        return Scoring(root._replace(max_score=None), True, _range(data.root)[0])
    return Scoring(root, True, root.max_score)


def _graded(folder: Folder, given: Literal["taken", "ignored", "forbidden", "required"]) -> Group:
    settings = folder.settings
    if "grading" in settings and settings["grading"].choice(("default", "custom")) == "custom":
        raise settings["grading"].error("custom graders are not supported")
    flags = words(settings.get("grader_flags"))
    for flag in flags:
        if flag not in _GRADER_FLAGS:
            raise settings["grader_flags"].error(f"unknown flag '{flag}'. {suggestion(flag, _GRADER_FLAGS)}")
    accepted, rejected = (
        _ZERO if given == "ignored" else read_points(settings[key]) if key in settings else Fraction(usual)
        for key, usual in (("accept_score", 1), ("reject_score", 0))
    )
    members: list[Group | Slot] = []
    for member in folder.members:
        if isinstance(member, Folder):
            counts = member.name != "sample" or "ignore_sample" not in flags
            members.append(_graded(member, given)._replace(counts=counts))
        else:
            members.append(Slot(member.name, accepted, rejected, given))
    combine = _last_of(_COMBINE, flags) or "sum"
    bounds = [_range(folder)[1], best_score(members, combine)]
    if given == "taken" and bounds[0] is not None:
        bounds.pop()
    return Group(
        folder.name,
        tuple(members),
        min((bound for bound in bounds if bound is not None), default=None),
        combine,
        blame=_last_of(_BLAME, flags) or "worst",
        accept_any="accept_if_any_accepted" in flags,
        stop_at_failure="on_reject" not in settings
        or settings["on_reject"].choice(("break", "continue")) == "break",
    )


def _last_of(meanings: dict[str, T], flags: tuple[str, ...]) -> T | None:
    return next((meanings[flag] for flag in reversed(flags) if flag in meanings), None)


def _range(folder: Folder) -> list[Fraction | None]:
    if not (node := folder.settings.get("range")):
        return [None, None]
    try:
        low, high = map(float, words(node))
    except ValueError:
        raise node.error("expected two numbers, such as '0 100'") from None
    return [Fraction(str(bound)) if isfinite(bound) else None for bound in (low, high)]


def _aggregated(root: Folder) -> Group:
    members: list[Group] = []
    for folder in root.members:
        if isinstance(folder, Folder) and folder.name == "sample":
            slots = tuple(Slot(case.name, _ZERO, given="ignored") for case in folder.cases())
            members.append(Group("sample", slots, _ZERO))
        elif isinstance(folder, Folder):
            members.append(_secret(folder, [group.name for group in members]))
    return Group("", tuple(members), best_score(members, "sum"))


def _secret(secret: Folder, earlier: list[str]) -> Group:
    own = secret.own or {}
    folders = [member for member in secret.members if isinstance(member, Folder) and member.own is not None]
    stated = _max_score(own["max_score"]) if "max_score" in own else FULL_SCORE
    if not folders:
        return _of_cases(secret, stated, "sum", earlier)
    if len(folders) < len(secret.members):
        stray = next(member.name for member in secret.members if member not in folders)
        raise JudgeError(f"data/{stray} is in no group, though data/secret has groups; move it into one")
    needs, groups = _needs(own, earlier), []
    for folder in folders:
        for inner in list(folder.folders())[1:]:
            if nested := (inner.own or {}).get("max_score"):
                raise nested.error("a scored group inside another is not supported")
        node = (folder.own or {}).get("max_score")
        groups.append(_of_cases(folder, _max_score(node) if node else None, "pass-fail", earlier))
        earlier.append(folder.name)
    aggregation = _aggregation(own, "sum")
    if aggregation == "pass-fail":
        return Group("secret", tuple(groups), stated, "verdict", needs)
    combine = _COMBINE[aggregation]
    best = best_score(groups, combine)
    if "max_score" in own and stated is not None and (best is None or best > stated):
        raise own["max_score"].error(f"the groups can earn more than these {format_score(stated)} points")
    return Group("secret", tuple(groups), best, combine, needs)


def _of_cases(folder: Folder, max_score: Fraction | None, usual: str, earlier: list[str]) -> Group:
    own, cases = folder.own or {}, list(folder.cases())
    aggregation = _aggregation(own, usual)
    if max_score is None:
        if aggregation == "pass-fail":
            raise JudgeError(f"data/{folder.name} is a pass-fail group, so it needs a 'max_score'")
        slots = [Slot(case.name, _ZERO, given="required") for case in cases]
    elif aggregation == "pass-fail":
        slots = [Slot(case.name, max_score, given="forbidden") for case in cases]
    else:
        worth = max_score / (len(cases) or 1) if aggregation == "sum" else max_score
        slots = [Slot(case.name, worth, given="bounded") for case in cases]
    return Group(folder.name, tuple(slots), max_score, _COMBINE.get(aggregation, "min"), _needs(own, earlier))


def _aggregation(own: dict[str, Node], usual: str) -> str:
    node = own.get("score_aggregation")
    return node.choice(("pass-fail", "sum", "min")) if node else usual


def _max_score(node: Node) -> Fraction | None:
    return None if node.value == "unbounded" else read_points(node)


def _needs(own: dict[str, Node], earlier: list[str]) -> tuple[str, ...]:
    needs = []
    for name in words(own.get("require_pass")):
        if name in earlier or f"secret/{name}" in earlier:
            needs.append(name if name in earlier else f"secret/{name}")
        elif name != "sample":
            raise own["require_pass"].error(f"'{name}' is not an earlier group. {suggestion(name, earlier)}")
    return tuple(needs)
