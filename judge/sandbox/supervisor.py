"""Watching one run from its start to its end."""

import errno
import os
import resource
import select
import sys
from time import monotonic

from judge.sandbox.messages import TYPE_CHECKING, Channel
from judge.sandbox.meter import Meter
from judge.sandbox.processes import ProcessTable
from judge.sandbox.station import StartError, Station

if TYPE_CHECKING:
    from judge.sandbox.procfs import ProcfsTable
    from judge.sandbox.seccomp import Listener

_SAMPLE_EVERY_S = 0.01
_LONGEST_START_S = 120
_SIGXFSZ = 25
# So many samples in a row with next to no CPU time make a program idle.
_IDLE_CHECKS, _IDLE_CPU_S = 30, 0.001
_LONGEST_UNTIL_IDLE_S = 3
# Time spent waiting for a core does not count towards the wall guard, up to this many times the guard.
_MOST_PATIENCE = 8


class Supervisor:
    def __init__(
        self,
        judge: Channel,
        table: ProcessTable,
        station: Station,
        meter: Meter,
        stderr: int,
        stop_at_cpu_s: float,
        wall_s: float,
        stderr_kept_bytes: int,
    ) -> None:
        self._stderr_half = stderr_kept_bytes // 2
        self._judge = judge
        self._table = table
        self._station = station
        self._meter = meter
        self._stderr = stderr
        self._stop_at_cpu_s = stop_at_cpu_s
        self._wall_s = wall_s
        self._head = self._tail = b""
        self._skipped = 0
        self._queued_s: dict[int, float] = {}
        self._pid = 0
        self._idle_deadline: float | None = None
        self._idle_checks = 0
        self._idle_cpu_s = 0.0
        self._checks_without_stdout = 0
        self._started = monotonic()
        self._stopping = self._starved = self._has_signalled = False

    def watch(self, reports_closing: bool) -> tuple[int, float, float, int, str | None, bool, bytes, int]:
        """Returns the fields of an `Execution`. Raises EOFError if the judge goes."""
        spawner, listener = self._station.channel, self._station.listener
        poller = select.poll()
        for descriptor in (spawner.descriptor, self._stderr, self._judge.descriptor):
            poller.register(descriptor, select.POLLIN)
        if listener:
            poller.register(listener.descriptor, select.POLLIN)
        next_sample = self._started + _SAMPLE_EVERY_S
        while True:
            for descriptor, event in poller.poll(max(0.0, next_sample - monotonic()) * 1000):
                if descriptor == spawner.descriptor:
                    if ending := self._hear_spawner():
                        return self._conclude(*ending)
                elif descriptor == self._stderr:
                    if not self._read_stderr():
                        poller.unregister(descriptor)
                elif descriptor == self._judge.descriptor:
                    if self._judge.receive()[0] == "stop":
                        self._stopping = True
                        next_sample = 0
                    else:
                        self._idle_deadline = monotonic() + _LONGEST_UNTIL_IDLE_S
                elif listener and event & select.POLLIN:
                    self._answer(listener, self._table)  # type: ignore[arg-type]
            if (now := monotonic()) >= next_sample:
                self._check(now - self._started)
                if reports_closing and self._has_closed_stdout():
                    self._judge.send(None)
                    reports_closing = False
                cost = monotonic() - now
                next_sample = now + cost + min(max(_SAMPLE_EVERY_S, 3 * cost), 5 * _SAMPLE_EVERY_S)

    def _hear_spawner(self) -> tuple[int, float, float, int, int] | None:
        try:
            message, _ = self._station.channel.receive()
        except EOFError:
            self._drain_stderr()
            said = self._head.decode(errors="replace").strip()
            raise StartError(f"the process that starts the program has gone. {said}".strip()) from None
        if isinstance(message, str):
            raise StartError(message)
        if isinstance(message, int):
            self._pid, self._started = message, monotonic()
            return None
        return message  # type: ignore[no-any-return]

    def _conclude(
        self, wait_status: int, cpu_s: float, wall_s: float, raw_peak: int, spawner_peak: int
    ) -> tuple[int, float, float, int, str | None, bool, bytes, int]:
        status = os.waitstatus_to_exitcode(wait_status)
        meter = self._meter
        meter.finish(cpu_s, raw_peak, spawner_peak)
        # The file may have had no name. The signal is proof only where the program cannot have sent it.
        if status == -_SIGXFSZ and self._station.listener and not self._has_signalled:
            meter.exceed("files")
        self._drain_stderr()
        gap = b"\n[%d bytes left out]\n" % self._skipped if self._skipped else b""
        stderr = self._head + gap + self._tail
        written = len(self._head) + self._skipped + len(self._tail)
        return status, meter.cpu_s, wall_s, meter.peak_bytes, meter.exceeded, self._starved, stderr, written

    def _check(self, wall_s: float) -> None:
        if not self._pid:
            if wall_s > _LONGEST_START_S:
                raise StartError("the program's interpreter did not start")
            return
        if self._stopping or self._meter.sample() or self._meter.cpu_s > self._stop_at_cpu_s:
            self._stopping = True
        else:
            self._check_wall(wall_s)
            self._check_idle()
        if self._stopping:
            self._table.kill_members()
        elif sys.platform == "linux" and wall_s < 10 * _SAMPLE_EVERY_S:
            self._arm_backstop()

    def _check_wall(self, wall_s: float) -> None:
        if wall_s <= self._wall_s + sum(self._queued_s.values()) and wall_s <= _MOST_PATIENCE * self._wall_s:
            return
        for pid in self._table.members():
            self._queued_s[pid] = self._table.queued_s(pid, wall_s)
        unhurried_s = wall_s - sum(self._queued_s.values())
        if unhurried_s > self._wall_s or wall_s > _MOST_PATIENCE * self._wall_s:
            self._meter.exceed("wall")
            self._starved = unhurried_s <= self._wall_s
            self._stopping = True

    def _check_idle(self) -> None:
        if self._idle_deadline is None:
            return
        table, cpu_s = self._table, self._meter.cpu_s
        active = any(table.is_running(pid) or table.is_napping(pid) for pid in table.members())
        self._idle_checks = 0 if active or cpu_s - self._idle_cpu_s > _IDLE_CPU_S else self._idle_checks + 1
        self._idle_cpu_s = cpu_s
        if self._idle_checks >= _IDLE_CHECKS or monotonic() > self._idle_deadline:
            self._meter.exceed("idle")
            self._stopping = True

    def _has_closed_stdout(self) -> bool:
        """And has gone on to wait. A process that is merely ending loses its files too."""
        members = self._table.members() if self._pid and not self._stopping else []
        done = members and not any(
            self._table.is_running(pid) or self._table.holds(pid, self._meter.stdout_inode) for pid in members
        )
        self._checks_without_stdout = self._checks_without_stdout + 1 if done else 0
        return self._checks_without_stdout >= 3

    def _arm_backstop(self) -> None:
        """Ends a busy program even if this launcher is killed."""
        seconds = int(self._stop_at_cpu_s) + 3
        try:  # noqa: SIM105
            resource.prlimit(self._pid, resource.RLIMIT_CPU, (seconds, seconds))
        except OSError:
            pass

    def _answer(self, listener: "Listener", table: "ProcfsTable") -> None:
        try:
            ticket, thread, call, target, group = listener.take()
            if call == "setpgid" and group == self._station.pid:
                listener.answer(ticket, errno.EPERM)
            elif call in ("setsid", "setpgid"):
                listener.answer(ticket, errno.EPERM if self._stopping and self._pid else 0)
            elif call == "exit_group":
                self._sight(table, thread)
                listener.answer(ticket)
            else:
                listener.answer(ticket, self._vet_signal(table, call, target))
        except OSError:
            pass  # The caller was interrupted or killed while it waited.

    def _sight(self, table: "ProcfsTable", thread: int) -> None:
        pid, peak = table.process_and_peak(thread)
        if pid and pid not in table.spawners:
            self._meter.sight(pid, peak)

    def _vet_signal(self, table: "ProcfsTable", call: str, target: int) -> int:
        """The error for a signal that is aimed outside the run, or 0."""
        self._has_signalled = True
        if target > 0:
            if not table.is_member(target):
                return errno.EPERM if table.process_and_peak(target)[0] else errno.ESRCH
            self._sight(table, target)
            return 0
        # A run cannot join its spawner's group, so a group with one of its processes holds no others.
        own_group = target == 0 or any(table.group(pid) == -target for pid in table.members())
        return 0 if call == "kill" and target != -1 and own_group else errno.EPERM

    def _read_stderr(self) -> bool:
        data = os.read(self._stderr, 1 << 16)
        room = self._stderr_half - len(self._head)
        self._head += data[:room]
        tail = self._tail + data[room:]
        self._tail = tail[-self._stderr_half :]
        self._skipped += len(tail) - len(self._tail)
        return bool(data)

    def _drain_stderr(self) -> None:
        os.set_blocking(self._stderr, False)
        try:
            while self._read_stderr():
                pass
        except BlockingIOError:
            pass
