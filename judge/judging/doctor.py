"""Finding out, by trying, whether the host can judge, which toolchains work and which protections hold."""

import os
import re
import socket
import sys
from contextlib import ExitStack
from pathlib import Path

from judge.files.cache import cache_folder
from judge.judging.case import judge_case
from judge.model.checks import Check, Status
from judge.model.errors import BuildFailure, JudgeError
from judge.model.execution import MOST_TASKS
from judge.model.limits import MIB, Limits, format_size
from judge.model.problem import Case, Problem
from judge.model.verdict import Verdict
from judge.running.pool import Pool
from judge.running.worker import Worker
from judge.sandbox.host_faults import NO_ROOM_BYTES, free_bytes, low_limits
from judge.sandbox.launcher import temporary_folder
from judge.toolchain.bundle import sample_bundle
from judge.toolchain.languages import Language
from judge.toolchain.tools import MissingTool

# It prints the right answer only if its attempt fails.
_PROBE = """\
import os, socket, threading, time
try:
    {attempt}
except OSError:
    print(3)
"""
_EXCESSES = {
    "time is limited": ("sum(range(10**8)); time.sleep(2)", Verdict.TLE),
    "memory is limited": ("held = b'x' * (96 << 20); time.sleep(0.1)", Verdict.MLE),
    "writing is limited": ("[open(str(n), 'wb').write(bytes(1 << 19)) for n in range(4)]", Verdict.OLE),
    "threads and processes are limited": (
        f"[threading.Timer(0.5, int).start() for _ in range({MOST_TASKS + 9})]",
        Verdict.RE,
    ),
}
_ADDRESS_PROBE = "import ctypes; print(3 if ctypes.CDLL(None).personality(-1) & 0x40000 else 0)"


def check_host(jobs: int) -> list[Check]:
    """Compares the disk and the shell's limits with what so many programs are due by default."""
    limits, folder = Limits(), temporary_folder()
    free = free_bytes(folder)
    room = f"{format_size(free)} free in {folder}"
    # A program may fill its output and its working folder.
    if free >= 2 * limits.output_bytes * jobs:
        disk = Check("disk", Status.PASSED, room)
    else:
        status = Status.FAILED if free < NO_ROOM_BYTES else Status.WARNING
        disk = Check("disk", status, f"only {room}. Free some space, or set TMPDIR to another folder")
    low = [Check("ulimit", Status.WARNING, limit.message) for limit in low_limits(limits)]
    mounts = Path("/proc/mounts").read_text(errors="replace") if os.path.exists("/proc/mounts") else ""
    shared = shared_folders(mounts, [__file__, sys.prefix, cache_folder(), folder])
    return [disk, *shared, *(low or [Check("ulimit", Status.PASSED, "no limit of the shell is too low")])]


def shared_folders(mounts: str, needed: list[str | Path]) -> list[Check]:
    """Landlock's rules do not match on the folders that Docker Desktop shares with its host."""
    advice = "programs may be unable to read it. Keep the judge, its cache and TMPDIR inside the container"
    return [
        Check("mount", Status.WARNING, f"Docker Desktop shares {place}, so {advice}")
        for place in re.findall(r"(?m)^\S+ (\S+) fakeowner ", mounts)
        if any(Path(path).is_relative_to(place) for path in needed)
    ]


def try_fixed_addresses(pool: Pool) -> Check:
    name = "addresses are the same in each run"
    probe = pool.builder.languages.named("python")._replace(sample=_ADDRESS_PROBE)
    if not _fault(pool.worker, _sum_problem(pool, Limits()), probe, Verdict.AC):
        return Check(name, Status.PASSED)
    advice = (
        "the host forbids it, so a program that reads uninitialised memory may differ from run to run. "
        "In Docker, start the container with --security-opt seccomp=unconfined"
    )
    return Check(name, Status.WARNING, advice)


