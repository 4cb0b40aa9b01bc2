"""How the folders under data/ are scored: by the legacy graders, or by the rules of 2025-09."""

from fractions import Fraction
from math import isfinite
from typing import Literal, NamedTuple

from judge.files.yaml_nodes import Keys, Node
from judge.formats.common import Combine, read_points
from judge.formats.icpc.data import DataFolder
from judge.formats.icpc.settings import PackageSettings, choices, words
from judge.model.errors import JudgeError, suggestion
from judge.model.marks import format_score
from judge.model.scoring import FULL_SCORE, Group, Slot, best_score

_Aggregation = Literal["pass-fail", "sum", "min"]
_CheckerScore = Literal["taken", "ignored", "forbidden", "required"]

_ZERO = Fraction(0)
_LEGACY_KEYS = {"on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range"}
_AGGREGATIONS: tuple[_Aggregation, ...] = ("pass-fail", "sum", "min")
_VERDICT_FLAGS: dict[str, Literal["first", "worst", "nobody"]] = {
    "worst_error": "worst",
    "no_errors": "worst",
    "first_error": "first",
    "always_accept": "nobody",
}
_SCORE_FLAGS: dict[str, Combine] = {"sum": "sum", "avg": "avg", "min": "min", "max": "max"}
_GRADER_FLAGS = (*_VERDICT_FLAGS, *_SCORE_FLAGS, "accept_if_any_accepted", "ignore_sample")


class Scoring(NamedTuple):
    root: Group | None
    is_legacy: bool
    protocol: str = "icpc pass-fail"
    """It says when the output validator's score files are read."""
    best: Fraction | None = None
    """This score cannot be bettered. It is None unless the problem is scored and has one."""


def read_groups(data: DataFolder, package: PackageSettings) -> Scoring:
    """Drafts of the new format are seen with either kind of settings, so the keys decide."""
    keys = {key for folder in (data, *data.descendants()) for key in folder.settings}
    has_grader = bool(keys & _LEGACY_KEYS)
    if "scoring" not in package.traits:
        if not has_grader:
            return Scoring(None, package.is_legacy)
        return Scoring(_graded(data, "ignored")._replace(max_score=FULL_SCORE, combine="verdict"), True)
    if "static_validation_score" in keys:
        raise JudgeError("static_validation_score, in the package's test_group.yaml, is not supported")
    if keys & {"max_score", "score_aggregation", "require_pass"} or not (has_grader or package.is_legacy):
        root = _aggregated(data)
        return Scoring(root, False, "icpc scoring", root.max_score)
    if "score" in package.traits:
        root = _graded(data, "required")
    else:
        root = _graded(data, "forbidden" if package.is_legacy else "taken")
    if package.minimises:
        lowest, _ = _range(data)
        return Scoring(root._replace(max_score=None), True, "icpc", lowest)
    return Scoring(root, True, "icpc", root.max_score)


def _graded(folder: DataFolder, checker_score: _CheckerScore) -> Group:
    settings = folder.settings
    if settings.choice("grading", ("default", "custom"), "default") == "custom":
        raise settings["grading"].error("custom graders are not supported")
    flags = choices(settings["grader_flags"], _GRADER_FLAGS)
    accepted = rejected = _ZERO
    if checker_score != "ignored":
        accepted = settings.read("accept_score", read_points, Fraction(1))
        rejected = settings.read("reject_score", read_points, _ZERO)
    members: list[Group | Slot] = []
    for member in folder.members:
        if isinstance(member, DataFolder):
            counts = member.name != "sample" or "ignore_sample" not in flags
            members.append(_graded(member, checker_score)._replace(counts=counts))
        else:
            members.append(Slot(member.name, accepted, rejected, checker_score))
    group = Group(
        folder.name,
        tuple(members),
        None,
        verdict_from="worst",
        accept_any="accept_if_any_accepted" in flags,
        stop_at_failure=settings.choice("on_reject", ("break", "continue"), "break") == "break",
    )
    for flag in flags:  # The last flag of each kind holds.
        group = group._replace(
            combine=_SCORE_FLAGS.get(flag, group.combine),
            verdict_from=_VERDICT_FLAGS.get(flag, group.verdict_from),
        )
    _, highest = _range(folder)
    best = best_score(members, group.combine)
    # A validator whose scores are taken as they come may give more than accept_score.
    if highest is not None and (best is None or best > highest or checker_score == "taken"):
        best = highest
    return group._replace(max_score=best)


