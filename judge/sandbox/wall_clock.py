"""The time that counts towards a run's wall guard: what has passed, less what the host took away."""

import os
from time import monotonic

from judge.sandbox.processes import ProcessTable

# The launcher looks every few hundredths of a second, so a longer gap means that the machine was paused.
_LONGEST_TICK_S = 0.25
_READ_DELAYS_EVERY_S = 0.1


class WallClock:
    def __init__(self, table: ProcessTable, partner: int | None) -> None:
        """`partner` is the launcher of a program that this one talks to, and so may be waiting for."""
        self.awake_s = 0.0
        """The time since the start, without pauses of the machine or of the judge."""
        self._table = table
        self._partner = partner
        self._last_tick = monotonic()
        self._last_reading_s = 0.0
        self._delayed_s = 0.0
        self._queued_s: dict[int, float] = {}
        self._launcher_s: float | None = None
        self._answered = 0

    @property
    def counted_s(self) -> float:
        """The time awake, without the waits for a core or for the launcher."""
        return self.awake_s - self._delayed_s

    def tick(self, answered: int) -> None:
        """`answered` is how many of the run's calls the launcher has answered so far."""
        now = monotonic()
        self.awake_s += min(now - self._last_tick, _LONGEST_TICK_S)
        self._last_tick = now
        if self.awake_s < self._last_reading_s + _READ_DELAYS_EVERY_S:
            return
        # The judge starts a partner and passes on the end of its output.
        if self._partner and self._table.is_stopped(os.getppid()):
            self.awake_s = self._last_reading_s
        self._last_reading_s = self.awake_s
        self._add_waits_for_a_core()
        self._add_waits_for_launcher(answered)

    def _add_waits_for_a_core(self) -> None:
        for pid in self._table.members():
            self._queued_s.setdefault(pid, 0.0)
            self._add_wait(pid)
        if self._partner:
            for pid in self._table.descendants(self._partner):
                self._add_wait(pid)

    def _add_wait(self, pid: int) -> None:
        queued_s = self._table.queued_s(pid)
        self._delayed_s += max(0.0, queued_s - self._queued_s.get(pid, queued_s))
        self._queued_s[pid] = queued_s

    def _add_waits_for_launcher(self, answered: int) -> None:
        launcher_s = self._table.queued_s(os.getpid()) + self._table.cpu_s(os.getpid())
        if answered > self._answered and self._launcher_s is not None:
            self._delayed_s += launcher_s - self._launcher_s
        self._answered, self._launcher_s = answered, launcher_s
