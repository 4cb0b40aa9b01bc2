"""Hydro's config.yaml, beside its data or in the testdata/ of an exported problem."""

import re
from collections.abc import Iterable
from pathlib import Path

from judge.checkers.protocols import lemon_arguments
from judge.files.names import list_folder
from judge.files.yaml_nodes import Keys, Node
from judge.formats.common import CPP_STANDARDS, cached_folder, file_in, find_statement, standard_checker
from judge.formats.folder import CONFIG_FILES, ProblemFolder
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
_UNSUPPORTED_TYPES = ("submit_answer", "communication", "objective", "remote_judge")
_COMPARISONS = {"default": "layout", "strict": "exact_lines"}
_PROTOCOLS = {"testlib": "hydro"} | {name: name for name in ("kattis", "hustoj", "qduoj", "lemon", "syzoj")}
_LANGUAGES = {"cc": "cpp", "py": "python", "kt": "kotlin", "js": "javascript", "rs": "rust"}
_HEADERS = (".h", ".hpp", ".hh", ".py")


def load(folder: ProblemFolder) -> Problem:
    data = folder.testdata
    keys = Keys({key: node for key, node in folder.config.mapping(_KEYS).items() if node.value != ""})
    kind = keys.choice("type", ("default", "interactive", *_UNSUPPORTED_TYPES), "default")
    if kind in _UNSUPPORTED_TYPES:
        raise keys["type"].error(f"problems of the type '{kind}' are not supported")
    if "redirect" in keys:
        raise keys["redirect"].error("'redirect', which takes the data of another problem, is not supported")
    if not keys:
        _refuse_unread_settings(folder)
    time_s, memory_bytes = read_limits(keys)
    cases, groups = read_subtasks(folder, keys, kind == "interactive")
    # Hydro puts these files beside a solution both when it is built and when it runs.
    if extras := tuple(_extra_file(data, node) for node in keys["user_extra_files"].items()):
        copies = cached_folder({path.name: path.read_bytes() for path in extras})
        cases = tuple(case._replace(files=copies) for case in cases)
    languages = frozenset(name for key in keys["langs"].texts() for name in _our_languages(key))
    problem = Problem(
        name=folder.name,
        folder=folder.path,
        format="hydro",
        rules=FOREIGN_RULES,
        cases=cases,
        title=folder.spec.any_keys().text("title"),
        statement=find_statement(list_folder(folder.path)),
        limits=Limits(time_s or 1.0, memory_bytes or 256 * MIB),
        allowances=_allowances(keys),
        languages=languages if keys["langs"].items() else None,
        flags={"cpp": _cpp_flags(keys["langs"].texts())},
        solution_files={"*": extras} if extras else {},
        groups=groups,
        passes=max(keys.read("multi_pass", lambda node: node.integer(0, 20), 1), 1),
    )
    if "validator" in keys:
        problem = problem.with_authoring(
            validators=(Validator(_source(data, keys, "validator"), frozenset({0})),)
        )
    if kind == "default":
        files = keys.read("filename", read_files, problem.files)
        problem = problem._replace(checkers=(_checker(folder, keys),), files=files)
    elif "interactor" in keys:
        interactor = ProtocolProgram(_source(data, keys, "interactor"), "hydro")
        problem = problem._replace(checkers=(), interactor=interactor)
    else:
        raise keys["type"].error("an interactive problem needs an 'interactor'")
    protocols = [referee.protocol for referee in problem.referees]
    if problem.passes > 1 and protocols != ["kattis"]:
        raise keys["multi_pass"].error("'multi_pass' is supported only with a kattis checker")
    if protocols == ["lemon"]:
        worth = {slot.case: lemon_arguments(slot.points) for slot in groups.slots()}
        cases = tuple(case._replace(checker_args=worth[case.name]) for case in cases)
    return problem._replace(cases=cases)


def _refuse_unread_settings(folder: ProblemFolder) -> None:
    data = folder.testdata
    if old := ProblemFolder(data).entries.get("config.ini"):
        raise JudgeError(f"{old}: Hydro's config.ini is not supported; write a config.yaml")
    for name in CONFIG_FILES:
        if data != folder.path and (stray := folder.entries.get(name)):
            raise JudgeError(f"{stray} is not beside the cases; move it, and the files it names, into {data}")


def _checker(folder: ProblemFolder, keys: Keys) -> Checker:
    kind = keys.choice("checker_type", (*_COMPARISONS, *_PROTOCOLS), "default")
    if kind in _COMPARISONS:
        unused = [path.name for path in list_folder(folder.testdata) if path.stem == "checker"]
        folder.note(f"not used, since checker_type is {kind}", ["checker"] if "checker" in keys else unused)
        return Comparison(_COMPARISONS[kind])
    if "checker" not in keys:
        raise keys["checker_type"].error(f"the checker type '{kind}' needs a 'checker'")
    name = keys["checker"].long_form("file", "lang")["file"]
    if "." not in name.text():
        return standard_checker(name.text(), name.error)
    return ProtocolProgram(_source(folder.testdata, keys, "checker"), _PROTOCOLS[kind])


def _source(data: Path, keys: Keys, role: str) -> Source:
    own = keys[role].long_form("file", "lang")
    name, language = own["file"], own.text("lang", "auto")
    headers = []
    for extra in keys["judge_extra_files"].items():
        if not extra.text().endswith(_HEADERS):
            raise extra.error(f"'{extra.value}': judge_extra_files other than headers are not supported")
        headers.append(file_in(data, extra.text(), extra.error))
    source = Source(file_in(data, name.text(), name.error), includes=tuple(headers))
    if not (ours := _our_languages(language)):
        raise name.error(f"the language '{language}' is not supported")
    if language == "auto":
        return source
    return source._replace(language=ours[0], flags=_cpp_flags([language]))


def _cpp_flags(language_keys: Iterable[str]) -> tuple[str, ...]:
    """Asks for the newest standard among keys such as `cc.cc14o2`. A C++ key without one leaves ours."""
    standards = []
    for key in language_keys:
        if _our_languages(key) == ("cpp",):
            named = re.fullmatch(r"cc\.cc(\d\d)(?:o2)?", key)
            if not named or named[1] not in CPP_STANDARDS:
                return ()
            standards.append(named[1])
    return (f"-std=gnu++{max(standards, key=CPP_STANDARDS.index)}",) if standards else ()


def _our_languages(key: str) -> tuple[str, ...]:
    """A key is a language, such as `cc`, or one way to build it, such as `cc.cc14o2`."""
    base, _, variant = key.partition(".")
    if base == "py":
        return {"": ("python", "pypy"), "py3": ("python",), "pypy3": ("pypy",)}.get(variant, ())
    return (_LANGUAGES.get(base, base),)


def _allowances(keys: Keys) -> dict[str, Allowance]:
    time, memory = _rates(keys["time_limit_rate"]), _rates(keys["memory_limit_rate"])
    return {name: Allowance(time.get(name, 1), memory_factor=memory.get(name, 1)) for name in time | memory}


def _rates(node: Node) -> dict[str, float]:
    """Where several keys stand for one language of ours, the most generous holds."""
    rates: dict[str, float] = {}
    for key, rate in node.mapping().items():
        for name in _our_languages(key):
            rates[name] = max(rates.get(name, 0), rate.number(0.01, 1000))
    return rates


def _extra_file(data: Path, name: Node) -> Path:
    if name.text() in ("compile.sh", "execute.sh"):
        raise name.error(f"'{name.value}', a command of the problem's own, is not supported")
    return file_in(data, name.text(), name.error)