def _range(folder: DataFolder) -> list[Fraction | None]:
    """Returns the lowest and the highest score, each None if it is unbounded."""
    node = folder.settings["range"]
    try:
        low, high = map(float, words(node) or ("-inf", "inf"))
    except ValueError:
        raise node.error("expected two numbers, such as '0 100'") from None
    return [Fraction(str(bound)) if isfinite(bound) else None for bound in (low, high)]


def _aggregated(data: DataFolder) -> Group:
    members: dict[str, Group] = {}
    for folder in data.subfolders:
        if folder.name == "sample":
            slots = tuple(Slot(case.name, _ZERO, checker_score="ignored") for case in folder.cases())
            members["sample"] = Group("sample", slots, _ZERO)
        else:
            members["secret"] = _secret(folder, set(members))
    groups = tuple(members.values())
    return Group("", groups, best_score(groups, "sum"))


def _secret(secret: DataFolder, earlier: set[str]) -> Group:
    """A folder with a file of settings is a group. Without any, the cases are scored directly."""
    own = secret.own
    stated = own.read("max_score", _max_score, FULL_SCORE)
    if not any(folder.has_file for folder in secret.subfolders):
        return _of_cases(secret, stated, "sum", earlier)
    needs, groups = _needs(own, earlier), []
    for folder in secret.members:
        if not isinstance(folder, DataFolder) or not folder.has_file:
            raise JudgeError(
                f"data/{folder.name} is in no group, though data/secret has groups; move it into one"
            )
        for inner in folder.descendants():
            if "max_score" in inner.own:
                raise inner.own["max_score"].error("a scored group inside another is not supported")
        groups.append(_of_cases(folder, folder.own.read("max_score", _max_score, None), "pass-fail", earlier))
        earlier.add(folder.name)
    aggregation = own.choice("score_aggregation", _AGGREGATIONS, "sum")
    if aggregation == "pass-fail":
        return Group("secret", tuple(groups), stated, "verdict", needs)
    best = best_score(groups, aggregation)
    if "max_score" in own and stated is not None and (best is None or best > stated):
        raise own["max_score"].error(f"the groups can earn more than these {format_score(stated)} points")
    return Group("secret", tuple(groups), best, _SCORE_FLAGS[aggregation], needs)


def _of_cases(
    folder: DataFolder, max_score: Fraction | None, usual: _Aggregation, earlier: set[str]
) -> Group:
    names = [case.name for case in folder.cases()]
    aggregation = folder.own.choice("score_aggregation", _AGGREGATIONS, usual)
    if max_score is None:
        if aggregation == "pass-fail":
            raise JudgeError(f"data/{folder.name} is a pass-fail group, so it needs a 'max_score'")
        slots = [Slot(name, _ZERO, checker_score="required") for name in names]
    elif aggregation == "sum":
        slots = [Slot(name, max_score / len(names), checker_score="bounded") for name in names]
    elif aggregation == "min":
        slots = [Slot(name, max_score, checker_score="bounded") for name in names]
    else:
        slots = [Slot(name, max_score, checker_score="forbidden") for name in names]
    combine: Combine = "sum" if aggregation == "sum" else "min"
    return Group(folder.name, tuple(slots), max_score, combine, _needs(folder.own, earlier))


def _max_score(node: Node) -> Fraction | None:
    return None if node.value == "unbounded" else read_points(node)


def _needs(own: Keys, earlier: set[str]) -> tuple[str, ...]:
    needs = []
    for name in words(own["require_pass"]):
        full_name = name if name in earlier else f"secret/{name}"
        if full_name in earlier:
            needs.append(full_name)
        elif name != "sample":
            hint = suggestion(name, sorted(earlier))
            raise own["require_pass"].error(f"'{name}' is not an earlier group. {hint}")
    return tuple(needs)
