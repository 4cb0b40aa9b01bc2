"""What a submission's names say: which problem it is for, and whose it is."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

_NOT_AUTHORS = ("src", "source", "code", "solution", "solutions", "submission", "files")
_COMMENT = re.compile(r"(?i)\s*(?:#|//|/\*|\*|--|;|%){1,80}\s*judge\s*[:：](.*)")
_MOODLE = r"(?P<author>.+?)_(?P<number>\d+)_assignsubmission_[a-z]+_?(?P<name>.*)"
_BLACKBOARD = r".+_(?P<author>[^_]+)_attempt_\d{4}(?:-\d\d){5}(?P<number>)_(?P<name>.+)"
_CANVAS = r"(?P<author>[^_]+?)(?:_(?:LATE|late))?_(?P<number>\d{3,})_\d{3,}_(?P<name>.+\.\w+)"

Trail = tuple[tuple[str, str], ...]
"""The names on the way to a submission that tell whose it is, each with its number on the course site."""


def _fold(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def _exported(name: str) -> re.Match[str] | None:
    """Course sites put the author before the name of an uploaded file."""
    return next(filter(None, (re.fullmatch(each, name) for each in (_MOODLE, _BLACKBOARD, _CANVAS))), None)


class ProblemNames:
    def __init__(self, names: Iterable[str]) -> None:
        self._names = {_fold(name): name for name in names}

    def in_name(self, name: str) -> str | None:
        name = match["name"] if (match := _exported(name)) else name
        stem = os.path.splitext(name)[0]
        # Browsers and course sites number a file that is saved twice.
        forms = (name, stem, re.sub(r"\s*\(\d+\)$|-\d+$", "", stem), name.partition(".")[0])
        return next(filter(None, (self._names.get(_fold(form)) for form in forms)), None)

    def in_comment(self, file: Path) -> str | None:
        if file.is_symlink() or not os.path.isfile(file) or not os.access(file, os.R_OK):
            return None
        with file.open("rb") as opened:
            lines = opened.read(4096).decode("utf-8-sig", "replace").strip().splitlines()[:20]
        named = (match[1].strip().removesuffix("*/") for match in map(_COMMENT.match, lines) if match)
        return next(filter(None, (self._names.get(_fold(name)) for name in named)), None)

    def of_file(self, file: Path) -> str | None:
        """Goes by a comment in the file, then by its name, and then by the nearest folder."""
        return self.in_comment(file) or self.in_path(Path(os.path.abspath(file)).parts)

    def in_path(self, parts: Sequence[str]) -> str | None:
        for part in reversed(parts):
            if problem := self.in_name(part):
                return problem
        return None

    def trail(self, parts: Sequence[str], is_folder: bool) -> Trail:
        trail = []
        for position, part in enumerate(parts):
            name = re.sub(r"(?i)\.zip$", "", part)
            if match := _exported(part):
                trail.append((match["author"], match["number"]))
            elif position == len(parts) - 1 and not is_folder and name == part:
                break
            elif _fold(name) not in self._names and name.lower() not in _NOT_AUTHORS:
                trail.append((name, ""))
        return tuple(trail)


def authors(trails: list[Trail], problems: list[str | None]) -> list[str]:
    """The first folder is the author's, unless two in it answer one problem: then it holds a group."""
    # A zip often wraps everything in one folder.
    while all(len(trail) > 1 and trail[0] == trails[0][0] for trail in trails):
        trails = [trail[1:] for trail in trails]
    answering: dict[tuple[Trail, str | None], set[tuple[str, str]]] = {}
    numbers: dict[str, set[str]] = {}
    for trail, problem in zip(trails, problems, strict=True):
        for depth, (name, number) in enumerate(trail):
            answering.setdefault((trail[:depth], problem), set()).add((name, number))
            numbers.setdefault(name, set()).add(number)
    shared = {folder for (folder, _), inner in answering.items() if len(inner) > 1}
    groups = {folder[:depth] for folder in shared for depth in range(len(folder) + 1)}

    def author(trail: Trail) -> str:
        depth = next((depth for depth in range(1, len(trail)) if trail[:depth] not in groups), len(trail))
        return "/".join(
            f"{name} ({number})" if number and len(numbers[name]) > 1 else name
            for name, number in trail[:depth]
        )

    return list(map(author, trails))
