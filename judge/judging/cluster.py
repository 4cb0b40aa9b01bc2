"""Judging on a Dask cluster. Dask does the scheduling, and runs again what a lost worker had."""

import atexit
import logging
import threading
import warnings
from collections.abc import Sequence
from contextlib import nullcontext
from functools import cache
from pathlib import Path
from typing import Any

from judge.judging.batch import Entry, Observer, judge_entry, not_judged
from judge.judging.result_cache import ResultCache
from judge.judging.transfer import Parcel, pack_problem, pack_solution, unpack_problem
from judge.model.errors import JudgeError, describe_error
from judge.model.problem import Problem
from judge.model.results import SolutionResult
from judge.model.source import Source
from judge.model.verdict import Verdict
from judge.model.version import VERSION
from judge.running.pool import Pool, Worker

_CONNECT_S, _FIRST_WORKER_S = 10, 120


def judge_on_cluster(
    pool: Pool, address: str, entries: Sequence[Entry], observer: Observer, use_cache: bool
) -> list[SolutionResult]:
    try:
        import distributed
    except ImportError:
        raise JudgeError("--scheduler needs Dask; install it with: pip install distributed") from None
    dask: Any = distributed
    # It warns of what it is about to mend, such as a lost worker.
    logging.getLogger("distributed.client").setLevel(logging.ERROR)
    results: dict[int, SolutionResult] = {}
    try:
        client = dask.Client(address, timeout=_CONNECT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise JudgeError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        try:
            client.wait_for_workers(1, timeout=_FIRST_WORKER_S)
        except TimeoutError:
            raise JudgeError(
                f"the scheduler at {address} has no workers; start one with 'dask worker'"
            ) from None
        observer.started()
        problems: dict[Path, object] = {}
        positions = {}
        for position, entry in enumerate(entries):
            try:
                solution = pack_solution(pool.programs.bundle(entry.problem, entry.source))
            except (JudgeError, OSError) as error:
                results[position] = not_judged(entry, Verdict.CE, describe_error(error))
                observer.solution_done(entry, results[position])
                continue
            if entry.problem.folder not in problems:
                # A task, not scattered data, so that it outlives the worker that first held it.
                task = _Sealed(*pack_problem(pool.programs, entry.problem))
                problems[entry.problem.folder] = client.submit(
                    task.opened, key=f"problem-{task.parcel.digest}"
                )
            work = _Work(*solution, entry.label, entry.author, pool.sandbox, use_cache)
            positions[client.submit(work.run, problems[entry.problem.folder], pure=False)] = position
        for future in dask.as_completed(list(positions), loop=client.loop):
            entry = entries[position := positions[future]]
            try:
                results[position] = future.result()
            except Exception as error:
                results[position] = not_judged(
                    entry, Verdict.JE, f"on the cluster: {error or type(error).__name__}"
                )
            observer.solution_done(entry, results[position])
    return [results[position] for position in range(len(entries))]


class _Sealed:
    """Plain classes, because Dask looks inside tuples and dictionaries for tasks."""

    def __init__(self, problem: Problem, parcel: Parcel) -> None:
        self.problem = problem
        self.parcel = parcel

    def opened(self) -> "_Sealed":
        return self


class _Work:
    def __init__(
        self, source: Source, parcel: Parcel, label: str, author: str, sandbox: bool, use_cache: bool
    ) -> None:
        self._source = source
        self._parcel = parcel
        self._names = label, author
        self._sandbox = sandbox
        self._use_cache = use_cache
        self._version = VERSION

    def run(self, sealed: _Sealed) -> SolutionResult:
        if self._version != VERSION:
            raise JudgeError(f"a worker has judge {VERSION}, not {self._version}")
        with _starting:
            worker = _worker(self._sandbox, threading.get_ident())
        problem = unpack_problem(sealed.problem, sealed.parcel)
        for referee in problem.referees:
            worker.pool.programs.own(worker, problem, referee.source)
        source = self._source._replace(path=self._parcel.unpack() / self._source.path)
        with ResultCache() if self._use_cache else nullcontext() as kept:
            return judge_entry(worker, Entry(problem, source, *self._names), kept)


_starting = threading.Lock()


@cache
def _pool(sandbox: bool) -> Pool:
    """One for a worker's whole life, so that its threads take turns when a case must run alone."""
    pool = Pool(sandbox=sandbox)
    atexit.register(pool.close)
    return pool


@cache
def _worker(sandbox: bool, thread: int) -> Worker:
    return _pool(sandbox).new_worker()
