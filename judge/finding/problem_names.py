"""Telling which problem a file names. `judge run` imports this, so it must stay light."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from judge.files.cleaning import read_start
from judge.files.names import fold

_COMMENT = r"(?i)\s*(?:#|//|/\*|\*|--|;|%){1,80}\s*judge\s*[:：](.*)"
_LIBRARY_CHECKER = r'.*\bPROBLEM\s+"?https?://judge\.yosupo\.jp/problem/(\w+)'
_COPY_NUMBER = r"\s?\(\d+\)$|-\d+$"


def original_stems(name: str) -> Iterator[str]:
    """Browsers and course sites each number a file that is saved twice, as in `hw1 (1)-1.py`."""
    for stem in dict.fromkeys([name, os.path.splitext(name)[0], name.partition(".")[0]]):
        yield stem
        for _ in range(2):
            if number := re.search(_COPY_NUMBER, stem):
                stem = stem[: number.start()]
                yield stem


def unknown_address(file: Path) -> str:
    """Says why the address in a file's `PROBLEM` line named no problem. It is empty where there is none."""
    if not (match := re.search(r'\bPROBLEM:?\s+"?(https?://[^\s"]{1,200})', read_start(file, 4096))):
        return ""
    return f"It names {match[1]}, but only the addresses of Library Checker's problems in reach are known. "


class ProblemNames:
    """Each answer is a problem's name, or empty."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = {fold(name): name for name in names}

    def __iter__(self) -> Iterator[str]:
        return iter(self._names.values())

    def exactly(self, name: str) -> str:
        return self._names.get(fold(name), "")

    def in_path(self, parts: Sequence[str]) -> str:
        for part in reversed(parts):
            if problem := self.in_name(part):
                return problem
        return ""

    def in_name(self, name: str) -> str:
        for stem in original_stems(name):
            if problem := self.exactly(stem):
                return problem
        return ""

    def in_comment(self, file: str | Path) -> str:
        if os.path.islink(file):
            return ""
        for line in read_start(file, 4096).strip().splitlines()[:20]:
            match = re.match(_COMMENT, line) or re.match(_LIBRARY_CHECKER, line)
            if match and (problem := self.exactly(match[1].strip().removesuffix("*/"))):
                return problem
        return ""
