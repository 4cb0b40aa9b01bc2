"""Running programs, one at a time, through a launcher. See `messages` for what they say."""

import os
import select
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, cast

from judge.model.errors import JudgeError, Unavailable
from judge.model.execution import MOST_TASKS, OVERRUN, Execution
from judge.model.limits import Limits
from judge.sandbox.folders import empty_folder, remove_folder
from judge.sandbox.host_faults import host_fault
from judge.sandbox.launcher import Launcher
from judge.sandbox.messages import Request, Setup

_MOST_SPAWNERS = 8
_ENVIRONMENT = {
    "PATH": "/usr/local/bin:/usr/bin:/bin",
    "USER": "judge",
    "LANG": "C.UTF-8",
    # Numerical libraries otherwise start a thread for each core, and its time counts.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # LeakSanitizer traces its own process, which the sandbox refuses.
    "ASAN_OPTIONS": "detect_leaks=0",
}


class LauncherGone(Unavailable):
    """The launcher has died. Its runner is of no more use, but a new launcher may work."""


class Command(NamedTuple):
    """A program, and what it may see."""

    argv: tuple[str, ...]
    limits: Limits
    reads: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()
    """Real paths that stay closed even where they lie inside something readable."""
    environment: tuple[tuple[str, str], ...] = ()
    warm: bool = False
    """Whether it is `python script` or `python -ISc code`, to be forked from a started interpreter."""
    built_in: str = ""
    """The folder that holds the builds of all the programs that may share that interpreter."""
    stack_for_bytes: int = 0
    """The memory limit that the stack is sized for, if that is not its own."""
    preload: tuple[str, ...] = ()
    """Modules that the started interpreter imports, off the clock."""
    piped: bool = False
    """Whether its stdin and stdout are pipes."""
    builds: bool = False
    stderr_kept_bytes: int = 16 << 10
    """How much of stderr is kept: half from its start, and half from its end."""
    undisturbed: bool = False
    """Whether fewer calls wait for the launcher, as suits the second try of an `interrupted` run."""
    hides_sizes: bool = True
    """Whether `stat` waits for the launcher. That costs the tiniest case about a sixth more."""


class Runner:
    def __init__(self, launcher: Launcher) -> None:
        self.launcher = launcher
        self.partner: Runner | None = None
        """Who runs the other side of a piped command. Its waits for a core are not held against this side."""
        self.is_given_away = False
        """Whether a fork of this process uses it, so that its state is not known here."""
        self._numbers = count()
        self._calls = 0
        self._setups: dict[Command, Setup] = {}
        """The commands that have a spawner, with the most recently used last."""
        self._retired: list[str] = []
        self._running: Command | None = None
        self._reply: tuple[str, Any] | None = None

    def fileno(self) -> int:
        """This descriptor is readable once there is news of the run."""
        return self.launcher.channel.descriptor

    @property
    def is_ready(self) -> bool:
        """Whether it can serve another call. An idle launcher has nothing to say, unless it has gone."""
        if self._running or self.is_given_away or not self.launcher.pid:
            return False
        news = select.poll()
        news.register(self, select.POLLIN)
        return not news.poll(0) and os.path.isdir(self.launcher.scratch)

    def forget(self) -> None:
        """Drops all that belongs to the programs that it has run."""
        self.partner = None
        self._calls += 1
        for command in list(self._setups):
            self._retire(command)

    def fresh_folder(self, command: Command) -> Path:
        """The command's working folder, emptied. Call it before each run."""
        setup = self._setups.pop(command, None) or self._new_setup(command)
        self._setups[command] = setup
        try:
            empty_folder(setup["folder"])
        except FileNotFoundError:
            os.mkdir(setup["folder"], 0o700)
        return Path(setup["folder"])

    def start(
        self,
        command: Command,
        stdin: int,
        stdout: int,
        args: Sequence[str] = (),
        environment: Mapping[str, str] | None = None,
        reports_closing: bool = False,
    ) -> None:
        request: Request = {
            "setup": self._setups[command],
            "retired": self._retired,
            "argv": [*command.argv, *args],
            "environment": dict(environment or {}),
            "reports_closing": reports_closing,
            "partner": self.partner.launcher.pid if self.partner and command.piped else None,
        }
        self._retired = []
        self._running = command
        self._send("run", request, (stdin, stdout))

    def stop(self) -> None:
        """Ends the run early; `finish` must still be called."""
        self._send("stop")

    def stop_when_idle(self) -> None:
        """Ends the run, as having exceeded `idle`, once it only waits for input, or after 3 s."""
        self._send("stop_when_idle")

    @property
    def can_report_closing(self) -> bool:
        """Only the sandbox looks at a run's open files."""
        return self.launcher.confined and sys.platform == "linux"

    def closed_its_output(self) -> bool:
        """Waits for news of a run that `reports_closing`. False means that the run has ended."""
        try:
            tag, fields, _ = self.launcher.channel.receive()
        except EOFError:
            raise LauncherGone("the launcher, which starts the programs, was ended") from None
        if tag != "closed_output":
            self._reply = tag, fields
        return tag == "closed_output"

    def finish(self) -> Execution:
        """Waits for the run to end. Raises JudgeError if the host is to blame for how it did."""
        while self._reply is None:
            self.closed_its_output()
        (tag, fields), command = self._reply, self._running
        assert command
        self._reply = self._running = None
        if tag == "no_sandbox":
            advice = "To run programs that you trust without it, add --no-sandbox."
            raise Unavailable(f"cannot set up the sandbox: {fields['reason']}. {advice}")
        if tag == "not_started":
            raise JudgeError(fields["reason"])
        execution = Execution(**fields)
        if fault := host_fault(execution, command.limits, self.launcher.temporary):
            raise JudgeError(fault)
        return execution

    def abandon(self) -> None:
        """Ends the run, if there is one, and forgets it."""
        if self._running is not None:
            self.stop()
            with suppress(JudgeError, Unavailable):
                self.finish()

    def _send(self, tag: str, request: Request | None = None, files: Sequence[int] = ()) -> None:
        # A launcher that has gone is noticed when its reply is due.
        with suppress(ConnectionError):
            self.launcher.channel.send(tag, request, files)

    def _retire(self, command: Command) -> None:
        folder = self._setups.pop(command)["folder"]
        self._retired.append(folder)
        remove_folder(folder)

    def _new_setup(self, command: Command) -> Setup:
        if len(self._setups) >= _MOST_SPAWNERS:
            self._retire(next(iter(self._setups)))
        fields = command._asdict() | command.limits._asdict()
        del fields["limits"]
        fields.update(
            # The length of this path shifts a program's stack, so it is always the same.
            folder=f"{self.launcher.scratch}/{next(self._numbers) % 10**6:06}",
            environment=_ENVIRONMENT | dict(command.environment),
            stop_at_cpu_s=command.limits.time_s * OVERRUN,
            wall_s=command.limits.wall_s,
            most_tasks=MOST_TASKS,
            stack_for_bytes=command.stack_for_bytes or command.limits.memory_bytes,
            # An installed package may be edited between two calls, and the standard library is not.
            preloaded_in=0 if sys.stdlib_module_names.issuperset(command.preload) else self._calls,
        )
        return cast(Setup, fields)
