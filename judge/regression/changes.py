"""What a baseline records of one solution, and how today's result differs from that."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple, Self

from judge.model.execution import OVERRUN
from judge.model.limits import format_time
from judge.model.results import Change, SolutionResult
from judge.model.verdict import Verdict

_CLEARLY_TIMES, _CLEARLY_S = 2, 0.1


class Record(NamedTuple):
    problem: str
    verdict: Verdict
    score: float
    slowest_s: float
    failures: dict[str, Verdict] = {}  # noqa: RUF012
    near_limit: tuple[str, ...] = ()
    """The cases that passed with so little time to spare that noise alone can fail them."""
    checker_scores: dict[str, float] = {}  # noqa: RUF012
    """The points or share that the checker gave, for the cases where it gave one."""
    digest: str = ""

    def with_cases_renamed(self, names: Mapping[str, str], edited: set[str]) -> Self:
        """`names` gives the new ones. A case that has none has gone. An edited one's time is unknown."""
        return self._replace(
            failures={names[old]: each for old, each in self.failures.items() if old in names},
            near_limit=tuple(names[old] for old in self.near_limit if old in names and old not in edited),
            checker_scores={names[old]: each for old, each in self.checker_scores.items() if old in names},
        )


def record_of(result: SolutionResult, old: Record | None = None) -> Record:
    """The old time is kept unless it clearly differs, so that the file changes only when something did."""
    passed = [case for case in result.cases if case.verdict is Verdict.AC]
    slowest_s = round(max((case.time_s for case in passed), default=0.0), 3)
    if old and not _clearly_more(slowest_s, old.slowest_s) and not _clearly_more(old.slowest_s, slowest_s):
        slowest_s = old.slowest_s
    checker_scores = {}
    for case in result.cases:
        score = case.share if case.points is None else case.points
        if score is not None:
            checker_scores[case.name] = round(float(score), 6)
    return Record(
        result.problem,
        result.verdict,
        round(float(result.score or 0), 6),
        slowest_s,
        {case.name: case.verdict for case in result.failures},
        tuple(case.name for case in passed if case.time_s * OVERRUN > case.limits.time_s),
        checker_scores,
        result.digest,
    )


def changes_of_new(result: SolutionResult) -> Iterator[Change]:
    if not result.cases:
        yield _change(result, "worse", f"a new solution gets {result.verdict}")
    for case in result.failures:
        yield _change(result, "worse", f"a new solution gets {case.verdict}", case.name)


def changes_since(result: SolutionResult, old: Record, known: set[str], gone: list[str]) -> Iterator[Change]:
    """`old` and `known` name the baseline's cases as they are called today; `gone` are the rest."""
    if result.verdict is Verdict.CE:
        if old.verdict is not Verdict.CE:
            yield _change(result, "worse", f"was {old.verdict}, now CE")
        return
    if old.verdict is Verdict.CE:
        yield _change(result, "better", f"was CE, now {result.verdict}")
    else:
        near_misses = _near_misses(result, old)
        yield from _in_verdicts(result, old, known, near_misses)
        yield from _in_score(result, old, near_misses)
        yield from _in_time(result, old, known)
    for name in gone:
        yield _change(result, "worse", "it has gone", name)


def _in_verdicts(
    result: SolutionResult, old: Record, known: set[str], near_misses: set[str]
) -> Iterator[Change]:
    for case in result.cases:
        if case.name in near_misses:
            words = f"was near the time limit, now just over: {format_time(case.time_s)}"
            yield _change(result, "slower", words, case.name)
        elif case.name in old.failures:
            if case.verdict is Verdict.AC:
                yield _change(result, "better", f"was {old.failures[case.name]}, now AC", case.name)
        elif case.verdict is not Verdict.AC:
            words = "was AC, now" if case.name in known else "a new case gets"
            yield _change(result, "worse", f"{words} {case.verdict}", case.name)


def _in_score(result: SolutionResult, old: Record, near_misses: set[str]) -> Iterator[Change]:
    new = record_of(result)
    words = f"the score was {old.score:g}, now {new.score:g}"
    if new.score > old.score:
        yield _change(result, "better", words)
    elif new.score < old.score:
        # Near misses excuse the fall only if no other case had a part in it.
        others = (case.name for case in result.cases if case.name not in near_misses)
        if not near_misses or any(_earns_less(name, old, new) for name in others):
            yield _change(result, "worse", words)


def _in_time(result: SolutionResult, old: Record, known: set[str]) -> Iterator[Change]:
    passed_before = known - old.failures.keys()
    cases = [case for case in result.cases if case.verdict is Verdict.AC and case.name in passed_before]
    slowest = max(cases, key=lambda case: case.time_s, default=None)
    if slowest and _clearly_more(slowest.time_s, old.slowest_s):
        # Older baselines are rounded to 10 ms.
        before = f"about {format_time(old.slowest_s)}" if old.slowest_s else "under 5 ms"
        words = f"takes {format_time(slowest.time_s)}; the slowest case took {before}"
        yield _change(result, "slower", words, slowest.name)


def _change(
    result: SolutionResult, kind: Literal["worse", "better", "slower"], words: str, case: str | None = None
) -> Change:
    return Change(kind, result.problem, result.solution, case, words)


def _earns_less(case: str, old: Record, new: Record) -> bool:
    """A checker's score that the baseline does not hold is taken to have fallen."""
    if case in new.checker_scores:
        return case not in old.checker_scores or new.checker_scores[case] < old.checker_scores[case]
    return case in new.failures and (case not in old.failures or case in old.checker_scores)


def _near_misses(result: SolutionResult, old: Record) -> set[str]:
    """Only noise is excused, so not an edit of the solution, nor a limit that fell below its old time."""
    highest_limit = max((case.limits.time_s for case in result.cases), default=0)
    if not old.digest or old.digest != result.digest or old.slowest_s > highest_limit:
        return set()
    late = [case for case in result.cases if case.verdict is Verdict.TLE and case.name in old.near_limit]
    return {case.name for case in late if case.limits.time_s < case.time_s < case.limits.time_s * OVERRUN}


def _clearly_more(seconds: float, than: float) -> bool:
    return seconds > than * _CLEARLY_TIMES and seconds > than + _CLEARLY_S
