"""Trying this machine."""

from typing import NamedTuple

from judge.judging.doctor import check_host, try_fixed_addresses, try_protections, try_toolchains
from judge.model.checks import Check, Status
from judge.running.pool import open_pool


class Checkup(NamedTuple):
    jobs: int
    sandboxed: bool
    host: list[Check]
    protections: list[Check]
    toolchains: list[Check]

    @property
    def passed(self) -> bool:
        """Without the sandbox, no protection is expected to hold."""
        required = [*self.host, *self.toolchains, *(self.protections if self.sandboxed else ())]
        return all(check.status < Status.FAILED for check in required)


def doctor(*, jobs: int | None = None, sandbox: bool = True) -> Checkup:
    """Checks the host, tries each protection of the sandbox, and builds and runs a + b in each language."""
    with open_pool(jobs, sandbox) as pool:
        count = pool.worker_count()
        host = check_host(count)
        if any(check.status is Status.FAILED for check in host):
            return Checkup(count, pool.sandbox, host, [], [])
        if pool.sandbox:
            host.append(try_fixed_addresses(pool))
        return Checkup(count, pool.sandbox, host, try_protections(pool), try_toolchains(pool))
