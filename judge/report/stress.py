"""The report of `judge stress`."""

from fractions import Fraction

from judge.authoring.random_inputs import describe_recipe
from judge.authoring.stress.differential import Bout, Duel
from judge.authoring.stress.run import Failure
from judge.authoring.stress.search import Plan, Tally
from judge.model.limits import format_size, format_time
from judge.model.problem import Problem
from judge.model.results import Evidence, SolutionResult
from judge.model.verdict import Verdict
from judge.report.failure import explain, section, text_lines
from judge.report.progress import paragraph
from judge.report.screen import VERDICT_STYLES
from judge.report.solution import describe_limits, solution_report
from judge.report.text import Line, counted, escape_controls

_EXCERPT_BYTES, _EXCERPT_LINES = 4096, 10
_LARGEST_DRAWN = 1 << 16


def stress_heading(duel: Duel, solution: str, plan: Plan) -> list[Line]:
    problem = duel.problem
    against = f" against {escape_controls(duel.trusted.path.name)}" if duel.trusted else ""
    return [
        [(escape_controls(problem.name), "bold"), (f"  {escape_controls(problem.title)}", "")],
        [
            (escape_controls(solution), "cyan"),
            (against, ""),
            (f"  {describe_limits(duel.limits)} · seed {plan.seed}", "dim"),
        ],
        [],
    ]


def build_failure_report(problem: Problem, words: str, width: int) -> list[Line]:
    result = SolutionResult(problem.name, "", Verdict.CE, Fraction(0), None, message=words)
    return solution_report(problem, result, width)


def passed_report(duel: Duel, tally: Tally, width: int) -> list[Line]:
    lines: list[Line] = []
    if tally.too_slow_from and duel.trusted:
        words = f"{duel.trusted.path.name} is too slow for sizes {tally.too_slow_from} to 100: left out"
        lines += _warning(words, width)
    elif tally.exhausted:
        lines += _warning("stopped early: no more valid inputs turn up that have not been tried", width)
    facts = (
        f" · {counted(tally.passed, 'input')} up to size {tally.largest_size} in {format_time(tally.seconds)}"
    )
    return [*lines, [("✓ No failure found", "bold green"), (facts, "")]]


def failure_report(duel: Duel, failure: Failure, width: int, again: str) -> list[Line]:
    find, (bout, tries, ran_out_of_time) = failure.find, failure.shrunk
    lines = _explained(duel, bout, "a shrunk input" if bout is not find.bout else "a random input", width)
    if failure.is_guess:
        lines += section("before shrinking", _excerpt(find.bout.data, width))
    lines += [[], *paragraph([("  found by   ", "dim")], describe_recipe(find.recipe), width)]
    if tries:
        sizes = f"from {format_size(len(find.bout.data))} to {format_size(len(bout.data))}"
        outcome = "no further" if bout is find.bout else sizes
        ending = "; the time for it ran out" * ran_out_of_time
        lines += paragraph(
            [("  shrunk     ", "dim")],
            f"{outcome}, in {tries:,} {'try' if tries == 1 else 'tries'}{ending}",
            width,
        )
    lines.append([("  again      ", "dim"), (escape_controls(again), "cyan")])
    if failure.is_guess:
        words = (
            "with no 'input' description or validator, the shrunk input is a guess: check that it is valid"
        )
        lines += _warning(words, width)
    if not failure.is_steady:
        lines += _warning(
            "it did not fail when run once more: a program is random, or reads unset memory", width
        )
    verdict = bout.result.verdict
    return [
        *lines,
        [],
        [
            (f"✗ {verdict}  {verdict.meaning}", VERDICT_STYLES[verdict]),
            (f" · in round {find.round + 1:,}", ""),
        ],
    ]


def _explained(duel: Duel, bout: Bout, name: str, width: int) -> list[Line]:
    description, result = duel.problem.description, bout.result
    pictures = description.pictures(bout.data) if description and len(bout.data) < _LARGEST_DRAWN else []
    evidence = result.evidence or Evidence(
        bout.data[:_EXCERPT_BYTES].decode(errors="replace"), len(bout.data)
    )
    lines = explain(result._replace(name=name, evidence=evidence), width, pictures)
    if bout.answer is not None and not evidence.diff and result.verdict is not Verdict.JE:
        lines += section("expected", _excerpt(bout.answer, width))
    return lines


def _excerpt(data: bytes, width: int) -> list[Line]:
    return text_lines(data[:_EXCERPT_BYTES].decode(errors="replace"), len(data), width, _EXCERPT_LINES)


def _warning(words: str, width: int) -> list[Line]:
    return paragraph([("  ! ", "bold yellow")], words, width)
