"""`--collect`: one clean folder for each student, for tools that look for copying."""

import json
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from judge.files.atomic import check_replaceable, replacing_folder
from judge.finding.walking import COLLECTED
from judge.model.results import BatchResult, SolutionResult
from judge.sites.names import free_name, safe_file_name


def check_collection(folder: Path) -> None:
    check_replaceable(folder, "--collect", _collected_in(folder).__contains__)


def _collected_in(folder: Path) -> set[Path]:
    with suppress(OSError, ValueError, TypeError):
        return {folder / name for name in json.loads((folder / COLLECTED).read_bytes())}
    return set()


def write_collection(
    folder: Path, batch: BatchResult, files_of: Callable[[SolutionResult], Mapping[str, str]]
) -> None:
    """Only the attempts that counted are taken, and a team's once, so that nobody copies from themselves."""
    taken: set[str] = set()
    built = {(result.problem, result.solution): result for result in batch.results if result.language}
    written = []
    shares = (batch.assignment and batch.assignment.by_hand) or {}
    with replacing_folder(folder, "--collect", _collected_in(folder).__contains__) as draft:
        for student in batch.students:
            own = draft / free_name(safe_file_name(student.name), taken)
            for mark in student.marks:
                result = built.pop((mark.problem, mark.solution), None)
                for name, path in files_of(result).items() if result else ():
                    copy = own / (mark.problem if len(student.marks) - len(shares) > 1 else "") / name
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(path, copy)
                    written.append(copy.relative_to(draft).as_posix())
        (draft / COLLECTED).write_text(json.dumps(written))
