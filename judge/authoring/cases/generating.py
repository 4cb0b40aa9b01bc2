"""Rebuilding the cases that the spec lists under `generate`.

A record beside the cases holds the digests of the files that were generated. Only a file that still has its
recorded digest may be rewritten or removed, so a person's work is never lost.
"""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from judge.authoring.cases.adding import answered, blaming
from judge.authoring.cases.case_folder import CaseFolder, check_writable
from judge.authoring.context import Context
from judge.authoring.random_inputs import SEEDS_APART, digest, valid_input
from judge.files.atomic import clear_dead_drafts, write_atomically
from judge.files.cleaning import read_clean
from judge.files.names import natural_key
from judge.files.versioned import read_versioned_json
from judge.judging.prepare import build_referees
from judge.model.authoring import GeneratedCase
from judge.model.errors import JudgeError, some
from judge.model.problem import Case, Recipe
from judge.running.worker import Worker

_RECORD, _FORMAT = ".generated.json", 1
_FEWEST_TO_VARY, _MOST_REDRAWS = 4, 12


class _Digests(NamedTuple):
    """A file that is absent has None."""

    input: str | None = None
    answer: str | None = None


def generate_cases(context: Context, only_check: bool = False) -> list[GeneratedCase]:
    """Raise JudgeError, with nothing written, if a person's case is in the way."""
    problem = context.problem
    check_writable(problem, only_check)
    folder = CaseFolder(problem)
    record = _read_record(folder.root / _RECORD)
    if not problem.authoring.recipes and not record:
        raise JudgeError(
            f"{problem.name} lists no cases to generate. "
            "In problem.yaml, add 'generate: {random: {count: 20}}'."
        )
    made, refused_draws = _make(context)
    drafts = {draft.name: draft for draft in made}
    cases = []
    for name, draft in drafts.items():
        case = _compared(folder, draft, record.get(name, _Digests()))
        cases.append(case._replace(refused_draws=refused_draws[name]))
    for name in sorted(record.keys() - drafts.keys(), key=natural_key):
        found = _digests(*folder.files_of(name))
        if any(found) and _is_untouched(found, record[name]):
            cases.append(GeneratedCase(name, "dropped"))
    if only_check:
        return cases
    if foreign := [case.name for case in cases if case.state == "foreign"]:
        raise JudgeError(
            f"added or edited by hand, and not as problem.yaml generates: {some(foreign)}\n"
            "Rename each to keep it, or delete it. Nothing was written."
        )
    _apply(folder, cases, drafts, record)
    return cases


def _make(context: Context) -> tuple[list[Case], dict[str, int]]:
    """Return drafts of the cases, and how many draws the validators refused for each."""
    problem, description = context.problem, context.problem.authoring.description
    recipes = problem.authoring.recipes
    build_referees(context.pool, problem)
    seen: set[bytes] = set()
    refused_draws: dict[str, int] = {}

    def draft_of(worker: Worker, recipe: Recipe) -> Case:
        limited = problem.with_authoring(description=description and description.for_case(recipe.name))
        with blaming(recipe.name):
            data, refused_draws[recipe.name] = valid_input(worker, limited, recipe, seen)
        return context.draft(recipe.name, data)

    def answer(worker: Worker, draft: Case) -> Case:
        with blaming(draft.name):
            return answered(worker, problem, draft)

    inputs = context.map("generating", draft_of, recipes)
    # Repeats are made again in order, so that the outcome is the same with any number of jobs.
    for position, recipe in enumerate(recipes):
        if not recipe.generator and digest(inputs[position].input.read_bytes()) in seen:
            inputs[position] = draft_of(context.pool.worker, recipe)
        seen.add(digest(inputs[position].input.read_bytes()))
    cases = context.map("answering", answer, inputs)

    def with_another_answer(worker: Worker, position: int) -> Case:
        recipe, case = recipes[position], cases[position]
        for redraw in range(1, _MOST_REDRAWS + 1):
            seed = recipe.seed + redraw * (1000 * SEEDS_APART + 1)
            other = answer(worker, draft_of(worker, recipe._replace(seed=seed)))
            if _digests(other.answer) != _digests(case.answer):
                return other
        return case

    positions = _with_too_common_answer(recipes, cases)
    others = context.map("looking for other answers", with_another_answer, positions)
    for position, case in zip(positions, others, strict=True):
        if digest(case.input.read_bytes()) not in seen:
            seen.add(digest(case.input.read_bytes()))
            cases[position] = case
    return cases, refused_draws


def _with_too_common_answer(recipes: Sequence[Recipe], cases: Sequence[Case]) -> list[int]:
    """Pick the cases to draw again, so that at most half share an answer. The least and largest stay."""
    answers = {}
    for position, case in enumerate(cases):
        if case.answer and not recipes[position].generator:
            answers[position] = _digests(case.answer)
    if len(answers) < _FEWEST_TO_VARY:
        return []
    ((commonest, count),) = Counter(answers.values()).most_common(1)
    movable = [at for at in answers if answers[at] == commonest and 0 < recipes[at].size < 100]
    return movable[: max(count - len(answers) // 2, 0)]


def _digests(*files: Path | None) -> _Digests:
    """They cover the text as programs get it, since a checkout may turn LF into CRLF."""
    digests = [digest(read_clean(file)).hex()[:32] if file and file.is_file() else None for file in files]
    return _Digests(*digests)


def _is_untouched(found: _Digests, *generated: _Digests) -> bool:
    """Say whether each file is absent, or is one that generating gives or gave."""
    inputs, answers = zip(_Digests(), *generated, strict=True)
    return found.input in inputs and found.answer in answers


def _compared(folder: CaseFolder, draft: Case, recorded: _Digests) -> GeneratedCase:
    name = draft.name
    found, wanted = _digests(*folder.files_of(name)), _digests(draft.input, draft.answer)
    if found == wanted:
        return GeneratedCase(name, "same")
    if not any(found):
        return GeneratedCase(name, "new" if folder.is_free(name) else "foreign")
    differing = tuple(part for part in _Digests._fields if getattr(found, part) != getattr(wanted, part))
    if not _is_untouched(found, recorded, wanted):
        return GeneratedCase(name, "foreign", differing)
    if not found.input:
        return GeneratedCase(name, "new")
    return GeneratedCase(name, "changed", differing)


def _apply(
    folder: CaseFolder, cases: list[GeneratedCase], drafts: dict[str, Case], recorded: dict[str, _Digests]
) -> None:
    record = {case.name: recorded[case.name] for case in cases if case.name in recorded}
    try:
        for case in cases:
            for path in folder.files_of(case.name):
                clear_dead_drafts(path.parent)
                if case.state != "same":
                    path.unlink(missing_ok=True)
            record.pop(case.name, None)
            if draft := drafts.get(case.name):
                record[case.name] = _digests(draft.input, draft.answer)
                if case.state != "same":
                    folder.write(draft)
    finally:
        if record != recorded:
            rows = ",\n".join(f" {json.dumps(name)}: {json.dumps(record[name])}" for name in sorted(record))
            text = f'{{"format": {_FORMAT}, "cases": {{\n{rows}\n}}}}\n'
            write_atomically(folder.root / _RECORD, text.encode())


def _read_record(path: Path) -> dict[str, _Digests]:
    def read(document: Any) -> dict[str, _Digests]:
        return {name: _Digests._make(digests) for name, digests in document["cases"].items()}

    if not path.exists():
        return {}
    advice = "Delete it: the cases that are as generated will be recorded again."
    return read_versioned_json(path, _FORMAT, read, "a record of generated cases", advice)
