"""What was known to pass and fail, so that CI can object only to what got worse."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from judge.files.atomic import write_atomically
from judge.files.names import natural_key
from judge.model.errors import JudgeError
from judge.model.execution import OVERRUN
from judge.model.limits import format_time
from judge.model.results import CaseResult, Change, SolutionResult
from judge.model.verdict import Verdict

FORMAT = 1
DEFAULT_FILE = "judge-baseline.json"
_CLEARLY_TIMES, _CLEARLY_S = 2, 0.1


class _Record(NamedTuple):
    problem: str
    verdict: Verdict
    score: float
    slowest_s: float
    failures: dict[str, Verdict]
    near_limit: list[str]
    """Cases that passed with so little time to spare that noise alone can fail them."""


class Baseline:
    """Solutions are named from the baseline's own folder, so it serves from any other."""

    def __init__(self, path: Path, may_be_new: bool) -> None:
        self._path = path
        self._cases: dict[str, list[str]] = {}
        self._records: dict[str, _Record] = {}
        if path.exists():
            self._read()
        elif not may_be_new:
            raise JudgeError(f"there is no baseline {path}; make it with --update-baseline")

    def compare(
        self, results: Sequence[SolutionResult], is_elsewhere: Callable[[str], bool]
    ) -> tuple[Change, ...]:
        """`is_elsewhere` tells of a solution's path whether it is merely outside this batch."""
        changes = [change for result in results for change in self._changes(result)]
        for key in self._gone(results, is_elsewhere):
            changes.append(Change("worse", self._records[key].problem, self._label(key), None, "it has gone"))
        return tuple(changes)

    def update(self, results: Sequence[SolutionResult], is_elsewhere: Callable[[str], bool]) -> None:
        for key in self._gone(results, is_elsewhere):
            del self._records[key]
        for result in results:
            old, new = self._records.get(key := self._key(result.solution)), _record(result)
            # So that the file changes only when something did.
            if (
                old
                and not _clearly_more(new.slowest_s, old.slowest_s)
                and not _clearly_more(old.slowest_s, new.slowest_s)
            ):
                new = new._replace(slowest_s=old.slowest_s)
            self._records[key] = new
            if result.cases:
                self._cases[result.problem] = [case.name for case in result.cases]
        used = {record.problem for record in self._records.values()}
        document = {
            "format": FORMAT,
            "cases": {problem: self._cases[problem] for problem in sorted(used & self._cases.keys())},
            "solutions": {
                key: {
                    name: value
                    for name, value in self._records[key]._asdict().items()
                    if value not in ([], {})
                }
                for key in sorted(self._records, key=natural_key)
            },
        }
        text = json.dumps(document, indent=1, ensure_ascii=False) + "\n"
        write_atomically(self._path, text.encode(errors="backslashreplace"))

    def _read(self) -> None:
        way_out = "Restore it, or remove it and run with --update-baseline."
        try:
            document = json.loads(self._path.read_bytes())
            if int(document["format"]) != FORMAT:
                raise JudgeError(
                    f"{self._path} has format {document['format']}; this judge reads format {FORMAT}"
                )
            self._cases = {problem: list(map(str, names)) for problem, names in document["cases"].items()}
            self._records = {key: _read_record(fields) for key, fields in document["solutions"].items()}
        except json.JSONDecodeError as error:
            raise JudgeError(
                f"{self._path}:{error.lineno}: the baseline is damaged: {error.msg}. {way_out}"
            ) from None
        except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
            raise JudgeError(f"{self._path} is damaged, or is not a baseline. {way_out}") from None

    def _key(self, label: str) -> str:
        return os.path.relpath(label, self._path.parent)

    def _label(self, key: str) -> str:
        return os.path.relpath(self._path.parent / key)

    def _gone(self, results: Sequence[SolutionResult], is_elsewhere: Callable[[str], bool]) -> list[str]:
        present = {self._key(result.solution) for result in results}
        return [key for key in self._records if key not in present and not is_elsewhere(self._label(key))]

    def _changes(self, result: SolutionResult) -> Iterator[Change]:
        def change(kind: Any, message: str, case: str | None = None) -> Change:
            return Change(kind, result.problem, result.solution, case, message)

        old = self._records.get(self._key(result.solution))
        if result.verdict is Verdict.JE:
            return
        if not old or old.problem != result.problem:
            failures = [(case.verdict, case.name) for case in result.cases if case.verdict is not Verdict.AC]
            for verdict, name in failures if result.cases else [(result.verdict, None)]:
                yield change("worse", f"a new solution gets {verdict}", name)
            return
        if Verdict.CE in (old.verdict, result.verdict):
            if old.verdict is not result.verdict:
                yield change(
                    "worse" if result.verdict is Verdict.CE else "better",
                    f"was {old.verdict}, now {result.verdict}",
                )
            return
        known = set(self._cases.get(result.problem, ()))
        excused = False
        for case in result.cases:
            before = old.failures.get(case.name)
            if case.verdict is Verdict.AC:
                if before:
                    yield change("better", f"was {before}, now AC", case.name)
            elif case.name in old.near_limit and _is_near_miss(case):
                excused = True
                yield change(
                    "slower", f"was near the time limit, now just over: {format_time(case.time_s)}", case.name
                )
            elif not before:
                yield change(
                    "worse",
                    f"{'was AC, now' if case.name in known else 'a new case gets'} {case.verdict}",
                    case.name,
                )
        score = _record(result).score
        if score > old.score or (score < old.score and not excused):
            yield change(
                "worse" if score < old.score else "better", f"the score was {old.score:g}, now {score:g}"
            )
        passing = [
            case for case in result.cases if case.verdict is Verdict.AC and case.name not in old.failures
        ]
        slowest = max(
            (case for case in passing if case.name in known), key=lambda case: case.time_s, default=None
        )
        if slowest and _clearly_more(slowest.time_s, old.slowest_s):
            times = f"{format_time(slowest.time_s)}; no case took over {format_time(old.slowest_s)}"
            yield change("slower", f"takes {times}", slowest.name)


def _record(result: SolutionResult) -> _Record:
    passed = [case for case in result.cases if case.verdict is Verdict.AC]
    return _Record(
        result.problem,
        result.verdict,
        round(float(result.score), 6),
        round(max((case.time_s for case in passed), default=0.0), 2),
        {case.name: case.verdict for case in result.cases if case.verdict is not Verdict.AC},
        [case.name for case in passed if case.time_s * OVERRUN > case.limits.time_s],
    )


def _read_record(fields: dict[str, Any]) -> _Record:
    """Through Fraction, which refuses NaN and infinity."""
    return _Record(
        str(fields["problem"]),
        Verdict(fields["verdict"]),
        float(Fraction(fields["score"])),
        float(Fraction(fields["slowest_s"])),
        {name: Verdict(verdict) for name, verdict in fields.get("failures", {}).items()},
        list(map(str, fields.get("near_limit", ()))),
    )


def _is_near_miss(case: CaseResult) -> bool:
    return case.verdict is Verdict.TLE and case.limits.time_s < case.time_s < case.limits.time_s * OVERRUN


def _clearly_more(seconds: float, than: float) -> bool:
    return seconds > than * _CLEARLY_TIMES and seconds > than + _CLEARLY_S
