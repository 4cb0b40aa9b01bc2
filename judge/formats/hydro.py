"""Hydro's config.yaml, beside its data or in the testdata/ of an exported problem."""

import re
from pathlib import Path

from judge.checkers.protocols import lemon_arguments
from judge.files.yaml_nodes import Node
from judge.formats.common import (
    cached_folder,
    entries,
    file_in,
    find_statement,
    left_aside,
    standard_checker,
)
from judge.formats.hydro_subtasks import read_limits, read_subtasks
from judge.formats.native import read_files
from judge.model.errors import JudgeError
from judge.model.limits import MIB, Allowance, Limits
from judge.model.problem import FOREIGN_RULES, Checker, Comparison, Problem, ProtocolProgram, Validator
from judge.model.source import Source

_KEYS = (
    *("type", "time", "memory", "filename", "checker_type", "checker", "interactor", "validator", "langs"),
    *("subtasks", "cases", "user_extra_files", "judge_extra_files", "time_limit_rate", "memory_limit_rate"),
    *("multi_pass", "redirect"),
    # These decide nothing in the types that are supported.
    *("score", "detail", "subType", "target", "key", "num_processes", "manager", "answers", "outputs"),
)
_TYPES = ("default", "interactive", "submit_answer", "communication", "objective", "remote_judge")
_COMPARISONS = {"default": "trimmed_lines", "strict": "exact_lines"}
_PROTOCOLS = {"testlib": "hydro"} | {name: name for name in ("kattis", "hustoj", "qduoj", "lemon", "syzoj")}
_LANGUAGES = {"cc": "cpp", "py": "python", "kt": "kotlin", "js": "javascript", "rs": "rust"}
_HEADERS = (".h", ".hpp", ".hh", ".py")


def load_hydro(folder: Path, data: Path, config: Node, about: Node | None) -> Problem:
    """`about` is the problem.yaml of an exported problem, which holds its title."""
    keys = _read_keys(config)
    kind = keys["type"].choice(_TYPES) if "type" in keys else "default"
    if kind not in _TYPES[:2]:
        raise keys["type"].error(f"problems of the type '{kind}' are not supported")
    if "redirect" in keys:
        raise keys["redirect"].error("'redirect', which takes the data of another problem, is not supported")
    for old in entries(data):
        if old.name.lower() == "config.ini" and not keys:
            raise JudgeError(f"{old}: Hydro's config.ini is not supported; write a config.yaml")
    for stray in entries(folder) if data != folder and not keys else ():
        if stray.name.lower() in ("config.yaml", "config.yml"):
            raise JudgeError(f"{stray} is not beside the cases; move it, and the files it names, into {data}")
    notes: list[str] = []
    time_s, memory_bytes = read_limits(keys)
    cases, groups = read_subtasks(data, config, keys, kind == "interactive", notes)
    title = about.mapping().get("title") if about else None
    problem = Problem(
        name=folder.resolve().name,
        folder=folder,
        format="hydro",
        rules=FOREIGN_RULES,
        cases=cases,
        title=title.text() if title and title.value else "",
        statement=find_statement(entries(folder)),
        limits=Limits(time_s or 1.0, memory_bytes or 256 * MIB),
        allowances=_allowances(keys),
        languages=frozenset(name for key in keys["langs"].items() for name in _our_languages(key.text()))
        if keys.get("langs") and keys["langs"].items()
        else None,
        groups=groups,
        validators=(Validator(_source(data, keys, "validator"), frozenset({0})),)
        if "validator" in keys
        else (),
    )
    if kind == "interactive":
        if "interactor" not in keys:
            raise keys["type"].error("an interactive problem needs an 'interactor'")
        interactor = ProtocolProgram(_source(data, keys, "interactor"), "hydro")
        problem = problem._replace(checkers=(), interactor=interactor)
    else:
        problem = problem._replace(checkers=(_checker(data, keys, notes),))
        if "filename" in keys:
            problem = problem._replace(files=read_files(keys["filename"], problem))
    protocols = [referee.protocol for referee in problem.referees]
    if "multi_pass" in keys and (passes := keys["multi_pass"].integer(0, 20)) > 1:
        if protocols != ["kattis"]:
            raise keys["multi_pass"].error("'multi_pass' is supported only with a kattis checker")
        problem = problem._replace(passes=passes)
    if protocols == ["lemon"]:
        worth = {slot.case: lemon_arguments(slot.points) for slot in groups.slots()}
        problem = problem._replace(
            cases=tuple(case._replace(checker_args=worth[case.name]) for case in cases)
        )
    return _with_extra_files(problem, data, keys.get("user_extra_files"))._replace(notes=tuple(notes))


