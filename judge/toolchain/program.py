"""A built program, the command that runs it under given limits, and what its endings mean."""

import os
import re
import site
import sys
from collections.abc import Mapping
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import Any

from judge.files.digests import digest_of
from judge.files.names import files_in
from judge.model.errors import BuildFailure
from judge.model.execution import Execution, failure_of
from judge.model.limits import GIB, MIB, Limits
from judge.model.problem import Problem
from judge.model.verdict import Verdict
from judge.sandbox.runner import Command
from judge.toolchain import jvm
from judge.toolchain.bundle import Bundle, notes_on
from judge.toolchain.languages import Language
from judge.toolchain.tools import Tools, fill, with_prepared

COMPILER_SAID = ".warnings"
UNUSED = ".unused"
"""A build lists here the spare sources that it did not need."""
# A managed runtime holds about this much besides its heap.
_RUNTIME_BYTES = 40 * MIB
_NO_MAIN = "no class has a 'public static void main(String[] args)'; a plain 'void main()' needs JDK 25"


class Program:
    def __init__(
        self,
        problem: Problem,
        bundle: Bundle,
        tools: Tools,
        folder: Path,
        digest: str,
        hidden: tuple[str, ...],
        prepared: Path | None,
    ) -> None:
        """`folder` holds what the build left. The program may never read the `hidden` paths."""
        self.language = bundle.language
        self.entry = bundle.entry
        self.control = bundle.control
        is_checked = any(case.checks_leaks or case.source_check for case in problem.cases)
        self.bundle = bundle if is_checked else None
        """It is kept only where a case needs it, as it travels with each round of cases."""
        self.folder = folder
        self._build_digest = digest
        # These are linked into its working folder, where the problem's format says so.
        self.own_files = files_in(folder, "**/[!.]*") if problem.rules.runs_among_own_files else {}
        listed = folder / UNUSED
        self.unused = os.fsdecode(listed.read_bytes()).split("\0") if listed.exists() else []
        self._tools = tools
        self._prepared = prepared
        self.flags = bundle.flags
        self._withheld = bundle.withheld
        self._hidden = hidden
        self._modules = tuple(bundle.installed_modules())
        self._commands: dict[tuple[Limits, bool, bool], Command] = {}
        self.jars = bundle.jars
        self.made: dict[object, Any] = {}
        """What unit tests have built or read for it, so that each test need not."""
        self.variables: Mapping[str, str] = {}
        """These are added to the environment of each run, which needs no new spawner for them."""
        self._main_class = ""
        if "{main_class}" in self.language.run:
            self._main_class = jvm.main_class(folder, bundle.entry, self.jars)
            if not self._main_class and not problem.tests:
                raise BuildFailure(_NO_MAIN)

    @cached_property
    def digest(self) -> str:
        """Names all that the program is made of. Ask for it before the run whose result it is to name."""
        installed = set(self._modules) - (sys.stdlib_module_names - {"importlib"})
        return digest_of(self._build_digest, self._tools.packages_digest if installed else "")

    @cached_property
    def compiler_said(self) -> str:
        """The warnings of a build that succeeded."""
        path = self.folder / COMPILER_SAID
        return path.read_text(errors="replace") if path.exists() else ""

    def with_variables(self, variables: Mapping[str, str]) -> "Program":
        other = copy(self)
        other.variables = variables
        return other

    def command(self, limits: Limits, *, piped: bool = False, timed: bool = False) -> Command:
        """A program that is not `timed` has its imports done once, ahead of its runs."""
        key = (limits, piped, timed)
        if key not in self._commands:
            self._commands[key] = self._new_command(limits, piped, timed)
        return self._commands[key]

    def failure(self, execution: Execution, limits: Limits) -> tuple[Verdict, str] | None:
        """The verdict and the reason, for a run that did not end well."""
        if execution.succeeded:
            return None
        exception = self.language.exception_in(self.stderr_of(execution))
        failure = failure_of(execution, limits, exception, self.ran_out_of_heap(execution))
        if failure and exception and (notes := notes_on(self._withheld, exception)):
            verdict, message = failure
            return verdict, " ".join([f"{message}.", *notes])
        return failure

    def thread_failure(self, execution: Execution) -> tuple[Verdict, str] | None:
        """An uncaught exception ends only its thread, so the program may still exit with 0."""
        if not execution.stderr or not self.language.thread_exception:
            return None
        found = re.search(self.language.thread_exception, self.stderr_of(execution), re.MULTILINE)
        return (Verdict.RE, f"{found[1].strip()[:200]} (uncaught in a thread)") if found else None

    def ran_out_of_heap(self, execution: Execution) -> bool:
        """The runtime's words alone are no proof, so its own exit status is needed too."""
        if not self.language.out_of_memory:
            return False
        status, words = self.language.out_of_memory
        return execution.status == status and words.encode() in execution.stderr

    def stderr_of(self, execution: Execution) -> str:
        """The text names the program's files as its author knows them."""
        return execution.stderr.replace(os.fsencode(self.folder) + b"/", b"").decode(errors="replace")

    def _new_command(self, limits: Limits, piped: bool, timed: bool) -> Command:
        values = {"folder": str(self.folder), "entry": self.entry, "main_class": self._main_class}
        values["jars"] = "".join(f"{self.folder / name}:" for name in self.jars)
        values |= self._tools.placeholders | _memory_placeholders(limits.memory_bytes)
        argv = with_prepared(fill(self.language.run, {**values, "flags": self.flags}), self._prepared)
        folders = [str(folder) for folder in (self.folder, self._prepared) if folder]
        warm = _is_warm(self.language, argv[0]) and len(argv) == 2 and os.path.isabs(argv[1])
        return Command(
            argv,
            limits,
            reads=(*folders, *self._tools.reads),
            hidden=self._hidden,
            environment=_environment(self.language, argv[0], values),
            warm=warm,
            built_in=str(self.folder.parents[1]),
            preload=self._modules if warm and not timed else (),
            piped=piped,
        )


