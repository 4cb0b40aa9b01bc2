"""Joining the results of shards, or of several batches."""

from collections.abc import Iterable
from pathlib import Path

from judge.api.arguments import PathName, PathNames, listed, paths_of
from judge.classroom.assignment import read_assignment
from judge.classroom.gradebook import Gradebook, hand_ins_of
from judge.finding.problem_names import ProblemNames
from judge.finding.stored import with_owners, with_plan
from judge.model.errors import JudgeError, describe_error
from judge.model.results import BatchResult
from judge.regression.baseline import Baseline
from judge.regression.shards import merge_batches
from judge.report.json_results import read_json


def merge(
    *files: PathNames,
    layout: str | Iterable[str] = (),
    assignment: PathName | None = None,
    roster: PathNames = (),
    marks: PathName | None = None,
    column: str | None = None,
    needs_students: bool = False,
    for_students: bool = False,
    baseline: PathName | None = None,
    update_baseline: bool = False,
) -> BatchResult:
    """Does what `judge merge` does."""
    try:
        batches = {str(path): with_plan(read_json(path)) for path in paths_of(*files)}
        batch = merge_batches(batches)
        rules, *others = [each.assignment for each in batches.values()]
        if assignment:
            judged = {*batch.problems.highest, *(result.problem for result in batch.results)}
            planned = rules and rules.files
            rules, _ = read_assignment(Path(assignment), judged)
            if rules.files and rules.files != planned:
                raise JudgeError(f"'files' changes what is judged, so give {assignment} to 'judge grade'")
        elif any(other != rules for other in others):
            raise JudgeError("these were graded for different assignments; give one with --assignment")
        elif marks or for_students:
            batch.problems.check_stated("--assignment")
        book = Gradebook(paths_of(roster), rules, Path(marks) if marks else None, column)
        # The stored students have what a roster said of them when they were graded.
        hand_ins = [one for each in batches.values() for one in each.students or hand_ins_of(each.plan)]
        if layout:
            plan = with_owners(batch.plan, listed(layout), ProblemNames(batch.problems.highest))
            batch, hand_ins = batch._replace(plan=plan), hand_ins_of(plan)
        was_class = any(each.marks or not each.accounts[0].is_folder for each in hand_ins)
        is_class = was_class or roster or assignment or needs_students or for_students
        batch = (book.enrol(batch, hand_ins) if is_class else batch).with_authors()
        if baseline or update_baseline:
            batch = Baseline(baseline, update_baseline).apply(batch)
        return book.mark(batch) if is_class else batch
    except OSError as error:
        raise JudgeError(describe_error(error)) from error
