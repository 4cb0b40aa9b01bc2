"""Taking prompts, such as `Enter a and b: `, out of an output.

A prompt starts a line or follows another prompt, starts with a word, and ends in `:`, `?`, `>` or `=`. But
`Max: ` looks just the same, so words that the answer itself has in that place are never taken out. Nothing is
searched for: all that is left must be the answer.
"""

import re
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
    meant = {label for line in _LINE_OF_WORDS.finditer(_text(answer)) for label in _labels(line[0])}
    text = _LINE_OF_WORDS.sub(lambda line: _after_prompts(line[0], meant), _text(output))
    text = re.sub(r"(?m)^[ \t\r]*+\n", "", text)
    return scratch_file(text.encode(errors="surrogateescape"))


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


def _after_prompts(line: str, meant: set[str]) -> str:
    position = 0
    while label := _LABEL.match(line, position):
        is_remark = _REMARK.search(label[0]) and not _REQUEST.match(label[0])
        if is_remark or _folded(label[0]) in meant:
            return line[position:]
        position = label.end()
    rest = line[position:]
    return "" if _REQUEST_LINE.match(rest) and _folded(rest) not in meant else rest


def _folded(label: str) -> str:
    """`Case 2:` in place of `case 1:` is a mistake to show, and no prompt."""
    return re.sub(r"[\d\s]+", "", label.casefold())


def _text(file: BinaryIO) -> str:
    return read_all(file).decode(errors="surrogateescape")
