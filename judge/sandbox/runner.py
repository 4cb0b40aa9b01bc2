"""Running programs, one at a time, through a launcher."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from judge.model.errors import JudgeError, Unavailable
from judge.model.execution import MOST_TASKS, OVERRUN, Execution
from judge.model.limits import Limits
from judge.sandbox.folders import empty_folder, remove_folder
from judge.sandbox.host_faults import host_fault
from judge.sandbox.launcher import Launcher

_MOST_STATIONS = 8
_ENVIRONMENT = {
    "PATH": "/usr/local/bin:/usr/bin:/bin",
    "USER": "judge",
    "LANG": "C.UTF-8",
    # Numerical libraries otherwise start a thread for each core, and its time counts.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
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
    """Whether argv is `python script`, to be forked from a started interpreter."""
    preload: tuple[str, ...] = ()
    """Modules that the started interpreter imports, off the clock."""
    piped: bool = False
    """Whether its stdin and stdout are pipes."""
    builds: bool = False
    shares_memory: bool = False
    """Whether it needs a /dev/shm, as the locks of Python's multiprocessing do."""
    stderr_kept_bytes: int = 16 << 10
    """How much of stderr is kept: half from its start, and half from its end."""
    undisturbed: bool = False
    """Whether fewer calls wait for the launcher, as suits the second try of an `interrupted` run."""


class Runner:
    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        self.confined = launcher.confined
        self._numbers = count()
        self._stations: dict[Command, tuple[int, Path]] = {}
        self._started: set[int] = set()
        self._retired: list[int] = []
        self._running: int | None = None
        self._reply: object = None
        self._limits = Limits()

    def fileno(self) -> int:
        """Readable once there is news of the run."""
        return self._launcher.channel.descriptor

    def fresh_folder(self, command: Command) -> Path:
        """The command's working folder, emptied. Call it before each run."""
        if station := self._stations.pop(command, None):
            try:
                empty_folder(str(station[1]))
            except FileNotFoundError:
                station[1].mkdir(0o700)  # Without the sandbox, a program can remove it.
        else:
            if len(self._stations) >= _MOST_STATIONS:
                self._retire_oldest()
            number = next(self._numbers)
            # The length of this name shifts a program's stack, so it is always the same.
            station = number, Path(self._launcher.scratch, f"{number:06}")
            station[1].mkdir(0o700)
        self._stations[command] = station
        return station[1]

    def start(
        self,
        command: Command,
        stdin: int,
        stdout: int,
        args: Sequence[str] = (),
        environment: Mapping[str, str] | None = None,
        reports_closing: bool = False,
        partner: "Runner | None" = None,
    ) -> None:
        """Time that the program of a `partner` spends waiting for a core is not held against this one."""
        self._limits = command.limits
        number, folder = self._stations[command]
        request = {
            "station": number,
            "setup": None if number in self._started else _setup(command, folder),
            "retired": self._retired,
            "argv": [*command.argv, *args],
            "environment": dict(environment or {}),
            "time_s": command.limits.time_s,
            "stop_at_cpu_s": command.limits.time_s * OVERRUN,
            "wall_s": command.limits.wall_s,
            "most_tasks": MOST_TASKS,
            "reports_closing": reports_closing,
            "partner": partner._launcher.pid if partner else None,
            "stderr_kept_bytes": command.stderr_kept_bytes,
        }
        self._retired = []
        self._started.add(number)
        self._running = number
        self._send(request, (stdin, stdout))

    def stop(self) -> None:
        """Ends the run early; `finish` must still be called."""
        self._send("stop")

    def stop_when_idle(self) -> None:
        """Ends the run, as having exceeded `idle`, once it only waits for input, or after 3 s."""
        self._send("stop when idle")

    def closed_its_output(self) -> bool:
        """Waits for news of a run that `reports_closing`. False means that the run has ended."""
        try:
            self._reply, _ = self._launcher.channel.receive()
        except EOFError:
            raise LauncherGone("the launcher, which starts the programs, was ended") from None
        return self._reply is None

    def finish(self) -> Execution:
        while self._reply is None:
            self.closed_its_output()
        reply, self._reply = self._reply, None
        station, self._running = self._running, None
        if isinstance(reply, tuple):
            execution = Execution(*reply)
            if fault := host_fault(execution, self._limits, os.path.dirname(self._launcher.scratch)):
                raise JudgeError(fault)
            return execution
        reply = str(reply)
        self._started -= {station}
        if reply.startswith("cannot set up the sandbox"):
            raise Unavailable(f"{reply}. To run programs that you trust without it, add --no-sandbox.")
        raise JudgeError(reply)

    def run(
        self,
        command: Command,
        stdin: int,
        stdout: int,
        args: Sequence[str] = (),
        environment: Mapping[str, str] | None = None,
    ) -> Execution:
        self.start(command, stdin, stdout, args, environment)
        return self.finish()

    def abandon(self) -> None:
        """Ends the run, if there is one, and forgets it."""
        if self._running is not None:
            self.stop()
            with suppress(JudgeError, Unavailable):
                self.finish()

    def _send(self, message: object, files: Sequence[int] = ()) -> None:
        # A launcher that has gone is noticed when its reply is due.
        with suppress(ConnectionError):
            self._launcher.channel.send(message, files)

    def _retire_oldest(self) -> None:
        number, folder = self._stations.pop(next(iter(self._stations)))
        self._retired.append(number)
        self._started.discard(number)
        remove_folder(str(folder))


def _setup(command: Command, folder: Path) -> dict[str, object]:
    return {
        "folder": str(folder),
        "reads": list(command.reads),
        "hidden": list(command.hidden),
        "environment": _ENVIRONMENT | dict(command.environment),
        "memory_bytes": command.limits.memory_bytes,
        "output_bytes": command.limits.output_bytes,
        "warm_argv": list(command.argv) if command.warm else [],
        "preload": list(command.preload),
        "builds": command.builds,
        "undisturbed": command.undisturbed,
    }
