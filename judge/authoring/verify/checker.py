"""Checking that a checker program or an interactor accepts the answers, and refuses what is plainly wrong."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from judge.authoring.verify.context import VerifyContext
from judge.files.cleaning import read_clean
from judge.judging.case import judge_case
from judge.judging.case_data import CaseData
from judge.judging.checking import check_output
from judge.judging.known_results import case_key, rules_digest
from judge.model.checks import Check, Remark, Status, concluded
from judge.model.problem import Case, Comparison, Problem
from judge.model.source import Source
from judge.model.verdict import Verdict
from judge.running.worker import Worker

_CASES_PROBED = 8
_LARGE_ANSWER = 1 << 20
_NONSENSE_BYTES = b"?! no answer \xff\xfe\n"
_EMPTY, _NONSENSE, _LONGER = "an empty output", "an output of nonsense", "the answer with more after it"


class _SpoiledOutput(NamedTuple):
    spoiling: str
    case: str
    verdict: Verdict
    message: str


def check_checker(context: VerifyContext) -> Check:
    problem = context.problem
    if not problem.referees or not _checked_cases(problem):
        comparisons = [*problem.checkers, *(case.comparison for case in problem.cases)]
        is_lenient = any(map(problem.searches, problem.cases)) or Comparison("caseless") in comparisons
        return Check(
            "checker", Status.PASSED, f"a built-in comparison{', lenient on purpose' if is_lenient else ''}"
        )
    context.progress.begin(f"{problem.name}: trying the checker")
    remarks, outcomes = [], []
    if problem.is_interactive:
        outcomes += _try_bad_player(context, _EMPTY, b"")
        outcomes += _try_bad_player(context, _NONSENSE, _NONSENSE_BYTES)
    else:
        outcomes += _try_spoilt_outputs(context)
        if problem.rules.answers_are_outputs:
            remarks += _refused_answers(context)
    for spoiling in dict.fromkeys(outcome.spoiling for outcome in outcomes):
        if remark := _remark_on(context, spoiling, [each for each in outcomes if each.spoiling == spoiling]):
            remarks.append(remark)
    refused = sum(outcome.verdict is Verdict.WA for outcome in outcomes)
    names = " and ".join(referee.source.path.name for referee in problem.referees)
    return concluded("checker", f"{refused} of {len(outcomes)} spoilt outputs refused by {names}", remarks)


def _refused_answers(context: VerifyContext) -> list[Remark]:
    problem = context.problem
    subject = f"answers under {rules_digest(context.pool.worker, problem)}"
    approved = context.cache.values(subject)
    status = Status.FAILED if problem.authoring.reference else Status.WARNING

    def examine(worker: Worker, case: Case) -> Remark | None:
        with CaseData(problem, case) as data:
            key = case_key(case, data.digest())
        if approved.get(key):
            return None
        ruling = check_output(worker, problem, case, _answer(case))
        context.cache.put(subject, key, ruling.verdict is Verdict.AC)
        if ruling.verdict is Verdict.AC:
            return None
        return Remark(status, f"it does not accept the answer of {case.name}: {ruling.message}")

    return [remark for remark in context.pool.map(examine, _checked_cases(problem)) if remark]


def _checked_cases(problem: Problem) -> list[Case]:
    """The others have a comparison of their own, or leave stdout alone."""
    return [case for case in problem.cases if case.checks_stdout and not case.comparison]


def _answer(case: Case) -> bytes:
    return read_clean(case.answer) if case.answer else b""


def _spread(cases: Sequence[Case]) -> Sequence[Case]:
    return cases[:: math.ceil(len(cases) / _CASES_PROBED)]


def _spoilt(answer: bytes) -> dict[str, bytes]:
    outputs = {
        _NONSENSE: _NONSENSE_BYTES,
        "the answer with other numbers": re.sub(rb"(?<![\w.])\d+", rb"9137\g<0>", answer),
        _LONGER: answer + b"\n42 more\n",
    }
    ends = [token.end() for token in re.finditer(rb"\S+", answer)]
    if ends:
        outputs[_EMPTY] = b""
    if len(ends) > 1:
        outputs["the first half of the answer"] = answer[: ends[len(ends) // 2 - 1]] + b"\n"
    return {spoiling: output for spoiling, output in outputs.items() if output != answer}


def _try_spoilt_outputs(context: VerifyContext) -> list[_SpoiledOutput]:
    problem = context.problem
    checked = _checked_cases(problem)
    small = [case for case in checked if case.answer and case.answer.stat().st_size < _LARGE_ANSWER]

    def attempt(worker: Worker, spoilt: tuple[Case, str, bytes]) -> _SpoiledOutput:
        case, spoiling, output = spoilt
        ruling = check_output(worker, problem, case, output)
        return _SpoiledOutput(spoiling, case.name, ruling.verdict, ruling.message)

    cases = _spread(small or checked[:1])
    spoilt = [(case, how, output) for case in cases for how, output in _spoilt(_answer(case)).items()]
    return context.pool.map(attempt, spoilt)


def _try_bad_player(context: VerifyContext, spoiling: str, output: bytes) -> list[_SpoiledOutput]:
    problem, script = context.problem, context.pool.scratch_folder() / "player.py"
    script.write_text(f"import os\nos.write(1, {output!r})\n")

    def attempt(worker: Worker, case: Case) -> _SpoiledOutput:
        result = judge_case(worker, problem, worker.helper(problem, Source(script)), case)
        return _SpoiledOutput(spoiling, case.name, result.verdict, result.message)

    return context.pool.map(attempt, _spread(problem.cases))


def _remark_on(context: VerifyContext, spoiling: str, outcomes: Sequence[_SpoiledOutput]) -> Remark | None:
    """Only nonsense is never right. Another spoiling is a fault only if every case lets it by."""
    for outcome in outcomes:
        if outcome.verdict is Verdict.JE:
            first_line = outcome.message.partition("\n")[0]
            return Remark(context.strictness, f"{spoiling} on {outcome.case} is JE, not WA: {first_line}")
    accepted = [outcome.case for outcome in outcomes if outcome.verdict is Verdict.AC]
    if len(accepted) == len(outcomes):
        status = Status.WARNING if spoiling == _LONGER else context.strictness
        where = "every case tried" if len(accepted) > 1 else accepted[0]
        return Remark(status, f"it accepts {spoiling} on {where}")
    if accepted and spoiling in (_NONSENSE, _EMPTY):
        status = Status.WARNING if spoiling == _EMPTY else context.strictness
        return Remark(status, f"it accepts {spoiling} on {accepted[0]}")
    return None
