"""The cases under data/, and the settings that each folder gives them."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from judge.files.yaml_nodes import LARGEST_DOCUMENT, Node, parse_yaml, read_yaml
from judge.formats.cases import MOST_CASES
from judge.formats.common import entries
from judge.model.errors import JudgeError, suggestion
from judge.model.problem import Case

Constants = tuple[tuple[str, str], ...]

_DEEPEST = 20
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


class Folder(NamedTuple):
    name: str
    """Its path below data/."""
    members: tuple["Folder | Case", ...]
    own: dict[str, Node] | None
    """The settings in its own file, if it has one."""
    settings: Mapping[str, Node]
    """Those and the inherited ones."""

    def cases(self) -> Iterator[Case]:
        for member in self.members:
            yield from member.cases() if isinstance(member, Folder) else (member,)

    def folders(self) -> Iterator["Folder"]:
        yield self
        for member in self.members:
            if isinstance(member, Folder):
                yield from member.folders()


class Data(NamedTuple):
    root: Folder
    cases: tuple[Case, ...]
    unjudged: list[str]


def words(node: Node | None) -> tuple[str, ...]:
    """Legacy flags are one string, and later arguments are a list."""
    if node and isinstance(node.value, str):
        return tuple(node.value.split())
    return tuple(item.text() for item in node.items()) if node else ()


def read_keys(node: Node | None, known: tuple[str, ...], weighty: tuple[str, ...]) -> dict[str, Node]:
    """Judges add keys of their own, so only a near miss of a `weighty` one is refused."""
    keys = {key.lower(): value for key, value in node.mapping().items()} if node else {}
    for key in (key for key in keys if key not in known):
        from difflib import get_close_matches

        if get_close_matches(key, weighty, cutoff=0.85):
            raise keys[key].error(f"unknown key '{key}'. {suggestion(key, known)}")
    return {key: value for key, value in keys.items() if value.value is not None}


def substitute(data: bytes, constants: Constants) -> bytes:
    for name, value in constants:
        data = data.replace(name.encode(), value.encode())
    return data


def read_data(
    package: Path, flags: tuple[str, ...], grading: dict[str, Node], constants: Constants, interactive: bool
) -> Data:
    """`grading` holds the settings that the oldest packages keep in problem.yaml."""
    defaults = {
        key: node for key, node in grading.items() if key in ("accept_score", "reject_score", "range")
    }
    if policy := grading.get("on_reject"):
        defaults["on_reject"] = policy._replace(value=_OLD_POLICIES.get(policy.text(), policy.text()))
    root = _Reader(flags, constants, interactive).folder(package / "data", "", defaults)
    cases = tuple(root.cases())
    if not cases and (package / "generators" / "generators.yaml").exists():
        raise JudgeError(
            f"{package} has no cases yet, and generators.yaml is not supported; run 'bt generate'"
        )
    return Data(root, cases, [name for name in _SELF_TESTS if entries(package / "data" / name)])


class _Reader:
    def __init__(self, flags: tuple[str, ...], constants: Constants, interactive: bool) -> None:
        self._flags = flags
        self._constants = constants
        self._interactive = interactive
        self._seen = 0

    def folder(self, path: Path, name: str, inherited: Mapping[str, Node]) -> Folder:
        present = {entry.name: entry for entry in entries(path) if not entry.name.startswith("-")}
        # Links between folders can repeat them without end.
        self._seen += 1 + sum(file.endswith(".in") for file in present)
        if self._seen > MOST_CASES or name.count("/") > _DEEPEST:
            raise JudgeError(f"{path}: the limit is {MOST_CASES:,} cases, in folders {_DEEPEST} deep")
        file = present.get("test_group.yaml") or present.get("testdata.yaml")
        own = self._settings(file) if file else None
        settings = {**inherited, **(own or {})}
        members: list[tuple[str, Folder | Case]] = []
        for file_name, entry in present.items():
            stem, ending = os.path.splitext(file_name)
            if not name and file_name not in ("sample", "secret"):
                if ending == ".in":
                    raise JudgeError(f"{entry} must be in data/sample or data/secret")
            elif ending != ".files" and entry.is_dir():
                members.append((file_name, self.folder(entry, f"{name}/{file_name}".lstrip("/"), settings)))
            elif ending.lower() == ".in":
                members.append((stem, self._case(f"{name}/{stem}", entry, present, settings)))
        members.sort(key=lambda member: member[0])
        return Folder(name, tuple(member for _, member in members), own, settings)

    def _settings(self, path: Path) -> dict[str, Node]:
        if self._constants and path.stat().st_size <= LARGEST_DOCUMENT:
            document = parse_yaml(substitute(path.read_bytes(), self._constants), str(path))
        else:
            document = read_yaml(path)
        keys = read_keys(document, (*_SETTINGS, *_OTHER_SETTINGS), _SETTINGS)
        keys |= read_keys(keys.get("scoring"), _SETTINGS, _SETTINGS)
        return {_NEW_NAMES.get(key, key): node for key, node in keys.items()}

    def _case(self, name: str, given: Path, beside: dict[str, Path], settings: Mapping[str, Node]) -> Case:
        stem = given.stem
        answer = beside.get(f"{stem}.ans") or beside.get(f"{stem}.ANS") or beside.get(f"{stem}.out")
        if not answer and not self._interactive:
            raise JudgeError(f"{given} has no answer. Put it in {stem}.ans beside it.")
        for path in (given, answer):
            if path and not path.is_file():
                raise JudgeError(f"{path} is a broken link, or not a regular file")
        if own := beside.get(f"{stem}.yaml"):
            settings = {**settings, **self._settings(own)}
        args = words(settings.get("args"))
        by_name = _by_validator(settings.get("input_validator_args"))
        return Case(
            name,
            given,
            answer,
            args=args,
            checker_args=self._flags + words(settings.get("output_validator_args")),
            validator_args={validator: own_args + args for validator, own_args in by_name.items()},
            files=beside.get(f"{stem}.files"),
            sample=name.startswith("sample/"),
        )


def _by_validator(node: Node | None) -> dict[str, tuple[str, ...]]:
    if not node or not isinstance(node.value, dict):
        return {"*": words(node)}
    if set(node.value) == {"name", "flags"}:
        return {"*": (), node.value["name"].text(): words(node.value["flags"])}
    return {"*": ()} | {name: words(args) for name, args in node.value.items()}
