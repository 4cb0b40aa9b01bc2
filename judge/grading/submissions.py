"""Finding the submissions under some paths, and whose they are and for which problem."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePath
from typing import NamedTuple

from judge.files.names import is_clutter, natural_key
from judge.model.errors import JudgeError
from judge.model.limits import GIB, format_size
from judge.toolchain.bundle import is_entry
from judge.toolchain.languages import Languages

MOST_SUBMISSIONS = 100_000
LARGEST_UNPACKED = 2 * GIB
_DEEPEST = 30
_DEEPEST_ZIPS = 2
_NOT_WORK = ("node_modules", "venv")
_NOT_AUTHORS = ("src", "source", "code", "solution", "solutions", "submission", "files")
_COMMENT = re.compile(
    r"(?im)^[ \t]*(?:#|//|/\*|\*|--|;|%)+[ \t]*judge[ \t]*[:：][ \t]*([^\r\n]*?)[ \t]*(?:\*/)?[ \t]*\r?$"
)
# What Moodle, Blackboard and Canvas put before the name of an uploaded file.
_EXPORTED = (
    r"(?P<author>.+?)_(?P<number>\d+)_assignsubmission_[a-z]+_?(?P<name>.*)",
    r".+_(?P<author>[^_]+)_attempt_\d{4}(?:-\d\d){5}(?P<number>)_(?P<name>.+)",
    r"(?P<author>[^_]+?)(?:_(?:LATE|late))?_(?P<number>\d{3,})_\d{3,}_(?P<name>.+)",
)


class Submission(NamedTuple):
    path: Path
    label: str
    problem: str | None
    author: str


class _Found(NamedTuple):
    path: Path
    label: PurePath
    parts: tuple[str, ...]
    """Its place below the paths that were given."""
    head: Path
    """The file whose first lines may name the problem."""


def find_submissions(
    paths: Sequence[Path], problems: dict[str, Path], languages: Languages, ignore: Collection[str] = ()
) -> list[Submission]:
    """In natural order. A submission that matches none of the problems has None for its problem."""
    shelves = [folder.parent for folder in problems.values() if folder.parent.name == "problems"]
    finder = _Finder(languages, ignore, set(map(os.path.realpath, [*problems.values(), *shelves])))
    folders = [os.path.abspath(path if path.is_dir() else path.parent) for path in paths]
    base = os.path.commonpath(folders)
    found: dict[str, _Found] = {}
    for path, folder in zip(paths, folders, strict=True):
        path.stat()
        parts = PurePath(os.path.relpath(folder, base)).parts
        here = list(finder.given(path, parts))
        if not here and not finder.ignored:
            raise JudgeError(f"there is nothing to grade in {path}: no source file in a known language")
        found |= {os.path.abspath(each.label): each for each in here}
    if not found:
        raise JudgeError("there is nothing to grade: --ignore covers every source file")
    names = {_fold(name): name for name in problems}
    ordered = sorted(found.values(), key=lambda each: natural_key(str(each.label)))
    authors = _authors(ordered, names)
    return [
        Submission(each.path, str(each.label), _problem_of(each, os.path.basename(base), names), author)
        for each, author in zip(ordered, authors, strict=True)
    ]


class _Finder:
    def __init__(self, languages: Languages, ignore: Collection[str], problem_folders: set[str]) -> None:
        self.ignored = False
        self._languages = languages
        self._ignore = [pattern.removeprefix("./").rstrip("/") for pattern in ignore]
        self._problem_folders = problem_folders
        self._count = self._unpacked_bytes = 0

    def given(self, path: Path, parts: tuple[str, ...]) -> Iterator[_Found]:
        if self._is_ignored(path):
            return
        if path.is_dir():
            yield from self._folder(path, path, parts, 0)
        elif path.suffix.lower() == ".zip":
            yield from self._folder(self._unpack(path), path, parts, 1)
        else:
            yield _Found(path, path, (*parts, path.name), path)

    def _folder(self, folder: Path, label: PurePath, parts: tuple[str, ...], zips: int) -> Iterator[_Found]:
        if len(parts) > _DEEPEST:
            raise JudgeError(f"{label} lies more than {_DEEPEST} folders deep, which is the limit")
        entries = [entry for entry in os.scandir(folder) if not is_clutter(entry.name)]
        entries = [entry for entry in entries if not self._is_ignored(label / entry.name)]
        heads = sorted(entry.path for entry in entries if is_entry(entry.name, self._languages))
        if heads:
            yield _Found(folder, label, parts, Path(heads[0]))
            return
        for entry in entries:
            path, inner_label, inner = Path(entry.path), label / entry.name, (*parts, entry.name)
            if entry.is_dir(follow_symlinks=False):
                if entry.name not in _NOT_WORK and not self._is_problem(path):
                    yield from self._folder(path, inner_label, inner, zips)
            elif self._languages.of_file(entry.name):
                self._count += 1
                if self._count > MOST_SUBMISSIONS:
                    raise JudgeError(f"more than {MOST_SUBMISSIONS:,} submissions, which is the limit")
                yield _Found(path, inner_label, inner, path)
            elif (
                path.suffix.lower() == ".zip"
                and entry.is_file(follow_symlinks=False)
                and not self._is_problem(path)
            ):
                yield from self._inner_zip(path, inner_label, (*parts, path.stem), zips + 1)

    def _inner_zip(self, path: Path, label: PurePath, parts: tuple[str, ...], zips: int) -> Iterator[_Found]:
        """One student's bad zip must not stop the batch, so it stands as a submission that cannot be read."""
        try:
            folder = self._unpack(path) if zips <= _DEEPEST_ZIPS else None
        except JudgeError:
            folder = None
        yield from self._folder(folder, label, parts, zips) if folder else [_Found(path, label, parts, path)]

    def _unpack(self, path: Path) -> Path:
        from judge.files.archive import unpack

        if self._unpacked_bytes > LARGEST_UNPACKED:
            raise JudgeError(
                f"the zips unpack to more than {format_size(LARGEST_UNPACKED)}, which is the limit"
            )
        folder = unpack(path)
        self._unpacked_bytes += sum(file.lstat().st_size for file in folder.rglob("*"))
        return folder

    def _is_problem(self, path: Path) -> bool:
        return os.path.realpath(path) in self._problem_folders

    def _is_ignored(self, label: PurePath) -> bool:
        text = f"/{label}/"
        found = any(fnmatchcase(text, f"*/{pattern.lstrip('/')}/*") for pattern in self._ignore)
        self.ignored |= found
        return found


