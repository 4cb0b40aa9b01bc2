"""Running one unit test."""

import marshal
import os
import re
from collections.abc import Mapping
from typing import NamedTuple

from judge.checkers.protocols import Ruling
from judge.files.names import files_in
from judge.files.streams import read_at
from judge.model.errors import BuildFailure, JudgeError
from judge.model.execution import Execution
from judge.model.limits import KIB, Limits
from judge.model.problem import Problem, UnitTest
from judge.model.verdict import Verdict
from judge.running.runs import Invocation
from judge.running.worker import Worker
from judge.toolchain.program import Program
from judge.unit_tests import programs

_KEPT_BYTES = 8 * KIB


class Outcome(NamedTuple):
    ruling: Ruling
    execution: Execution
    output: bytes = b""


def run_test(
    worker: Worker,
    problem: Problem,
    solution: Program,
    test: UnitTest,
    limits: Limits,
    files: Mapping[str, bytes],
) -> Outcome:
    """`files` are those of the case, with the test's own file among them."""
    if test.fault:
        raise JudgeError(test.fault)
    password = os.urandom(16).hex()
    if test.file.endswith(".java"):
        runner, compiled = _java_programs(worker, problem, solution, test.file, files[test.file])
        if isinstance(compiled, str):
            return Outcome(Ruling(Verdict.WA, compiled), Execution(0, 0.0, 0.0, 0, None, False, b""))
        invocation, stdin = _java_run(runner, compiled, solution, limits), password.encode()
        invocation = invocation._replace(args=test.selector, files=files)
    else:
        invocation, stdin = _python_run(worker, problem, solution, test, limits, files, password)
    with worker.run(invocation, stdin) as run:
        file, output = run.output(programs.REPORT), read_at(run.stdout, 0, _KEPT_BYTES)
        report = read_at(file, 0, _KEPT_BYTES).decode(errors="replace") if file else ""
    word, _, message = report.partition("\n")
    if failure := solution.failure(run.execution, limits):
        ruling = Ruling(*failure)
    elif word == password:
        ruling = Ruling(Verdict.AC)
    elif word in (Verdict.WA, Verdict.RE):
        ruling = Ruling(Verdict(word), message.strip())
    else:
        ruling = Ruling(Verdict.RE, "the program ended before the test did")
    return Outcome(ruling, run.execution, output)


def python_files(solution: Program) -> tuple[dict[str, bytes], str]:
    """Gives its files, and the folder among them in which its modules lie."""
    if "files" not in solution.made:
        paths = files_in(solution.folder, "**/[!.]*")
        solution.made["files"] = {
            name: paths[name].read_bytes() for name in paths if "__pycache__" not in name
        }
    return solution.made["files"], os.path.dirname(f"./{solution.entry}")


def _python_run(
    worker: Worker,
    problem: Problem,
    solution: Program,
    test: UnitTest,
    limits: Limits,
    files: Mapping[str, bytes],
    password: str,
) -> tuple[Invocation, bytes]:
    """The solution is copied into the working folder, so that one warm interpreter serves every hand-in."""
    if (limits, test.preload) not in solution.made:
        solution.made[limits, test.preload] = programs.python_harness(worker, problem, limits, test.preload)
    command = solution.made[limits, test.preload]
    own, home = python_files(solution)
    given = {name: data for name, data in files.items() if not name.startswith(".judge-code")}
    placed = own | {os.path.normpath(f"{home}/{name}"): data for name, data in given.items()}
    compiled = files.get(programs.COMPILED_TEST) if command.warm else None  # Another Python cannot load it.
    sources = [os.path.relpath(name, home) for name in own if name.endswith(".py")]
    tops = {path: re.split("[./]", path)[0] for path in sources}
    libraries = {path.stem for path in problem.libraries}
    written = tuple(path for path in sources if tops[path] not in libraries)
    request = {"file": test.file, "selector": test.selector, "compiled": compiled, "password": password}
    request |= {"home": home, "modules": tuple(tops.values()), "own": written}
    return Invocation(command, files=placed), marshal.dumps((programs.PYTHON_RUNNER, request))


def _java_programs(
    worker: Worker, problem: Problem, solution: Program, name: str, test: bytes
) -> tuple[Program, Program | str]:
    """Gives the runner, and the compiled test or else why there is none."""
    if name not in solution.made:
        jars = {jar: (solution.folder / jar).read_bytes() for jar in solution.jars}
        runner = programs.junit_runner(worker, problem, test, jars)
        try:
            solution.made[name] = runner, programs.java_test(worker, problem, solution, name, test)
        except BuildFailure as failure:
            # The lines that javac quotes may be those of a secret test.
            errors = re.findall(r"(?m)^(?:\S*/)?(\S+:\d+: error: .*)|^( +symbol: .*)", str(failure))
            lines = dict.fromkeys(error or symbol for error, symbol in errors)
            solution.made[name] = runner, "\n".join([f"{name} does not compile with this solution", *lines])
    made: tuple[Program, Program | str] = solution.made[name]
    return made


def _java_run(runner: Program, compiled: Program, solution: Program, limits: Limits) -> Invocation:
    """JUnit and the runner come first on the class path, so that no class of the solution replaces theirs."""
    command, folders = runner.command(limits), (str(compiled.folder), str(solution.folder))
    *java, class_path, main = command.argv
    argv = (*java, ":".join([class_path, *folders]), "-ea", main)
    return Invocation(command._replace(argv=argv, reads=(*command.reads, *folders)))
