"""From the JSON that Competitive Companion posts to a problem's folder. All of it is a web page's text."""

import json
import os
import re
from pathlib import Path
from typing import NamedTuple

import yaml

from judge.contests.events import Arrival
from judge.files.atomic import atomic_folder, write_files
from judge.files.plain_nodes import parse_nodes
from judge.files.yaml_nodes import Keys, Node
from judge.formats.folder import ProblemFolder
from judge.formats.native import load_native
from judge.model.errors import JudgeError
from judge.model.limits import LARGEST_SIZE, LONGEST_TIME_S, MIB
from judge.model.problem import NamedFiles

MOST_SAMPLES = 1000
_LONGEST_NAME = 50
_LONGEST_TITLE = 500


class Task(NamedTuple):
    title: str
    source: str
    files: dict[str, bytes]
    notes: tuple[str, ...]
    contest: str
    """The posts of one contest share this."""
    contest_size: int


def read_task(body: bytes) -> Task:
    keys = parse_nodes(body, json.loads, "the post").record("name", "tests")
    title = _one_line(keys.text("name"))
    source = _one_line(keys.text("url") or keys.text("group"))
    notes: list[str] = []
    spec: dict[str, object] = {"title": title, "source": source, "limits": _limits(keys, notes)}
    if named_files := _named_files(keys, notes):
        spec["files"] = named_files
    files = _samples(keys, notes)
    files["problem.yaml"] = yaml.safe_dump(spec, sort_keys=False, allow_unicode=True, encoding="utf-8")
    batch = keys["batch"].record()
    size = batch.read("size", lambda node: node.integer(1), 1)
    return Task(title, source, files, tuple(notes), batch.text("id"), size)


def _one_line(text: str) -> str:
    printable = "".join(each if each.isprintable() else " " for each in text[:_LONGEST_TITLE])
    return " ".join(printable.split())


def _limits(keys: Keys, notes: list[str]) -> dict[str, str]:
    limits = {}
    if time_ms := keys.read("timeLimit", lambda node: node.number(0, LONGEST_TIME_S * 1000), 0):
        limits["time"] = f"{max(round(time_ms), 1)}ms"
    if memory_mib := keys.read("memoryLimit", lambda node: node.number(0, LARGEST_SIZE / MIB), 0):
        limits["memory"] = f"{max(round(memory_mib), 1)}MiB"
    for kind in ("time", "memory"):
        if kind not in limits:
            notes.append(f"The page gave no {kind} limit, so the default holds.")
    return limits


def _named_files(keys: Keys, notes: list[str]) -> dict[str, str]:
    if keys["input"].record().text("type") == "regex":
        notes.append("The site has you download the input. Here a solution uses stdin and stdout.")
        return {}
    names = {}
    for role in ("input", "output"):
        if keys[role].record().text("type") == "file":
            name = keys[role].record("fileName")["fileName"]
            NamedFiles(name.text()).checked(name.error)
            names[role] = name.text()
    return names


def _samples(keys: Keys, notes: list[str]) -> dict[str, bytes]:
    tests = [test.record("input", "output") for test in keys["tests"].items()]
    if len(tests) > MOST_SAMPLES:
        raise keys["tests"].error(f"more than {MOST_SAMPLES:,} samples, which is the limit")
    folder = "cases"
    if keys.read("interactive", Node.flag, False):
        # As cases they would fail a right solution that asks other questions.
        folder = "dialogues"
        notes.append("It is interactive, so its samples are in dialogues/. Add an interactor and cases.")
    elif not tests:
        notes.append("The page has no samples. Add cases with 'judge add', or put pairs of files in cases/.")
    elif any(re.search(r"\d\.\d{3}", test.text("output")) for test in tests):
        notes.append("Its answers hold decimals. If some error is allowed, add 'checker: float'.")
    files = {}
    for number, test in enumerate(tests, 1):
        files[f"{folder}/sample-{number}.in"] = test.text("input").encode(errors="replace")
        files[f"{folder}/sample-{number}.out"] = test.text("output").encode(errors="replace")
    return files


def save_task(task: Task, problems: Path) -> Arrival:
    """Nothing is ever replaced. Where another problem has the name, this one gets a number."""
    name = re.sub(r"[\W_]+", "_", task.title.lower())[:_LONGEST_NAME].strip("_") or "problem"
    path, number = problems / name, 1
    while os.path.lexists(path):
        if _holds(path, task):
            return Arrival(path, None, ())
        number += 1
        path = problems / f"{name}_{number}"
    with atomic_folder(path) as draft:
        write_files(draft, task.files)
    return Arrival(path, load_native(path), task.notes)


def _holds(path: Path, task: Task) -> bool:
    try:
        spec = ProblemFolder(path).spec.any_keys()
        return spec.text("title") == task.title and spec.text("source") == task.source
    except (JudgeError, OSError):
        return False
