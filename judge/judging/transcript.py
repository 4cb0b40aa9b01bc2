"""Recording what a solution and an interactor say to each other."""

from collections import deque
from contextlib import suppress
from threading import Lock
from typing import BinaryIO

from judge.files.streams import excerpt_text
from judge.model.cause import Speaker, Turn

_FIRST_TURNS, _LAST_TURNS = 100, 400
_LONGEST_TURN = 500
_CHUNK_BYTES = 1 << 16


class Transcript:
    """It keeps the start and the end of a dialogue, so its memory is bounded."""

    def __init__(self) -> None:
        self._first: list[Turn] = []
        self._last: deque[Turn] = deque(maxlen=_LAST_TURNS)
        self._count = 0
        self._unfinished: dict[Speaker, bytes] = {}
        self._lock = Lock()
        self._is_heard = True

    def relay(self, speaker: Speaker, source: BinaryIO, target: BinaryIO) -> None:
        """Passes one side's words on until either end closes. Recording them first keeps the order."""
        with source, target, suppress(BrokenPipeError):
            while data := source.read(_CHUNK_BYTES):
                with self._lock:
                    *lines, rest = (self._unfinished.pop(speaker, b"") + data).split(b"\n")
                    self._unfinished[speaker] = rest[:_LONGEST_TURN]
                    for line in lines:
                        self._add(speaker, line)
                while data:
                    data = data[target.write(data) :]

    def interactor_left(self, unread_bytes: int) -> None:
        """What the solution said that the interactor never read had no part in the ruling."""
        with self._lock:
            self._is_heard = False
            unread_bytes -= len(self._unfinished.get("solution", b""))
            if unread_bytes >= 0:
                self._unfinished.pop("solution", None)
            while (turns := self._last or self._first) and turns[-1].speaker == "solution":
                unread_bytes -= len(turns[-1].text) + 1
                if unread_bytes < 0:
                    break
                turns.pop()
                self._count -= 1

    def turns(self) -> tuple[Turn, ...]:
        """Call it once both relays have ended."""
        for speaker, rest in self._unfinished.items():
            if rest:
                self._add(speaker, rest + b" (with no line break)")
        self._unfinished = {}
        omitted = self._count - len(self._first) - len(self._last)
        gap = [Turn("omitted", f"{omitted:,} more lines")] if omitted else []
        return (*self._first, *gap, *self._last)

    def _add(self, speaker: Speaker, line: bytes) -> None:
        if speaker == "solution" and not self._is_heard:
            return
        self._count += 1
        turn = Turn(speaker, excerpt_text(line[:_LONGEST_TURN], cut_at_end=len(line) >= _LONGEST_TURN))
        if len(self._first) < _FIRST_TURNS:
            self._first.append(turn)
        else:
            self._last.append(turn)
