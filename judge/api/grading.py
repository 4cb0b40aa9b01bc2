"""Grading many submissions, and joining the results of shards."""

import os
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path

from judge.api.arguments import PathName, apply_settings, listed, parsed
from judge.classroom.assignment import read_assignment
from judge.classroom.collecting import check_collection, write_collection
from judge.classroom.gradebook import Gradebook, foreseen, hand_ins_of, no_students
from judge.diagnosis.explaining import explain_batch
from judge.files.names import natural_key
from judge.finding.jobs import best_of_each, digests_of, prepare_jobs
from judge.finding.planning import Declared, make_plan
from judge.finding.problem_names import ProblemNames
from judge.finding.problems import Problems
from judge.finding.stored import with_owners, with_plan
from judge.formats.locating import find_own_problem
from judge.judging.batch import Entry, judge_entries
from judge.judging.known_results import KnownResults
from judge.model.errors import JudgeError, describe_error, some
from judge.model.plan import ProblemSet
from judge.model.progress import Progress
from judge.model.results import BatchResult, SolutionResult
from judge.model.source import Source
from judge.regression.baseline import Baseline
from judge.regression.shards import merge_batches, parse_shard
from judge.report.json_results import read_json
from judge.running.pool import Pool, open_pool

PathNames = PathName | Iterable[PathName]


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
    every_case: bool = False,
    explain: bool = False,
    include: PathNames = (),
    flags: str | Iterable[str] = (),
    config: PathName | None = None,
    cache: bool = True,
    shard: str | None = None,
    scheduler: str | None = None,
    jobs: int | None = None,
    sandbox: bool = True,
    progress: Progress | None = None,
) -> BatchResult:
    """Does what `judge grade` does. The total that `progress` is given counts submissions.

    `needs_students` makes the batch a class, as `--csv` does. `for_students` also needs its problems to be
    stated, as `--feedback` does. With `one_student`, the paths are one student's hand-in.
    """
    given = _paths(*paths)
    if not given:
        raise JudgeError("there is nothing to grade: no path was given")
    part, progress = parsed(parse_shard, shard), progress or Progress()
    if part and (marks or collect):
        raise JudgeError("a shard holds only part of the work, so it takes neither --marks nor --collect")
    with open_pool(jobs, sandbox, given) as pool:
        apply_settings(pool, include, flags, given, config)
        rules, assigned = read_assignment(Path(assignment), (), not marks) if assignment else (None, {})
        book = Gradebook(_paths(roster), rules, Path(marks) if marks else None, column)
        if collect:
            check_collection(Path(collect))
        known = Baseline(baseline, update_baseline) if baseline or update_baseline else None
        problems = Problems(find_own_problem(problem) if problem and marks else problem, assigned)
        batch = BatchResult((), shard=part, problems=problems.problem_set())
        if marks or for_students or one_student:
            _check_stated(batch.problems, "--problem or --assignment")
        declared = None
        if layout or roster or assignment or collect or needs_students or for_students or one_student:
            declared = Declared(
                listed(layout), rules.files or {} if rules else {}, book.is_enrolled, one_student
            )
        rows, planned, is_class = make_plan(given, problems, pool.builder.languages, listed(ignore), declared)
        unmatched = [row for row in rows if row.role == "unclear" and not row.problem]
        batch = batch._replace(
            plan=rows, unmatched=tuple(row.path for row in unmatched if not (is_class and row.accounts))
        )
        if is_class:
            batch = book.enrol(batch, hand_ins_of(rows))
            preview = foreseen(batch)
            if collect and not batch.students:
                raise no_students(rows)
            if one_student and len(batch.students) != 1:
                raise JudgeError(
                    f"--gradescope is for the hand-in of one student, and here are {len(batch.students):,}"
                )
        if plan:
            return preview if is_class else batch

        index, count = part or (1, 1)
        work = prepare_jobs(pool, planned[index - 1 :: count], problems, refresh=not cache)
        # A baseline must know every case.
        judge = partial(
            _judge, pool, scheduler=scheduler, cache=cache, stops_timing=not (every_case or known)
        )
        first_results = judge([own[0] for own in work.candidates], progress=progress)
        best = best_of_each(work.candidates, first_results, partial(judge, progress=Progress()))
        entries, results = [entry for entry, _ in best], [result for _, result in best]
        if explain:
            results = explain_batch(pool, entries, results, progress)
        batch = _with_results(batch, entries, results, work.refused)
        if is_class:
            batch = book.mark(batch)
        if collect:
            write_collection(
                Path(collect), batch, partial(_files_of, pool, {each.label: each for each in entries})
            )
        others = [job for position, job in enumerate(planned) if position % count != index - 1]
        return known.apply(batch, given, digests_of(pool, others, problems)) if known else batch


