"""Rebuilding the cases that the spec lists, without touching any that a person added or edited."""

import json
from pathlib import Path
from typing import Literal, NamedTuple

from judge.authoring.cases.adding import blaming
from judge.authoring.cases.answers import answered
from judge.authoring.cases.case_folder import CaseFolder, check_writable, remove_pair, write_pair
from judge.authoring.drafts import Drafts
from judge.authoring.random_inputs import digest, draw_until_valid
from judge.files.atomic import clear_dead_drafts, write_atomically
from judge.files.cleaning import read_clean
from judge.files.names import natural_key
from judge.judging.prepare import build_referees
from judge.model.errors import JudgeError
from judge.model.problem import Case, Problem, Recipe
from judge.model.progress import Progress
from judge.running.pool import Pool
from judge.running.worker import Worker

RECORD = ".generated.json"
_FORMAT = 1

State = Literal["same", "new", "changed", "dropped", "foreign"]
"""`dropped` is no longer in the spec, and `foreign` is a person's case under a generated name."""
_Digests = list[str | None]
"""Of the input and the answer."""


class Generated(NamedTuple):
    name: str
    state: State
    detail: str = ""


def generate_cases(
    pool: Pool, problem: Problem, progress: Progress, *, only_check: bool = False
) -> list[Generated]:
    """Raises JudgeError, with nothing written, if a person's case is in the way."""
    if not only_check or not problem.is_ours:
        check_writable(problem)
    folder = CaseFolder(problem)
    record = _read_record(folder.root / RECORD)
    if not problem.recipes and not record:
        raise JudgeError(
            f"{problem.name} lists no cases to generate. "
            "In problem.yaml, add 'generate: {random: {count: 20}}'."
        )
    drafts = {draft.name: draft for draft in _make(pool, problem, progress)}
    wanted = {name: _digests(draft.input, draft.answer) for name, draft in drafts.items()}
    states = [_state(folder, name, digests, record.get(name)) for name, digests in wanted.items()]
    for name in sorted(record.keys() - wanted.keys(), key=natural_key):
        found = _digests(*folder.files_of(name))
        if any(found) and _is_untouched(found, record[name]):
            states.append(Generated(name, "dropped"))
    if only_check:
        return states
    if foreign := [each.name for each in states if each.state == "foreign"]:
        raise JudgeError(
            f"added or edited by hand, and not as problem.yaml generates: {', '.join(foreign[:10])}"
            f"{', …' if foreign[10:] else ''}\nRename each to keep it, or delete it. Nothing was written."
        )
    for place in {path.parent for name in wanted for path in folder.files_of(name)}:
        clear_dead_drafts(place)
    _apply(folder, states, drafts, wanted, record)
    return states


def _make(pool: Pool, problem: Problem, progress: Progress) -> list[Case]:
    build_referees(pool, problem)
    drafts = Drafts(pool, problem)

    def drawn(
        worker: Worker, recipe: Recipe, avoid: frozenset[bytes] | set[bytes] = frozenset()
    ) -> tuple[Case, bytes]:
        with blaming(recipe.name):
            data = draw_until_valid(worker, problem, recipe, avoid)
        progress.advance()
        return drafts.new(recipe.name, data), digest(data)

    def complete(worker: Worker, draft: Case) -> Case:
        with blaming(draft.name):
            case = answered(worker, problem, draft)
        progress.advance()
        return case

    progress.begin("generating", len(problem.recipes))
    inputs, seen = [], set[bytes]()
    # Repeats are drawn again in order, so that the outcome is the same with any number of jobs.
    for recipe, (draft, key) in zip(problem.recipes, pool.map(drawn, problem.recipes), strict=True):
        if key in seen and not recipe.generator:
            draft, key = drawn(pool.worker, recipe, seen)
        seen.add(key)
        inputs.append(draft)
    progress.begin("answering", len(inputs))
    return pool.map(complete, inputs)


def _digests(*files: Path | None) -> _Digests:
    """Of the text as programs get it, since a checkout may turn LF into CRLF."""
    return [digest(read_clean(file)).hex()[:32] if file and file.is_file() else None for file in files]


def _is_untouched(found: _Digests, *known: _Digests | None) -> bool:
    """Whether each file is absent, or is one that generating gives or gave."""
    return all(each in (None, *(pair[at] for pair in known if pair)) for at, each in enumerate(found))


def _state(folder: CaseFolder, name: str, wanted: _Digests, recorded: _Digests | None) -> Generated:
    found = _digests(*folder.files_of(name))
    if found == wanted:
        return Generated(name, "same")
    if not any(found):
        return Generated(name, "new" if folder.is_free(name) else "foreign")
    differing = [
        part for part, old, new in zip(("input", "answer"), found, wanted, strict=True) if old != new
    ]
    if not _is_untouched(found, recorded, wanted):
        return Generated(name, "foreign", " and ".join(differing))
    return Generated(name, "changed", " and ".join(differing)) if found[0] else Generated(name, "new")


def _apply(
    folder: CaseFolder,
    states: list[Generated],
    drafts: dict[str, Case],
    wanted: dict[str, _Digests],
    recorded: dict[str, _Digests],
) -> None:
    record = {each.name: recorded[each.name] for each in states if each.name in recorded}
    try:
        for name, state, _ in states:
            if state != "same":
                remove_pair(folder.files_of(name))
                record.pop(name, None)
            if state in ("new", "changed"):
                write_pair(drafts[name], folder.files_of(name))
            if state != "dropped":
                record[name] = wanted[name]
    finally:
        if record != recorded:
            rows = ",\n".join(f" {json.dumps(name)}: {json.dumps(record[name])}" for name in sorted(record))
            write_atomically(
                folder.root / RECORD, f'{{"format": {_FORMAT}, "cases": {{\n{rows}\n}}}}\n'.encode()
            )


def _read_record(path: Path) -> dict[str, _Digests]:
    try:
        content = json.loads(path.read_bytes())
        if content["format"] > _FORMAT:
            raise JudgeError(f"{path}: format {content['format']} needs a newer judge")
        return {name: [given, answer] for name, (given, answer) in content["cases"].items()}
    except FileNotFoundError:
        return {}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise JudgeError(
            f"{path} is damaged. Delete it: the cases that are as generated will be recorded again."
        ) from None
