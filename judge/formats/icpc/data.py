"""The cases under data/, and the settings that each folder gives them."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from judge.files.names import list_folder
from judge.files.yaml_nodes import Keys, Node
from judge.formats.cases import DEEPEST_CASE, MOST_CASES
from judge.formats.icpc.settings import PackageSettings, read_keys, words
from judge.model.errors import JudgeError
from judge.model.problem import Case, Validator

_SELF_TESTS = ("invalid_input", "invalid_answer", "invalid_output", "valid_output")
_NEW_NAMES = {
    "output_validator_flags": "output_validator_args",
    "input_validator_flags": "input_validator_args",
    "score": "max_score",
    "aggregation": "score_aggregation",
    "require-pass": "require_pass",
}
_SETTINGS = (
    *_NEW_NAMES,
    *_NEW_NAMES.values(),
    *("on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range", "scoring", "args"),
)
_OTHER_SETTINGS = ("static_validator_args", "input_visualizer_args", "output_visualizer_args")
_OLD_POLICIES = {"first_error": "break", "worst_error": "continue", "grade": "continue"}


class DataFolder(NamedTuple):
    name: str
    """This is its path below data/."""
    members: tuple["DataFolder | Case", ...]
    has_file: bool
    own: Keys
    """These are the settings in its own file."""
    settings: Keys
    """These include the inherited ones."""

    def cases(self) -> Iterator[Case]:
        for member in self.members:
            yield from member.cases() if isinstance(member, DataFolder) else (member,)

    @property
    def subfolders(self) -> list["DataFolder"]:
        return [member for member in self.members if isinstance(member, DataFolder)]

    def descendants(self) -> Iterator["DataFolder"]:
        for folder in self.subfolders:
            yield folder
            yield from folder.descendants()


def read_data(package: PackageSettings, validators: tuple[Validator, ...]) -> DataFolder:
    # The oldest packages keep these settings in problem.yaml.
    inherited = package.grading.keys() & {"accept_score", "reject_score", "range"}
    defaults = Keys({key: package.grading[key] for key in inherited})
    if policy := package.grading.get("on_reject"):
        defaults["on_reject"] = policy._replace(value=_OLD_POLICIES.get(policy.text(), policy.text()))
    data = package.folder.part("data")
    root = _DataReader(package, validators).folder(data, "", defaults)
    self_tests = [name for name in _SELF_TESTS if list_folder(data / name)]
    package.folder.note("tests of the validators, which are not run", self_tests)
    if (package.folder.path / "generators/generators.yaml").exists():
        if not any(root.cases()):
            advice = "generators.yaml is not supported; run 'bt generate'"
            raise JudgeError(f"{package.folder.path} has no cases yet, and {advice}")
        package.folder.notes.append("generators.yaml is not run: only the cases and settings in data/ count")
    return root


class _DataReader:
    def __init__(self, package: PackageSettings, validators: tuple[Validator, ...]) -> None:
        self._package = package
        # A package may name a validator without the ending of its file.
        self._full_names = {each.source.path.stem: each.source.path.name for each in validators}
        self._seen = 0

    def folder(self, path: Path, name: str, inherited: Keys) -> DataFolder:
        present = {entry.name: entry for entry in list_folder(path) if not entry.name.startswith("-")}
        # Links between folders can repeat them without end.
        self._seen += 1 + sum(file.endswith(".in") for file in present)
        if self._seen > MOST_CASES or name.count("/") > DEEPEST_CASE:
            raise JudgeError(f"{path}: the limit is {MOST_CASES:,} cases, in folders {DEEPEST_CASE} deep")
        any_case = {file_name.lower(): entry for file_name, entry in present.items()}
        file = any_case.get("test_group.yaml") or any_case.get("testdata.yaml")
        own = self._settings(file)
        settings = Keys(inherited | own)
        members: list[DataFolder | Case] = []
        for file_name, entry in present.items():
            stem, ending = os.path.splitext(file_name)
            if not name and file_name not in ("sample", "secret"):
                if file_name.lower() in ("sample", "secret"):
                    raise JudgeError(f"{entry} must be called {file_name.lower()}, in small letters")
                if ending.lower() == ".in":
                    raise JudgeError(f"{entry} must be in data/sample or data/secret")
            elif ending != ".files" and entry.is_dir():
                members.append(self.folder(entry, os.path.join(name, file_name), settings))
            elif ending.lower() == ".in":
                members.append(self._case(f"{name}/{stem}", entry, present, settings))
        members.sort(key=lambda member: member.name)
        return DataFolder(name, tuple(members), file is not None, own, settings)

    def _settings(self, file: Path | None) -> Keys:
        if not file:
            return Keys()
        keys = read_keys(self._package.yaml_with_constants(file), (*_SETTINGS, *_OTHER_SETTINGS), _SETTINGS)
        keys |= read_keys(keys["scoring"], _SETTINGS, _SETTINGS)
        return Keys({_NEW_NAMES.get(key, key): node for key, node in keys.items()})

    def _case(self, name: str, given: Path, beside: dict[str, Path], inherited: Keys) -> Case:
        stem = given.stem
        answer = beside.get(f"{stem}.ans") or beside.get(f"{stem}.ANS") or beside.get(f"{stem}.out")
        for path in (given, answer):
            if path and not path.is_file():
                raise JudgeError(f"{path} is a broken link, or not a regular file")
        settings = Keys(inherited | self._settings(beside.get(f"{stem}.yaml")))
        args, flags = words(settings["args"]), words(self._package.spec["validator_flags"])
        by_name = _by_validator(settings["input_validator_args"])
        case = Case(
            name,
            given,
            answer,
            args=args,
            checker_args=flags + words(settings["output_validator_args"]),
            validator_args={self._full_names.get(key, key): own + args for key, own in by_name.items()},
            files=beside.get(f"{stem}.files"),
            sample=name.startswith("sample/"),
        )
        if not answer and "interactive" not in self._package.traits:
            raise case.no_answer()
        return case


def _by_validator(node: Node) -> dict[str, tuple[str, ...]]:
    if not isinstance(node.value, dict):
        return {"*": words(node)}
    if set(node.value) == {"name", "flags"}:
        return {"*": (), node.value["name"].text(): words(node.value["flags"])}
    return {"*": ()} | {name: words(args) for name, args in node.value.items()}
