"""What a package's problem.yaml and domjudge-problem.ini say, which all its other parts depend on."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path

from judge.files.cleaning import read_start
from judge.files.yaml_files import parse_yaml, read_document, read_yaml
from judge.files.yaml_nodes import Keys, Node
from judge.formats.folder import ProblemFolder
from judge.formats.icpc.names import KEYS
from judge.model.errors import suggestion

UNENFORCED_LIMITS = ("code", "compilation_time", "compilation_memory")
_SOLUTION_LIMITS = (
    *("time_limit", "time_multiplier", "time_multipliers", "time_resolution", "time_safety_margin"),
    *("memory", "output", "validation_passes"),
)
_LIMITS = (*_SOLUTION_LIMITS, "validation_time", "validation_memory", "validation_output", *UNENFORCED_LIMITS)
_DECISIVE = ("type", "limits", "validation", "validator_flags", "grading", "constants", *_SOLUTION_LIMITS)
_VERSIONS = ("legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09-draft", "2025-09", "draft")
_TRAITS = ("pass-fail", "scoring", "interactive", "multi-pass", "submit-answer", "default", "custom", "score")


class PackageSettings:
    def __init__(self, folder: ProblemFolder) -> None:
        self.folder = folder
        self.spec = self._read(folder.spec, (*KEYS, "source", "limits"))
        self.limits = self._read(self.spec["limits"], _LIMITS)
        self.version = self.spec.choice("problem_format_version", _VERSIONS, "legacy")
        self.is_legacy = self.version.startswith("legacy")
        self.traits = _traits(self.spec)
        self.ini = _read_ini(self.folder.part("domjudge-problem.ini"))
        self.constants = _constants(self.spec["constants"])
        self.grading = self.spec.get("grading", self.spec["scoring"]).any_keys()
        self.minimises = self.grading.choice("objective", ("min", "max"), "max") == "min"

    def with_constants(self, data: bytes) -> bytes:
        for name, value in self.constants:
            data = data.replace(name.encode(), value.encode())
        return data

    def yaml_with_constants(self, file: Path) -> Node:
        if self.constants:
            return parse_yaml(self.with_constants(read_document(file)), str(file))
        return read_yaml(file)

    def _read(self, node: Node, known: Collection[str]) -> Keys:
        keys = read_keys(node, known, _DECISIVE)
        self.folder.note("unknown keys in problem.yaml", [key for key in keys if key not in known])
        return keys


def words(node: Node) -> tuple[str, ...]:
    """Legacy flags are one string, and later arguments are a list."""
    return tuple(node.value.split()) if isinstance(node.value, str) else node.texts()


def choices(node: Node, known: Collection[str]) -> list[str]:
    return [node._replace(value=word).choice(known) for word in words(node)]


def read_keys(node: Node, known: Collection[str], decisive: Collection[str]) -> Keys:
    """Judges add keys of their own, so only a near miss of a key that decides verdicts is refused."""
    keys = node.any_keys()
    for key, value in keys.items():
        if key not in known and get_close_matches(key, decisive, cutoff=0.85):
            raise value.error(f"unknown key '{key}'. {suggestion(key, known)}")
    return keys


def _traits(spec: Keys) -> set[str]:
    """Collects the words of `type` and of the legacy `validation`, which real packages mix."""
    traits = set()
    for node in (spec["type"], spec["validation"]):
        if isinstance(node.value, dict):  # An early draft had flags here.
            chosen = [key.replace("scoring", "score") for key, flag in node.any_keys().items() if flag.flag()]
        else:
            chosen = [word.strip(",") for word in words(node)]
        traits |= {node._replace(value=word).choice(_TRAITS) for word in chosen}
        if "submit-answer" in traits:
            raise node.error("submit-answer problems are not supported")
        if {"pass-fail", "scoring"} <= traits:
            raise node.error("a problem cannot be both pass-fail and scoring")
    return traits


def _read_ini(path: Path) -> Keys:
    keys = Keys()
    for number, line in enumerate(read_start(path).splitlines(), 1):
        pair = re.fullmatch(r"([\w-]+)\s*[=:](.*)", line.strip())
        if pair and (value := pair[2].strip(" \t'\"")):
            keys[pair[1].lower()] = Node(str(path), number, value)
    return keys


def _constants(node: Node) -> tuple[tuple[str, str], ...]:
    """Returns each `{{name}}` and `{{name.variant}}` with the text that replaces it."""
    values = {}
    for name, entry in node.mapping().items():
        variants = entry.mapping() if isinstance(entry.value, dict) else Keys(value=entry)
        values[name] = variants["value"]
        values |= {f"{name}.{variant}": value for variant, value in variants.items()}
    return tuple(("{{" + name + "}}", node.text()) for name, node in values.items() if node.value is not None)
