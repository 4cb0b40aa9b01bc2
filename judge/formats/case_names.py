"""Telling from its name whether a file is an input or an answer, and of which case."""

import os
import re
from typing import Literal, NamedTuple

from judge.files.names import case_role

ROLE_OF_FOLDER = {
    **dict.fromkeys(("in", "input", "inputs"), "input"),
    **dict.fromkeys(("out", "output", "outputs", "ans", "answer", "answers", "expected"), "answer"),
}
# The word stands apart from other letters, as in `in1`, `A.ans1`, `A_input0` and `1.expected`.
_WORDED = r"(?i)(.*[^a-z])?(in|input|out|output|ou|ans|answer|ok|sol|exp|expected|(?<=\d\.)a$)([^a-z].*)?"
_NUMBERED = r"(?i)(?:test|case|sample|example)?[-_]?\d+"


class CaseFile(NamedTuple):
    role: str
    """It is `input` or `answer`."""
    name: str
    """The name of the case, which the two files of a pair share."""
    layout: Literal["usual", "folders", "words", "numbers"]
    """Only a usual name, such as `1.in`, is sure. A file of another layout may be no case at all."""


def read_name(file: str, folder_role: str | None, has_twin: bool) -> CaseFile | None:
    """`folder_role` comes from a folder such as in/. A twin has the same name, in the opposite folder."""
    usual = case_role(file)
    if usual and not has_twin:
        return CaseFile(*usual, "usual")
    stem, ending = os.path.splitext(file)
    if ending.lower() not in (".txt", ".dat"):
        stem = file
    if usual and folder_role:  # AtCoder has in/in01.txt with out/in01.txt.
        role, name = usual
        return CaseFile(folder_role, name if role == "input" else stem, "folders")
    worded = _by_word(stem)
    is_other_kind = stem == file and ending[1:2].isalpha() and not worded
    if is_other_kind or stem.lower() == "readme":
        return None
    if folder_role:
        if worded and worded.role == folder_role and not has_twin:
            return worded._replace(layout="folders")
        return CaseFile(folder_role, stem, "folders")
    if not worded and re.fullmatch(_NUMBERED, stem):
        return CaseFile("input", stem, "numbers")
    return worded


def _by_word(stem: str) -> CaseFile | None:
    match = re.fullmatch(_WORDED, stem)
    if not match:
        return None
    before, word, after = match.groups("")
    name = (before + after.lstrip(" ._-")).strip(" ._-")
    has_other_ending = re.search(r"(?i)\.[a-z]", after)
    if not name or has_other_ending:
        return None
    return CaseFile("input" if word.lower().startswith("in") else "answer", name, "words")
