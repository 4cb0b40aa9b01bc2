"""The formats of other judges, and how each is told. A folder that none of them claims is in our own.

A format is a module with `load(folder: ProblemFolder) -> Problem`, and a row in FORMATS.
"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from judge.formats import native
from judge.formats.folder import CONFIG_FILES, SPEC_FILES, ProblemFolder
from judge.formats.icpc import names as icpc


class Format(NamedTuple):
    module: str
    """It is imported only for a problem in this format, which saves our own about 14 ms."""
    markers: tuple[str, ...]
    """A folder with one of these names in it is a problem, though maybe in another format."""
    detect: Callable[[ProblemFolder], bool]
    unfollowed_links: tuple[str, ...] = ()
    """Links at or below these may lead out of the package, since the loader then never follows them."""


def _our_keys(folder: ProblemFolder) -> set[str]:
    """Returns the keys of problem.yaml that we have and ICPC lacks."""
    keys = folder.spec.any_keys()
    ours = {key for key in keys if key in native.KEYS and key not in ("source", "limits")}
    limits = keys["limits"].value
    if isinstance(limits, dict) and ("time" in limits or "languages" in limits):
        ours.add("limits")
    return ours


def _is_icpc(folder: ProblemFolder) -> bool:
    """Only a stated version is proof: `name:` typed for `title:` in our spec must stay an unknown key."""
    theirs = folder.spec.any_keys().keys() & icpc.KEYS
    if "problem_format_version" in theirs:
        return True
    ours = _our_keys(folder)
    if folder.has("cases") or (ours and len(ours) >= len(theirs)):
        return False
    has_parts = folder.has(*icpc.PARTS)
    if folder.has("domjudge-problem.ini") or (has_parts and theirs):
        return True
    if (folder.path / "data/secret").is_dir():
        return has_parts or folder.has(*SPEC_FILES)
    return (folder.path / "data/sample").is_dir() and (has_parts or bool(theirs))


def _is_hydro(folder: ProblemFolder) -> bool:
    """An export from Hydro has a problem.yaml too, which shares only `title` with ours."""
    is_export = folder.has("testdata") and not folder.has("cases") and _our_keys(folder) <= {"title"}
    return is_export or folder.is_marked_by(*CONFIG_FILES)


def _is_luogu(folder: ProblemFolder) -> bool:
    """Luogu has Hydro's layout, but its keys are the names of cases' files."""
    return _is_hydro(folder) and any("." in key for key in folder.config.mapping())


def is_library_checker_root(path: Path) -> bool:
    """The repository has the headers that all its problems share."""
    return os.path.isfile(path / "common/random.h") and os.path.isfile(path / "common/testlib.h")


# The first that claims a folder loads it.
FORMATS = (
    Format("icpc.package", (*SPEC_FILES, "domjudge-problem.ini"), _is_icpc, icpc.UNFOLLOWED_LINKS),
    Format("polygon", ("problem.xml",), lambda folder: folder.is_marked_by("problem.xml")),
    Format("library_checker", ("info.toml",), lambda folder: folder.is_marked_by("info.toml")),
    Format("luogu", CONFIG_FILES, _is_luogu),
    Format("hydro", (*CONFIG_FILES, "testdata"), _is_hydro),
)
MARKERS = {marker for each in FORMATS for marker in each.markers}
# The cases of these would pair up as a plain folder's do, and be judged by the wrong rules.
UNSUPPORTED = {"init.yml": "DMOJ", "task.yaml": "CMS", "problem.conf": "UOJ", "data.yml": "SYZOJ"}
