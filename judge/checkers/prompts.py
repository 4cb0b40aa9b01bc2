"""Taking prompts, such as `Enter a and b: `, out of an output.

A prompt starts a line or follows another prompt, starts with a word, and ends in `:`, `?`, `>` or `=`. But
`Max: ` looks just the same, so words that the answer itself has in that place are never taken out. Nothing is
searched for: all that is left must be the answer.
"""

import re
from collections.abc import Iterator
from io import StringIO
from typing import BinaryIO

from judge.files.streams import read_all, scratch_file

_ASIDE = r"\([^()\n]{0,100}\)|\[[^\[\]\n]{0,100}\]"
_LABEL = re.compile(
    rf"[ \t]*(?:(?:[^\W\d]|¿)(?:{_ASIDE}|[^:?>=：？\n]){{0,300}}+[:?>=：？]|[>?])[:?>]*[ \t]*"
)
_REQUEST = re.compile(r"(?i)\s*(?:please|enter)\s")
# A request may also be a line with no such ending. One that ends in a digit has an answer on it.
_REQUEST_LINE = re.compile(
    r"(?i)[ \t]*(?:please\s+(?:input|type|give)|(?:please\s+)?enter)\s.{0,300}(?<![\d\s])\s*$"
)
_REMARK = re.compile(
    r"(?i)\b(?:no|not|none|never|false|error|invalid|wrong|fail\w*)\b|n't\b|[-<!]\s*[>=]\s*$"
)
_LINE_OF_WORDS = re.compile(r"(?m)^[ \t]*(?:[^\W\d]|[¿>?]).*")


def without_prompts(output: BinaryIO, answer: BinaryIO) -> BinaryIO:
    """Returns a copy with no prompts and no empty lines. The answer may have requests, so give it too."""
    wanted = _text(answer)
    meant = {label for line in _LINE_OF_WORDS.finditer(wanted) for label in _labels(line[0])}
    answer_lines = (gap[1:] + rest for gap, rest in _lines_left(wanted, meant))
    kept = bytearray()
    for gap, rest in _lines_left(_text(output), meant):
        # Nothing shows where a prompt's own spaces end, so they are what the answer's indentation leaves.
        line = next(answer_lines, "")
        indentation = line[: len(line) - len(line.lstrip(" \t"))]
        start = indentation if gap.endswith(indentation) else gap[1:]
        kept += (start + rest).encode(errors="surrogateescape")
    return scratch_file(bytes(kept))


def _lines_left(text: str, meant: set[str]) -> Iterator[tuple[str, str]]:
    """Yields the spaces after the prompts of a line, and the rest of it, unless that is empty."""
    for line in StringIO(text):
        end = _end_of_prompts(line, meant) if _LINE_OF_WORDS.match(line) else 0
        prompts, rest = line[:end], line[end:]
        if rest.strip(" \t\r\n"):
            yield prompts[len(prompts.rstrip(" \t")) :], rest


def _labels(line: str) -> list[str]:
    """Lists what looks like a prompt in a line of the answer, and is not plainly a request."""
    labels = []
    position = 0
    while label := _LABEL.match(line, position):
        if not _REQUEST.match(label[0]):
            labels.append(_folded(label[0]))
        position = label.end()
    if _REQUEST_LINE.match(line, position):
        labels.append(_folded(line[position:]))
    return labels


def _end_of_prompts(line: str, meant: set[str]) -> int:
    position = 0
    while label := _LABEL.match(line, position):
        is_remark = _REMARK.search(label[0]) and not _REQUEST.match(label[0])
        if is_remark or _folded(label[0]) in meant:
            return position
        position = label.end()
    rest = line[position:]
    return len(line) if _REQUEST_LINE.match(rest) and _folded(rest) not in meant else position


def _folded(label: str) -> str:
    """`Case 2:` in place of `case 1:` is a mistake to show, and no prompt."""
    return re.sub(r"[\d\s]+", "", label.casefold())


def _text(file: BinaryIO) -> str:
    return read_all(file).decode(errors="surrogateescape")
