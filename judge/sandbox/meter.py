"""The running totals of one run, over all its processes, and the first limit that they pass."""

import os
import resource
import stat

from judge.sandbox import rlimits, spawner
from judge.sandbox.folders import folder_bytes
from judge.sandbox.messages import TYPE_CHECKING, Ending, Setup
from judge.sandbox.processes import ProcessTable

if TYPE_CHECKING:
    from collections.abc import Callable

    from judge.sandbox.hidden_usage import HiddenUsage

# The kernel's count of resident pages is kept per core, and lags a little.
_PEAK_SLACK = 1 << 20


class Meter:
    def __init__(self, table: ProcessTable, setup: Setup, streams: list[int]) -> None:
        self.exceeded: str | None = None
        self.peak_bytes = 0
        self.must_end = False
        """Whether the run has passed a limit that ends it at once."""
        self.hidden_usage: HiddenUsage | None = None
        """Only the sandbox can look into these."""
        self._table = table
        self._setup = setup
        self._output_bytes = rlimits.allowed(resource.RLIMIT_FSIZE, setup["output_bytes"] + 1) - 1
        self._cpu_by_pid: dict[int, float] = {}
        self._waited_cpu_s = 0.0
        self._orphan_peak = 0
        self._placed_bytes = folder_bytes(self._setup["folder"]) or 0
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

    def sample(self, members: list[int]) -> None:
        resident = tasks = 0
        for pid in members:
            now, peak, threads = self._table.size(pid)
            self.sight(pid, peak)
            resident += now
            tasks += threads
            if tasks > self._setup["most_tasks"]:
                self.exceed("processes")
                return
        # The exact figure is costly, and of a compiler it matters only whether that passes the limit.
        of_interest = self._setup["memory_bytes"] if self._setup["builds"] else self.peak_bytes
        if len(members) > 1 and resident > of_interest:
            self._raise_peak(self._table.joint_bytes, members)
        if self.hidden_usage:
            self.hidden_usage.survey(members)
            self._raise_peak(self.hidden_usage.memory_bytes, members)
        self._reap(members)
        self._check(self.hidden_usage.file_bytes if self.hidden_usage else 0)

    def finish(self, ending: Ending) -> None:
        """Takes the figures of the main process, and ends what it left running."""
        self._waited_cpu_s += ending["cpu_s"]
        if self._table.has_leftovers():
            members = self._table.members()
            for pid in members:
                _, peak, _ = self._table.size(pid)
                self.sight(pid, peak)
            self._reap(members)
            self._table.end_members()
        # The kernel's peak starts at the size of the spawner, so it tells something only above that.
        raw_peak = max(ending["peak_bytes"], self._orphan_peak)
        if self._setup["warm"] or raw_peak > ending["spawner_peak_bytes"] + _PEAK_SLACK:
            self.peak_bytes = max(self.peak_bytes, raw_peak)
        elif not self.peak_bytes:
            self.peak_bytes = min(raw_peak, self._setup["memory_bytes"])
        self._check(0)

    def close(self) -> None:
        if self._stdout is not None:
            os.close(self._stdout)
        if self.hidden_usage:
            self.hidden_usage.close()

    def _raise_peak(self, measure: "Callable[[list[int]], int]", members: list[int]) -> None:
        # Processes are read one after another, so one that ends meanwhile can count its pages twice.
        if (total := measure(members)) > self.peak_bytes:
            self.peak_bytes = max(self.peak_bytes, min(total, measure(members)))

    def _reap(self, members: list[int]) -> None:
        for usage in self._table.reap_orphans(members):
            self._waited_cpu_s += usage.ru_utime + usage.ru_stime
            self._orphan_peak = max(self._orphan_peak, spawner.peak_bytes(usage))

    def _check(self, nameless_bytes: int) -> None:
        named_bytes = folder_bytes(self._setup["folder"])
        if self.peak_bytes > self._setup["memory_bytes"]:
            self.exceed("memory")
        elif self._stdout is not None and os.fstat(self._stdout).st_size > self._output_bytes:
            self.exceed("output")
        elif named_bytes is None:
            self.exceed("entries")
        elif named_bytes + nameless_bytes - self._placed_bytes > self._output_bytes:
            self.exceed("files")
        elif self.cpu_s > self._setup["time_s"]:
            self.exceed("cpu")
