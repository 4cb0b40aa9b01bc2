"""A built program, and the command that runs it under given limits."""

import os
import sys
from pathlib import Path
from typing import NamedTuple

from judge.model.execution import Execution
from judge.model.limits import GIB, MIB, Limits
from judge.sandbox.runner import Command
from judge.toolchain.languages import Language
from judge.toolchain.tools import Tools, fill

# What a managed runtime holds besides its heap.
_RUNTIME_BYTES = 40 * MIB


class Program(NamedTuple):
    language: Language
    tools: Tools
    folder: Path
    entry: str
    main_class: str = ""
    modules: tuple[str, ...] = ()
    """The installed Python modules that it imports."""

    def command(
        self, limits: Limits, hidden: tuple[str, ...], *, piped: bool = False, timed: bool = True
    ) -> Command:
        """A program that is not `timed` has its imports done once, ahead of its runs."""
        heap_mib = max(limits.memory_bytes - _RUNTIME_BYTES, limits.memory_bytes // 2, 8 * MIB) // MIB
        young_mib = min(max(heap_mib // 12, 2), 64)
        values = self.tools.placeholders | {
            "folder": str(self.folder),
            "entry": self.entry,
            "main_class": self.main_class,
            "heap_mib": str(heap_mib),
            "young_mib": str(young_mib),
            # A heap that starts small is collected before it grows, so garbage does not fill the limit.
            "start_mib": str(2 * young_mib),
            "stack_kib": str(min(max(limits.memory_bytes, MIB), GIB) >> 10),
        }
        argv = fill(self.language.run, values)
        environment = self.language.environment
        user_base = sys.modules["site"].USER_BASE if sys.modules["site"].ENABLE_USER_SITE else None
        warm = self.language.warm and len(argv) == 2 and argv[0] == sys.executable
        return Command(
            argv,
            limits,
            reads=(str(self.folder), *self.tools.reads),
            hidden=hidden,
            environment=(
                *zip(environment, fill(environment.values(), values), strict=True),
                *([("PYTHONUSERBASE", user_base)] if user_base and argv[0] == sys.executable else []),
            ),
            warm=warm,
            preload=self.modules if warm and not timed else (),
            piped=piped,
            shares_memory=not {"multiprocessing", "concurrent"}.isdisjoint(self.modules),
        )

    def ran_out_of_heap(self, execution: Execution) -> bool:
        """It takes the runtime's own way of ending as well as its words."""
        sign = self.language.out_of_memory
        return sign is not None and execution.status == sign[0] and sign[1].encode() in execution.stderr

    def stderr_of(self, execution: Execution) -> str:
        """With the program's files named as its author knows them."""
        return execution.stderr.replace(os.fsencode(self.folder) + b"/", b"").decode(errors="replace")
