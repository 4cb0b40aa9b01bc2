"""Adding a case with arguments, by recording all that the reference does with them."""

import os
import shlex
from pathlib import Path

import yaml

from judge.authoring.cases.case_folder import CaseFolder
from judge.authoring.cases.naming import Names
from judge.authoring.context import Context
from judge.authoring.validity import tidied
from judge.files.atomic import write_atomically
from judge.files.cleaning import read_clean
from judge.files.links import is_within
from judge.files.names import files_in
from judge.files.streams import read_all
from judge.judging.case_data import data_files
from judge.judging.checking import CHECKED_STDERR_BYTES
from judge.model.authoring import AddedCase
from judge.model.errors import JudgeError
from judge.model.problem import Problem
from judge.model.verdict import Verdict
from judge.running.runs import Invocation
from judge.running.worker import Worker


def record_case(context: Context, args: tuple[str, ...], stdin: bytes, name: str | None) -> AddedCase:
    """An argument that names a file of the problem has the case give that file."""
    problem, worker, origin = context.problem, context.pool.worker, f"--args {shlex.join(args)}"
    stdin = tidied(worker, problem, stdin) if stdin else stdin
    for case in problem.cases:
        if case.args == args and read_clean(case.input) == stdin:
            return AddedCase(origin, case, is_duplicate=True)
    folder = CaseFolder(problem)
    name = Names(problem, folder, name, 1).take()
    given = [arg for arg in args if _is_own_file(problem, arg)]
    stdout, keys, written = _run_reference(worker, problem, args, stdin, given)

    spec = folder.files_of(name).input.with_name(f"{name.rpartition('/')[2]}.yaml")
    places = {file: f"written/{name}/{file}" for file in written}
    for path in (spec, *(problem.folder / place for place in places.values())):
        if os.path.lexists(path):
            raise JudgeError(f"{path} is in the way; choose another --name")
    keys = {"args": list(args), "given": {file: file for file in given}, **keys, "writes": places}
    for file, data in written.items():
        write_atomically(problem.folder / places[file], data)
    stated = {key: value for key, value in keys.items() if value}
    write_atomically(spec, yaml.safe_dump(stated, sort_keys=False, allow_unicode=True).encode())
    return AddedCase(origin, folder.write(context.draft(name, stdin, stdout)))


def _is_own_file(problem: Problem, arg: str) -> bool:
    path = problem.folder / arg
    return (
        os.path.isfile(path)
        and not os.path.isabs(arg)
        and ".." not in Path(arg).parts
        and is_within(path, problem.folder)
    )


def _run_reference(
    worker: Worker, problem: Problem, args: tuple[str, ...], stdin: bytes, given: list[str]
) -> tuple[bytes, dict[str, object], dict[str, bytes]]:
    """Returns its stdout, its stderr and status as keys of a case, and the files that it wrote."""
    if not problem.authoring.reference or problem.interactor or any(problem.files):
        raise JudgeError(
            "--args needs a reference, and no interactor or 'files'; write the case under 'cases'"
        )
    program, limits = worker.helper(problem, problem.authoring.reference, solves=True), problem.helper_limits
    files = data_files(problem)
    files |= {
        os.path.normpath(file): read_clean(problem.folder / file, final_newline=False) for file in given
    }
    command = program.command(limits)._replace(stderr_kept_bytes=CHECKED_STDERR_BYTES)
    with worker.run(Invocation(command, args, files=files), stdin) as run:
        stdout, status, stderr = read_all(run.stdout), run.execution.status, program.stderr_of(run.execution)
        left = {file: read_all(opened) for file in files_in(run.folder) if (opened := run.output(file))}
    if failure := program.failure(run.execution, limits):
        verdict, reason = failure
        if verdict is not Verdict.RE or status <= 0 or program.language.exception_in(stderr):
            raise JudgeError(f"{problem.authoring.reference.path} failed: {reason}\nNothing was written.")
    written = {file: data for file, data in left.items() if data != files.get(file)}
    return stdout, {"stderr": stderr, "status": status}, written
