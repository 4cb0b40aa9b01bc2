"""What the loaders of other judges' formats have in common."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from pathlib import Path

from judge.files.links import is_within, link_leaving
from judge.files.names import is_clutter
from judge.files.yaml_nodes import Node
from judge.model.errors import JudgeError, suggestion
from judge.model.problem import Comparison, Problem
from judge.model.scoring import Group, Slot, best_score

Complaint = Callable[[str], JudgeError]
"""Makes an error that names the file, and the line where there is one."""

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
    """Our own comparison for a checker that comes with testlib."""
    if comparison := _TESTLIB_CHECKERS.get(name.strip().lower()):
        return comparison
    raise error(f"the standard checker '{name}' is not supported. {suggestion(name, _TESTLIB_CHECKERS)}")


def refuse_leaving_links(folder: Path, unread: Path | None) -> None:
    if link := link_leaving(folder, unread):
        raise JudgeError(f"{link} is a link that leaves the package; put a copy of the file in its place")


def named_paths(problem: Problem) -> Iterator[Path]:
    """The programs, shared files and statement that its settings name."""
    sources = (
        *(problem.reference, problem.brute, problem.generator),
        *(each.source for each in problem.referees),
        *(each.source for each in problem.validators),
        *(each.source for each in problem.known_solutions),
        *(recipe.generator for recipe in problem.recipes),
    )
    yield from (source.path for source in sources if source)
    yield from filter(None, (problem.statement, *problem.includes))


def path_in(folder: Path, name: str, error: Complaint) -> Path:
    """A path that a package's settings give. It need not exist."""
    path = folder / name.strip().replace("\\", "/")
    if "\0" in name or not is_within(path, folder):
        raise error(f"the path '{name}' leaves the package")
    return path


def file_in(folder: Path, name: str, error: Complaint) -> Path:
    """In any letter case, since many packages are made on Windows."""
    path = path_in(folder, name, error)
    if os.path.isfile(path):
        return path
    beside = {each.name: each for each in entries(path.parent) if each.is_file()}
    for other in beside.values():
        if other.name.lower() == path.name.lower():
            return other
    raise error(f"there is no file '{name}'. {suggestion(path.name, beside)}")


def entries(folder: Path) -> list[Path]:
    """In order, without clutter. Empty if it is no folder."""
    names = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
    return [folder / name for name in names if not is_clutter(name)]


def find_statement(paths: Iterable[Path]) -> Path | None:
    """One that a terminal can show comes first, and then English."""
    kinds = (".md", ".tex", ".txt", ".pdf", ".html")
    found = [path for path in paths if path.stem.startswith("problem") and path.suffix in kinds]

    def rank(path: Path) -> tuple[bool, bool]:
        english = path.stem in ("problem.en", "problem_en") or path.parent.name == "english"
        return path.suffix in kinds[3:], not english

    return min(found, key=rank, default=None)


def cached_folder(files: Mapping[str, bytes]) -> Path:
    """A folder with these files, outside the package."""
    from hashlib import sha256

    from judge.files.cache import FolderCache

    def fill(folder: Path) -> None:
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)

    digests = [(name, sha256(data).hexdigest()) for name, data in files.items()]
    shelf, key = FolderCache("derived"), sha256(ascii(digests).encode()).hexdigest()[:32]
    return shelf.get(key) or shelf.put(key, fill)


def read_points(node: Node) -> Fraction:
    return Fraction(str(node.number(-1e18)))


def share_out(total: Fraction, stated: Sequence[Fraction | None]) -> list[Fraction]:
    """Those without points share what is left, in whole points, and the last ones take the remainder."""
    lacking = stated.count(None)
    left = max(int(total - sum(points or 0 for points in stated)), 0)
    each, remainder = divmod(left, lacking or 1)
    shares = (Fraction(each + (position >= lacking - remainder)) for position in range(lacking))
    return [next(shares) if points is None else points for points in stated]


def sum_of_groups(groups: Sequence[Group], error: Complaint, loose: Sequence[Slot] = ()) -> Group:
    """The root. A group may need a later one, so each is put after those that it needs."""
    from graphlib import CycleError, TopologicalSorter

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


def left_aside(what: str, names: Sequence[str]) -> list[str]:
    """A note, if there is anything to note."""
    return [f"{what}: {', '.join(names)}"] if names else []
