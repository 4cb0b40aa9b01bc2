"""Results as JSON, and back."""

import json
import os
from io import BytesIO
from pathlib import Path
from typing import Any

from judge.files.versioned import read_versioned_json
from judge.model.codec import decode, encode
from judge.model.limits import KIB
from judge.model.plan import PlanRow
from judge.model.results import UNFINISHED, BatchResult, CaseResult, SolutionResult
from judge.model.students import Attempt
from judge.model.verdict import Verdict

FORMAT = 1


def render_command_json(command: str, result: object) -> bytes:
    """Renders the result of a command that gives no batch."""
    document = {"format": FORMAT, "command": command} | encode(result)
    return json.dumps(document, indent=1).encode() + b"\n"


def render_json(batch: BatchResult) -> bytes:
    """Each solution takes one line, so that only one is ever held as a tree."""
    head = {"format": FORMAT, "unmatched": []} | encode(batch._replace(results=()), sparse=True)
    del head["results"]
    document = BytesIO()
    document.write(json.dumps(head).removesuffix("}").encode() + b', "results": [')
    separator = b"\n"
    for result in batch.results:
        fields = encode(result._replace(cases=()))
        del fields["cases"]
        defaults = CaseResult._field_defaults | {"limits": result.limits}
        fields["cases"] = [_case_fields(case, defaults) for case in result.cases]
        document.write(separator + json.dumps(fields).encode())
        separator = b",\n"
    document.write(b"\n]}\n")
    return document.getvalue()


def _case_fields(case: CaseResult, defaults: dict[str, Any]) -> dict[str, Any]:
    """The manual promises the first six fields; the others are written where they say something."""
    fields: dict[str, Any] = {
        "name": case.name,
        "verdict": case.verdict,
        "time_s": round(case.time_s, 6),
        "wall_s": round(case.wall_s, 6),
        "memory_bytes": case.memory_bytes,
        "message": case.message,
    }
    if case.share is not None or case.points is not None:
        fields |= {"share": encode(case.share), "points": encode(case.points)}
    for name, value in zip(case._fields, case, strict=True):
        if name not in fields and value != defaults[name]:
            fields[name] = encode(value)
    return fields


def read_json(path: Path) -> BatchResult:
    return read_versioned_json(path, FORMAT, _read_batch, "what 'judge grade --json' writes")


def _read_batch(document: dict[str, Any]) -> BatchResult:
    batch = decode(BatchResult, document | {"results": []})
    results = tuple(map(_read_solution, document["results"]))
    problems = {result.solution: result.problem for result in results}
    rows = [_row_of_place(place, problems) for place in document.get("places", ())]
    return batch._replace(results=results, plan=batch.plan or tuple(rows))


def _row_of_place(place: dict[str, str], problems: dict[str, str]) -> PlanRow:
    """An earlier release stored, in place of a plan, where each entry and each unused file lay."""
    root, solution = place["path"], place.get("solution", "")
    row = PlanRow(os.path.join(root, place["file"]).removeprefix("./"), "", "", "unused", "", root)
    if solution not in problems:
        return row
    return row._replace(problem=problems[solution], role="entry", attempt=Attempt(solution))


def _read_solution(fields: dict[str, Any]) -> SolutionResult:
    for case in fields["cases"]:
        case.setdefault("limits", fields["limits"])
        # Earlier releases did not say whether the input was cut short.
        if evidence := case.get("evidence"):
            evidence.setdefault("truncated", evidence["input_bytes"] > 2 * KIB)
    result = decode(SolutionResult, fields)
    if any(min(case.limits) <= 0 for case in result.cases):
        raise ValueError("a limit must be above 0")
    # Earlier releases gave a score where it meant nothing.
    if result.outcome in (Verdict.JE, UNFINISHED):
        return result._replace(score=None)
    return result
