"""A check of something, and how it came out. `judge verify` and `judge doctor` each give a list of them."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple


class Status(IntEnum):
    """The outcomes of a check go from best to worst."""

    PASSED = 0
    SKIPPED = 1
    WARNING = 2
    FAILED = 3
    BROKEN = 4
    """Something could not be judged at all."""


class Remark(NamedTuple):
    status: Status
    text: str


class Check(NamedTuple):
    name: str
    status: Status
    summary: str = ""
    remarks: tuple[Remark, ...] = ()


def worst_status(parts: Sequence[Check | Remark]) -> Status:
    """Skipping a part does not skip the whole."""
    return max((part.status for part in parts if part.status is not Status.SKIPPED), default=Status.PASSED)


def concluded(name: str, summary: str, remarks: Sequence[Remark] = ()) -> Check:
    """Make a check that is as bad as its worst remark."""
    worst_first = sorted(remarks, key=lambda remark: remark.status, reverse=True)
    return Check(name, worst_status(remarks), summary, tuple(worst_first))
