"""Results as JSON, and back."""

import json
from fractions import Fraction
from io import BytesIO
from pathlib import Path
from typing import Any

from judge.model.errors import JudgeError
from judge.model.limits import Limits
from judge.model.results import BatchResult, CaseResult, DiffRow, Evidence, GroupResult, SolutionResult
from judge.model.verdict import Verdict

FORMAT = 1


def _number(score: Fraction | None) -> int | float | None:
    return None if score is None else int(score) if score.denominator == 1 else float(score)


def _case(case: CaseResult, usual_limits: Limits) -> dict[str, object]:
    fields: dict[str, object] = {
        "name": case.name,
        "verdict": case.verdict,
        "time_s": round(case.time_s, 6),
        "wall_s": round(case.wall_s, 6),
        "memory_bytes": case.memory_bytes,
        "message": case.message,
    }
    if case.limits != usual_limits:
        fields["limits"] = case.limits._asdict()
    if case.share is not None or case.points is not None:
        fields |= {"share": _number(case.share), "points": _number(case.points)}
    if case.cached:
        fields["cached"] = True
    if case.evidence:
        fields["evidence"] = case.evidence._asdict() | {"diff": [row._asdict() for row in case.evidence.diff]}
    return fields


def _solution(result: SolutionResult) -> dict[str, object]:
    def scores(scored: SolutionResult | GroupResult) -> dict[str, object]:
        return scored._asdict() | {"score": _number(scored.score), "max_score": _number(scored.max_score)}

    fields = scores(result) | {"limits": result.limits._asdict(), "groups": list(map(scores, result.groups))}
    del fields["cases"]
    return fields | {"cases": [_case(case, result.limits) for case in result.cases]}


def render_json(batch: BatchResult) -> bytes:
    """One solution to a line."""
    head: dict[str, object] = {"format": FORMAT, "unmatched": batch.unmatched}
    if batch.shard:
        head["shard"] = batch.shard
    if batch.changes is not None:
        head["changes"] = [change._asdict() for change in batch.changes]
    document = BytesIO()
    document.write(f'{json.dumps(head)[:-1]}, "results": ['.encode())
    for position, result in enumerate(batch.results):
        document.write(f"{',' * bool(position)}\n{json.dumps(_solution(result))}".encode())
    document.write(b"\n]}\n")
    return document.getvalue()


def read_json(path: Path) -> BatchResult:
    try:
        document = json.loads(path.read_bytes())
        if int(document["format"]) != FORMAT:
            raise JudgeError(f"{path} has format {document['format']}; this judge reads format {FORMAT}")
        shard = document.get("shard")
        return BatchResult(
            tuple(map(_read_solution, document["results"])),
            tuple(map(str, document.get("unmatched", ()))),
            shard=(int(shard[0]), int(shard[1])) if shard else None,
        )
    except json.JSONDecodeError as error:
        raise JudgeError(f"{path}:{error.lineno}: not valid JSON: {error.msg}") from None
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
        raise JudgeError(f"{path} does not hold results as 'judge grade --json' writes them") from None


def _fraction(number: float | None) -> Fraction | None:
    return None if number is None else Fraction(number).limit_denominator(10**9)


def _read_limits(fields: dict[str, Any], otherwise: Limits) -> Limits:
    if not (limits := fields.get("limits")):
        return otherwise
    return Limits(float(limits["time_s"]), int(limits["memory_bytes"]), int(limits["output_bytes"]))


def _read_scores(fields: dict[str, Any]) -> tuple[Verdict, Fraction, Fraction | None]:
    return (
        Verdict(fields["verdict"]),
        _fraction(fields["score"]) or Fraction(0),
        _fraction(fields["max_score"]),
    )


def _read_solution(fields: dict[str, Any]) -> SolutionResult:
    limits = _read_limits(fields, Limits())
    return SolutionResult(
        str(fields["problem"]),
        str(fields["solution"]),
        *_read_scores(fields),
        tuple(_read_case(case, limits) for case in fields["cases"]),
        str(fields.get("language", "")),
        limits,
        str(fields.get("message", "")),
        tuple(
            GroupResult(str(group["name"]), *_read_scores(group), tuple(map(str, group["blocked_by"])))
            for group in fields.get("groups", ())
        ),
        int(fields.get("skipped", 0)),
        str(fields.get("author", "")),
    )


def _read_case(fields: dict[str, Any], limits: Limits) -> CaseResult:
    evidence = fields.get("evidence")
    return CaseResult(
        str(fields["name"]),
        Verdict(fields["verdict"]),
        float(fields["time_s"]),
        float(fields["wall_s"]),
        int(fields["memory_bytes"]),
        str(fields["message"]),
        _read_limits(fields, limits),
        _fraction(fields.get("share")),
        _fraction(fields.get("points")),
        Evidence(
            str(evidence["input"]),
            int(evidence["input_bytes"]),
            tuple(
                DiffRow(**row | {"skipped_columns": tuple(row["skipped_columns"])})
                for row in evidence["diff"]
            ),
            str(evidence["stderr"]),
        )
        if evidence
        else None,
        bool(fields.get("cached")),
    )
