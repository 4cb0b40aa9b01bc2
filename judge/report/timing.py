"""What `judge time` found, for the terminal and as a page. Times are drawn on a logarithmic scale."""

from math import log

from judge.model.growth import Growth, Point, format_long_time
from judge.model.limits import format_size, format_time
from judge.model.timing import SolutionTimes, Timing
from judge.report.cause import note_lines
from judge.report.table import Column, table
from judge.report.templates import load_template
from judge.report.text import Line, counted, indented

_LEAST_SHARE, _MOST_SHARE = 0.001, 100
"""The scale runs between these multiples of the limit."""
_BAR, _SHOWN_POINTS = 30, 6
_TITLES = ("solution", "verdict", "time", "memory", "against the first")


def timing_report(timing: Timing, width: int) -> list[Line]:
    lines: list[Line] = [[(timing.problem, "bold")], *indented(method(timing), width, "dim"), []]
    columns = [Column(title, right=title in ("time", "memory")) for title in _TITLES]
    columns[0] = Column("solution", cut_at="start")
    lines += table(columns, map(cells, timing.solutions), width)
    for row in timing.solutions:
        if growth := row.growth:
            lines += [[], [(row.solution, "bold")], *indented(summary(row), width)]
            points = growth.points[-_SHOWN_POINTS:]
            rows = [_point_cells(each, "", row.limits.time_s) for each in points]
            if not growth.is_measured:
                rows.append(_point_cells(predicted(growth), "~", row.limits.time_s))
            columns = [Column(title, right=True) for title in (growth.variable, "time", "memory")]
            limit = Column(" " * round(_BAR * _height(1)) + "limit")
            lines += table([*columns, limit], rows, width)
    return lines + note_lines(timing.notes, width)


def render_timing_page(timing: Timing) -> bytes:
    template = load_template("timing", method, cells, summary, predicted, place, format_time)
    ticks = {share: round(220 - 200 * _height(share)) for share in (0.001, 0.01, 0.1, 1, 10, 100)}
    return template.render(timing=timing, titles=_TITLES, ticks=ticks).encode()


def method(timing: Timing) -> str:
    if not timing.cases:
        return "No case was passed by all, so there are no times to compare."
    count = max(len(row.times_s) for row in timing.solutions)
    return f"CPU time on {' + '.join(timing.cases)}, the median of {counted(count, 'round')}"


def cells(row: SolutionTimes) -> list[str]:
    words = ""
    if row.comparison:
        words = f"{row.comparison}: {row.ratio:.2f}x ({row.ratio_low:.2f} to {row.ratio_high:.2f})"
    time = "" if row.time_s is None else format_time(row.time_s)
    return [row.solution, row.outcome, time, format_size(row.memory_bytes), words]


def summary(row: SolutionTimes) -> str:
    assert row.growth
    growth, limit = row.growth, format_size(row.limits.memory_bytes)
    trend = "shows no growth"
    if growth.memory_exponent is not None:
        trend = f"grows as {growth.variable}^{growth.memory_exponent:.1f}"
    size = f"{'is' if growth.is_measured else 'would be about'} {format_size(growth.predicted_bytes)}"
    return f"{growth.describe(row.limits)} Memory {trend}, and {size} of {limit}."


def predicted(growth: Growth) -> Point:
    return Point(growth.largest, growth.predicted_s, growth.predicted_bytes)


def place(point: Point, row: SolutionTimes) -> tuple[int, int]:
    """Where the point lies in the page's chart."""
    assert row.growth
    least = row.growth.points[0].size
    across = log(point.size / least) / log(max(row.growth.largest, row.growth.points[-1].size) / least)
    return round(70 + 500 * across), round(220 - 200 * _height(point.time_s / row.limits.time_s))


def _point_cells(point: Point, sign: str, limit_s: float) -> list[str | Line]:
    length, mark = max(round(_BAR * _height(point.time_s / limit_s)), 1), round(_BAR * _height(1))
    bar = [("━" * min(length, mark), "green"), ("╌" * (mark - length) + "│", "dim")]
    bar.append(("━" * (length - mark), "red"))
    time = format_long_time(point.time_s)
    return [f"{point.size:,}", sign + time, sign + format_size(point.memory_bytes), bar]


def _height(share: float) -> float:
    return log(min(max(share, _LEAST_SHARE), _MOST_SHARE) / _LEAST_SHARE, _MOST_SHARE / _LEAST_SHARE)
