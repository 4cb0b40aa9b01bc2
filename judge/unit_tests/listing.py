"""Making a case of each unit test. The list of a file's tests is kept in the cache."""

import json
import marshal
import re
import sys
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from judge.files.atomic import write_files
from judge.files.cache import FolderCache
from judge.files.digests import digest_files, digest_of
from judge.files.names import files_in
from judge.files.streams import read_all
from judge.formats import native
from judge.formats.folder import ProblemFolder
from judge.model.errors import BuildFailure, JudgeError, describe_error
from judge.model.problem import Case, Problem, UnitTest
from judge.running.runs import Invocation
from judge.running.worker import Worker
from judge.toolchain.identity import code_digest, stamps
from judge.toolchain.program import Program
from judge.toolchain.tested import TestFile, files_of_tests, modules_under_test
from judge.unit_tests import programs
from judge.unit_tests.running import python_files

_FRAMEWORKS = {"doctest": "doctest", "call": "pytest", "pytest": "judge.unit_tests.harness.python_pytest"}


def with_tests_listed(worker: Worker, problem: Problem) -> Problem:
    """A loaded problem has one case for each file of tests. If any cannot be listed, those stay, as JE."""
    cases: list[Case] = []
    for file in files_of_tests(problem):
        try:
            cases += _cases_of(worker, problem, file)
        except (JudgeError, OSError) as error:
            reason = f"the tests of {file.name} cannot be listed: {describe_error(error)}"
            fault = UnitTest(file.name, fault=reason)
            cases = [case._replace(test=case.test and fault) for case in problem.cases]
            return problem._replace(cases=tuple(cases))
    listed = native.load(ProblemFolder(problem.folder), tuple(cases))
    _check_keeps_secrets(listed)
    others = {case.name: case for case in problem.cases if not case.test}  # They may have been overridden.
    cases = [others.get(case.name, case) for case in listed.cases]
    return problem._replace(cases=tuple(cases), groups=listed.groups)


def _check_keeps_secrets(problem: Problem) -> None:
    """A run can print its test's file, and students see the output of a sample. Doctests get no such file."""
    tests = [(case.test, case.sample) for case in problem.cases if case.test]
    files = {(test.file, is_sample) for test, is_sample in tests if test.selector[0] != "doctest"}
    for name, is_sample in sorted(files):
        if is_sample and (name, False) in files:
            raise JudgeError(
                f"{problem.folder / name} holds both samples and secret tests, so a hand-in could print the "
                "secret ones into its feedback. Split the file, and list whole files as 'samples'."
            )


def _cases_of(worker: Worker, problem: Problem, file: TestFile) -> Iterator[Case]:
    source = problem.authoring.reference
    reference = worker.helper(problem, source, solves=True) if source else None
    # These change a result, and are no part of the solution.
    installed = [name for name in file.installed_modules if name not in modules_under_test(problem)]
    origins = [spec.origin or "" for name in ("pytest", *installed) if (spec := find_spec(name))]
    versions = digest_of(sys.version, stamps(origins))
    setting = (code_digest(), versions, problem.entries, reference and reference.digest)
    key = digest_files(_library_files(problem) | {file.name: file.source}, setting)
    lister = _list_java if file.is_java else _list_python
    folder = FolderCache("tests").get_or_make(key, partial(lister, worker, problem, file, reference))
    tests = json.loads((folder / "list.json").read_bytes())
    if not tests:
        raise JudgeError("it has no test that is switched on")
    frameworks = {_FRAMEWORKS.get(selector[0], "unittest") for _, _, selector in tests}
    preload = (programs.PYTHON_RUNNER, *sorted(frameworks), *installed)
    for name, description, selector in tests:
        first_paragraph = " ".join(re.split(r"\n\s*\n|\n *@", description.strip())[0].split())
        test = UnitTest(file.name, tuple(selector), preload, versions)
        name = f"{Path(file.name).stem}/{name}"
        yield Case(name, files=folder / "given", description=first_paragraph, checks_stdout=False, test=test)


def _library_files(problem: Problem) -> dict[str, bytes]:
    paths = {path.name: path for path in problem.libraries if path.is_file()}
    for folder in problem.libraries:
        paths |= {f"{folder.name}/{name}": path for name, path in files_in(folder).items()}
    return {name: path.read_bytes() for name, path in paths.items()}


def _list_python(
    worker: Worker, problem: Problem, file: TestFile, reference: Program | None, target: Path
) -> None:
    wanted = modules_under_test(problem)
    if not wanted:
        raise JudgeError(
            "it imports no module that a solution could be; name the solution's file with 'entry'"
        )
    own, home = python_files(reference) if reference else (_library_files(problem), ".")
    absent = {name.rsplit(".", depth)[0] for name in wanted for depth in range(name.count(".") + 1)}
    request = {"file": file.name, "home": home, "has_doctests": file.has_doctests}
    lister = "judge.unit_tests.harness.python_list"
    command = programs.python_harness(worker, problem, problem.helper_limits, (lister,))
    stdin = marshal.dumps((lister, request | {"absent": () if reference else absent}))
    report, code = _run(worker, Invocation(command, files=own | {f"{home}/{file.name}": file.source}), stdin)
    # A file of doctests may be a whole solution, so a run gets only its own examples.
    given = {f"given/{file.name}": file.source, f"given/{programs.COMPILED_TEST}": code}
    write_files(target, {"list.json": report} | ({} if file.has_doctests else given))


def _list_java(
    worker: Worker, problem: Problem, file: TestFile, reference: Program | None, target: Path
) -> None:
    libraries = _library_files(problem)
    sources = {file.name: file.source}
    sources |= {name: libraries[name] for name in libraries if name.endswith(".java")}
    jars = {name: libraries[name] for name in libraries if name.endswith(".jar")}
    programs.junit_runner(worker, problem, file.source, jars)
    command = programs.java_harness(worker, problem, ["Lister.java"], jars).command(problem.helper_limits)
    report, _ = _run(worker, Invocation(command, list(sources), files=sources), b"")
    if reference:
        try:
            programs.java_test(worker, problem, reference, file.name, file.source)
        except BuildFailure as failure:
            raise JudgeError(f"it does not compile with the reference:\n{failure}") from None
    tests = []
    for line in report.decode().split("\0")[:-1]:
        owner, method, description = line.split(" ", 2)
        classes = [name for name in owner.rpartition(".")[2].split("$") if f"{name}.java" != file.name]
        tests.append([".".join([*classes, method]), description, [owner, method]])
    write_files(target, {"list.json": json.dumps(tests).encode(), f"given/{file.name}": file.source})


def _run(worker: Worker, invocation: Invocation, stdin: bytes) -> tuple[bytes, bytes]:
    """Gives the list, and the compiled code if there is any."""
    with worker.run(invocation, stdin) as run:
        report, code = run.output(programs.REPORT), run.output(".judge-code")
        if not report or not run.execution.succeeded:
            said = (read_all(run.stdout) + run.execution.stderr).decode(errors="replace").strip()[-1500:]
            raise JudgeError("it passed a limit" if run.execution.exceeded else said or "it has no tests")
        return read_all(report), read_all(code) if code else b""
