"""A page for each student, in a folder or a zip. It has no script, since course sites often run none."""

import os
import re
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from markupsafe import Markup, escape

from judge.classroom.feedback import class_feedback
from judge.files.atomic import atomic_file
from judge.files.cleaning import read_start
from judge.files.names import is_clutter
from judge.model.errors import JudgeError
from judge.model.limits import format_size, format_time
from judge.model.results import BatchResult
from judge.report.page_data import diff_sides
from judge.report.templates import load_template
from judge.report.text import SIGNS

_PAGE_START = '<!doctype html>\n<html lang="en" data-judge="feedback">'
_ZIP_COMMENT = b"judge feedback"
_DRAFTS = ".judge-drafts"


class FeedbackFiles:
    def __init__(self, target: Path) -> None:
        """Refuses a target that holds anything but earlier feedback, which is replaced."""
        self._target = target
        self._is_zip = target.suffix.lower() == ".zip"
        self._earlier: list[Path] = []
        if not target.exists():
            return
        if self._is_zip:
            if not _is_feedback_zip(target):
                raise JudgeError(
                    f"--feedback would overwrite {target}, which is no feedback; name another file"
                )
        elif target.is_dir():
            for path in _files_in(target):
                if path.is_symlink() or not read_start(path, len(_PAGE_START)).startswith(_PAGE_START):
                    raise JudgeError(f"--feedback wants a folder of its own, and {path} is no feedback")
                self._earlier.append(path)
        else:
            raise JudgeError(f"--feedback wants a folder or a .zip, and {target} is a file")

    def write(self, batch: BatchResult) -> None:
        if not self._is_zip:
            self._write_folder(batch)
            return
        with atomic_file(self._target) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.comment = _ZIP_COMMENT
            for name, page in _pages(batch):
                archive.writestr(name, page)

    def _write_folder(self, batch: BatchResult) -> None:
        """The earlier pages stay until all of the new ones have been written."""
        drafts = self._target / _DRAFTS
        drafts.mkdir(parents=True, exist_ok=True)
        try:
            places = {}
            for number, (name, page) in enumerate(_pages(batch)):
                draft = drafts / str(number)
                draft.write_bytes(page)
                places[draft] = self._target / name
            self._remove_earlier()
            for folder in {place.parent for place in places.values()}:
                folder.mkdir(parents=True, exist_ok=True)
            for draft, place in places.items():
                draft.replace(place)
        finally:
            shutil.rmtree(drafts, ignore_errors=True)

    def _remove_earlier(self) -> None:
        """A page of an earlier run must not be handed out with the new ones."""
        for path in self._earlier:
            path.unlink(missing_ok=True)
            if path.parent != self._target:
                with suppress(OSError):
                    path.parent.rmdir()


def _pages(batch: BatchResult) -> Iterator[tuple[str, bytes]]:
    template = load_template("feedback", diff_sides, format_size, format_time, with_signs)
    for feedback in class_feedback(batch):
        yield feedback.student.feedback_name, template.render(feedback._asdict()).encode()


def with_signs(text: str) -> Markup:
    """The style sheet draws the signs, so that a copy holds the true text."""

    def signed(match: re.Match[str]) -> str:
        if match[0] in " \t":
            return f'<span class="over" data-sign="{SIGNS[match[0]]}">{match[0]}</span>'
        return f'<span data-sign="{SIGNS[match[0]]}"></span>'

    return Markup(re.sub(r"[ \t\r\n]", signed, escape(text)))


def _files_in(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        links = [name for name in folders if Path(parent, name).is_symlink()]
        folders[:] = [name for name in folders if not is_clutter(name)]
        yield from (Path(parent, name) for name in files + links if not is_clutter(name))


def _is_feedback_zip(path: Path) -> bool:
    if not path.is_file():
        return False
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return archive.comment == _ZIP_COMMENT
    return path.stat().st_size == 0
