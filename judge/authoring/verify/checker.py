"""Checking that a checker program or an interactor accepts the answers, and refuses what is plainly wrong."""

import math
import re
from functools import partial
from typing import NamedTuple

from judge.authoring.verify.context import VerifyContext
from judge.checkers.protocols import Ruling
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


class _SpoiltOutput(NamedTuple):
    case: Case
    spoiling: str
    output: bytes


def check_checker(context: VerifyContext) -> Check:
    problem = context.problem
    if not problem.referees or not _checked_cases(problem):
        comparisons = [*problem.checkers, *(case.comparison for case in problem.cases)]
        is_lenient = any(map(problem.searches, problem.cases)) or Comparison("caseless") in comparisons
        summary = "a built-in comparison, lenient on purpose" if is_lenient else "a built-in comparison"
        return Check("checker", Status.PASSED, summary)
    context.progress.begin(f"{problem.name}: trying the checker")
    spoilt = _spoilt_outputs(problem)
    rulings = context.pool.map(partial(_ruling_on, context), spoilt)
    by_spoiling: dict[str, dict[str, Ruling]] = {}
    for each, ruling in zip(spoilt, rulings, strict=True):
        by_spoiling.setdefault(each.spoiling, {})[each.case.name] = ruling
    remarks = []
    if problem.rules.answers_are_outputs and not problem.is_interactive:
        remarks += _refused_answers(context)
    for spoiling, by_case in by_spoiling.items():
        if remark := _remark_on(context, spoiling, by_case):
            remarks.append(remark)
    refused = sum(ruling.verdict is Verdict.WA for ruling in rulings)
    names = " and ".join(referee.source.path.name for referee in problem.referees)
    return concluded("checker", f"{refused} of {len(rulings)} spoilt outputs refused by {names}", remarks)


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


def _spoilt_outputs(problem: Problem) -> list[_SpoiltOutput]:
    cases = list(problem.cases)
    if not problem.is_interactive:
        checked = _checked_cases(problem)
        small = [case for case in checked if case.answer and case.answer.stat().st_size < _LARGE_ANSWER]
        cases = small or checked[:1]
    spoilt = []
    for case in cases[:: math.ceil(len(cases) / _CASES_PROBED)]:
        outputs = (
            {_EMPTY: b"", _NONSENSE: _NONSENSE_BYTES} if problem.is_interactive else _spoilt(_answer(case))
        )
        spoilt += [_SpoiltOutput(case, spoiling, output) for spoiling, output in outputs.items()]
    return spoilt


def _ruling_on(context: VerifyContext, worker: Worker, spoilt: _SpoiltOutput) -> Ruling:
    problem = context.problem
    if not problem.is_interactive:
        return check_output(worker, problem, spoilt.case, spoilt.output)
    player = context.pool.scratch_folder() / "player.py"
    player.write_text(f"import os\nos.write(1, {spoilt.output!r})\n")
    result = judge_case(worker, problem, worker.helper(problem, Source(player)), spoilt.case)
    return Ruling(result.verdict, result.message)


def _remark_on(context: VerifyContext, spoiling: str, rulings: dict[str, Ruling]) -> Remark | None:
    """Only nonsense is never right. Another spoiling is a fault only if every case lets it by."""
    for case, ruling in rulings.items():
        if ruling.verdict is Verdict.JE:
            first_line = ruling.message.partition("\n")[0]
            return Remark(context.strictness, f"{spoiling} on {case} is JE, not WA: {first_line}")
    accepted = [case for case, ruling in rulings.items() if ruling.verdict is Verdict.AC]
    if len(accepted) == len(rulings):
        status = Status.WARNING if spoiling == _LONGER else context.strictness
        where = "every case tried" if len(accepted) > 1 else accepted[0]
        return Remark(status, f"it accepts {spoiling} on {where}")
    if accepted and spoiling in (_NONSENSE, _EMPTY):
        status = Status.WARNING if spoiling == _EMPTY else context.strictness
        return Remark(status, f"it accepts {spoiling} on {accepted[0]}")
    return None
