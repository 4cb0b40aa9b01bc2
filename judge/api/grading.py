"""Grading many submissions, and joining the results of shards."""

from collections.abc import Iterable
from pathlib import Path

from judge.api.arguments import PathName, apply_settings, listed, parsed
from judge.classroom.assignment import read_assignment
from judge.classroom.collecting import check_collection, write_collection
from judge.classroom.gradebook import Gradebook, no_students
from judge.classroom.planning import BatchPlan, plan_batch
from judge.classroom.stored import hand_ins_by_layout, with_places
from judge.diagnosis.explaining import explain_batch
from judge.files.names import natural_key
from judge.judging.batch import Entry, judge_entries
from judge.judging.known_results import KnownResults
from judge.model.errors import JudgeError, describe_error
from judge.model.progress import Progress
from judge.model.results import BatchResult, SolutionResult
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
    needs_students: bool = False,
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

    With `needs_students`, names that can be read in two ways are an error. With `one_student`, the paths
    are one student's hand-in, and names that show several are an error.
    """
    given = _paths(*paths)
    if not given:
        raise JudgeError("there is nothing to grade: no path was given")
    part, progress = parsed(parse_shard, shard), progress or Progress()
    if part and (marks or collect):
        raise JudgeError("a shard holds only part of the work, so it takes neither --marks nor --collect")
    with open_pool(jobs, sandbox, given) as pool:
        apply_settings(pool, include, flags, given, config)
        rules, assigned = read_assignment(Path(assignment)) if assignment else (None, {})
        book = Gradebook(_paths(roster), rules, Path(marks) if marks else None, column)
        if collect:
            check_collection(Path(collect))
        known = Baseline(baseline, update_baseline) if baseline or update_baseline else None
        ignore, layout = listed(ignore), listed(layout)
        plan = plan_batch(
            pool, given, problem, ignore, part, not cache, layout, assigned, one_student, book.is_enrolled
        )
        programs = {program.label: program for program in plan.found.programs}
        problems = {label: program.problem for label, program in programs.items() if program.problem}
        book.enrol(plan.found.students, problems, plan.found.ambiguity, needs_students or bool(collect))
        if one_student:
            book.check_one_student(problems)
        if collect and not plan.found.students:
            raise no_students(programs)
        # A baseline must know every case.
        entries = [entry._replace(stops_timing=not (every_case or known)) for entry in plan.entries]
        results = _judge(pool, entries, scheduler, cache, progress)
        if explain:
            results = explain_batch(pool, entries, results, progress)
        batch = book.mark(_batch_of(plan, results)._replace(shard=part), plan.highest_scores)
        if collect:
            write_collection(Path(collect), batch, programs)
        return known.apply(batch, given, plan.other_shards) if known else batch


def _judge(
    pool: Pool, entries: list[Entry], scheduler: str | None, cache: bool, progress: Progress
) -> list[SolutionResult]:
    progress.begin("submissions", len(entries))
    if scheduler:
        from judge.judging.cluster import judge_on_cluster  # Dask is an optional extra.

        return judge_on_cluster(pool, scheduler, entries, progress, refresh=not cache)
    with KnownResults(refresh=not cache) as kept:
        return judge_entries(pool, entries, progress, kept)


def _batch_of(plan: BatchPlan, results: list[SolutionResult]) -> BatchResult:
    notes = dict.fromkeys([*plan.notes, *(note for result in results for note in result.notes)])
    programs = {program.label: program for program in plan.found.programs}
    for position, result in enumerate(results):
        if not result.language:
            # What lies in an archive is named by its place there, and not by its copy in the cache.
            message = result.message.replace(programs[result.solution].entry.path, result.solution)
            results[position] = result._replace(message=message)
    results = sorted(results + plan.refused, key=lambda result: natural_key(result.solution))
    return BatchResult(tuple(results), tuple(plan.unmatched), notes=tuple(notes), places=plan.found.places)


def merge(
    *files: PathNames,
    layout: str | Iterable[str] = (),
    assignment: PathName | None = None,
    roster: PathNames = (),
    marks: PathName | None = None,
    column: str | None = None,
    needs_students: bool = False,
    baseline: PathName | None = None,
    update_baseline: bool = False,
) -> BatchResult:
    """Does what `judge merge` does."""
    try:
        batches = {name: with_places(read_json(Path(name))) for each in files for name in listed(each)}
        batch = merge_batches(batches)
        problems = {result.solution: result.problem for result in batch.results}
        rules, *others = [each.assignment for each in batches.values()]
        if assignment:
            rules, _ = read_assignment(Path(assignment), set(problems.values()))
        elif any(other != rules for other in others):
            raise JudgeError(
                "these were graded for different assignments; give one for all with --assignment"
            )
        book = Gradebook(_paths(roster), rules, Path(marks) if marks else None, column)
        students = [student for each in batches.values() for student in each.students]
        if layouts := listed(layout):
            book.enrol(hand_ins_by_layout(batch, layouts), problems, "", needs_students)
        else:
            book.enrol(students, problems, batch.ambiguity, needs_students)
        if baseline or update_baseline:
            batch = Baseline(baseline, update_baseline).apply(batch)
        untried = {mark.problem: mark.out_of for student in students for mark in student.marks}
        return book.mark(batch, untried)
    except OSError as error:
        raise JudgeError(describe_error(error)) from error


def _paths(*names: PathNames) -> list[Path]:
    return [Path(name) for each in names for name in listed(each)]
