"""Digests of everything in a problem that can change a verdict. Paths and times of change play no part."""

from hashlib import file_digest, sha256
from pathlib import Path

from judge.model.problem import Case, Problem, ProtocolProgram
from judge.running.pool import Worker


def digest_of(*parts: object) -> str:
    return sha256(ascii(parts).encode()).hexdigest()[:32]


def _of_file(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


class Fingerprints:
    def __init__(self) -> None:
        self._cases: dict[tuple[Path, str], str] = {}
        self._rules: dict[Path, str] = {}

    def of_case(self, problem: Problem, case: Case) -> str:
        key = (problem.folder, case.name)
        if not (digest := self._cases.get(key)):
            folder = case.files or Path()
            extras = sorted(path for path in folder.rglob("*") if path.is_file()) if case.files else []
            self._cases[key] = digest = digest_of(
                [_of_file(path) for path in (case.input, case.answer) if path],
                [(str(path.relative_to(folder)), _of_file(path)) for path in extras],
                (case.time_s, case.memory_bytes, case.args, case.checker_args),
            )
        return digest

    def of_rules(self, worker: Worker, problem: Problem) -> str:
        if problem.folder not in self._rules:
            referees = [
                (worker.pool.programs.own(worker, problem, each.source).folder.parent.name, each.protocol)
                if isinstance(each, ProtocolProgram)
                else each
                for each in (*problem.checkers, problem.interactor)
            ]
            limits = (problem.limits, sorted(problem.allowances.items()), problem.helper_limits)
            self._rules[problem.folder] = digest_of(
                referees, limits, problem.format, problem.passes, problem.files, worker.pool.sandbox
            )
        return self._rules[problem.folder]
