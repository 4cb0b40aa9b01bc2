"""Problems and solutions packed by content, for machines that share no disk with this one."""

import pickle
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from judge.files.cache import FolderCache
from judge.model.problem import Case, Problem, ProtocolProgram
from judge.model.source import Source
from judge.running.programs import Programs
from judge.toolchain.bundle import Bundle


class Parcel(NamedTuple):
    files: dict[str, bytes]
    digest: str

    def unpack(self) -> Path:
        def fill(folder: Path) -> None:
            for name, data in self.files.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(data)

        shelf = FolderCache("parcels")
        return shelf.get(self.digest) or shelf.put(self.digest, fill)


def _seal(files: dict[str, bytes], *also: object) -> Parcel:
    digest = sha256(pickle.dumps(([(name, len(data)) for name, data in files.items()], ascii(also))))
    for data in files.values():
        digest.update(data)
    return Parcel(files, digest.hexdigest()[:40])


def _pack_bundle(bundle: Bundle, place: str, scripts: bool, files: dict[str, bytes]) -> Source:
    files |= {f"{place}/{name}": data for name, data in bundle.files.items()}
    return Source(Path(place), bundle.language.name, bundle.entry, scripts=scripts)


def pack_solution(bundle: Bundle) -> tuple[Source, Parcel]:
    files: dict[str, bytes] = {}
    return _pack_bundle(bundle, "solution", False, files), _seal(files)


def pack_problem(programs: Programs, problem: Problem) -> tuple[Problem, Parcel]:
    """Only what judging needs, with paths from the top of the parcel."""
    files: dict[str, bytes] = {}

    def pack_referee(referee: ProtocolProgram, place: str) -> ProtocolProgram:
        source = referee.source
        bundle = programs.own_bundle(problem, source)
        return referee._replace(
            source=_pack_bundle(bundle, f"{place}/{source.path.name}", source.scripts, files)
        )

    def pack_path(path: Path, place: str) -> Path:
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if file.is_file():
                files[str(place / file.relative_to(path))] = file.read_bytes()
        return Path(place)

    def pack_case(case: Case, place: str) -> Case:
        return case._replace(
            input=pack_path(case.input, f"{place}.in"),
            answer=case.answer and pack_path(case.answer, f"{place}.out"),
            files=pack_path(case.files, place) if case.files and any(case.files.iterdir()) else None,
        )

    packed = Problem(
        problem.name,
        Path(),
        problem.format,
        tuple(pack_case(case, f"cases/{position}") for position, case in enumerate(problem.cases)),
        limits=problem.limits,
        allowances=dict(problem.allowances),
        helper_limits=problem.helper_limits,
        checkers=tuple(
            pack_referee(each, f"checker-{position}") if isinstance(each, ProtocolProgram) else each
            for position, each in enumerate(problem.checkers)
        ),
        interactor=problem.interactor and pack_referee(problem.interactor, "interactor"),
        passes=problem.passes,
        files=problem.files,
        solution_files={},
        groups=problem.groups,
    )
    return packed, _seal(files, packed)


def unpack_problem(packed: Problem, parcel: Parcel) -> Problem:
    folder = parcel.unpack()

    def place(referee: ProtocolProgram) -> ProtocolProgram:
        return referee._replace(source=referee.source._replace(path=folder / referee.source.path))

    return packed._replace(
        folder=folder,
        cases=tuple(
            case._replace(
                input=folder / case.input,
                answer=case.answer and folder / case.answer,
                files=case.files and folder / case.files,
            )
            for case in packed.cases
        ),
        checkers=tuple(
            place(each) if isinstance(each, ProtocolProgram) else each for each in packed.checkers
        ),
        interactor=packed.interactor and place(packed.interactor),
    )
