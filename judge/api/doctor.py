"""Trying this machine."""

from typing import NamedTuple

from judge.judging.doctor import try_protections, try_toolchains
from judge.model.checks import Check, Status
from judge.running.pool import open_pool


class Checkup(NamedTuple):
    jobs: int
    sandboxed: bool
    protections: list[Check]
    toolchains: list[Check]

    @property
    def passed(self) -> bool:
        """Without the sandbox, no protection is expected to hold."""
        required = [*self.toolchains, *(self.protections if self.sandboxed else ())]
        return all(check.status < Status.FAILED for check in required)


def doctor(*, jobs: int | None = None, sandbox: bool = True) -> Checkup:
    """Tries each protection of the sandbox, and builds and runs a + b in each language."""
    with open_pool(jobs, sandbox) as pool:
        return Checkup(pool.worker_count(), pool.sandbox, try_protections(pool), try_toolchains(pool))