def _check_stated(problems: ProblemSet, options: str) -> None:
    if not problems.is_stated:
        known = some(list(problems.highest))
        raise JudgeError(f"marks need to know which problems count. Name them with {options}: {known}")


def _judge(
    pool: Pool,
    entries: list[Entry],
    scheduler: str | None,
    cache: bool,
    stops_timing: bool,
    progress: Progress,
) -> list[SolutionResult]:
    entries = [entry._replace(stops_timing=stops_timing) for entry in entries]
    progress.begin("submissions", len(entries))
    if scheduler:
        from judge.judging.cluster import judge_on_cluster  # Dask is an optional extra.

        return judge_on_cluster(pool, scheduler, entries, progress, refresh=not cache)
    with KnownResults(refresh=not cache) as kept:
        return judge_entries(pool, entries, progress, kept)


def _with_results(
    batch: BatchResult, entries: list[Entry], judged: list[SolutionResult], refused: list[SolutionResult]
) -> BatchResult:
    notes = []
    for name, groups in {entry.problem.name: entry.problem.groups for entry in entries}.items():
        if groups and (cases := groups.ungrouped_cases()):
            notes.append(f"{name} has cases that are in no group, so earn no points: {some(cases)}.")
    results = list(refused)
    for entry, result in zip(entries, judged, strict=True):
        notes += result.notes
        if not result.language and isinstance(entry.source, Source):
            # What lies in an archive is named by its place there, and not by its copy in the cache.
            result = result._replace(
                message=result.message.replace(os.fspath(entry.source.path), result.solution)
            )
        results.append(result)
    results.sort(key=lambda result: natural_key(result.solution))
    return _with_authors(batch._replace(results=tuple(results), notes=tuple(dict.fromkeys(notes))))


def _with_authors(batch: BatchResult) -> BatchResult:
    authors = {row.solution or row.path: row.student for row in batch.plan}
    return batch._replace(
        results=tuple(each._replace(author=authors.get(each.solution, "")) for each in batch.results)
    )


def _files_of(pool: Pool, entries: Mapping[str, Entry], result: SolutionResult) -> dict[str, str]:
    paths = entries[result.solution].bundle(pool.worker).paths
    return {name: paths[name] for name in result.files if name in paths}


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
        batches = {name: with_plan(read_json(Path(name))) for each in files for name in listed(each)}
        batch = merge_batches(batches)
        rules, *others = [each.assignment for each in batches.values()]
        if assignment:
            rules, _ = read_assignment(
                Path(assignment), {*batch.problems.highest, *(row.problem for row in batch.plan)}
            )
        elif any(other != rules for other in others):
            raise JudgeError(
                "these were graded for different assignments; give one for all with --assignment"
            )
        elif marks or for_students:
            _check_stated(batch.problems, "--assignment")
        book = Gradebook(_paths(roster), rules, Path(marks) if marks else None, column)
        # The stored students have what a roster said of them when they were graded.
        hand_ins = [
            student for each in batches.values() for student in each.students or hand_ins_of(each.plan)
        ]
        if layouts := listed(layout):
            rows = with_owners(batch.plan, layouts, ProblemNames(batch.problems.highest))
            batch, hand_ins = batch._replace(plan=rows), hand_ins_of(rows)
        is_class = any(not hand_in.accounts[0].is_folder for hand_in in hand_ins) or any(
            each.students for each in batches.values()
        )
        if is_class := bool(is_class or roster or assignment or needs_students or for_students):
            batch = book.enrol(batch, hand_ins)
        batch = _with_authors(batch)
        if baseline or update_baseline:
            batch = Baseline(baseline, update_baseline).apply(batch)
        return book.mark(batch) if is_class else batch
    except OSError as error:
        raise JudgeError(describe_error(error)) from error


def _paths(*names: PathNames) -> list[Path]:
    return [Path(name) for each in names for name in listed(each)]
