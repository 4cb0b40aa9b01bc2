"""Which of a solution's cases are worth running, and in what order.

The result must be the same with any number of workers. So the rules look only at the cases that come
earlier in natural order, and what a worker has run ahead of such a rule is dropped from the result.
"""

from bisect import bisect_left, insort
from collections.abc import Sequence
from functools import cached_property

from judge.model.problem import Case
from judge.model.results import CaseResult
from judge.model.scoring import Group
from judge.model.verdict import Verdict

ENOUGH_TIMEOUTS = 2
"""After so many in a group that is all or nothing, its other cases only cost time."""
_WHOLE_PROBLEM = Group("", (), None, "verdict")


class Schedule:
    """Cases are known by their positions. The caller holds a lock."""

    def __init__(
        self, cases: Sequence[Case], root: Group | None, fail_fast: bool, stops_timing: bool
    ) -> None:
        self.done: dict[int, CaseResult] = {}
        self._cases = cases
        self._root = root
        self._fail_fast = fail_fast
        self._stops_timing = stops_timing
        self._pending = list(reversed(range(len(cases))))  # The next one is at the end.
        self._running: set[int] = set()
        self._first_failure = len(cases)
        self._timeouts: dict[str, list[int]] = {}

    @property
    def is_finished(self) -> bool:
        return not self._pending and not self._running

    def take(self, most: int) -> list[int]:
        """Returns none where all that is left has to wait for the cases that are running."""
        taken: list[int] = []
        while self._pending and len(taken) < most:
            position = self._pending[-1]
            if position in self.done or self._is_needless(position):
                self._pending.pop()
            elif self._running and self._is_settled(position, ENOUGH_TIMEOUTS - 1):
                break  # A solution that has timed out is apt to do so again, which would settle this.
            else:
                taken.append(self._pending.pop())
        self._running.update(taken)
        return taken

    def give_back(self, positions: list[int]) -> None:
        if positions:
            self._running.difference_update(positions)
            self._pending = sorted(self._pending + positions, reverse=True)

    def record(self, position: int, result: CaseResult) -> None:
        self.done[position] = result
        self._running.discard(position)
        if result.verdict is not Verdict.AC:
            self._first_failure = min(self._first_failure, position)
        if result.verdict is Verdict.TLE and self._stops_timing:
            for group in self._groups_of(position):
                if group.is_all_or_nothing:
                    insort(self._timeouts.setdefault(group.name, []), position)

    def results(self) -> list[CaseResult]:
        return [self.done[position] for position in sorted(self.done) if not self._is_needless(position)]

    def _is_needless(self, position: int) -> bool:
        if self._fail_fast and position > self._first_failure:
            return True
        return self._is_settled(position, ENOUGH_TIMEOUTS)

    def _is_settled(self, position: int, enough: int) -> bool:
        """Says whether each group of the case has had enough timeouts before it."""
        if not self._timeouts or self._cases[position].sample:  # A sample is what its author gets to see.
            return False
        counts = [
            bisect_left(self._timeouts.get(group.name, []), position) for group in self._groups_of(position)
        ]
        return min(counts, default=0) >= enough

    def _groups_of(self, position: int) -> list[Group]:
        return self._groups_by_case.get(self._cases[position].name, []) if self._root else [_WHOLE_PROBLEM]

    @cached_property
    def _groups_by_case(self) -> dict[str, list[Group]]:
        """Lists the groups whose score or verdict each case can change directly."""
        by_case: dict[str, list[Group]] = {}
        groups = [self._root] if self._root else []
        for group in groups:
            for member in group.members:
                if isinstance(member, Group):
                    groups.append(member)
                elif group is not self._root or group.is_all_or_nothing or not member.is_worthless:
                    by_case.setdefault(member.case, []).append(group)
        return by_case
