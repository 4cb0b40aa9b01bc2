"""A page for each student, in a folder or a zip. It has no script, since course sites often run none."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from markupsafe import Markup, escape

from judge.classroom.feedback import class_feedback
from judge.files.atomic import atomic_file, check_replaceable, replacing_folder, write_files
from judge.files.cleaning import read_start
from judge.model.errors import JudgeError
from judge.model.limits import format_size, format_time
from judge.model.results import BatchResult
from judge.report.marks import notices, steps_for_student
from judge.report.page_data import diff_sides
from judge.report.templates import load_template
from judge.report.text import SIGNS

_PAGE_START = '<!doctype html>\n<html lang="en" data-judge="feedback">'
_ZIP_COMMENT = b"judge feedback"


class FeedbackFiles:
    def __init__(self, target: Path) -> None:
        """Refuses a target that holds anything but earlier feedback, which is replaced."""
        self._target = target
        self._is_zip = target.suffix.lower() == ".zip"
        if not self._is_zip:
            check_replaceable(target, "--feedback", _is_page)
        elif target.exists() and not _is_feedback_zip(target):
            raise JudgeError(f"--feedback would overwrite {target}, which is no feedback; name another file")

    def write(self, batch: BatchResult) -> None:
        if not self._is_zip:
            with replacing_folder(self._target, "--feedback", _is_page) as draft:
                for name, page in _pages(batch):
                    write_files(draft, {name: page})
            return
        with atomic_file(self._target) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.comment = _ZIP_COMMENT
            for name, page in _pages(batch):
                archive.writestr(name, page)


def _pages(batch: BatchResult) -> Iterator[tuple[str, bytes]]:
    template = load_template("feedback", diff_sides, format_size, format_time, steps_for_student, with_signs)
    for feedback in class_feedback(batch):
        page = template.render(feedback._asdict(), notices=notices(feedback))
        yield feedback.student.feedback_name, page.encode()


def with_signs(text: str) -> Markup:
    """The style sheet draws the signs, so that a copy holds the true text."""

    def signed(match: re.Match[str]) -> str:
        if match[0] in " \t":
            return f'<span class="over" data-sign="{SIGNS[match[0]]}">{match[0]}</span>'
        return f'<span data-sign="{SIGNS[match[0]]}"></span>'

    return Markup(re.sub(r"[ \t\r\n]", signed, escape(text)))


def _is_page(path: Path) -> bool:
    return read_start(path, len(_PAGE_START)).startswith(_PAGE_START)


def _is_feedback_zip(path: Path) -> bool:
    if not path.is_file():
        return False
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return archive.comment == _ZIP_COMMENT
    return path.stat().st_size == 0
