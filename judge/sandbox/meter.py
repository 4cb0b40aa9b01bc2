"""The running totals of one run, over all its processes, and the first limit that they pass."""

import os
import stat

from judge.sandbox.folders import folder_bytes
from judge.sandbox.messages import TYPE_CHECKING
from judge.sandbox.processes import ProcessTable
from judge.sandbox.station import Station

if TYPE_CHECKING:
    from judge.sandbox.holdings import Holdings

# The kernel's count of resident pages is kept per core, and lags a little.
_PEAK_SLACK = 1 << 20


class Meter:
    def __init__(
        self,
        table: ProcessTable,
        station: Station,
        streams: list[int],
        time_s: float,
        most_tasks: int,
        holdings: "Holdings | None",
    ) -> None:
        self.exceeded: str | None = None
        self.peak_bytes = 0
        self.must_end = False
        """Whether the run has passed a limit that ends it at once."""
        self._holdings = holdings
        self._table = table
        self._station = station
        self._time_s = time_s
        self._most_tasks = most_tasks
        self._cpu_by_pid: dict[int, float] = {}
        self._waited_cpu_s = 0.0
        self._orphan_peak = 0
        self._placed_bytes = folder_bytes(station.folder) or 0
        stdout = os.fstat(streams[1])
        self.stdout_inode = stdout.st_ino
        # Holding a pipe would keep its end from reaching the reader.
        self._stdout = os.dup(streams[1]) if stat.S_ISREG(stdout.st_mode) else None

    @property
    def cpu_s(self) -> float:
        """Sightings miss the last moments of a process; waiting misses those that nobody waited for."""
        return max(sum(self._cpu_by_pid.values()), self._waited_cpu_s)

    def sight(self, pid: int, peak_bytes: int) -> None:
        self._cpu_by_pid[pid] = max(self._cpu_by_pid.get(pid, 0.0), self._table.cpu_s(pid))
        self.peak_bytes = max(self.peak_bytes, peak_bytes)

    def exceed(self, limit: str) -> None:
        self.exceeded = self.exceeded or limit
        if limit != "cpu":
            self.must_end = True

    def sample(self) -> None:
        members = self._table.members()
        resident = tasks = 0
        for pid in members:
            now, peak, threads = self._table.size(pid)
            self.sight(pid, peak)
            resident += now
            tasks += threads
            if tasks > self._most_tasks:
                self.exceed("processes")
                return
        if len(members) > 1 and resident > self.peak_bytes:
            # Processes are read one after another, so one that ends meanwhile can count its pages twice.
            joint = self._table.joint_bytes(members)
            if joint > self.peak_bytes:
                self.peak_bytes = max(self.peak_bytes, min(joint, self._table.joint_bytes(members)))
        nameless_bytes = 0
        if self._holdings:
            self._holdings.survey(members)
            nameless_bytes = self._holdings.file_bytes
            if (total := self._holdings.memory_bytes(members)) > self.peak_bytes:
                self.peak_bytes = max(self.peak_bytes, min(total, self._holdings.memory_bytes(members)))
        self._reap(members)
        self._check(nameless_bytes)

    def finish(self, cpu_s: float, raw_peak: int, spawner_peak: int) -> None:
        """Takes the figures of the main process, and ends what it left running."""
        self._waited_cpu_s += cpu_s
        if self._table.has_leftovers():
            members = self._table.members()
            for pid in members:
                self.sight(pid, self._table.size(pid)[1])
            self._reap(members)
            self._table.end_members()
        # The kernel's peak starts at the size of the spawner, so it tells something only above that.
        raw_peak = max(raw_peak, self._orphan_peak)
        if self._station.warm or raw_peak > spawner_peak + _PEAK_SLACK:
            self.peak_bytes = max(self.peak_bytes, raw_peak)
        elif not self.peak_bytes:
            self.peak_bytes = min(raw_peak, self._station.memory_bytes)
        self._check(0)

    def close(self) -> None:
        if self._stdout is not None:
            os.close(self._stdout)
        if self._holdings:
            self._holdings.close()

    def _reap(self, members: list[int]) -> None:
        for cpu_s, raw_peak in self._table.reap_orphans(members):
            self._waited_cpu_s += cpu_s
            self._orphan_peak = max(self._orphan_peak, raw_peak)

    def _check(self, nameless_bytes: int) -> None:
        station = self._station
        named_bytes = folder_bytes(station.folder)
        if self.peak_bytes > station.memory_bytes:
            self.exceed("memory")
        elif self._stdout is not None and os.fstat(self._stdout).st_size > station.output_bytes:
            self.exceed("output")
        elif named_bytes is None:
            self.exceed("entries")
        elif named_bytes + nameless_bytes - self._placed_bytes > station.output_bytes:
            self.exceed("files")
        elif self.cpu_s > self._time_s:
            self.exceed("cpu")
