"""One self-contained page: the matrix and the plots are markup, and a script opens each solution."""

import io
import math

from judge.classroom.mistakes import class_mistakes, count_causes
from judge.classroom.standings import Standings
from judge.model.results import BatchResult, SolutionResult
from judge.report.findings import TITLES, conclusion, describe_change, find
from judge.report.marks import advice_on_doubts, mark_lists
from judge.report.mistakes import mistakes_title, verdicts_of, what_is_wrong, who
from judge.report.page_data import PageData, address, link
from judge.report.solution import figures
from judge.report.templates import load_template
from judge.report.text import counted, escape_lines

_LEAST_SHARE, _MOST_SHARE = 0.001, 2.0
_TICKS = {"0.1%": 0.001, "1%": 0.01, "10%": 0.1, "limit": 1.0}


def render_html(batch: BatchResult) -> bytes:
    filters = (
        address,
        describe_change,
        escape_lines,
        figures,
        mistakes_title,
        verdicts_of,
        what_is_wrong,
        who,
    )
    template = load_template("page", *filters, scripts=["solution.js", "navigation.js"])
    standings, found = Standings(batch, by_author=True), find(batch)
    facts = conclusion(batch, found)
    if len(batch.students) > 1:
        facts.append(counted(len(batch.students), "student"))
    page = io.BytesIO()
    template.stream(
        batch=batch,
        standings=standings,
        found=found,
        conclusion=facts,
        data=PageData(batch, standings),
        ticks={label: _position(share) for label, share in _TICKS.items()},
        dot_position=_dot_position,
        titles=TITLES,
        link=link,
        mark_lists=mark_lists(batch),
        advice=advice_on_doubts(batch),
        mistakes=class_mistakes(standings),
        causes=count_causes(standings),
    ).dump(page, "utf-8")
    return page.getvalue()


def _dot_position(result: SolutionResult, measure: str) -> str:
    """The measure is a field that both cases and their limits have."""
    return _position(max(getattr(case, measure) / getattr(case.limits, measure) for case in result.cases))


def _position(share: float) -> str:
    """The scale is logarithmic, since most solutions use a small part of a limit."""
    share = min(max(share, _LEAST_SHARE), _MOST_SHARE)
    return f"{math.log(share / _LEAST_SHARE, _MOST_SHARE / _LEAST_SHARE):.1%}"
