"""Judging on a Dask cluster. Dask does the scheduling, and runs again what a lost worker had."""

import atexit
import logging
import threading
import time
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from judge.judging.batch import Entry, judge_entry, not_judged, not_read
from judge.judging.known_results import KnownResults
from judge.judging.transfer import PackedProblem
from judge.model.codec import decode, encode
from judge.model.errors import JudgeError
from judge.model.progress import Progress
from judge.model.results import SolutionResult
from judge.model.verdict import Verdict
from judge.running.pool import Pool, Runners
from judge.sandbox.runner import LauncherGone
from judge.toolchain.bundle import Bundle
from judge.toolchain.identity import code_digest

try:
    import distributed
except ImportError:
    raise JudgeError("--scheduler needs Dask; install it with: pip install distributed") from None

_CONNECT_S, _LOOK_EVERY_S = 10, 1
_FIRST_WORKER_S, _NEXT_WORKER_S = 120, 20
# In a Dask worker, these last from one task to the next.
_runners = Runners()
atexit.register(_runners.close)


def judge_on_cluster(
    pool: Pool, address: str, entries: Sequence[Entry], progress: Progress, refresh: bool
) -> list[SolutionResult]:
    # Dask warns of what it is about to mend, such as a lost worker. The rest is told below.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    with warnings.catch_warnings(action="ignore"), _connect(address) as client:
        progress.started()
        results: dict[int, SolutionResult] = {}
        problems: dict[tuple[Path, str], object] = {}
        positions = {}
        for position, entry in enumerate(entries):
            try:
                task = _RemoteSolution(entry, entry.bundle(pool.worker), pool.sandbox, refresh)
            except (JudgeError, OSError) as error:
                results[position] = not_read(entry, error)
                progress.solution_done(results[position])
                continue
            if entry.problem.key not in problems:
                packed = PackedProblem(entry.problem, pool.builder)
                # It goes as a task, not as scattered data, so that it outlives the worker that first held it.
                problems[entry.problem.key] = client.submit(_same, packed, key=f"problem-{packed.digest}")
            positions[client.submit(task.run, problems[entry.problem.key], pure=False)] = position
        for future in _as_completed(client, address, list(positions)):
            position = positions[future]
            try:
                results[position] = decode(SolutionResult, future.result())
            except distributed.CancelledError:
                raise JudgeError(f"the scheduler at {address} has gone. Start it, and grade again.") from None
            except Exception as error:
                reason = str(error) or type(error).__name__
                results[position] = not_judged(entries[position], Verdict.JE, f"on the cluster: {reason}")
            progress.solution_done(results[position])
    return [results[position] for position in range(len(entries))]


def _connect(address: str) -> Any:
    """Dask would wait for ever on a server that never greets it, so a thread that can be left does that."""
    dask: Any = distributed
    replies: SimpleQueue[Any] = SimpleQueue()

    def greet() -> None:
        try:
            client = dask.Client(address, timeout=_CONNECT_S, set_as_default=False)
            replies.put((client, client.get_versions()["scheduler"]["packages"]["distributed"]))
        except Exception as error:  # What another version of Dask raises cannot be foreseen.
            replies.put((None, error))

    threading.Thread(target=greet, daemon=True).start()
    try:
        client, reply = replies.get(timeout=_CONNECT_S + 5)
    except Empty:
        client, reply = None, "it does not reply"
    advice = f"Check the address, and that it runs Dask {dask.__version__}."
    if not client:
        raise JudgeError(f"cannot use a Dask scheduler at {address}: {reply}. {advice}")
    if reply != dask.__version__:
        client.close()
        raise JudgeError(f"the scheduler at {address} runs Dask {reply}. {advice}")
    try:
        client.wait_for_workers(1, timeout=_FIRST_WORKER_S)
    except TimeoutError:
        client.close()
        raise JudgeError(f"the scheduler at {address} has no workers; start one with 'dask worker'") from None
    return client


def _as_completed(client: Any, address: str, futures: list[Any]) -> Iterator[Any]:
    """Dask itself would wait for ever once its last worker has gone."""
    done: SimpleQueue[Any] = SimpleQueue()
    for future in futures:
        future.add_done_callback(done.put)
    left, had_workers_at = len(futures), time.monotonic()
    while left:
        try:
            yield done.get(timeout=_LOOK_EVERY_S)
            left -= 1
            had_workers_at = time.monotonic()
        except Empty:
            if client.status == "running" and client.nthreads():
                had_workers_at = time.monotonic()
            elif time.monotonic() - had_workers_at > _NEXT_WORKER_S:
                advice = "Start one with 'dask worker', and grade again."
                raise JudgeError(f"the scheduler at {address} has lost all its workers. {advice}") from None


def _same(problem: PackedProblem) -> PackedProblem:
    return problem


class _RemoteSolution:
    """One solution, as it is sent to a worker. The worker builds it with its own toolchain."""

    def __init__(self, entry: Entry, bundle: Bundle, sandbox: bool, refresh: bool) -> None:
        self._language = bundle.language.name
        self._bundles: list[dict[str, Any]] = [
            each._asdict() | {"language": None, "control": None, "paths": {}, "withheld": dict(each.withheld)}
            for each in filter(None, (bundle, bundle.control))
        ]
        self._entry = entry._asdict()
        del self._entry["problem"], self._entry["source"]
        self._sandbox = sandbox
        self._refresh = refresh
        self._code = code_digest()

    def run(self, packed: PackedProblem) -> object:
        if self._code != code_digest():
            raise JudgeError("a worker has another version of judge; install the same one there")
        try:
            return self._judge(packed)
        except LauncherGone:
            return self._judge(packed)

    def _judge(self, packed: PackedProblem) -> object:
        with Pool(1, self._sandbox, runners=_runners) as pool, KnownResults(self._refresh) as known:
            language = pool.builder.languages.named(self._language)
            bundle, *controls = (Bundle(**fields)._replace(language=language) for fields in self._bundles)
            bundle = bundle._replace(control=controls[0] if controls else None)
            entry = Entry(packed.unpack(), bundle, **self._entry)
            return encode(judge_entry(pool.worker, entry, known), exact=True)
