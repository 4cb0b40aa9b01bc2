"""How much this machine, or the container that the judge is in, has to give."""

import os


def _words(path: str) -> list[str]:
    try:
        with open(path, "rb") as file:
            return file.read().decode().split()
    except OSError:
        return []


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quota = _words("/sys/fs/cgroup/cpu.max")
    if quota and quota[0].isdecimal():
        return max(1, min(cores, int(quota[0]) // int(quota[1])))
    return cores


def available_bytes() -> int:
    meminfo = _words("/proc/meminfo")
    if "MemAvailable:" in meminfo:
        available = int(meminfo[meminfo.index("MemAvailable:") + 1]) << 10
    else:
        import psutil  # It is slow to import, and Linux has no need of it.

        available = psutil.virtual_memory().available
    cap = "".join(_words("/sys/fs/cgroup/memory.max"))
    return min(available, int(cap)) if cap.isdecimal() else available
