"""Exporting a problem, from Python."""

from pathlib import Path

from judge.api.arguments import PathName
from judge.authoring.context import Context
from judge.authoring.export.package import Export, write_package
from judge.formats.loading import load_problem
from judge.model.progress import Progress
from judge.running.pool import open_pool


def export(
    problem: PathName,
    folder: PathName,
    *,
    jobs: int | None = None,
    sandbox: bool = True,
    progress: Progress | None = None,
) -> Export:
    """Writes an ICPC package into a new or empty folder, as `judge export` does."""
    with open_pool(jobs, sandbox) as pool:
        return write_package(Context(pool, load_problem(problem), progress or Progress()), Path(folder))
