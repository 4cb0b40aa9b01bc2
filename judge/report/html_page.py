"""One self-contained page: the matrix and the plots are markup, and a script opens each solution."""

import io
import math
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from judge.classroom.standings import Standings
from judge.model.results import BatchResult, SolutionResult
from judge.model.scoring import format_score
from judge.report.findings import TITLES, conclusion, find
from judge.report.page_data import MEANINGS, PageData
from judge.report.solution import figures
from judge.report.text import escape_controls

_LEAST_SHARE, _MOST_SHARE = 0.001, 2.0
_TICKS = {"0.1%": 0.001, "1%": 0.01, "10%": 0.1, "limit": 1.0}


def render_html(batch: BatchResult) -> bytes:
    template, style, script = (
        files(__package__).joinpath(name).read_text("utf-8") for name in ("page.html", "page.css", "page.js")
    )
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"escape_controls": escape_controls, "score": format_score, "figures": figures}
    standings, found = Standings(batch), find(batch)
    page = io.BytesIO()
    environment.from_string(template).stream(
        policy=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'",
        style=style,
        script=script,
        batch=batch,
        standings=standings,
        found=found,
        conclusion=conclusion(batch, found),
        data=PageData(batch, standings),
        ticks={label: _position(share) for label, share in _TICKS.items()},
        dot_position=_dot_position,
        titles=TITLES,
        meanings=MEANINGS,
    ).dump(page, "utf-8")
    return page.getvalue()


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _dot_position(result: SolutionResult, measure: str) -> str:
    """The measure is a field that both cases and their limits have."""
    return _position(max(getattr(case, measure) / getattr(case.limits, measure) for case in result.cases))


def _position(share: float) -> str:
    """The scale is logarithmic, since most solutions use a small part of a limit."""
    share = min(max(share, _LEAST_SHARE), _MOST_SHARE)
    return f"{math.log(share / _LEAST_SHARE, _MOST_SHARE / _LEAST_SHARE):.1%}"
