"""`grade --since`: an earlier commit is the baseline, and changed solutions are timed against it.

Problems and settings are found from the current folder, so the commit is graded by another process, which
starts in a copy of it.
"""

import os
import pickle
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from judge.api.arguments import Settings, listed, working
from judge.finding.jobs import Work
from judge.finding.planning import Declared, make_plan
from judge.finding.problems import Problems
from judge.formats.locating import find_problem
from judge.model.errors import JudgeError, some
from judge.model.progress import Progress
from judge.model.results import BatchResult, SolutionResult
from judge.model.verdict import Verdict
from judge.regression.baseline import Baseline, OtherShards
from judge.regression.commits import Commit
from judge.regression.slowdown import changes_in_cost
from judge.running.pool import Pool
from judge.toolchain.bundle import Bundle
from judge.toolchain.settings import find_settings_file

DEFAULT_SLOWDOWN = "20%"
_START = "import sys; sys.path[:] = sys.argv[1:]; from judge.api.since import serve; serve()"


def parse_slowdown(text: str) -> float:
    """Gives the ratio that is allowed. A bare 0.2 could mean two things, so the sign is needed."""
    if not (match := re.fullmatch(r"\s*(\d{1,6}(\.\d+)?)\s*%\s*", text)):
        raise ValueError(f"'{text}' is not a percentage; write it as 20%")
    return 1 + float(match[1]) / 100


class Request(NamedTuple):
    """The arguments of `grade` that decide the results."""

    paths: Sequence[Path]
    problem: Any
    config: Any
    ignore: list[str]
    layouts: Sequence[str] | None
    """None where nothing declares the batch to be a class."""
    cache: bool
    settings: Settings


class Since:
    def __init__(self, ref: str, allowed: float, request: Request) -> None:
        """Refuses a wrong commit or path before any work is done."""
        self._commit, self._allowed, self._request = Commit(ref), allowed, request
        for path in request.paths:
            if not self._commit.holds(path):
                raise JudgeError(f"--since: {path} is outside the repository here; run it from that of PATH")

    def apply(
        self, batch: BatchResult, pool: Pool, work: Work, others: OtherShards, progress: Progress
    ) -> BatchResult:
        ref, scratch = self._commit.ref, pool.scratch_folder()
        progress.begin(f"submissions at {ref}")
        earlier, bundles, notes = self._grade_commit(scratch, work)
        Baseline(scratch / "baseline.json", update=True).apply(BatchResult(tuple(earlier.values())))
        batch = Baseline(scratch / "baseline.json", update=False).apply(batch, self._request.paths, others)
        # Times that were not taken in turn say nothing, but a near miss of the limit is still worth knowing.
        failed = {(result.solution, case.name) for result in batch.results for case in result.failures}
        changes = [c for c in batch.changes or () if c.kind != "slower" or (c.solution, c.case) in failed]
        progress.begin("timed against their earlier selves")
        for result in batch.results:
            old = earlier.get(result.solution)
            if old and old.problem == result.problem and old.accepted_cases and result.accepted_cases:
                entry, before = work.entry_of(result), bundles[result.solution]
                if _content(before) != _content(entry.bundle(pool.worker)):
                    changes += changes_in_cost(pool.worker, entry, result, before, old, ref, self._allowed)
                    progress.advance()
        return batch._replace(changes=tuple(changes), notes=(*batch.notes, *notes))

    def _grade_commit(
        self, scratch: Path, work: Work
    ) -> tuple[dict[str, SolutionResult], dict[str, Bundle], list[str]]:
        """Gives results and bundles under the names that they would have today, and any notes."""
        commit, tree = self._commit, scratch / self._commit.root.name
        commit.write(tree, {own[0].problem.folder for own in work.candidates})
        here = tree / Path.cwd().relative_to(commit.root)
        here.mkdir(parents=True, exist_ok=True)
        paths = {
            self._moved(path): path for path in self._request.paths if (here / self._moved(path)).exists()
        }
        if not paths:
            return {}, {}, []
        request = self._request_in(here)._replace(paths=list(paths))
        command = [sys.executable, "-c", _START, *map(os.path.abspath, sys.path)]
        done = subprocess.run(
            command, cwd=here, input=pickle.dumps(request), capture_output=True, check=False
        )
        if done.returncode:
            raise JudgeError(
                f"{commit.ref} could not be graded: {done.stderr.decode(errors='replace')[-500:]}"
            )
        results, bundles, faults = pickle.loads(done.stdout)
        named, named_bundles = {}, {}
        for result, bundle in zip(results, bundles, strict=True):
            root = next(path for path in paths if Path(result.solution).is_relative_to(path))
            label = str(paths[root] / Path(result.solution).relative_to(root))
            named[label], named_bundles[label] = result._replace(solution=label), bundle
        note = f"What could not be judged at {commit.ref} counts as new, and is not timed: {some(faults)}"
        return named, named_bundles, [note] if faults else []

    def _request_in(self, here: Path) -> Request:
        request, settings = self._request, self._request.settings.copy()
        settings["progress"] = None
        folders = map(self._moved, listed(settings.get("include", ())))
        settings["include"] = [folder for folder in folders if (here / folder).is_dir()]
        config = request.config or find_settings_file(request.paths)
        config = config and (here / self._moved(config)).is_file() and self._moved(config)
        problem = request.problem and self._moved(find_problem(request.problem))
        return request._replace(problem=problem and here / problem, config=config, settings=settings)

    def _moved(self, path: str | Path) -> Path:
        """In the copy, a relative path leads to the commit's file, and an absolute one to today's."""
        real = Path(path).resolve()
        return Path(os.path.relpath(real)) if self._commit.holds(real) else real


def _content(bundle: Bundle) -> object:
    """Unlike a result's digest, this takes in the libraries."""
    return sorted(bundle.files.values()), bundle.flags


def serve() -> None:
    """Grades the request on stdin. Writes the results, their bundles, and what could not be judged."""
    request: Request = pickle.load(sys.stdin.buffer)
    results, bundles = [], []
    with working(request.paths, request.config, **request.settings) as (pool, progress):
        try:
            problems = Problems(request.problem)
            declared = None if request.layouts is None else Declared(request.layouts)
            plan = make_plan(request.paths, problems, pool.builder.languages, request.ignore, declared)
            work = Work(pool, plan.jobs, problems, refresh=not request.cache)
        except JudgeError as error:
            faults = [str(error)]  # Today's commit may be the one that mends this.
        else:
            judged = work.judge(None, progress, stops_timing=False, explain=False)
            faults = [*plan.unmatched, *(each.solution for each in judged if each.verdict is Verdict.JE)]
            results = [each for each in judged if each.verdict is not Verdict.JE]
            bundles = [work.entry_of(each).bundle(pool.worker) if each.cases else None for each in results]
    pickler = pickle.Pickler(sys.stdout.buffer)
    pickler.dispatch_table = {MappingProxyType: lambda mapping: (dict, (dict(mapping),))}
    pickler.dump((results, bundles, faults))
