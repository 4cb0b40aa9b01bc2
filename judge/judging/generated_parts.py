"""What other judges' packages leave to be worked out: generated tests, their answers, the time limit.

These are kept in the cache by content, since nothing may be written into a package.
"""

import math
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

from judge.checkers.protocols import ANSWER, INPUT, OUTPUT
from judge.files.cache import FolderCache
from judge.files.streams import chunks, clean_copy, open_written, scratch_file
from judge.judging.batch import Entry, judge_entries
from judge.judging.fingerprints import Fingerprints, digest_of
from judge.judging.interaction import interact
from judge.judging.referee import Referee
from judge.model.errors import JudgeError
from judge.model.problem import Case, Problem, ProtocolProgram, TimeInference
from judge.model.source import Source
from judge.model.verdict import Verdict
from judge.running.helpers import make_answer, make_input
from judge.running.pool import Pool, Worker


def with_derived_parts(pool: Pool, problem: Problem) -> Problem:
    shelf = FolderCache("derived")
    cases = pool.map(lambda worker, case: _complete(worker, problem, case, shelf), problem.cases)
    problem = problem._replace(cases=tuple(cases))
    if problem.time_inference:
        time_s = _inferred_time(pool, problem, problem.time_inference, shelf)
        problem = problem._replace(limits=problem.limits._replace(time_s=time_s), time_inference=None)
    return problem


def _kept(shelf: FolderCache, made_from: object, make: Callable[[], bytes]) -> Path:
    key = digest_of(made_from)
    folder = shelf.get(key) or shelf.put(key, lambda target: (target / "data").write_bytes(make()))
    return folder / "data"


def _complete(worker: Worker, problem: Problem, case: Case, shelf: FolderCache) -> Case:
    def built(source: Source) -> str:
        return worker.pool.programs.own(worker, problem, source).folder.parent.name

    if (recipe := case.recipe) and recipe.generator and not case.input.exists():
        made_from = ("input", built(recipe.generator), recipe.args)
        case = case._replace(input=_kept(shelf, made_from, lambda: make_input(worker, problem, recipe)))
    interactor, reference = problem.interactor, problem.reference
    # Polygon's checker compares what the interactor wrote with what it wrote for the main solution.
    if not case.answer and (not interactor or problem.format == "polygon"):
        if not reference:
            raise JudgeError(f"{case.input} has no answer, and there is no main solution to make one")
        with clean_copy(case.input, final_newline=False) as given:
            data = b"".join(chunks(given))

        def answer() -> bytes:
            if interactor:
                return _written_by(interactor, worker, problem, reference, data)
            return make_answer(worker, problem, data)

        makers = [built(source) for source in (reference, interactor and interactor.source) if source]
        made_from_input = ("answer", makers, sha256(data).hexdigest(), problem.files)
        case = case._replace(answer=_kept(shelf, made_from_input, answer))
    return case._replace(recipe=None)


def _written_by(
    interactor: ProtocolProgram, worker: Worker, problem: Problem, partner: Source, data: bytes
) -> bytes:
    programs, limits = worker.pool.programs, problem.helper_limits
    command = programs.command(
        problem, programs.own(worker, problem, partner), limits, piped=True, timed=False
    )
    referee = Referee(worker, problem, interactor, limits, piped=True)
    with scratch_file(data) as given, scratch_file() as no_answer:
        referee.lay_out({INPUT: given, ANSWER: no_answer})
    worker.runner.fresh_folder(command)
    execution, ruling, _ = interact(worker, command, (), referee, referee.protocol.interactor_arguments)
    if ruling.verdict is not Verdict.AC or not execution.succeeded:
        raise JudgeError(
            f"{partner.path} failed with the interactor, so no answer was made\n{ruling.message}"
        )
    with open_written(referee.folder, OUTPUT) or scratch_file() as written:
        return b"".join(chunks(written))


def _inferred_time(pool: Pool, problem: Problem, rule: TimeInference, shelf: FolderCache) -> float:
    entries, digests = [], []
    for known in problem.known_solutions:
        if known.must_be_in_time or known.in_time_on:
            try:
                digests.append(pool.programs.builder.digest(pool.programs.bundle(problem, known.source)))
            except JudgeError:  # Its language is not installed, or not known.
                continue
            scope = (case for case in problem.cases if known.must_be_in_time or case.name in known.in_time_on)
            entries.append(Entry(problem, known.source, known.name, cases=tuple(scope)))

    def measure() -> bytes:
        results = judge_entries(pool, entries)
        times = [
            case.time_s for result in results for case in result.cases if case.verdict is not Verdict.TLE
        ]
        if not times:
            raise JudgeError(
                f"{problem.folder} states no time limit, and none of its accepted submissions runs here to "
                "infer one from. Put the seconds in a file called .timelimit, or give --time-limit."
            )
        return b"%g" % (max(1, math.ceil(max(times) * rule.factor / rule.step)) * rule.step)

    fingerprints = Fingerprints()
    cases = [fingerprints.of_case(problem, case) for case in problem.cases]
    scopes = [[case.name for case in entry.chosen_cases] for entry in entries]
    made_from = ("time", rule, digests, scopes, fingerprints.of_rules(pool.worker, problem), cases)
    return float(_kept(shelf, made_from, measure).read_bytes())
