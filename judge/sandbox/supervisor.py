"""Watching one run from its start to its end.

One loop hears the spawner, the judge, the program's stderr and its waiting system calls. Every 10 to
50 ms it also takes a sample, and ends the run if that has passed a limit.
"""

import os
import select
import sys
from time import monotonic

from judge.sandbox.messages import Channel, Ending, Request
from judge.sandbox.meter import Meter
from judge.sandbox.processes import ProcessTable
from judge.sandbox.procfs import ProcfsTable
from judge.sandbox.spawner_handle import SpawnerHandle, StartError
from judge.sandbox.tripwire import Tripwires
from judge.sandbox.wall_clock import WallClock

if sys.platform == "linux":
    from judge.sandbox.gatekeeper import Gatekeeper

_SAMPLE_EVERY_S, _LONGEST_GAP_S = 0.01, 0.05
_LONGEST_START_S = 120
_SIGHUP, _SIGKILL, _SIGTERM, _SIGXFSZ = 1, 9, 15, 25
# So many samples in a row with next to no CPU time make a program idle.
_IDLE_SAMPLES, _IDLE_CPU_S = 30, 0.001
_LONGEST_UNTIL_IDLE_S = 3
# Time spent waiting for a core does not count towards the wall guard, up to this many times the guard.
_MOST_PATIENCE = 8


