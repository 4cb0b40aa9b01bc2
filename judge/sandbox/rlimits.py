"""The resource limits that a program starts with. They stay within the hard limits of the user's shell."""

import os
import resource

OPEN_FILES = 4096
# With this much more, a runaway recursion passes the memory limit before it meets the end of its stack.
_STACK_BEYOND_LIMIT = 16 << 20


def stack_bytes(memory_bytes: int) -> int:
    # Each thread reserves a stack of this size too, which the kernel refuses beyond the machine's memory.
    machine_bytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return min(memory_bytes + _STACK_BEYOND_LIMIT, machine_bytes // 2) & -(1 << 16)


def allowed(limit: int, wanted: int) -> int:
    """As much of what is wanted as the hard limit allows."""
    _, hard = resource.getrlimit(limit)
    return wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)


def lift_soft_limits() -> None:
    """The launcher does this once, so that a shell's soft limits reach no program."""
    for name in ("AS", "CPU", "DATA", "NOFILE", "NPROC"):
        limit = getattr(resource, f"RLIMIT_{name}")
        _, hard = resource.getrlimit(limit)
        _try_to_set(limit, hard, hard)


def limit_output(output_bytes: int) -> None:
    _set_for_good(resource.RLIMIT_FSIZE, output_bytes + 1)


def set_for_program(memory_bytes: int) -> list[str]:
    """Returns the words to put before each program's command, for what this process may not set."""
    _set_for_good(resource.RLIMIT_CORE, 0)
    _set_for_good(resource.RLIMIT_NOFILE, OPEN_FILES)
    # Programs often raise this one themselves, so its hard limit stays.
    _, hard = resource.getrlimit(resource.RLIMIT_STACK)
    stack = allowed(resource.RLIMIT_STACK, stack_bytes(memory_bytes))
    if _try_to_set(resource.RLIMIT_STACK, stack, hard):
        return []
    # macOS refuses this to a program that was linked with a stack size, as Python is, but not to a shell.
    return ["/bin/sh", "-c", f'ulimit -S -s {stack >> 10} 2>/dev/null; exec "$@"', "sh"]


def fixed_stack() -> int | None:
    """Gives the size of the stack on a host where not even a shell may set it."""
    soft, hard = resource.getrlimit(resource.RLIMIT_STACK)
    if soft == resource.RLIM_INFINITY or _try_to_set(resource.RLIMIT_STACK, soft, hard):
        return None
    return soft if os.system(f"ulimit -S -s {soft >> 10} 2>/dev/null") else None


def _set_for_good(limit: int, wanted: int) -> None:
    resource.setrlimit(limit, (allowed(limit, wanted),) * 2)


def _try_to_set(limit: int, soft: int, hard: int) -> bool:
    try:
        resource.setrlimit(limit, (soft, hard))
    except (OSError, ValueError):
        return False  # macOS refuses some values that lie within the hard limit.
    return True
