"""`--collect`: one clean folder for each student, for tools that look for copying."""

import json
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from judge.classroom.hand_ins import Program
from judge.classroom.walking import COLLECTED
from judge.files.atomic import check_replaceable, replacing_folder
from judge.model.results import BatchResult
from judge.sites.names import free_name, safe_file_name


def check_collection(folder: Path) -> None:
    check_replaceable(folder, "--collect", _collected_in(folder).__contains__)


def _collected_in(folder: Path) -> set[Path]:
    with suppress(OSError, ValueError, TypeError):
        return {folder / name for name in json.loads((folder / COLLECTED).read_bytes())}
    return set()


def write_collection(folder: Path, batch: BatchResult, programs: Mapping[str, Program]) -> None:
    """Only the attempts that counted are taken, so that nobody is found to copy from themselves."""
    taken: set[str] = set()
    built = {result.solution for result in batch.results if result.language}
    written = []
    with replacing_folder(folder, "--collect", _collected_in(folder).__contains__) as draft:
        for student in batch.students:
            own = draft / free_name(safe_file_name(student.name), taken)
            for mark in student.marks:
                if mark.solution not in built:
                    continue
                program = programs[mark.solution]
                for name, item in program.files.items():
                    copy = own / (mark.problem if len(student.marks) > 1 else "") / program.short_name(name)
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(item.path, copy)
                    written.append(copy.relative_to(draft).as_posix())
        (draft / COLLECTED).write_text(json.dumps(written))
