"""The report of `judge try`."""

from judge.model.limits import format_size, format_time
from judge.model.results import Evidence, Tryout
from judge.model.verdict import Verdict
from judge.report.cause import cause_lines, note_lines
from judge.report.failure import dialogue_lines, section, side_by_side, stream_lines
from judge.report.solution import verdict_line
from judge.report.text import Line, indented, unwrapped


def tryout_report(tryout: Tryout, keep: str, width: int) -> list[Line]:
    """`keep` is the command that adds the input to the problem's cases."""
    run, found = tryout.run, tryout.explanation
    if not run:
        return [*section("the compiler says", unwrapped(tryout.compile_error))[1:], [], _summary(tryout)]
    evidence = run.evidence or Evidence()
    lines = dialogue_lines(found.dialogue, width, is_whole=True)
    if not lines:
        lines = section("stdout", unwrapped(evidence.output) if evidence.output else [[("(empty)", "dim")]])
    lines += stream_lines("stderr", evidence.stderr, width, is_whole=True)
    if tryout.answer is not None:
        lines += section("the reference's answer", unwrapped(tryout.answer))
    if evidence.diff:
        lines += [[], *side_by_side(evidence.diff, width)]

    facts: list[Line] = []
    if tryout.valid:
        facts += indented("The input is valid.", width, "green")
    if tryout.unjudged:
        facts += indented(tryout.unjudged, width, "yellow")
    if run.verdict is not Verdict.AC and run.message:
        facts += indented(run.message, width)
    if keep:
        facts.append([("  keep it as a case: ", "dim"), (keep, "cyan")])
    if facts:
        lines += [[], *facts]
    lines += [[], _summary(tryout), *cause_lines(found.cause, found.warnings, width)]
    return lines[1:] + note_lines(found.notes, width)


def _summary(tryout: Tryout) -> Line:
    verdict, run = tryout.verdict, tryout.run
    facts = [f"{format_time(run.time_s)}, {format_size(run.memory_bytes)}"] if run else []
    if verdict is None:
        return [("Ended with status 0", "bold"), *((f" · {fact}", "") for fact in facts)]
    return verdict_line(verdict, facts)
