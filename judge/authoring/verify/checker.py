"""Checking that a checker program or an interactor accepts the answers, and refuses what is plainly wrong."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from judge.authoring.verify.approval_cache import Approvals
from judge.authoring.verify.findings import house_rule
from judge.checkers.protocols import Ruling
from judge.files.cleaning import read_clean
from judge.judging.case import judge_case
from judge.judging.checking import check_output
from judge.judging.known_results import rules_digest
from judge.model.checks import Check, Remark, Status, concluded
from judge.model.problem import Case, Problem
from judge.model.progress import Progress
from judge.model.source import Source
from judge.model.verdict import Verdict
from judge.running.pool import Pool
from judge.running.worker import Worker

_CASES_PROBED = 8
_LARGE_ANSWER = 1 << 20
_NONSENSE = b"?! no answer \xff\xfe\n"


class _Spoiling(NamedTuple):
    name: str
    spoil: Callable[[bytes], bytes]
    serious: bool = True
    never_right: bool = False
    """The others may happen to give another right answer, so they count only if every case lets them by."""


def _with_other_numbers(answer: bytes) -> bytes:
    return re.sub(rb"(?<![\w.])\d+", lambda number: b"9137" + number[0], answer)


def _first_half(answer: bytes) -> bytes:
    ends = [token.end() for token in re.finditer(rb"\S+", answer)]
    return answer[: ends[len(ends) // 2 - 1]] + b"\n" if len(ends) > 1 else answer


_EMPTY = _Spoiling("an empty output", lambda answer: b"" if answer.strip() else answer)
_JUNK = _Spoiling("an output of nonsense", lambda _: _NONSENSE, never_right=True)
_SPOILINGS = (
    _EMPTY,
    _JUNK,
    _Spoiling("the answer with other numbers", _with_other_numbers),
    _Spoiling("the first half of the answer", _first_half),
    _Spoiling("the answer with more after it", lambda answer: answer + b"\n42 more\n", serious=False),
)
_Outcome = tuple[_Spoiling, Case, Ruling]


def check_checker(pool: Pool, problem: Problem, approvals: Approvals, progress: Progress) -> Check:
    if not problem.referees:
        return Check("checker", Status.PASSED, "a built-in comparison")
    progress.begin("trying the checker")
    remarks = []
    if problem.interactor or problem.passes > 1:
        outcomes = _try_bad_players(pool, problem)
    else:
        remarks = _refused_answers(pool, problem, approvals)
        outcomes = _try_spoilt_outputs(pool, problem)
    for spoiling in _SPOILINGS:
        remarks += _remarks_on(problem, [outcome for outcome in outcomes if outcome[0] is spoiling])
    refused = sum(ruling.verdict is Verdict.WA for _, _, ruling in outcomes)
    names = " and ".join(each.source.path.name for each in problem.referees)
    return concluded("checker", f"{refused} of {len(outcomes)} spoilt outputs refused by {names}", remarks)


def _spread(cases: Sequence[Case]) -> Sequence[Case]:
    return cases[:: -(-len(cases) // _CASES_PROBED)]


def _refused_answers(pool: Pool, problem: Problem, approvals: Approvals) -> list[Remark]:
    if not problem.is_ours:
        return []  # There an answer file is only a note to the checker.
    rules = ("answers", rules_digest(pool.worker, problem))

    def complaint(worker: Worker, case: Case) -> str:
        def ask() -> str:
            ruling = check_output(worker, problem, case, _answer(case))
            return "" if ruling.verdict is Verdict.AC else ruling.message

        return approvals.complaint(rules, case, ask)

    status = Status.FAILED if problem.reference else Status.WARNING
    return [
        Remark(status, f"it does not accept the answer of {case.name}: {words}")
        for case, words in zip(problem.cases, pool.map(complaint, problem.cases), strict=True)
        if words
    ]


def _answer(case: Case) -> bytes:
    return read_clean(case.answer) if case.answer else b""


def _try_spoilt_outputs(pool: Pool, problem: Problem) -> list[_Outcome]:
    small = [case for case in problem.cases if case.answer and case.answer.stat().st_size < _LARGE_ANSWER]

    def attempt(worker: Worker, case: Case) -> list[_Outcome]:
        answer = _answer(case)
        outputs = ((spoiling, spoiling.spoil(answer)) for spoiling in _SPOILINGS)
        return [
            (spoiling, case, check_output(worker, problem, case, output))
            for spoiling, output in outputs
            if output != answer
        ]

    return [outcome for each in pool.map(attempt, _spread(small or problem.cases[:1])) for outcome in each]


def _try_bad_players(pool: Pool, problem: Problem) -> list[_Outcome]:
    folder = pool.scratch_folder()
    players = {_EMPTY: Source(folder / "silent.py"), _JUNK: Source(folder / "babbling.py")}
    players[_EMPTY].path.write_text("pass\n")
    players[_JUNK].path.write_text(f"import os\nos.write(1, {_NONSENSE!r})\n")

    def attempt(worker: Worker, trial: tuple[_Spoiling, Case]) -> _Outcome:
        spoiling, case = trial
        player = worker.helper(problem._replace(includes=()), players[spoiling])
        result = judge_case(worker, problem, player, case)
        return spoiling, case, Ruling(result.verdict, result.message)

    return pool.map(attempt, [(spoiling, case) for spoiling in players for case in _spread(problem.cases)])


def _remarks_on(problem: Problem, outcomes: Sequence[_Outcome]) -> list[Remark]:
    """On all the outcomes of one way of spoiling."""
    for spoiling, case, ruling in outcomes:
        if ruling.verdict is Verdict.JE:
            words = ruling.message.partition("\n")[0]
            return [Remark(house_rule(problem), f"{spoiling.name} on {case.name} is JE, not WA: {words}")]
    accepted = [outcome for outcome in outcomes if outcome[2].verdict is Verdict.AC]
    if not accepted:
        return []
    spoiling, case, _ = accepted[0]
    always = len(accepted) == len(outcomes)
    if not (always or spoiling.never_right or spoiling is _EMPTY):
        return []
    serious = spoiling.never_right or (always and spoiling.serious)
    where = "every case tried" if always and len(outcomes) > 1 else case.name
    return [
        Remark(house_rule(problem) if serious else Status.WARNING, f"it accepts {spoiling.name} on {where}")
    ]
