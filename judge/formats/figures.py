"""The checker of a problem that names none. Where an answer is a figure, its shape counts."""

import re
from codecs import BOM_UTF8
from contextlib import suppress
from pathlib import Path

from judge.files.streams import chunks
from judge.model.problem import Comparison, Problem

_INDENTED_LINE = re.compile(rb"\n([ \t]+)\S")
_DEEPEST_INDENTATION = 4096


def with_usual_checker(problem: Problem) -> Problem:
    """Call it again whenever the problem gets other cases. A checker that was named stays."""
    if problem.has_figure is None:
        return problem
    answers = [case.answer for case in problem.cases if case.answer and not case.comparison]
    answers += [each.file for case in problem.cases for each in case.writes.values() if not each.comparison]
    figure = any(map(_is_figure, answers))
    checker = Comparison("layout" if figure else "lines")
    return problem._replace(checkers=(checker,), has_figure=figure)


def _is_figure(answer: Path) -> bool:
    """A figure has two different indentations, besides none."""
    indentations: set[bytes] = set()
    end = b"\n"
    # An answer that cannot be read is reported when its case is judged.
    with suppress(OSError), open(answer, "rb", buffering=0) as file:
        for chunk in chunks(file):
            text = end + chunk.removeprefix(BOM_UTF8).replace(b"\r", b"\n")
            if b" " in text or b"\t" in text:
                indentations.update(_INDENTED_LINE.findall(text))
            if len(indentations) > 1:
                return True
            end = text[-_DEEPEST_INDENTATION:]
    return False
