"""Why a solution failed, where that could be found out."""

from typing import Literal, NamedTuple

from judge.model.growth import Growth

KINDS = {
    "index": "An index out of range",
    "freed": "Memory used after it was freed",
    "null": "A null pointer",
    "overflow": "An integer overflow",
    "division": "A division by zero",
    "uninitialised": "An uninitialised value",
    "return": "A missing return",
    "format": "A wrong format",
    "recursion": "Too deep a recursion",
    "assertion": "A failed assertion",
    "undefined": "Undefined behaviour",
    "exception": "An uncaught exception",
    "slow": "Where the time goes",
    "waiting": "Waiting",
    "flush": "Output that was not flushed",
    "memory": "Too much memory",
    "prompt": "A prompt or debugging text",
    "wrapped": "An answer that wrapped round",
    "decimals": "Too few decimals",
    "unanswered": "Tests left unanswered",
    "printed": "An answer printed, not returned",
    "readers": "Several readers of the input",
    "change": "One change mends it",
}
"""The title of each kind of cause."""

Speaker = Literal["solution", "interactor", "omitted"]


class Cause(NamedTuple):
    kind: str
    case: str
    file: str | None
    """The file and line are None where no line can be blamed."""
    line: int | None
    message: str
    """This is one plain sentence, with the values where they are known."""
    source_line: str = ""
    growth: Growth | None = None
    """For a timeout, how the time grows with the input, where that could be measured."""
    before: str | None = None
    after: str | None = None
    """A change has its whole line as it is, and as it would be."""

    @property
    def message_with_place(self) -> str:
        """The message speaks of a line, so its place leads wherever that line is not shown."""
        return f"{self.file}:{self.line}: {self.message}" if self.file else self.message


class Turn(NamedTuple):
    """One line of the dialogue between a solution and an interactor."""

    speaker: Speaker
    """An omitted turn stands for the middle of a long dialogue, and its text says how much is left out."""
    text: str


class Explanation(NamedTuple):
    """What was found out about one failing case."""

    cause: Cause | None = None
    warnings: tuple[str, ...] = ()
    dialogue: tuple[Turn, ...] = ()
    notes: tuple[str, ...] = ()
