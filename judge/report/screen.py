"""Where lines are shown: through rich on a terminal, and plainly in a pipe.

Rich is imported late, since that saves a piped `judge run` 30 ms.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING, TextIO

from judge.model.progress import Progress
from judge.model.results import BLOCKED, NOT_RUN, PARTLY, UNFINISHED
from judge.model.verdict import Verdict
from judge.report.text import Line, escape_lines, escape_spans, plain, unwrapped

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

_WIDEST = 120
VERDICT_STYLES: dict[str, str] = {
    Verdict.AC: "green",
    Verdict.WA: "bold red",
    Verdict.TLE: "bold yellow",
    Verdict.MLE: "bold yellow",
    Verdict.OLE: "bold yellow",
    Verdict.RE: "bold magenta",
    Verdict.CE: "bold cyan",
    Verdict.JE: "bold reverse red",
    PARTLY: "bold yellow",
    UNFINISHED: "dim",
    NOT_RUN: "dim",
    BLOCKED: "dim",
}


class Screen:
    def __init__(self, stream: TextIO) -> None:
        self.stream = stream
        self.is_terminal = stream.isatty()
        self._has_styles = self.is_terminal or bool(os.environ.get("FORCE_COLOR"))
        width, self.height = 80, 24
        with suppress(OSError, ValueError):
            size = os.get_terminal_size(stream.fileno())
            width, self.height = size.columns or width, size.lines or self.height
        if os.environ.get("COLUMNS", "").isdecimal():
            width = int(os.environ["COLUMNS"])
        self.width = min(max(width, 40), _WIDEST)

    @cached_property
    def console(self) -> "Console":
        from rich.console import Console

        return Console(file=self.stream, width=self.width, markup=False, highlight=False, emoji=False)

    def print(self, lines: Iterable[Line]) -> None:
        if self._has_styles:
            self.console.print(_styled(lines), soft_wrap=True)
        else:
            self.stream.write(plain(lines))
            self.stream.flush()

    def print_markdown(self, text: str) -> None:
        if not self.is_terminal:
            self.print(unwrapped(text))
            return
        from rich.markdown import Markdown

        self.console.print(Markdown(escape_lines(text), hyperlinks=False))

    @contextmanager
    def live(self, lines: Callable[[], list[Line]]) -> Iterator[None]:
        """On a terminal, keeps showing what `lines` gives, and clears it afterwards."""
        if not self.is_terminal:
            yield
            return
        from rich.live import Live

        with Live(
            console=self.console,
            get_renderable=lambda: _styled(lines()[1 - self.height :]),
            transient=True,
            refresh_per_second=10,
            redirect_stdout=False,
            redirect_stderr=False,
        ):
            yield


def _styled(lines: Iterable[Line]) -> "Text":
    from rich.text import Text

    return Text("\n", no_wrap=True, overflow="crop").join(
        Text.assemble(*escape_spans(line)) for line in lines
    )


def progress_lines(progress: Progress) -> list[Line]:
    done, total, stage = progress.done, progress.total, progress.stage
    if not total:
        return [[(f"{stage}… ", "dim"), (f"{done:,}" if done else "", "")]]
    filled = 24 * min(done, total) // total
    bar = [("━" * filled, "cyan"), ("╌" * (24 - filled), "dim")]
    return [[*bar, (f" {done:,}/{total:,} ", ""), (stage, "dim")]]