class Supervisor:
    def __init__(
        self,
        judge: Channel,
        table: ProcessTable,
        spawner: SpawnerHandle,
        request: Request,
        streams: list[int],
        stderr: int,
    ) -> None:
        """`streams` are the program's three, and `stderr` is the reading end of the last."""
        self._judge = judge
        self._table = table
        self._spawner = spawner
        self._setup = request["setup"]
        self._request = request
        self._stderr = _Excerpt(stderr, self._setup["stderr_kept_bytes"])
        self._meter = Meter(table, self._setup, streams)
        self._clock = WallClock(table, request["partner"])
        self._tripwires = Tripwires()
        self._gatekeeper = None
        if spawner.listener and isinstance(table, ProcfsTable):
            self._gatekeeper = Gatekeeper(spawner.listener, table, spawner, self._setup, self._meter, streams)
        self._idle_deadline_s: float | None = None
        self._idle_samples = self._samples_without_stdout = 0
        self._cpu_at_last_sample_s = 0.0
        self._stopping = self._starved = self._has_forked = False

    def watch(self) -> dict[str, object]:
        """Returns the fields of an `Execution`. Raises EOFError if the judge goes."""
        try:
            return self._conclude(self._wait_for_ending())
        finally:
            self._tripwires.cover(set())
            self._meter.close()

    def _wait_for_ending(self) -> Ending:
        poller = select.poll()
        for source in (self._spawner.channel, self._stderr, self._judge, self._gatekeeper):
            if source:
                poller.register(source.descriptor, select.POLLIN)
        next_sample = monotonic() + _SAMPLE_EVERY_S
        while True:
            for descriptor, event in poller.poll(max(0.0, next_sample - monotonic()) * 1000):
                if descriptor == self._spawner.channel.descriptor:
                    if ending := self._hear_spawner():
                        return ending
                elif descriptor == self._stderr.descriptor:
                    self._stderr.read()
                elif descriptor == self._judge.descriptor:
                    self._hear_judge()
                    next_sample = 0
                elif self._gatekeeper and event & select.POLLIN:
                    self._gatekeeper.answer_next()
            if (now := monotonic()) >= next_sample:
                self._sample()
                next_sample = monotonic() + self._gap_s(monotonic() - now)

    def _gap_s(self, cost_s: float) -> float:
        """Samples of a large run are costly, and come less often. One that forks is watched more closely."""
        if self._setup["builds"]:
            return _LONGEST_GAP_S  # Nobody reads a compiler's figures, and they would add 5% to its time.
        factor = 3 if self._has_forked else 20
        return min(max(_SAMPLE_EVERY_S, factor * cost_s), _LONGEST_GAP_S)

    def _hear_judge(self) -> None:
        tag, _, _ = self._judge.receive()
        if tag == "stop":
            self._stopping = True
        elif tag == "stop_when_idle":
            self._idle_deadline_s = self._clock.counted_s + _LONGEST_UNTIL_IDLE_S

    def _hear_spawner(self) -> Ending | None:
        try:
            tag, fields, _ = self._spawner.channel.receive()
        except EOFError:
            said = self._stderr.finish().decode(errors="replace").strip()
            raise StartError(f"the process that starts the program has gone. {said}".strip()) from None
        if tag == "ready":
            self._spawner.is_ready = True
            self._clock = WallClock(self._table, self._request["partner"])
            return None
        if tag != "ended":
            raise StartError(fields["reason"], tag)
        ending: Ending = fields
        return ending

    def _conclude(self, ending: Ending) -> dict[str, object]:
        meter, gatekeeper = self._meter, self._gatekeeper
        meter.finish(ending)
        stderr = self._stderr.finish()
        if self._setup["warm"]:
            # The interpreter's warnings name the link by which it found the script.
            stderr = stderr.replace(
                os.fsencode(self._spawner.setup["argv"][1]), os.fsencode(self._request["argv"][1])
            )
        signal = -ending["status"]
        is_own = self._stopping or (gatekeeper and signal in gatekeeper.signals_sent)
        may_be_killed = signal in (_SIGHUP, _SIGKILL, _SIGTERM) and not is_own and not meter.exceeded
        missed_a_call = gatekeeper and gatekeeper.missed_a_call and not self._stopping
        # The file may have had no name. The signal is proof only where the program cannot have sent it.
        if signal == _SIGXFSZ and gatekeeper and signal not in gatekeeper.signals_sent:
            meter.exceed("files")
        return {
            "status": ending["status"],
            "cpu_s": meter.cpu_s,
            "wall_s": ending["wall_s"],
            "memory_bytes": meter.peak_bytes,
            "exceeded": meter.exceeded,
            "starved": self._starved,
            # Only the sandbox can tell that a program did not kill itself. No compiler does.
            "killed": may_be_killed and bool(gatekeeper or self._setup["builds"]),
            "stderr": stderr,
            "stderr_bytes": self._stderr.total_bytes,
            "refused": gatekeeper.refusal(stderr) if gatekeeper else None,
            "interrupted": bool(missed_a_call or (may_be_killed and not gatekeeper)),
        }

    def _sample(self) -> None:
        self._clock.tick(self._gatekeeper.answered if self._gatekeeper else 0)
        if not self._spawner.is_ready:
            if self._clock.awake_s > _LONGEST_START_S:
                raise StartError("the program's interpreter did not start")
            return
        if not self._stopping and (members := self._table.members()):
            self._has_forked |= len(members) > 1
            self._tripwires.cover(self._table.groups(members))
            self._meter.sample(members)
            self._check_wall()
            self._check_idle(members)
            self._check_stdout(members)
        if self._meter.must_end or self._meter.cpu_s > self._setup["stop_at_cpu_s"]:
            self._stopping = True
        if self._gatekeeper:
            self._gatekeeper.is_ending = self._stopping
            self._gatekeeper.retry_connections()
        if self._stopping:
            self._table.kill_members()

    def _check_wall(self) -> None:
        if self._clock.counted_s > self._setup["wall_s"]:
            self._meter.exceed("wall")
        elif self._clock.awake_s > _MOST_PATIENCE * self._setup["wall_s"]:
            self._meter.exceed("wall")
            self._starved = self._meter.exceeded == "wall"

    def _check_idle(self, members: list[int]) -> None:
        if self._idle_deadline_s is None:
            return
        has_computed = self._meter.cpu_s - self._cpu_at_last_sample_s > _IDLE_CPU_S
        self._cpu_at_last_sample_s = self._meter.cpu_s
        self._idle_samples += 1
        if has_computed or any(self._table.is_running(pid) or self._table.is_napping(pid) for pid in members):
            self._idle_samples = 0
        if self._idle_samples >= _IDLE_SAMPLES or self._clock.counted_s > self._idle_deadline_s:
            self._meter.exceed("idle")

    def _check_stdout(self, members: list[int]) -> None:
        """Tells the judge when the run has closed its output and gone on to wait."""
        if not self._request["reports_closing"]:
            return
        # A process that is merely ending loses its files too, so one sample is not enough.
        self._samples_without_stdout += 1
        inode = self._meter.stdout_inode
        if any(self._table.is_running(pid) or self._table.holds(pid, inode) for pid in members):
            self._samples_without_stdout = 0
        if self._samples_without_stdout >= 3:
            self._judge.send("closed_output")
            self._request["reports_closing"] = False


class _Excerpt:
    """The head and the tail of what comes through a pipe."""

    def __init__(self, descriptor: int, kept_bytes: int) -> None:
        os.set_blocking(descriptor, False)
        self.descriptor = descriptor
        self.total_bytes = 0
        self._half = kept_bytes // 2
        self._kept = bytearray()

    def read(self) -> bool:
        """Returns whether there was anything to read."""
        try:
            data = os.read(self.descriptor, 1 << 16)
        except BlockingIOError:
            return False
        self.total_bytes += len(data)
        self._kept += data
        del self._kept[self._half : -self._half]
        return bool(data)

    def finish(self) -> bytes:
        while self.read():
            pass
        if left_out := self.total_bytes - len(self._kept):
            self._kept[self._half : self._half] = b"\n[%d bytes left out]\n" % left_out
        return bytes(self._kept)
