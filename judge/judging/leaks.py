"""Checking a run's memory with Valgrind. LeakSanitizer would need ptrace, which the sandbox refuses.

Valgrind writes to its own copy of stderr, which the program cannot close, and sums up however that exits.
Every summary must be clean, so one that the program prints gains it nothing.
"""

import os
import re
import shutil
from pathlib import Path

from judge.checkers.protocols import Ruling
from judge.files.cache import FolderCache
from judge.files.digests import digest_of
from judge.model.errors import BuildFailure, JudgeError
from judge.model.limits import MIB, Limits
from judge.model.problem import Problem
from judge.model.verdict import Verdict
from judge.running.worker import Worker
from judge.sandbox.runner import Command
from judge.toolchain.bundle import Bundle

REPORT_BYTES = 4 * MIB
_SLOWDOWN, _OWN_BYTES = 20, 256 * MIB
_OPTIONS = (
    "--leak-check=full --show-leak-kinds=all --errors-for-leak-kinds=all --num-callers=40 "
    "--trace-children=yes --child-silent-after-fork=yes"
)
# No program can free what the libraries keep for unsynchronised streams, or for threads.
_FORGIVEN = "".join(
    f"{{\nlibrary\nMemcheck:Leak\n...\nfun:{function}\n}}\n"
    for function in ("_ZNSt8ios_base15sync_with_stdioEb", "_dl_allocate_tls")
)
_FINDING = re.compile(r"^(\S.*)\n((?: +(?:at|by) 0x.*\n)+)", re.MULTILINE)
_MOST_FINDINGS = 5


def under_valgrind(valgrind: str, options: list[str], command: Command) -> Command:
    home = os.path.dirname(os.path.dirname(os.path.realpath(valgrind)))
    reads = list(command.reads)
    if home != os.path.expanduser("~"):
        reads += [os.path.join(home, part) for part in ("bin", "lib", "libexec")]
    argv = (valgrind, "--vgdb=no", "--read-inline-info=no", *options, *command.argv)
    return command._replace(argv=argv, reads=tuple(reads))


def watched_command(worker: Worker, problem: Problem, bundle: Bundle, limits: Limits) -> Command:
    if not (valgrind := shutil.which("valgrind")):
        raise JudgeError("a check for leaks needs Valgrind; install the package valgrind")
    if not bundle.make:
        # An optimiser would drop an allocation that is never used.
        wished = [*bundle.language.investigate["valgrind"].split(), "-fno-sanitize=all"]
        bundle = bundle._replace(flags=(*bundle.flags, *worker.builder.tools(bundle.language).chosen(wished)))
    try:
        program = worker.build(problem, bundle)
    except BuildFailure as failure:
        raise JudgeError(f"the build for Valgrind failed:\n{failure}") from None
    binary = (program.folder / "program").read_bytes()
    if not re.search(rb"/ld[-.\w]*\.so", binary[:4096]) or b"__asan_init" in binary:
        raise JudgeError("Valgrind cannot watch a program that is built with -static or -fsanitize=address")
    folder = FolderCache("derived").get_or_make(
        digest_of(_FORGIVEN), lambda folder: (folder / "forgiven").write_text(_FORGIVEN)
    )
    limits = Limits(_SLOWDOWN * limits.time_s, 3 * limits.memory_bytes + _OWN_BYTES, limits.output_bytes)
    command = program.command(limits, piped=problem.interactor is not None)
    command = command._replace(reads=(*command.reads, str(folder)), stderr_kept_bytes=REPORT_BYTES)
    return under_valgrind(valgrind, [*_OPTIONS.split(), f"--suppressions={folder}/forgiven"], command)


def read_report(stderr: str, bundle: Bundle) -> Ruling:
    start = re.match(r"==\d+== ", stderr)
    report = "".join(re.findall(rf"{start[0]}(.*\n)", stderr)) if start else ""
    counts = re.findall(r"ERROR SUMMARY: (\d+)", report)
    if report.count("Memcheck, a memory error detector") > 1:
        return Ruling(Verdict.WA, "the program replaced itself with another, so its memory was not checked")
    if not counts:
        return Ruling(Verdict.JE, f"it gave no report:\n{stderr[-1000:]}")
    if set(counts) == {"0"}:
        return Ruling(Verdict.AC)
    lines = dict.fromkeys(_sentence(title, stack, bundle) for title, stack in _FINDING.findall(report))
    return Ruling(Verdict.WA, "\n".join(list(lines)[:_MOST_FINDINGS]) or "the program misused memory")


def _sentence(title: str, stack: str, bundle: Bundle) -> str:
    """It names the innermost line of the solution's own, or else of the course's."""
    if size := re.match(r"([\d,]+) .*bytes in .* loss record", title):
        title = f"{size[1]} bytes were never freed; allocated"
    frames = re.findall(r"\(([^():]+):(\d+)\)$", stack, re.MULTILINE)
    for names in (bundle.own_files, bundle.files):
        known = {Path(name).name for name in names}
        for file, line in frames:
            if file in known:
                return f"{title} at {file}:{line}"
    return f"{title} at an unknown line; build with -g to see it"
