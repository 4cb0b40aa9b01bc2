"""Answering the system calls of one run that the filter holds for the launcher."""

import errno

from judge.sandbox import own_sockets
from judge.sandbox.file_facts import FileFacts
from judge.sandbox.hidden_usage import HiddenUsage
from judge.sandbox.listener import Call, Listener, Refused
from judge.sandbox.messages import Setup
from judge.sandbox.meter import Meter
from judge.sandbox.own_files import OwnFiles
from judge.sandbox.procfs import ProcfsTable
from judge.sandbox.spawner_handle import SpawnerHandle
from judge.sandbox.syscalls import FILE_FACTS, MODES_AND_TIMES, RENAMING, SIGNALLING

_AF_UNIX, _SOCK_STREAM, _SOCK_SEQPACKET, _SOCKET_TYPE = 1, 1, 5, 0xF
# Sockets can be made and filled faster than the samples come.
_SAMPLE_AFTER_SOCKETS = 32
_FIXED_RANDOM_BYTES = bytes.fromhex("9e3779b97f4a7c15f39cc0605cedc834")
_SIGKILL = 9


class Gatekeeper:
    def __init__(
        self,
        listener: Listener,
        table: ProcfsTable,
        spawner: SpawnerHandle,
        setup: Setup,
        meter: Meter,
        streams: list[int],
    ) -> None:
        self.descriptor = listener.descriptor
        self.answered = 0
        self.missed_a_call = False
        """Whether a call stopped waiting before its answer, as it does when a signal arrives."""
        self.signals_sent: set[int] = set()
        self.is_ending = False
        """Whether the run is being ended, so that no new process group may form."""
        self._listener = listener
        self._table = table
        self._spawner = spawner
        self._meter = meter
        self._folder = setup["folder"]
        meter.hidden_usage = HiddenUsage(table, streams)
        readable = (*spawner.readable, *setup["reads"])
        self._files = OwnFiles(table, meter.hidden_usage, self._folder, readable)
        self._facts = FileFacts(table, (self._folder, *readable), setup["hidden"])
        self._next_ticket: int | None = None
        self._refused: str | None = None
        self._connecting: list[Call] = []
        self._sockets = 0
        self._has_group = False

    def answer_next(self) -> None:
        try:
            call = self._listener.take()
        except OSError:
            return  # The next ticket shows the gap.
        if self._next_ticket not in (None, call.ticket):
            self.missed_a_call = True
        self._next_ticket = (call.ticket + 1) % 2**64
        self.answered += 1
        self._answer(call)

    def retry_connections(self) -> None:
        waiting, self._connecting = self._connecting, []
        for call in waiting:
            self._answer(call)

    def refusal(self, stderr: bytes) -> str | None:
        return self._files.refusal(stderr) or self._refused

    def _answer(self, call: Call) -> None:
        try:
            self._dispatch(call)
            return
        except Refused as refusal:
            self._refused = str(refusal)
            error: int | None = errno.EPERM
        except OSError as failure:
            error = failure.errno
        except (OverflowError, ValueError):
            error = errno.EINVAL
        finally:
            call.close_memory()
        try:
            call.fail(error)
        except OSError:
            self.missed_a_call = True

    def _dispatch(self, call: Call) -> None:
        match call.name:
            case "open" | "openat" if self._is_left_to_landlock(call):
                call.proceed()
            case "open" | "openat":
                self._files.open(call)
            case name if name in FILE_FACTS and call.thread == self._spawner.pid:
                call.proceed()  # A starting interpreter asks hundreds of these, and runs no program yet.
            case name if name in FILE_FACTS:
                self._facts.answer(call)
            case "exit_group":
                self._measure(call.thread)
                call.proceed()
            case "setsid" | "setpgid":
                self._new_group(call)
            case "set_tid_address":
                self._fix_random_bytes(call)
            case "link" | "linkat":
                self._files.link(call)
            case "unlink" | "unlinkat":
                self._files.unlink(call)
            case name if name in RENAMING:
                self._files.rename(call)
            case name if name in MODES_AND_TIMES:
                self._files.change_mode_or_times(call)
            case name if name in SIGNALLING:
                self._signal(call)
            case "prlimit64" if call.integer(0) == 0:
                # The filter holds this only for CPU time, at whose limit the kernel sends SIGKILL.
                self.signals_sent.add(_SIGKILL)
                call.proceed()
            case "prlimit64" | "sched_setaffinity":
                self._require_member(call.integer(0), "to change another process")
                call.proceed()
            case "setpriority" if call.integer(0) == 0:
                self._require_member(call.integer(1) or call.thread, "to change another process")
                call.proceed()
            case "socket" | "socketpair":
                self._new_socket(call)
            case "bind":
                own_sockets.bind(call, self._folder)
            case "connect":
                if not own_sockets.connect(call, self._folder):
                    self._connecting.append(call)
            case _:
                raise Refused(f"the system call {call.name}")

    def _measure(self, thread: int) -> None:
        """An exit or a signal is the last chance to measure a process."""
        pid, peak = self._table.process_and_peak(thread)
        if pid and pid not in self._table.spawners:
            self._meter.sight(pid, peak)

    def _new_group(self, call: Call) -> None:
        joins_spawner = call.name == "setpgid" and call.integer(1) == self._spawner.pid
        # The first group is the one that the spawner makes for the program.
        if joins_spawner or (self.is_ending and self._has_group):
            call.fail(errno.EPERM)
        else:
            self._has_group = True
            call.proceed()

    def _fix_random_bytes(self, call: Call) -> None:
        """The C library makes this call just before it takes its stack canary from the kernel's random bytes.

        Canaries litter the stack, so a program that reads uninitialised memory would differ from run to run.
        """
        try:  # noqa: SIM105
            call.write(self._table.random_bytes_address(call.thread), _FIXED_RANDOM_BYTES)
        except OSError:
            pass  # The host forbids it, and only such a program can tell.
        call.proceed()

    def _is_left_to_landlock(self, call: Call) -> bool:
        """A bare interpreter needs nothing else as it starts, but Python 3.14 finds its stack in /proc."""
        if call.thread != self._spawner.pid or self._spawner.setup["preload"]:
            return False
        return not call.path(1 if call.name == "openat" else 0).startswith("/proc/")

    def _signal(self, call: Call) -> None:
        self.signals_sent.add(call.integer(2 if "tg" in call.name else 1))
        target = call.integer(0)
        if target > 0:
            self._require_member(target, "to signal another process")
            self._measure(target)
        else:
            # A run cannot join its spawner's group, so a group with one of its processes holds no others.
            groups = self._table.groups(self._table.members())
            if call.name != "kill" or target == -1 or (target and -target not in groups):
                raise Refused("to signal another process")
        call.proceed()

    def _require_member(self, thread: int, purpose: str) -> None:
        if not self._table.is_member(thread):
            pid, _ = self._table.process_and_peak(thread)
            raise Refused(purpose) if pid else ProcessLookupError(errno.ESRCH, "no such process")

    def _new_socket(self, call: Call) -> None:
        family, kind = call.integer(0), call.integer(1) & _SOCKET_TYPE
        if family != _AF_UNIX:
            raise Refused("a network socket")
        if kind != _SOCK_STREAM and (call.name, kind) != ("socketpair", _SOCK_SEQPACKET):
            raise Refused("a socket that is not a stream, which could send to any other")
        self._sockets += 1
        if self._sockets % _SAMPLE_AFTER_SOCKETS == 0:
            self._meter.sample(self._table.members())
        call.proceed()
