"""No field of a result is lost on its way through JSON."""

import json
from fractions import Fraction

import pytest

import judge
from judge.model.cause import Cause, Turn
from judge.model.codec import decode, encode
from judge.model.limits import Limits
from judge.model.marks import Assignment, MarkChange
from judge.model.plan import PlanRow, ProblemSet
from judge.model.results import (
    BatchResult,
    CaseResult,
    Change,
    DiffRow,
    Evidence,
    GroupResult,
    SolutionResult,
)
from judge.model.students import Student
from judge.model.verdict import Verdict
from judge.report.json_results import read_json, render_json

THIRD = Fraction(1, 3)
ROW = DiffRow(1, "a", None, True, (2, 3))
EVIDENCE = Evidence("1 2", 99, (ROW,), "oops", True, "3", (Turn("solution", "? 1"),), "a.c x", (("x", "1"),))
EVIDENCE = EVIDENCE._replace(has_input=False)
CASE = CaseResult("1", Verdict.RE, 0.5, 0.75, 9, "m", Limits(7), THIRD, THIRD, EVIDENCE, True, True, "d", -9)
CASE = CASE._replace(earned=THIRD, worth=THIRD, description="d", hint="h", without_newline=True)
CAUSE = Cause("index", "1", "a.c", 3, "m", "a[9]")
GROUP = GroupResult("g", None, None, THIRD, ("f",))
RESULT = SolutionResult(
    "p", "s", Verdict.RE, THIRD, None, (CASE,), "c", Limits(3), "m", (GROUP,), 1, "a", "d", ("2",)
)._replace(files=("a.c",), cause=CAUSE, warnings=("w",), shrunk=CASE, notes=("n",), symptom=CAUSE)
BATCH = BatchResult((RESULT,), ("x",), (Change("worse", "p", "s", None, "m"),), (1, 2), ("n",), True)
BATCH = BATCH._replace(
    problems=ProblemSet({"p": THIRD}, True),
    plan=(PlanRow("c/a/s", "a", "p", "entry", "r", "c"),),
    students=(Student("a", total=THIRD),),
    out_of=THIRD,
    not_on_roster=("a",),
    mark_changes=(MarkChange("a", "1", "2"),),
    assignment=Assignment({"p": THIRD}, "last", "2027-01-15", THIRD, True, {"a": 1}, {"a": {"": THIRD}}),
)

RELEASED = """{"format": 1, "unmatched": [], "results": [
{"problem": "p", "solution": "a.py", "verdict": "JE", "score": 0, "max_score": 100, "language": "python",
 "limits": {"time_s": 1.0, "memory_bytes": 64, "output_bytes": 64}, "message": "", "skipped": 0, "author": "",
 "groups": [{"name": "g", "verdict": "WA", "score": 0.5, "max_score": 100, "blocked_by": []}],
 "cases": [{"name": "1", "verdict": "WA", "time_s": 0.01, "wall_s": 0.02, "memory_bytes": 9, "message": "no",
  "share": 0.5, "points": null, "evidence": {"input": "1", "input_bytes": 5000, "stderr": "", "diff": []}}]}
]}"""


def test_the_examples_use_every_field():
    for value in (ROW, EVIDENCE, CASE, GROUP, RESULT, BATCH):
        assert tuple(encode(value, sparse=True)) == value._fields


def test_results_come_back_as_they_were(tmp_path):
    (tmp_path / "j").write_bytes(render_json(BATCH))
    assert read_json(tmp_path / "j") == BATCH
    fine = CASE._replace(share=Fraction("0.1234567890123456789"))
    assert decode(CaseResult, json.loads(json.dumps(encode(fine, sparse=True, exact=True)))) == fine


def test_results_of_the_first_release_open(tmp_path):
    (tmp_path / "j").write_text(RELEASED)
    (result,) = judge.merge(tmp_path / "j").results
    (case,) = result.cases
    assert (result.score, result.groups[0].score, case.share) == (None, Fraction(1, 2), Fraction(1, 2))
    assert (case.limits, case.evidence.truncated) == (Limits(1.0, 64, 64), True)


@pytest.mark.parametrize(
    ("sound", "damaged"),
    [('"a.py"', "7"), ("0.01", "NaN"), ('"JE"', '"OK"'), ('"diff": []', '"diff": "x"'), ("1.0", "0")],
)
def test_a_value_that_cannot_be_is_refused(tmp_path, sound, damaged):
    (tmp_path / "j").write_text(RELEASED.replace(sound, damaged))
    with pytest.raises(judge.JudgeError, match="is damaged"):
        judge.merge(tmp_path / "j")
