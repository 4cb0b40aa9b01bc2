"""The reports of `run`, `grade` and `merge`, from Python."""

from pathlib import Path

from judge.api.arguments import PathName
from judge.model.errors import JudgeError, describe_error
from judge.model.problem import Problem
from judge.model.results import BatchResult, SolutionResult
from judge.report.batch import batch_report
from judge.report.cause import observations, search_results
from judge.report.solution import solution_report
from judge.report.text import plain
from judge.report.writers import WRITERS


def render(result: SolutionResult | BatchResult, kind: str = "text", *, width: int = 80) -> str:
    """`kind` is `text`, as on a terminal of this width, or the name of a report's option, such as `junit`."""
    if kind == "text":
        if isinstance(result, BatchResult):
            return plain(batch_report(result, width))
        # Only pictures of the input need the problem, and a result does not say where that is.
        problem = Problem(result.problem, Path(), "", ())
        lines = solution_report(problem, result, width) + observations(result, width, False)
        return plain(lines + search_results(problem, result, width, False))
    if kind not in WRITERS:
        raise JudgeError(f"unknown report '{kind}'; there are text, {', '.join(WRITERS)}")
    batch = result if isinstance(result, BatchResult) else BatchResult((result,))
    if WRITERS[kind].is_for_students:
        _check_for_students(batch)
    return WRITERS[kind].render(batch).decode()


def write_feedback(batch: BatchResult, target: PathName) -> None:
    """This is `--feedback`: a page for each student, in a folder or a zip."""
    from judge.report.feedback import FeedbackFiles  # The other reports need no templates.

    _check_for_students(batch)
    try:
        FeedbackFiles(Path(target)).write(batch)
    except OSError as error:
        raise JudgeError(describe_error(error)) from error


def _check_for_students(batch: BatchResult) -> None:
    if batch.shard or not batch.students:
        raise JudgeError("feedback needs a whole class; give for_students=True to grade() or merge()")
    batch.problems.check_stated("problem= or assignment=")