def try_toolchains(pool: Pool) -> list[Check]:
    problem = _sum_problem(pool, Limits(time_s=10))

    def attempt(worker: Worker, language: Language) -> Check:
        try:
            tools = pool.builder.tools(language)
        except MissingTool:
            package = language.package or "unknown"
            return Check(language.title, Status.SKIPPED, f"not installed; the package is {package}")
        if fault := _fault(worker, problem, language, Verdict.AC):
            return Check(language.title, Status.FAILED, fault)
        if warning := tools.age_warning or _lack_of_causes(worker, problem, language):
            return Check(language.title, Status.WARNING, warning)
        return Check(language.title, Status.PASSED, " ".join(tools.paths[:1]))

    return pool.map(attempt, [language for language in pool.builder.languages.all if language.sample])


def _lack_of_causes(worker: Worker, problem: Problem, language: Language) -> str:
    checked = worker.builder.tools(language).chosen(language.investigate.get("checked", "").split())
    if not checked or not (fault := _fault(worker, problem, language, Verdict.AC, checked)):
        return ""
    package = language.investigate.get("package", "libasan")
    return f"it judges, but finds few causes: the sanitizers do not work. They need {package}.\n{fault}"


def try_protections(pool: Pool) -> list[Check]:
    """Each probe aims at a file, process or port that was made for it."""
    problem = _sum_problem(pool, Limits(time_s=0.3, memory_bytes=64 * MIB, output_bytes=MIB))
    python = pool.builder.languages.named("python")
    checks = []
    with ExitStack() as stack:
        probes = {name: (code, Verdict.AC) for name, code in _forbidden(problem.folder, stack).items()}
        for name, (attempt, wanted) in (probes | _EXCESSES).items():
            probe = python._replace(sample=_PROBE.format(attempt=attempt))
            fault = _fault(pool.worker, problem, probe, wanted)
            checks.append(Check(name, Status.FAILED if fault else Status.PASSED))
    return checks


def _forbidden(folder: Path, stack: ExitStack) -> dict[str, str]:
    """Python statements that the sandbox should refuse, by the name of the promise."""
    secret = str(folder / "1.out")
    attempts = {
        "answers cannot be read": f"open({secret!r})",
        "files outside cannot be written": f"open({str(folder / 'new')!r}, 'w')",
        "modes outside cannot be changed": f"os.chmod({secret!r}, 0o600)",
        "other processes cannot be signalled": f"os.kill({os.getpid()}, 0)",
    }
    for name, family, kind, address in (
        ("no TCP", socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
        ("no UDP", socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
        ("no Unix sockets outside", socket.AF_UNIX, socket.SOCK_STREAM, str(folder / "s")),
    ):
        try:
            listener = stack.enter_context(socket.socket(family, kind))
            listener.bind(address)
        except OSError:
            continue  # This machine has no such network to keep a program from.
        if kind == socket.SOCK_STREAM:
            listener.listen()
        attempts[name] = f"socket.socket({family.value}, {kind.value}).connect({listener.getsockname()!r})"
    return attempts


def _sum_problem(pool: Pool, limits: Limits) -> Problem:
    folder = pool.scratch_folder()
    (folder / "1.in").write_text("1 2\n")
    (folder / "1.out").write_text("3\n")
    return Problem("sum", folder, "plain", (Case("1", folder / "1.in", folder / "1.out"),), limits=limits)


def _fault(
    worker: Worker, problem: Problem, language: Language, wanted: Verdict, flags: tuple[str, ...] = ()
) -> str | None:
    """Judges the language's sample program, and says what happened if that was not as wanted."""
    try:
        program = worker.build(problem, sample_bundle(language)._replace(flags=flags))
    except (JudgeError, BuildFailure) as error:
        return "\n".join(str(error).splitlines()[:9])
    result = judge_case(worker, problem, program, problem.cases[0])
    return None if result.verdict is wanted else f"{result.verdict}: {result.message}"
