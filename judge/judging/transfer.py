"""A problem packed with its files, for machines that share no disk with this one.

The problem is pickled whole, so a new field needs no code here. Each path and program that it names is
put into the pack as it is met, and the other machine reads them from its own cache.
"""

import pickle
from io import BytesIO
from pathlib import Path
from typing import Any

from judge.files.atomic import write_files
from judge.files.cache import FolderCache
from judge.files.digests import digest_files
from judge.model.problem import NO_INPUT, Authoring, Problem
from judge.model.source import Source
from judge.running.builder import Builder
from judge.running.bundling import helper_bundle
from judge.running.forks import Pickler

_PICKLE = "problem.pickle"


class PackedProblem:
    """This is no tuple, since Dask looks inside those for tasks."""

    def __init__(self, problem: Problem, builder: Builder) -> None:
        pickled = BytesIO()
        packer = _Packer(pickled, problem, builder)
        packer.dump(_for_judging(problem))
        self._files = packer.files | {_PICKLE: pickled.getvalue()}
        self.digest = digest_files(self._files)

    def unpack(self) -> Problem:
        folder = FolderCache("problems").get_or_make(self.digest, lambda into: write_files(into, self._files))
        problem: Problem = _Unpacker(BytesIO(self._files[_PICKLE]), folder).load()
        return problem


def _for_judging(problem: Problem) -> Problem:
    """Leaves out what serves only to make cases, or to gather solutions, which come gathered."""
    return problem._replace(
        authoring=Authoring(), statement=None, solution_files={}, drivers={}, libraries=()
    )


class _Packer(Pickler):
    def __init__(self, file: BytesIO, problem: Problem, builder: Builder) -> None:
        super().__init__(file)
        self.files: dict[str, bytes] = {}
        self._places: dict[Path, str] = {}
        self._problem = problem
        self._builder = builder

    def persistent_id(self, value: object) -> tuple[str, dict[str, Any] | None] | None:
        """Returns the place of a path or program in the pack and, for a program, how it is built."""
        if isinstance(value, Source):
            place = f"{len(self.files)}/{value.path.name}"
            bundle = helper_bundle(self._problem, value, self._builder.languages, self._builder.settings)
            self.files |= {f"{place}/{name}": data for name, data in bundle.files.items()}
            how: dict[str, Any] = {"entry": bundle.entry, "scripts": value.scripts, "flags": bundle.flags}
            how["include_paths"] = [folder for _, folder in bundle.search]
            return place, how | {"language": bundle.language.name}
        if not isinstance(value, Path) or value == NO_INPUT:
            return None
        if value == self._problem.folder:
            return ".", None
        if value in self._places:  # Many cases may share a file.
            return self._places[value], None
        place = self._places[value] = f"{len(self.files)}/{value.name}"
        for path in [value, *sorted(value.rglob("*"))]:
            if path.is_file():
                self.files[str(place / path.relative_to(value))] = path.read_bytes()
        return place, None


class _Unpacker(pickle.Unpickler):
    def __init__(self, file: BytesIO, folder: Path) -> None:
        super().__init__(file)
        self._folder = folder

    def persistent_load(self, saved: tuple[str, dict[str, Any] | None]) -> Path | Source:
        place, program = saved
        path = self._folder / place
        if not program:
            return path
        program["include_paths"] = tuple(path / folder for folder in program["include_paths"])
        return Source(path, **program)
