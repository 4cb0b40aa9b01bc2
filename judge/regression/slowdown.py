"""Whether a solution that has changed takes more time or memory than its earlier self."""

from collections.abc import Iterator

from judge.judging.batch import Entry
from judge.model.errors import JudgeError
from judge.model.limits import MIB, format_size
from judge.model.results import Change, SolutionResult
from judge.model.verdict import Verdict
from judge.running.worker import Worker
from judge.timing.ratios import confirmed_slowdown
from judge.timing.turns import rounds, slowest_cases
from judge.toolchain.bundle import Bundle

_HARMLESS_S = 0.01
"""So much more on each case is never a failure, since an import can cost it."""
_MUCH_MORE_MEMORY, _HARMLESS_BYTES = 1.5, 16 * MIB


def changes_in_cost(
    worker: Worker,
    entry: Entry,
    result: SolutionResult,
    earlier: Bundle,
    old: SolutionResult,
    ref: str,
    allowed: float,
) -> Iterator[Change]:
    """`old` is the result of the `earlier` bundle. Only cases that both passed count, by content."""
    passed = {case.digest: case for case in old.cases if case.verdict is Verdict.AC}
    shared = [case for case in result.cases if case.verdict is Verdict.AC and case.digest in passed]
    if not shared:
        return
    old = old._replace(cases=tuple(passed[case.digest]._replace(name=case.name) for case in shared))
    change = Change("slower", result.problem, result.solution, None, "")
    was, now = old.memory_bytes, max(case.memory_bytes for case in shared)
    if now > max(_MUCH_MORE_MEMORY * was, was + _HARMLESS_BYTES):
        yield change._replace(
            message=f"takes {format_size(now)} of memory, and took {format_size(was)} at {ref}"
        )

    problem, cases = entry.problem, slowest_cases(entry.problem, [old, result])
    old_s = sum(each.time_s for each in old.cases if each.name in {case.name for case in cases})
    least = 1 + _HARMLESS_S * len(cases) / max(old_s, _HARMLESS_S / 100)
    try:
        programs = [(f"its version at {ref}", worker.build(problem, earlier))]
        programs.append(("it", worker.build(problem, entry.bundle(worker))))
        ratio = confirmed_slowdown(rounds(worker, problem, programs, cases), max(allowed, least))
    except JudgeError as error:
        yield change._replace(message=f"its speed is unknown: {error}")
        return
    if ratio:
        words = (
            f"{ratio.value - 1:.0%} slower than at {ref} ({ratio.low - 1:.0%} to {ratio.high - 1:.0%}) "
            f"on case {' + '.join(case.name for case in cases)}; {100 * (allowed - 1):g}% is allowed"
        )
        yield change._replace(kind="worse", message=words)
