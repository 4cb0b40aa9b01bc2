"""What `judge listen` has to tell."""

from pathlib import Path
from typing import NamedTuple

from judge.model.problem import Problem


class Listening(NamedTuple):
    port: int
    folder: Path


class Arrival(NamedTuple):
    folder: Path
    problem: Problem | None
    """It is None where the problem was already there, and so was left as it is."""
    notes: tuple[str, ...]
    position: int = 1
    contest_size: int = 1


class Refusal(NamedTuple):
    reason: str


Event = Listening | Arrival | Refusal