def _fold(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def _split_exported(name: str) -> tuple[str, str, str]:
    """The author and their number, where a course site put them in the name, and the rest of it."""
    for pattern in _EXPORTED:
        if match := re.fullmatch(pattern, name):
            return match["author"], match["number"], match["name"]
    return "", "", name


def _named_problem(name: str, problems: dict[str, str]) -> str | None:
    name = _split_exported(name)[2]
    stem = os.path.splitext(name)[0]
    # Browsers and course sites number a file that is saved twice.
    forms = (name, stem, re.sub(r"\s*\(\d+\)$|-\d+$", "", stem))
    return next((problems[_fold(form)] for form in forms if _fold(form) in problems), None)


def _problem_of(found: _Found, base_name: str, problems: dict[str, str]) -> str | None:
    top = ""
    if not found.head.is_symlink() and found.head.is_file() and os.access(found.head, os.R_OK):
        with found.head.open("rb") as file:
            top = "\n".join(file.read(4096).decode("utf-8-sig", "replace").strip().splitlines()[:20])
    if (comment := _COMMENT.search(top)) and (_fold(comment[1]) in problems or " " not in comment[1]):
        return problems.get(_fold(comment[1]))
    named = (
        _named_problem(part, problems)
        for part in (*reversed(found.parts), found.label.parent.name, base_name)
    )
    return next(filter(None, named), None)


def _authors(found: list[_Found], problems: dict[str, str]) -> list[str]:
    trails = [_trail(each, problems) for each in found]
    # A zip often wraps everything in one folder.
    while all(len(trail) > 1 and trail[0] == trails[0][0] for trail in trails):
        trails = [trail[1:] for trail in trails]
    numbers: dict[str, set[str]] = {}
    for trail in trails:
        for name, number in trail:
            numbers.setdefault(name, set()).add(number)
    return [
        "/".join(
            f"{name} ({number})" if number and len(numbers[name]) > 1 else name for name, number in trail
        )
        for trail in trails
    ]


def _trail(found: _Found, problems: dict[str, str]) -> list[tuple[str, str]]:
    """The names on the way to a submission that tell whose it is, each with its number on the course site."""
    trail = []
    for position, part in enumerate(found.parts):
        author, number, _ = _split_exported(part)
        if author:
            return [(author, number)]
        is_folder = position < len(found.parts) - 1 or found.head != found.path
        if is_folder and _fold(part) not in problems and part.lower() not in _NOT_AUTHORS:
            trail.append((part, ""))
    return trail