def warm_check(language: Language, tools: Tools, limits: Limits, built_in: Path) -> dict[str, Any]:
    """What lets a check of syntax fork from the interpreter that will run the program under these limits."""
    is_plain_check = language.build[:2] == ("{tool}", "-ISc") and not language.build_environment
    if not is_plain_check or not _is_warm(language, tools.paths[0]):
        return {}
    environment = _environment(language, tools.paths[0], _memory_placeholders(limits.memory_bytes))
    return {
        "warm": True,
        "built_in": str(built_in),
        "environment": environment,
        "stack_for_bytes": limits.memory_bytes,
    }


def _is_warm(language: Language, interpreter: str) -> bool:
    is_known = interpreter == sys.executable or os.path.basename(interpreter).startswith("pypy3")
    return language.warm and is_known


def _environment(language: Language, program: str, values: Mapping[str, str]) -> tuple[tuple[str, str], ...]:
    environment = {name: fill([value], values)[0] for name, value in language.environment.items()}
    if program == sys.executable and site.ENABLE_USER_SITE:
        environment["PYTHONUSERBASE"] = site.getuserbase()
    return tuple(environment.items())


def _memory_placeholders(memory_bytes: int) -> dict[str, str]:
    heap_mib = max(memory_bytes - _RUNTIME_BYTES, memory_bytes // 2, 8 * MIB) // MIB
    young_mib = min(max(heap_mib // 12, 2), 64)
    return {
        "heap_mib": str(heap_mib),
        "young_mib": str(young_mib),
        # A heap that starts small is collected before it grows, so garbage does not fill the limit.
        "start_mib": str(2 * young_mib),
        "stack_kib": str(min(max(memory_bytes, MIB), GIB) >> 10),
    }
