"""One self-contained page: the matrix and the plots are markup, and a script opens each solution."""

import io
import math
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import sha256
from importlib.resources import files
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined

from judge.model.limits import format_size, format_time
from judge.model.results import BatchResult, SolutionResult
from judge.model.scoring import format_score
from judge.report.findings import TITLES, conclusion, find
from judge.report.matrix import build_matrix, outcome, score_text
from judge.report.page_data import MEANINGS, PageData
from judge.report.text import escape_controls

_LEAST_SHARE, _MOST_SHARE = 0.001, 2.0
_TICKS = {"0.1%": 0.001, "1%": 0.01, "10%": 0.1, "limit": 1.0}


class _Dot(NamedTuple):
    result: SolutionResult
    outcome: str
    time_x: str
    memory_x: str
    y: int


class _Overview(NamedTuple):
    """All the solutions of one problem."""

    problem: str
    solutions: int
    accepted: int
    bands: list[tuple[str, int, str, str]]
    """Each outcome with its count, and where its band starts and how wide it is."""
    dots: list[_Dot]


def render_html(batch: BatchResult) -> bytes:
    template, style, script = (
        files(__package__).joinpath(name).read_text("utf-8") for name in ("page.html", "page.css", "page.js")
    )
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "escape_controls": escape_controls,
        "score": format_score,
        "time": format_time,
        "size": format_size,
        "outcome": outcome,
        "score_text": score_text,
    }
    matrix, found = build_matrix(batch), find(batch)
    data = PageData(batch, matrix)
    page = io.BytesIO()
    environment.from_string(template).stream(
        policy=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'",
        style=style,
        script=script,
        batch=batch,
        matrix=matrix,
        found=found,
        conclusion=conclusion(batch, found),
        overviews=list(_overviews(batch.results, list(matrix.problems))),
        ticks={label: _position(share) for label, share in _TICKS.items()},
        number=data.number,
        lines=data.lines(),
        titles=TITLES,
        meanings=MEANINGS,
    ).dump(page, "utf-8")
    return page.getvalue()


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _position(share: float) -> str:
    """Logarithmic, since most solutions use a small part of a limit."""
    share = min(max(share, _LEAST_SHARE), _MOST_SHARE)
    return f"{math.log(share / _LEAST_SHARE, _MOST_SHARE / _LEAST_SHARE):.1%}"


def _overviews(results: Sequence[SolutionResult], problems: list[str]) -> Iterator[_Overview]:
    by_problem: dict[str, list[SolutionResult]] = {problem: [] for problem in problems}
    for result in results:
        by_problem[result.problem].append(result)
    for problem, own in by_problem.items():
        counts = Counter(map(outcome, own))
        bands, before = [], 0
        for word in filter(counts.get, MEANINGS):
            bands.append((word, counts[word], f"{before / len(own):.2%}", f"{counts[word] / len(own):.2%}"))
            before += counts[word]
        dots = [_dot(result, position) for position, result in enumerate(own) if result.cases]
        yield _Overview(problem, len(own), counts["AC"], bands, dots)


def _dot(result: SolutionResult, position: int) -> _Dot:
    return _Dot(
        result,
        outcome(result),
        _position(max(case.time_s / case.limits.time_s for case in result.cases)),
        _position(max(case.memory_bytes / case.limits.memory_bytes for case in result.cases)),
        # Spread up and down, so that equal figures do not hide one another.
        8 + (position * 7 + 9) % 19,
    )