def _read_keys(config: Node) -> dict[str, Node]:
    return {key: node for key, node in config.mapping(_KEYS).items() if node.value != ""}


def _checker(data: Path, keys: dict[str, Node], notes: list[str]) -> Checker:
    node = keys.get("checker_type")
    kind = node.choice((*_COMPARISONS, *_PROTOCOLS)) if node else "default"
    if not node or kind in _COMPARISONS:
        unused = [*keys.keys() & {"checker"}] or [
            path.name for path in entries(data) if path.stem == "checker"
        ]
        notes += left_aside(f"not used, since checker_type is {kind}", unused)
        return Comparison(_COMPARISONS[kind])
    if "checker" not in keys:
        raise node.error(f"the checker type '{kind}' needs a 'checker'")
    name, _ = _file_and_language(keys["checker"])
    if "." not in name.text():
        return standard_checker(name.text(), name.error)
    return ProtocolProgram(_source(data, keys, "checker"), _PROTOCOLS[kind])


def _file_and_language(node: Node) -> tuple[Node, str]:
    keys = {"file": node} if isinstance(node.value, str) else node.mapping(("file", "lang"))
    if "file" not in keys:
        raise node.error("name the 'file'")
    return keys["file"], keys["lang"].text() if "lang" in keys else "auto"


def _source(data: Path, keys: dict[str, Node], role: str) -> Source:
    name, language = _file_and_language(keys[role])
    extras = keys["judge_extra_files"].items() if "judge_extra_files" in keys else []
    for extra in extras:
        if not extra.text().endswith(_HEADERS):
            raise extra.error(f"'{extra.value}': judge_extra_files other than headers are not supported")
    ours = _our_languages(language)
    if not ours:
        raise name.error(f"the language '{language}' is not supported")
    return Source(
        file_in(data, name.text(), name.error),
        None if language == "auto" else ours[0],
        includes=tuple(file_in(data, extra.text(), extra.error) for extra in extras),
    )


def _our_languages(key: str) -> tuple[str, ...]:
    """A key is a language, such as `cc`, or one way to build it, such as `cc.cc14o2`."""
    base, _, variant = key.partition(".")
    if base == "py":
        return {"": ("python", "pypy"), "py3": ("python",), "pypy3": ("pypy",)}.get(variant, ())
    return (_LANGUAGES.get(base, base),)


def _allowances(keys: dict[str, Node]) -> dict[str, Allowance]:
    """Where several keys stand for one language of ours, the most generous holds."""
    time, memory = rates = tuple[dict[str, float], ...](({}, {}))
    for key, factors in zip(("time_limit_rate", "memory_limit_rate"), rates, strict=True):
        for language, rate in keys[key].mapping().items() if key in keys else ():
            for name in _our_languages(language):
                factors[name] = max(factors.get(name, 0), rate.number(0.01, 1000))
    return {name: Allowance(time.get(name, 1), 0, memory.get(name, 1)) for name in time | memory}


def _with_extra_files(problem: Problem, data: Path, node: Node | None) -> Problem:
    """Hydro puts them beside a solution both when it is built and when it runs."""
    paths = []
    for extra in node.items() if node else ():
        if re.fullmatch(r"(compile|execute)\.sh", extra.text()):
            raise extra.error(f"'{extra.value}', a command of the problem's own, is not supported")
        paths.append(file_in(data, extra.text(), extra.error))
    if not paths:
        return problem
    files = cached_folder({path.name: path.read_bytes() for path in paths})
    cases = tuple(case._replace(files=files) for case in problem.cases)
    return problem._replace(cases=cases, solution_files={"*": tuple(paths)})
