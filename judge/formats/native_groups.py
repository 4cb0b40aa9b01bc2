"""The `groups` of our own spec: cases that earn points together."""

from fractions import Fraction

from judge.files.yaml_nodes import Node
from judge.model.errors import suggestion
from judge.model.problem import Case
from judge.model.scoring import Group, Slot
from judge.model.selection import CaseIndex


def read_groups(node: Node, cases: tuple[Case, ...]) -> Group:
    groups: dict[str, Group] = {}
    index = CaseIndex(cases)
    position = {case.name: at for at, case in enumerate(cases)}
    for name, entry in node.mapping().items():
        keys = entry.mapping(("cases", "points", "needs", "scoring"))
        if "cases" in keys:
            matches = [index.matching(item.text()) for item in keys["cases"].items()]
        else:
            matches = [index.starting(pattern) for pattern in (name, f"{name}[-/]*")]
        members = sorted(set().union(*matches), key=position.__getitem__)
        points = Fraction(str(keys["points"].number())) if "points" in keys else Fraction(0)
        needs = keys["needs"].items() if "needs" in keys else []
        for need in needs:
            if need.text() not in groups:
                raise need.error(f"'{need.value}' is not an earlier group. {suggestion(need.text(), groups)}")
        by_case = "scoring" in keys and keys["scoring"].choice(("all", "each")) == "each"
        groups[name] = Group(
            name,
            tuple(Slot(member, points / len(members) if by_case else points) for member in members),
            points,
            combine="sum" if by_case else "min",
            needs=tuple(need.text() for need in needs),
        )
    # Every case comes first, for no points, so that the first to fail gives the verdict.
    everything: tuple[Group | Slot, ...] = (
        *(Slot(case.name, Fraction(0)) for case in cases),
        *groups.values(),
    )
    return Group("", everything, Fraction(sum(group.max_score or 0 for group in groups.values())))
