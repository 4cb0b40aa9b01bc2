"""Grading many submissions: plan, judge, mark."""

from collections.abc import Iterable
from pathlib import Path
from typing import Unpack

from judge.api.arguments import PathName, PathNames, Settings, listed, parsed, paths_of, working
from judge.api.since import DEFAULT_SLOWDOWN, Request, Since, parse_slowdown
from judge.classroom.assignment import read_assignment
from judge.classroom.collecting import check_collection, write_collection
from judge.classroom.gradebook import Gradebook, foreseen, hand_ins_of
from judge.finding.jobs import Work, digests_of
from judge.finding.planning import Declared, make_plan
from judge.finding.problems import Problems
from judge.formats.locating import find_own_problem
from judge.model.errors import JudgeError
from judge.model.results import BatchResult
from judge.regression.baseline import Baseline
from judge.regression.shards import parse_shard, split


def grade(
    *paths: PathNames,
    problem: PathName | None = None,
    ignore: str | Iterable[str] = (),
    layout: str | Iterable[str] = (),
    assignment: PathName | None = None,
    roster: PathNames = (),
    marks: PathName | None = None,
    column: str | None = None,
    collect: PathName | None = None,
    plan: bool = False,
    needs_students: bool = False,
    for_students: bool = False,
    one_student: bool = False,
    baseline: PathName | None = None,
    update_baseline: bool = False,
    since: str | None = None,
    max_slowdown: str | None = None,
    every_case: bool = False,
    explain: bool = False,
    config: PathName | None = None,
    cache: bool = True,
    shard: str | None = None,
    scheduler: str | None = None,
    **settings: Unpack[Settings],
) -> BatchResult:
    """Does what `judge grade` does. The total that `progress` is given counts submissions.

    `needs_students` makes the batch a class, as `--csv` does. `for_students` also needs its problems to be
    stated, as `--feedback` does. With `one_student`, the paths are one student's hand-in.
    """
    given = paths_of(*paths)
    if not given:
        raise JudgeError("there is nothing to grade: no path was given")
    part = parsed(parse_shard, shard)
    if part and (marks or collect):
        raise JudgeError("a shard holds only part of the work, so it takes neither --marks nor --collect")
    if since and (baseline or update_baseline or assignment or roster or one_student):
        raise JudgeError("--since takes no baseline file, and no --assignment, --roster or --gradescope")
    if max_slowdown is not None and not since:
        raise JudgeError("--max-slowdown needs --since, which names the commit to compare with")
    allowed = parsed(parse_slowdown, max_slowdown) or parse_slowdown(DEFAULT_SLOWDOWN)
    with working(given, config, **settings) as (pool, progress):
        rules, assigned = read_assignment(Path(assignment), (), not marks) if assignment else (None, {})
        book = Gradebook(paths_of(roster), rules, Path(marks) if marks else None, column)
        if collect:
            check_collection(Path(collect))
        known = Baseline(baseline, update_baseline) if baseline or update_baseline else None
        problems = Problems(find_own_problem(problem) if problem and marks else problem, assigned)
        batch = BatchResult((), shard=part, problems=problems.problem_set())
        if marks or for_students or one_student:
            batch.problems.check_stated("--problem or --assignment")
        declared = None
        if layout or roster or assignment or collect or needs_students or for_students or one_student:
            declared = Declared(listed(layout), book.declared_files, book.is_enrolled, one_student)
        earlier = None
        if since:
            layouts = declared.layouts if declared else None
            earlier = Since(
                since, allowed, Request(given, problem, config, listed(ignore), layouts, cache, settings)
            )

        planned = make_plan(given, problems, pool.builder.languages, listed(ignore), declared)
        batch = preview = batch._replace(plan=planned.rows, unmatched=planned.unmatched)
        if planned.is_class:
            batch = book.enrol(batch, hand_ins_of(planned.rows), needs_students=bool(collect))
            preview = foreseen(batch)
        if plan:
            return preview

        own_jobs, other_jobs = split(planned.jobs, part)
        work = Work(pool, own_jobs, problems, refresh=not cache)
        # A baseline must know every case.
        stops_timing = not (every_case or known or earlier)
        results = work.judge(scheduler, progress, stops_timing=stops_timing, explain=explain)
        notes = work.notes(results)
        if batch.unmatched:
            notes += (f"A file or its folder can be named for one of these problems: {problems.listed}.",)
        batch = batch._replace(results=results, notes=notes).with_authors()

        if planned.is_class:
            batch = book.mark(batch)
        if collect:
            write_collection(Path(collect), batch, work.files_of)
        # A candidate that counted before has not gone just because another one has full marks.
        solved = {result.solution for result in results if result.has_full_marks}
        other_jobs += [job for job in own_jobs if any(each.label in solved for each in job.candidates)]
        others = digests_of(pool, other_jobs, problems)
        if earlier:
            return earlier.apply(batch, pool, work, others, progress)
        return known.apply(batch, given, others) if known else batch
