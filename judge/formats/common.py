"""What the loaders of other judges' formats have in common."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Literal

from judge.files.atomic import write_files
from judge.files.cache import FolderCache
from judge.files.digests import digest_files
from judge.files.links import is_within
from judge.files.names import list_folder
from judge.files.yaml_nodes import Node
from judge.model.errors import JudgeError, suggestion
from judge.model.problem import Comparison
from judge.model.scoring import Group, Slot, best_score

Combine = Literal["min", "max", "sum", "avg"]
Complaint = Callable[[str], JudgeError]
"""It makes an error that names the file, and the line where there is one."""

CPP_STANDARDS = ("98", "03", "11", "14", "17", "20")
"""A package may ask for these, the oldest first. A later one is what we build with anyway."""

_TESTLIB_CHECKERS = {
    **dict.fromkeys(("wcmp", "ncmp", "icmp", "hcmp"), Comparison("tokens")),
    **dict.fromkeys(("caseicmp", "casencmp", "casewcmp"), Comparison("tokens")),
    **dict.fromkeys(("yesno", "nyesno"), Comparison("tokens_in_any_case")),
    **dict.fromkeys(("rcmp", "acmp"), Comparison("reals_absolute", 1.5e-6)),
    "lcmp": Comparison("lines"),
    "fcmp": Comparison("exact_lines"),
    "uncmp": Comparison("unordered_tokens"),
    "rcmp4": Comparison("reals", 1e-4),
    "rcmp6": Comparison("reals", 1e-6),
    "rcmp9": Comparison("reals", 1e-9),
    "dcmp": Comparison("reals", 1e-6),
    "rncmp": Comparison("reals_absolute", 1.5e-5),
}


def standard_checker(name: str, error: Complaint) -> Comparison:
    """Returns our own comparison for a checker that comes with testlib."""
    if comparison := _TESTLIB_CHECKERS.get(name.strip().lower()):
        return comparison
    raise error(f"the standard checker '{name}' is not supported. {suggestion(name, _TESTLIB_CHECKERS)}")


def path_in(folder: Path, name: str, error: Complaint) -> Path:
    """Returns a path that a package's settings give. It need not exist."""
    path = folder / name.strip().replace("\\", "/")
    if "\0" in name or not is_within(path, folder):
        raise error(f"the path '{name}' leaves the package")
    return path


def file_in(folder: Path, name: str, error: Complaint) -> Path:
    """Finds it in any letter case, since many packages are made on Windows."""
    path = path_in(folder, name, error)
    if os.path.isfile(path):
        return path
    beside = {each.name: each for each in list_folder(path.parent) if each.is_file()}
    for other in beside.values():
        if other.name.lower() == path.name.lower():
            return other
    raise error(f"there is no file '{name}'. {suggestion(path.name, beside)}")


def find_statement(paths: Iterable[Path]) -> Path | None:
    """One that a terminal can show comes first, and then English."""
    readable = (".md", ".tex", ".txt")
    named = [path for path in paths if path.stem.startswith("problem")]
    found = [path for path in named if path.suffix in (*readable, ".pdf", ".html")]

    def rank(path: Path) -> tuple[bool, bool]:
        is_english = path.stem in ("problem.en", "problem_en") or path.parent.name == "english"
        return path.suffix in readable, is_english

    return max(found, key=rank, default=None)


def cached_folder(files: Mapping[str, bytes]) -> Path:
    """Returns a folder with these files, outside the package."""
    return FolderCache("derived").get_or_make(digest_files(files), lambda folder: write_files(folder, files))


def read_points(node: Node) -> Fraction:
    return node.fraction(low=-1e18)


def share_out(total: Fraction, stated: Sequence[Fraction | None]) -> list[Fraction]:
    """Those without points share what is left, in whole points, and the last ones take the remainder."""
    lacking = stated.count(None)
    left = max(int(total - sum(points or 0 for points in stated)), 0)
    each, remainder = divmod(left, lacking or 1)
    shares = (Fraction(each + (position >= lacking - remainder)) for position in range(lacking))
    return [next(shares) if points is None else points for points in stated]


def sum_of_groups(groups: Sequence[Group], error: Complaint, loose: Sequence[Slot] = ()) -> Group:
    """Makes the root. A group may need a later one, so each is put after those that it needs."""
    by_name = {group.name: group for group in groups}
    for group in groups:
        for need in group.needs:
            if need not in by_name:
                raise error(f"'{group.name}' depends on '{need}', which does not exist")
    position = {name: at for at, name in enumerate(by_name)}
    if any(position[need] >= position[group.name] for group in groups for need in group.needs):
        try:
            order = TopologicalSorter({group.name: group.needs for group in groups}).static_order()
            groups = [by_name[name] for name in order]
        except CycleError as cycle:
            raise error(f"these depend on each other: {', '.join(cycle.args[1][1:])}") from None
    members: tuple[Group | Slot, ...] = (*loose, *groups)
    return Group("", members, best_score(members, "sum"))
