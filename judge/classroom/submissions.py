"""Finding the submissions under some paths, and whose they are and for which problem."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path, PurePath
from typing import NamedTuple

from judge.classroom.submission_names import ProblemNames, authors
from judge.files.archive import unpack
from judge.files.names import is_case_file, is_clutter, natural_key
from judge.formats.locating import PROBLEMS_FOLDER
from judge.model.errors import JudgeError
from judge.model.limits import GIB, format_size
from judge.model.source import Source
from judge.toolchain.bundle import gather, is_entry
from judge.toolchain.languages import Languages

MOST_SUBMISSIONS = 100_000
LARGEST_UNPACKED = 2 * GIB
_DEEPEST = 30
_DEEPEST_ZIPS = 2
_NOT_WORK = ("node_modules", "venv")
_NOT_CODE = (".md", ".pdf", ".tex", ".html", ".png", ".jpg", ".json", ".yaml", ".yml", ".csv", ".xml")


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
    paths: Sequence[Path],
    problems: dict[str, Path],
    languages: Languages,
    ignore: Collection[str] = (),
    forced: str | None = None,
) -> list[Submission]:
    """In natural order. Unless one is `forced` on all, a submission may have None for its problem."""
    shelves = [folder.parent for folder in problems.values() if folder.parent.name == PROBLEMS_FOLDER]
    names = ProblemNames(problems)
    finder = _Finder(languages, names, ignore, set(map(os.path.realpath, [*problems.values(), *shelves])))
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
    ordered = sorted(found.values(), key=lambda each: natural_key(str(each.label)))

    def problem_of(each: _Found) -> str | None:
        parts = (*reversed(each.parts), each.label.parent.name, os.path.basename(base))
        return forced or names.in_comment(each.head) or next(filter(None, map(names.in_name, parts)), None)

    matched = list(map(problem_of, ordered))
    owners = authors([names.trail(each.parts, os.path.isdir(each.path)) for each in ordered], matched)
    return [
        Submission(each.path, str(each.label), problem, author)
        for each, problem, author in zip(ordered, matched, owners, strict=True)
    ]


class _Finder:
    def __init__(
        self, languages: Languages, names: ProblemNames, ignore: Collection[str], problem_folders: set[str]
    ) -> None:
        self.ignored = False
        self._languages = languages
        self._names = names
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
        entries = [entry for entry in os.scandir(folder) if not is_clutter(entry.name)]
        entries = [entry for entry in entries if not self._is_ignored(label / entry.name)]
        sources = sorted(
            entry.name
            for entry in entries
            if self._languages.of_file(entry.name) and not os.path.isdir(entry)
        )
        if head := next((name for name in sources if is_entry(name, self._languages)), None):
            yield _Found(folder, label, parts, folder / head)
            alone, entries = self._apart_from(folder, head, sources), []
        else:
            alone = sources + self._in_unknown_languages(entries, sources)
        self._count += len(alone)
        if self._count > MOST_SUBMISSIONS:
            raise JudgeError(f"more than {MOST_SUBMISSIONS:,} submissions, which is the limit")
        yield from (_Found(folder / name, label / name, (*parts, name), folder / name) for name in alone)
        for entry in entries:
            is_inner = os.path.isdir(entry) or entry.name.lower().endswith(".zip")
            if is_inner and entry.name not in _NOT_WORK and not self._is_problem(Path(entry.path)):
                yield from self._inner(Path(entry.path), label / entry.name, (*parts, entry.name), zips)

    def _inner(self, path: Path, label: PurePath, parts: tuple[str, ...], zips: int) -> list[_Found]:
        """A folder or zip that cannot be searched must not stop the batch, so it stands as one submission."""
        zips += not path.is_dir()
        if not path.is_symlink() and len(parts) <= _DEEPEST and zips <= _DEEPEST_ZIPS:
            try:
                return list(self._folder(path if path.is_dir() else self._unpack(path), label, parts, zips))
            except (JudgeError, OSError):
                if self._count > MOST_SUBMISSIONS:
                    raise
        return [_Found(path, label, parts, path)]

    def _apart_from(self, folder: Path, head: str, sources: list[str]) -> list[str]:
        """The sources beside an entry file that name a problem themselves, and that it does not use."""
        named = [
            name
            for name in sources
            if name != head and self._names.in_name(name) not in (None, self._names.in_name(folder.name))
        ]
        with suppress(JudgeError, OSError):
            used = gather(Source(folder / head), self._languages).files if named else {}
            return [name for name in named if name not in used]
        return named

    def _in_unknown_languages(self, entries: list[os.DirEntry[str]], sources: list[str]) -> list[str]:
        """Such as `sum.pas` or `sum.py.txt`, where it is all that was handed in for its problem."""
        answered = {None, *map(self._names.in_name, sources)}
        return [
            entry.name
            for entry in entries
            if not (
                os.path.isdir(entry)
                or is_case_file(entry.name)
                or entry.name.lower().endswith((".zip", *_NOT_CODE))
            )
            and self._names.in_name(entry.name) not in answered
        ]

    def _unpack(self, path: Path) -> Path:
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
