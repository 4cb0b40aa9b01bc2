"""Telling which problem a submission is for. `judge run` imports this, so it must stay light."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from judge.files.cleaning import read_start
from judge.files.names import fold

MOODLE = r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)"
BLACKBOARD = r"(?P<head>.+_.+)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
_CANVAS_FILE = r"_(?:(?P<attachment>\d+)_|(?=(?:text|link)\.html$))(?P<file>.+)"
CANVAS = r"(?P<name>[^_]*)(?P<late>_LATE|_late)?_(?P<id>\d+)" + _CANVAS_FILE
CANVAS_ANONYMOUS = r"(?P<late>LATE_|late_)?(?P<name>anon)_(?P<id>[^\W_]+)" + _CANVAS_FILE
_COMMENT = r"(?i)\s*(?:#|//|/\*|\*|--|;|%){1,80}\s*judge\s*[:：](.*)"
_LIBRARY_CHECKER = r'.*\bPROBLEM\s+"?https?://judge\.yosupo\.jp/problem/(\w+)'
_COPY_NUMBERS = r"(?:\s*\(\d+\)|-\d+)$"


class ProblemNames:
    def __init__(self, names: Iterable[str]) -> None:
        self._names = {fold(name): name for name in names}

    def __iter__(self) -> Iterator[str]:
        return iter(self._names.values())

    def exactly(self, name: str) -> str | None:
        return self._names.get(fold(name))

    def of_file(self, file: Path) -> str | None:
        """Goes by a comment in the file, then by its name, and then by the nearest folder."""
        return self.in_comment(file) or self.in_path(Path(os.path.abspath(file)).parts)

    def in_path(self, parts: Sequence[str]) -> str | None:
        for part in reversed(parts):
            if problem := self.in_name(part):
                return problem
        return None

    def in_name(self, name: str) -> str | None:
        if problem := self._in_own_name(name):
            return problem
        # Course sites put the student before the name of an uploaded file.
        for pattern in (MOODLE, BLACKBOARD, CANVAS_ANONYMOUS, CANVAS):
            if "_" in name and (match := re.fullmatch(pattern, name)):
                return self._in_own_name(match["file"] or "")
        return None

    def _in_own_name(self, name: str) -> str | None:
        for stem in (name, os.path.splitext(name)[0], name.partition(".")[0]):
            # Browsers and course sites each number a file that is saved twice, as in `hw1 (1)-1.py`.
            for _ in range(3):
                if problem := self.exactly(stem):
                    return problem
                stem = re.sub(_COPY_NUMBERS, "", stem)
        return None

    def in_comment(self, file: Path) -> str | None:
        if file.is_symlink():
            return None
        for line in read_start(file, 4096).strip().splitlines()[:20]:
            match = re.match(_COMMENT, line) or re.match(_LIBRARY_CHECKER, line)
            if match and (problem := self.exactly(match[1].strip().removesuffix("*/"))):
                return problem
        return None
