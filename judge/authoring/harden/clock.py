"""Sharing out the time that hardening was given."""

from time import monotonic


class Clock:
    def __init__(self, total_s: float) -> None:
        self.ran_out = False
        """This says that work was left undone, so the outcome may depend on the machine's speed."""
        self.started = monotonic()
        self.end = self.started + total_s
        self._total_s = total_s
        self._step_end = self.end

    def allow(self, share: float, until: float) -> None:
        """Give the next step this share of the whole time, but nothing after the share `until`."""
        self._step_end = min(monotonic() + share * self._total_s, self.started + until * self._total_s)

    @property
    def left_s(self) -> float:
        return self._step_end - monotonic()

    def is_up(self) -> bool:
        return self.left_s <= 0

    def cuts_short(self) -> bool:
        """Ask this in place of `is_up` where the work that is left will never be done."""
        self.ran_out |= self.is_up()
        return self.is_up()
