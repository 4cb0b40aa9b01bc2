"""Watching one run from its start to its end."""

import os
import select
from time import monotonic

from judge.sandbox.messages import TYPE_CHECKING, Channel
from judge.sandbox.meter import Meter
from judge.sandbox.processes import ProcessTable
from judge.sandbox.station import StartError, Station
from judge.sandbox.tripwire import Tripwires
from judge.sandbox.wall_clock import WallClock

if TYPE_CHECKING:
    from judge.sandbox.gatekeeper import Gatekeeper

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
        gatekeeper: "Gatekeeper | None",
        partner: int | None,
    ) -> None:
        self._gatekeeper = gatekeeper
        self._partner = partner
        self._clock = WallClock(table, partner)
        self.tripwires = Tripwires(station.pid)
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
        self._pid = 0
        self._idle_deadline: float | None = None
        self._idle_checks = 0
        self._idle_cpu_s = 0.0
        self._checks_without_stdout = 0
        self._stopping = self._starved = False

    def watch(
        self, reports_closing: bool
    ) -> tuple[int, float, float, int, str | None, bool, bytes, int, str | None, bool]:
        """Returns the fields of an `Execution`. Raises EOFError if the judge goes."""
        spawner, listener = self._station.channel, self._gatekeeper
        poller = select.poll()
        for descriptor in (spawner.descriptor, self._stderr, self._judge.descriptor):
            poller.register(descriptor, select.POLLIN)
        if listener:
            poller.register(listener.descriptor, select.POLLIN)
        next_sample = monotonic() + _SAMPLE_EVERY_S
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
                        self._idle_deadline = self._clock.counted_s + _LONGEST_UNTIL_IDLE_S
                elif listener and event & select.POLLIN:
                    listener.answer_next()
            if (now := monotonic()) >= next_sample:
                self._check()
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
            self._pid, self._clock = message, WallClock(self._table, self._partner)
            return None
        return message  # type: ignore[no-any-return]

    def _conclude(
        self, wait_status: int, cpu_s: float, wall_s: float, raw_peak: int, spawner_peak: int
    ) -> tuple[int, float, float, int, str | None, bool, bytes, int, str | None, bool]:
        status = os.waitstatus_to_exitcode(wait_status)
        meter = self._meter
        meter.finish(cpu_s, raw_peak, spawner_peak)
        # The file may have had no name. The signal is proof only where the program cannot have sent it.
        if status == -_SIGXFSZ and self._gatekeeper and not self._gatekeeper.has_signalled:
            meter.exceed("files")
        self._drain_stderr()
        gap = b"\n[%d bytes left out]\n" % self._skipped if self._skipped else b""
        stderr = self._head + gap + self._tail
        written = len(self._head) + self._skipped + len(self._tail)
        refused = self._gatekeeper.refusal(stderr) if self._gatekeeper else None
        interrupted = bool(self._gatekeeper and self._gatekeeper.missed_a_call and not self._stopping)
        return (
            status,
            meter.cpu_s,
            wall_s,
            meter.peak_bytes,
            meter.exceeded,
            self._starved,
            stderr,
            written,
            refused,
            interrupted,
        )

    def _check(self) -> None:
        self._clock.tick(self._gatekeeper.answered if self._gatekeeper else 0)
        if not self._pid:
            if self._clock.awake_s > _LONGEST_START_S:
                raise StartError("the program's interpreter did not start")
            return
        if not self._stopping:
            self._meter.sample()
            self._check_wall()
            self._check_idle()
        if self._meter.must_end or self._meter.cpu_s > self._stop_at_cpu_s:
            self._stopping = True
        if self._gatekeeper:
            self._gatekeeper.is_ending = self._stopping
            self._gatekeeper.retry_connections()
        if self._stopping:
            self._table.kill_members()
        else:
            self.tripwires.cover(self._table.members())

    def _check_wall(self) -> None:
        if self._clock.counted_s > self._wall_s:
            self._meter.exceed("wall")
        elif self._clock.awake_s > _MOST_PATIENCE * self._wall_s:
            self._meter.exceed("wall")
            self._starved = self._meter.exceeded == "wall"

    def _check_idle(self) -> None:
        if self._idle_deadline is None:
            return
        table, cpu_s = self._table, self._meter.cpu_s
        active = any(table.is_running(pid) or table.is_napping(pid) for pid in table.members())
        self._idle_checks = 0 if active or cpu_s - self._idle_cpu_s > _IDLE_CPU_S else self._idle_checks + 1
        self._idle_cpu_s = cpu_s
        if self._idle_checks >= _IDLE_CHECKS or self._clock.counted_s > self._idle_deadline:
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
