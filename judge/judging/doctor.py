"""Finding out, by trying, which toolchains work and which protections hold."""

import os
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from judge.judging.case import judge_case
from judge.model.errors import BuildFailure, JudgeError
from judge.model.execution import MOST_TASKS
from judge.model.limits import MIB, Limits
from judge.model.problem import Case, Problem
from judge.model.results import CaseResult
from judge.model.verdict import Verdict
from judge.running.pool import Pool
from judge.running.worker import Worker
from judge.toolchain.bundle import sample_bundle
from judge.toolchain.languages import Language
from judge.toolchain.tools import MissingTool

_PROBE = """\
import os, socket, threading, time
try:
    {attempt}
except (OSError, KeyError):
    print(3)
"""


class Finding(NamedTuple):
    subject: str
    works: bool | None
    """None for a toolchain that is not installed."""
    detail: str = ""


def try_toolchains(pool: Pool) -> list[Finding]:
    problem = _sum_problem(pool, Limits(time_s=10))

    def attempt(worker: Worker, language: Language) -> Finding:
        try:
            tools = pool.builder.tools(language)
            result = _run(worker, problem, language)
        except MissingTool:
            return Finding(
                language.title, None, f"not installed; the package is {language.package or 'unknown'}"
            )
        except (JudgeError, BuildFailure) as error:
            return Finding(language.title, False, str(error))
        works = result.verdict is Verdict.AC
        return Finding(
            language.title,
            works,
            " ".join(tools.paths[:1]) if works else f"{result.verdict}: {result.message}",
        )

    return pool.map(attempt, [language for language in pool.builder.languages.all if language.sample])


def try_protections(pool: Pool) -> list[Finding]:
    """Each probe aims at a file, process or port that was made for it."""
    problem = _sum_problem(pool, Limits(time_s=0.3, memory_bytes=64 * MIB, output_bytes=MIB))
    python = pool.builder.languages.named("python")
    with _targets(problem.folder) as refusals:
        probes = [(subject, attempt, Verdict.AC) for subject, attempt in refusals.items()]
        probes += [
            ("time is limited", "sum(range(10**8)); time.sleep(2)", Verdict.TLE),
            ("memory is limited", "held = b'x' * (96 << 20); time.sleep(0.1)", Verdict.MLE),
            (
                "writing is limited",
                "[open(str(n), 'wb').write(bytes(1 << 19)) for n in range(4)]",
                Verdict.OLE,
            ),
            (
                "threads and processes are limited",
                f"[threading.Timer(0.5, int).start() for _ in range({MOST_TASKS + 9})]",
                Verdict.RE,
            ),
        ]
        return [
            Finding(
                subject,
                _run(pool.worker, problem, python._replace(sample=_PROBE.format(attempt=attempt))).verdict
                is wanted,
            )
            for subject, attempt, wanted in probes
        ]


@contextmanager
def _targets(folder: Path) -> Iterator[dict[str, str]]:
    secret = str(folder / "1.out")
    with ExitStack() as stack:
        sockets = {}
        for name, family, kind, address in (
            ("TCP", socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
            ("UDP", socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
            ("Unix sockets", socket.AF_UNIX, socket.SOCK_DGRAM, str(folder / "s")),
        ):
            listener = stack.enter_context(socket.socket(family, kind))
            try:
                listener.bind(address)
            except OSError:
                continue  # This machine has no such network to keep a program from.
            if kind == socket.SOCK_STREAM:
                listener.listen()
            sockets[f"no {name}"] = (
                f"socket.socket({family.value}, {kind.value}).connect({listener.getsockname()!r})"
            )
        yield {
            "answers cannot be read": f"open({secret!r})",
            "files outside cannot be written": f"open({str(folder / 'new')!r}, 'w')",
            "modes outside cannot be changed": f"os.chmod({secret!r}, 0o600)",
            "other processes cannot be signalled": f"os.kill({os.getpid()}, 0)",
            **sockets,
        }


def _sum_problem(pool: Pool, limits: Limits) -> Problem:
    folder = pool.scratch_folder()
    (folder / "1.in").write_text("1 2\n")
    (folder / "1.out").write_text("3\n")
    return Problem("sum", folder, "plain", (Case("1", folder / "1.in", folder / "1.out"),), limits=limits)


def _run(worker: Worker, problem: Problem, language: Language) -> CaseResult:
    program = worker.build(problem, sample_bundle(language))
    return judge_case(worker, problem, program, problem.cases[0])
