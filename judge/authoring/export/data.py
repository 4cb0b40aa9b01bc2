"""The data/ of an exported package: cases, and groups in the words of both versions of the format."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from judge.authoring.export.files import plain_name, write_yaml
from judge.files.cleaning import clean_copy, read_clean
from judge.files.streams import save
from judge.model.codec import encode
from judge.model.description import InvalidInput
from judge.model.errors import JudgeError
from judge.model.problem import Case, Comparison, Problem
from judge.model.scoring import Group, Slot


class _GroupFolder(NamedTuple):
    """A folder of data/secret. Its cases are all worth the same."""

    name: str
    cases: list[str]
    points: Fraction
    by_case: bool
    needs: tuple[str, ...] = ()
    borrowed: frozenset[str] = frozenset()
    """These cases are copies from the groups that it needs."""


def write_data(problem: Problem, data: Path, notes: list[str]) -> int:
    """Returns how many cases were written."""
    samples = [case for case in problem.cases if case.sample]
    _write_cases(problem, samples, data / "sample")
    if not problem.groups:
        secret = [case for case in problem.cases if not case.sample] or samples
        _write_cases(problem, secret, data / "secret")
        return len(samples) + len(secret)
    parts = list(_folders(problem.groups))
    placed = {name for part in parts for name in part.cases}
    if rest := [case.name for case in problem.cases if not case.sample and case.name not in placed]:
        parts.insert(0, _GroupFolder("unscored", rest, Fraction(0), False))
    _write_groups(problem, parts, data, notes)
    return len(samples) + sum(len(part.cases) for part in parts)


def _numbered(names: Sequence[str]) -> list[str]:
    """The format's order is that of the names, and ours decides which failure is the first."""
    width = len(str(len(names)))
    return [f"{number:0{width}}-{plain_name(name)}" for number, name in enumerate(names, 1)]


def _write_cases(problem: Problem, cases: Sequence[Case], folder: Path) -> None:
    # `exact` takes an output without a last line break only if the answer has none.
    is_exact = Comparison("exact") in problem.checkers
    for name, case in zip(_numbered([case.name for case in cases]), cases, strict=True):
        folder.mkdir(parents=True, exist_ok=True)
        with clean_copy(case.input, problem.rules.adds_final_newline and not case.without_newline) as given:
            save(given, folder / f"{name}.in")
        (folder / f"{name}.ans").touch()
        if case.answer:
            with clean_copy(case.answer, problem.rules.adds_final_newline and not is_exact) as answer:
                save(answer, folder / f"{name}.ans")


def _folders(root: Group) -> Iterator[_GroupFolder]:
    groups = {group.name: group for group in root.subgroups}
    loose = tuple(member for member in root.members if isinstance(member, Slot) and member.points)
    all_needs: dict[str, list[str]] = {}
    for group in (Group("tests", loose, None), *groups.values()):
        slots = list(group.slots())
        all_needs[group.name] = needs = list(
            dict.fromkeys(name for need in group.needs for name in (*all_needs[need], need))
        )
        if group.combine == "max":
            raise JudgeError(f"'{group.name}' earns what its best case does, which cannot be exported")
        if group.combine == "min" and slots:
            # With the cases of the groups that it needs, it earns nothing unless they pass.
            borrowed = [slot.case for need in needs for slot in groups[need].slots()]
            cases = list(dict.fromkeys(borrowed + [slot.case for slot in slots]))
            points = min(slot.points for slot in slots)
            yield _GroupFolder(group.name, cases, points, by_case=False, borrowed=frozenset(borrowed))
            continue
        for need in needs:
            if groups[need].combine != "min":
                raise JudgeError(
                    f"'{group.name}' needs '{need}', both scored by case; that cannot be exported"
                )
        for worth in dict.fromkeys(slot.points for slot in slots):
            alike = [slot.case for slot in slots if slot.points == worth]
            yield _GroupFolder(group.name, alike, worth * len(alike), True, group.needs)


def _validator_arguments(problem: Problem, part: _GroupFolder) -> list[str]:
    """They name the group's limits, unless the folder holds a needed group's case that goes beyond them."""
    if not problem.authoring.description or part.name not in problem.authoring.description.group_limits:
        return []
    description = problem.authoring.description.for_groups([part.name])
    try:
        for case in problem.cases:
            if case.name in part.borrowed:
                description.validate(read_clean(case.input))
    except InvalidInput:
        return []
    return ["--group", str(list(description.group_limits).index(part.name))]


def _write_groups(problem: Problem, parts: list[_GroupFolder], data: Path, notes: list[str]) -> None:
    """problemtools and DOMjudge still score by the legacy testdata.yaml, so both files are written."""
    cases = {case.name: case for case in problem.cases}
    folders = _numbered([part.name for part in parts])
    folder_of = {part.name: f"secret/{folder}" for part, folder in zip(parts, folders, strict=True)}
    total = encode(sum((part.points for part in parts), Fraction(0)))
    write_yaml(data / "secret" / "test_group.yaml", {"max_score": total})
    going_on = {"on_reject": "continue", "range": f"0 {total}"}
    write_yaml(data / "testdata.yaml", going_on | {"grader_flags": "first_error", "accept_score": 0})
    for part, name in zip(parts, folders, strict=True):
        folder, points = data / "secret" / name, encode(part.points)
        _write_cases(problem, [cases[case] for case in part.cases], folder)
        # A checker program may give a part of a case's points, which a pass-fail group forbids.
        whole = "min" if problem.referees else "pass-fail"
        aggregation = "sum" if part.by_case else whole
        settings: dict[str, object] = {"max_score": points, "score_aggregation": aggregation}
        if needs := [folder_of[need] for need in part.needs if need in folder_of]:
            settings["require_pass"] = needs
            notes.append(f"judges that read only testdata.yaml will ignore the needs of '{part.name}'")
        flags = "first_error avg" if part.by_case else "first_error min"
        legacy = {"grader_flags": flags, "accept_score": points, "range": f"0 {points}"}
        if arguments := _validator_arguments(problem, part):
            settings["input_validator_args"] = {"description": arguments}
            legacy["input_validator_flags"] = " ".join(arguments)
        write_yaml(folder / "test_group.yaml", settings)
        write_yaml(folder / "testdata.yaml", legacy)
    if problem.referees:
        notes.append("a case that earns part of its points is accepted there, as a rejected one earns none")
