"""The report of `judge stress`."""

from fractions import Fraction

from judge.files.cleaning import as_text
from judge.model.authoring import Counterexample, StressResult, Trial
from judge.model.limits import format_size, format_time
from judge.model.problem import Problem
from judge.model.results import SolutionResult
from judge.model.verdict import Verdict
from judge.report.case_changes import ungrouped_warning, warning, whole_runs_warning
from judge.report.cause import cause_lines
from judge.report.failure import dialogue_lines, explain, pictures_in, section, text_lines
from judge.report.solution import describe_limits, solution_report, summary_line, title_line, verdict_line
from judge.report.text import Line, counted, paragraph

_EXCERPT_BYTES, _EXCERPT_LINES = 4096, 10
_GUESS = "with no 'input' description or validator, the shrunk input is a guess: check that it is valid"
_UNSTEADY = "it did not fail when run once more: a program is random, or reads unset memory"


def stress_report(problem: Problem, result: StressResult, again: str, width: int) -> list[Line]:
    """`again` is the command that repeats the search."""
    if result.compile_error:
        refused = SolutionResult(problem.name, "", Verdict.CE, Fraction(0), None)
        return solution_report(problem, refused._replace(message=result.compile_error), width)
    contest: Line = [(result.solution, "cyan")]
    if result.against:
        contest.append((f" against {result.against}", ""))
    contest.append((f"  {describe_limits(result.limits or problem.limits)} · seed {result.seed}", "dim"))
    lines = [title_line(problem), contest, [], *whole_runs_warning(problem, width)]
    if not result.counterexample:
        return lines + _passed(result, width)
    lines += _failed(problem, result, result.counterexample, again, width)
    if result.saved_as:
        lines += [[], *ungrouped_warning(problem, [result.saved_as], width)]
        lines.append([("✓ Saved", "bold green"), (f" as the case {result.saved_as}", "")])
    return lines


def _passed(result: StressResult, width: int) -> list[Line]:
    search, lines = result.search, []
    if search.too_slow_from:
        words = f"{result.against} is too slow for sizes {search.too_slow_from} to 100: left out"
        lines = warning(words, width)
    elif search.exhausted:
        lines = warning("stopped early: no more valid inputs turn up that have not been tried", width)
    tried = f"{counted(search.passed, 'input')} up to size {search.largest_size} of 100"
    facts = [f"{tried} in {format_time(search.seconds)}"]
    return [*lines, summary_line(True, "No failure found", "green", facts)]


def _failed(
    problem: Problem, result: StressResult, example: Counterexample, again: str, width: int
) -> list[Line]:
    name, progress = "a random input", "no further"
    if example.shrunk.input != example.found.input:
        name = "a shrunk input"
        progress = f"from {format_size(len(example.found.input))} to {format_size(len(example.shrunk.input))}"
    progress += ", in 1 try" if example.tries == 1 else f", in {example.tries:,} tries"
    if example.ran_out_of_time:
        progress += "; the time for it ran out"

    lines = explained_trial(problem, example.shrunk, name, width)
    lines += dialogue_lines(result.explanation.dialogue, width)
    if example.is_guess:
        lines += section("before shrinking", excerpt_lines(example.found.input, width))
    lines += [[], *paragraph([("  found by   ", "dim")], result.found_by or "", width)]
    if example.tries:
        lines += paragraph([("  shrunk     ", "dim")], progress, width)
    lines.append([("  again      ", "dim"), (again, "cyan")])
    if example.is_guess:
        lines += warning(_GUESS, width)
    if not example.is_steady:
        lines += warning(_UNSTEADY, width)
    summary = verdict_line(example.shrunk.result.verdict, [f"in round {result.round:,}"])
    lines += [[], summary, *cause_lines(result.explanation.cause, result.explanation.warnings, width)]
    for note in result.explanation.notes:
        lines += warning(note, width)
    return lines


def explained_trial(problem: Problem, trial: Trial, name: str, width: int) -> list[Line]:
    lines = explain(trial.result._replace(name=name), width, pictures_in(problem, trial.input))
    if not trial.result.evidence:
        lines += section("input", excerpt_lines(trial.input, width))
    elif trial.answer is not None and not trial.result.evidence.diff:
        lines += section("expected", excerpt_lines(trial.answer, width))
    return lines


def excerpt_lines(data: bytes, width: int) -> list[Line]:
    is_cut = len(data) > _EXCERPT_BYTES
    return text_lines(as_text(data[:_EXCERPT_BYTES], is_cut), len(data), width, _EXCERPT_LINES, is_cut)
