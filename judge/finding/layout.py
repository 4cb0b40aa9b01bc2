"""`--layout`: a pattern that says which part of a path is the student, the problem and the attempt."""

import os
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from judge.files.archive import archive_stem
from judge.model.errors import JudgeError, suggestion

_FIELDS = ("{student}", "{problem}", "{attempt}")
_MOST_IN_A_NAME = 8


class LayoutMatch(NamedTuple):
    layout: str
    student: str
    problem: str
    attempt: str
    depth: int
    """How many names of the path it takes to tell the hand-in."""
    rest: str
    """What the student called the file, where the last of those names is the file's own."""
    student_depth: int
    """The position of the last name that holds the student."""


class Layout:
    def __init__(self, text: str, problems: Iterable[str]) -> None:
        self.text = text
        tidy = re.sub(r"(?i)\{(?:student|problem|attempt)\}", lambda field: field[0].lower(), text.strip())
        names = [name for name in tidy.replace("\\", "/").split("/") if name not in ("", ".")]
        self._tokens = [[token for token in re.split(r"(\{[^{}]*\}|\*)\**", name) if token] for name in names]
        known = sorted(problems, key=len, reverse=True)
        spelled = ["[\\s_-]+".join(map(re.escape, re.split(r"[\s_-]+", name))) for name in known]
        # A known problem's name is tried first, since it may hold the mark that parts the fields.
        self._patterns = [
            [self._compile(tokens, "|".join(spelled) or "(?!)"), self._compile(tokens, ".+?")]
            for tokens in self._tokens
        ]
        if "{student}" not in tidy:
            raise JudgeError(f"the layout '{text}' has no {{student}}; write one such as '*/{{student}}'")

    def _compile(self, tokens: list[str], problem: str) -> re.Pattern[str]:
        if sum(token == "*" or token.startswith("{") for token in tokens) > _MOST_IN_A_NAME:
            raise JudgeError(f"the layout '{self.text}' has more than {_MOST_IN_A_NAME} fields in one name")
        pieces = []
        for token in tokens:
            if token in _FIELDS:
                pieces.append(problem if token == "{problem}" else ".+?")
            elif "{" in token or "}" in token:
                raise JudgeError(f"the layout '{self.text}' has '{token}'. {suggestion(token, _FIELDS)}")
            else:
                pieces.append(".*?" if token == "*" else re.escape(token))
        if tokens[-1] == "*" and "".join(tokens).endswith(".*"):
            pieces[-1] = r"(?:tar\.)?[^.]*"  # It is the ending alone, since a name may have dots.
        return re.compile("".join(f"({piece})" for piece in pieces), re.IGNORECASE | re.DOTALL)

    def match(self, parts: Sequence[str], is_file: bool) -> LayoutMatch | None:
        """A folder that ends before the layout does still matches, once it has named its student."""
        values: dict[str, list[str]] = {field: [] for field in _FIELDS}
        depth = student_depth = 0
        rest = ""
        for position, fields in enumerate(self._tokens):
            is_own_name = is_file and position == len(parts) - 1
            match = None
            if position < len(parts) and (not is_own_name or position == len(self._tokens) - 1):
                match = self._match_name(position, parts[position], is_own_name)
            if not match:
                if any("{student}" in later for later in self._tokens[position:]):
                    return None
                depth = max(depth, min(position, len(parts) - is_file))
                break
            for field, value in zip(fields, match.groups(), strict=True):
                if field in values and value not in values[field]:
                    values[field].append(value)
            if "{student}" in fields:
                student_depth = position
            if "{student}" in fields or ("{attempt}" in fields and not is_own_name):
                depth = position + 1
                rest = _own_name(parts[position], fields, match) if is_own_name else ""
        problem = values["{problem}"][0] if values["{problem}"] else ""
        student, attempt = "/".join(values["{student}"]), "/".join(values["{attempt}"])
        return LayoutMatch(self.text, student, problem, attempt, depth, rest, student_depth)

    def _match_name(self, position: int, name: str, is_file: bool) -> re.Match[str] | None:
        """A field never takes in the ending of a file or an archive."""
        if self._tokens[position][-1] in _FIELDS:
            name = without_ending(name, is_file)
        for pattern in self._patterns[position]:
            if match := pattern.fullmatch(name):
                return match
        return None


def without_ending(name: str, is_file: bool = False) -> str:
    """An archive counts as a folder, but has an ending."""
    return archive_stem(name) or (os.path.splitext(name)[0] if is_file else name)


def _own_name(name: str, fields: list[str], match: re.Match[str]) -> str:
    """Gives what the last open field before the ending begins, as `util.py` in `s01_util.py`."""
    start = 0
    for number, field in enumerate(fields, 1):
        if field in ("{student}", "{attempt}"):
            start = 0
        elif field in ("*", "{problem}") and not name[: match.start(number)].endswith("."):
            start = match.start(number)
    return name[start:] if os.path.splitext(name[start:])[1] else name
