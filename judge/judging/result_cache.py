"""Results of cases, kept between batches under a key of all that can change them."""

import json
import sqlite3
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from threading import Lock
from typing import Any, Self
from zlib import crc32

from judge.files.cache import cache_folder
from judge.judging.fingerprints import Fingerprints, digest_of
from judge.model.execution import OVERRUN
from judge.model.limits import MIB, Limits
from judge.model.problem import Case, Problem
from judge.model.results import CaseResult, DiffRow, Evidence
from judge.model.verdict import Verdict
from judge.running.pool import Worker
from judge.toolchain.builder import BuildFailure
from judge.toolchain.bundle import Bundle

LARGEST_CACHE = 256 * MIB
_SAVE_EVERY_S = 0.25
_BUILD = "build"
_NEAR_TIME, _NEAR_MEMORY = 0.7, 0.9
_SCHEMA = """
    PRAGMA auto_vacuum = FULL;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS results (solution, item, value, checksum, PRIMARY KEY (solution, item));
"""


class ResultCache:
    """It only ever saves time: whatever goes wrong with it, the cases are run instead."""

    def __init__(self, largest_bytes: int = LARGEST_CACHE) -> None:
        self._path = cache_folder() / "results.sqlite"
        self._largest_bytes = largest_bytes
        self._fingerprints = Fingerprints()
        self._lock = Lock()
        self._unsaved: list[tuple[str, str, str, int]] = []
        self._saved_at = 0.0
        self._database: sqlite3.Connection | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._save()
            if self._database:
                self._database.close()
                self._database = None

    def key(self, worker: Worker, problem: Problem, bundle: Bundle) -> str:
        return digest_of(
            worker.pool.programs.builder.digest(bundle), self._fingerprints.of_rules(worker, problem)
        )

    def load(self, key: str) -> Callable[[Problem, Case, Limits], CaseResult | None]:
        """A look-up of one solution's results. Raises BuildFailure if it is known not to build."""
        with self._lock:
            rows = self._query("SELECT item, value, checksum FROM results WHERE solution = ?", [(key,)])
        sound = {item: value for item, value, checksum in rows if checksum == _checksum(key, item, value)}
        values = dict(zip(sound, json.loads(f"[{','.join(sound.values())}]"), strict=True))
        if _BUILD in values:
            raise BuildFailure(values[_BUILD], repeatable=False)

        def look_up(problem: Problem, case: Case, limits: Limits) -> CaseResult | None:
            value = values.get(self._fingerprints.of_case(problem, case))
            return _decode(case.name, limits, value) if value else None

        return look_up

    def store(self, key: str, problem: Problem, case: Case, result: CaseResult) -> None:
        if _is_settled(result):
            parts = [None if part is None else str(part) for part in (result.share, result.points)]
            self._add(key, self._fingerprints.of_case(problem, case), [*result[1:6], *parts, result.evidence])

    def store_build_failure(self, key: str, message: str) -> None:
        self._add(key, _BUILD, message)

    def _add(self, key: str, item: str, value: object) -> None:
        text = json.dumps(value, separators=(",", ":"))
        with self._lock:
            self._unsaved.append((key, item, text, _checksum(key, item, text)))
            if time.monotonic() - self._saved_at > _SAVE_EVERY_S:
                self._save()

    def _save(self) -> None:
        rows, self._unsaved, self._saved_at = self._unsaved, [], time.monotonic()
        if not rows:
            return
        self._query("INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?)", rows)
        size = self._query("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size", [()])
        if size and size[0][0] > self._largest_bytes:
            older_half = "SELECT rowid FROM results ORDER BY rowid LIMIT (SELECT count(*) / 2 FROM results)"
            self._query(f"DELETE FROM results WHERE rowid IN ({older_half})", [()])

    def _query(self, statement: str, arguments: Sequence[Sequence[object]]) -> list[Any]:
        for _ in range(2):
            try:
                if not self._database:
                    self._database = sqlite3.connect(self._path, timeout=10, check_same_thread=False)
                    self._database.text_factory = lambda data: data.decode(errors="replace")
                    self._database.executescript(_SCHEMA)
                with self._database:
                    return [row for each in arguments for row in self._database.execute(statement, each)]
            except sqlite3.Error as error:
                if self._database:
                    self._database.close()
                    self._database = None
                if getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL):
                    break
                for ending in ("", "-wal", "-shm"):
                    with suppress(OSError):
                        self._path.with_name(self._path.name + ending).unlink()
        return []


def _checksum(key: str, item: object, value: object) -> int:
    return crc32(f"{key}{item}{value}".encode())


def _is_settled(result: CaseResult) -> bool:
    """Whether another run is sure to give the same verdict."""
    limits = result.limits
    if result.verdict is Verdict.TLE:
        return result.time_s >= limits.time_s * OVERRUN or result.time_s < limits.time_s * (1 - _NEAR_TIME)
    if result.verdict is Verdict.JE or "SIGKILL" in result.message:
        return False
    near_memory = _NEAR_MEMORY < result.memory_bytes / limits.memory_bytes < 1 / _NEAR_MEMORY
    return (
        not near_memory
        and result.time_s < limits.time_s * _NEAR_TIME
        and result.wall_s < limits.wall_s * _NEAR_TIME
    )


def _decode(name: str, limits: Limits, value: list[Any]) -> CaseResult:
    verdict, time_s, wall_s, memory_bytes, message, share, points, evidence = value
    if evidence:
        rows = tuple(DiffRow(*row[:4], (row[4][0], row[4][1])) for row in evidence[2])  # type: ignore[call-arg]
        evidence = Evidence(evidence[0], evidence[1], rows, evidence[3])
    share, points = share and Fraction(share), points and Fraction(points)
    return CaseResult(
        name, Verdict[verdict], time_s, wall_s, memory_bytes, message, limits, share, points, evidence, True
    )
