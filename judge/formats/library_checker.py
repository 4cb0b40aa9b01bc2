"""A problem of Library Checker (github.com/yosupo06/library-checker-problems), as its generate.py reads it.

It holds no cases, only their generators and their hashes. Its programs need the repository's `common`
folder, and a params.h that generate.py would write into the problem. Here that stays in memory.
"""

import json
import os
import tomllib
from collections.abc import Callable
from pathlib import Path

from judge.files.plain_nodes import parse_nodes
from judge.files.yaml_files import read_document
from judge.files.yaml_nodes import Keys, Node
from judge.formats.cases import MOST_CASES, is_sample_name
from judge.formats.common import file_in
from judge.formats.folder import ProblemFolder
from judge.formats.registry import is_library_checker_root
from judge.model.errors import JudgeError
from judge.model.expectation import Expectation, KnownSolution
from judge.model.limits import GIB, LONGEST_TIME_S, Limits
from judge.model.problem import FOREIGN_RULES, Authoring, Case, Problem, ProtocolProgram, Recipe, Validator
from judge.model.source import Source
from judge.model.verdict import Verdict

_GRADER = "grader/grader.cpp"
# generate.py sets no limit on memory or output, so a program that we stop there could end in any failure.
_FAILURES = {
    "WA": frozenset({Verdict.WA, Verdict.OLE}),
    "TLE": frozenset({Verdict.TLE, Verdict.MLE, Verdict.OLE}),
    "RE": frozenset({Verdict.RE, Verdict.MLE}),
}


def load(folder: ProblemFolder) -> Problem:
    info = _read(folder.entries["info.toml"], tomllib.loads)
    keys = info.record("timelimit", "tests")
    hash_file = folder.entries.get("hash.json")
    hashes = _read(hash_file, json.loads).record() if hash_file else Keys()
    programs = _ProgramFinder(folder.path, keys["params"])
    cases = _cases(folder.path, keys["tests"], hashes, programs)
    unhashed = [case.name for case in cases if not (case.input_sha256 and case.answer_sha256)]
    folder.note("not checked, since hash.json lacks them", unhashed)
    checker = programs.source(keys.text("checker", "checker.cpp"), info)
    verifier = programs.source(keys.text("verifier", "verifier.cpp"), info)
    has_grader = (folder.path / _GRADER).is_file()
    return Problem(
        name=folder.name,
        folder=folder.path,
        format="library checker",
        rules=FOREIGN_RULES._replace(answers_are_outputs=True, driver_is_optional=True),
        cases=cases,
        title=keys.text("title"),
        statement=folder.entries.get("task.md"),
        statement_values={name: node.text() for name, node in keys["params"].record().items()},
        limits=Limits(keys["timelimit"].number(0.001, LONGEST_TIME_S), GIB, GIB),
        helper_limits=Limits(120.0, 4 * GIB, GIB),
        checkers=(ProtocolProgram(checker, "library checker"),),
        drivers={"cpp": programs.source(_GRADER, info)} if has_grader else {},
        authoring=Authoring(
            reference=programs.source("sol/correct.cpp", info),
            generator_calls=tuple({Recipe("", case.recipe.generator): 0 for case in cases if case.recipe}),
            validators=(Validator(verifier, frozenset({0})),),
            known_solutions=tuple(_known_solution(entry, programs) for entry in keys["solutions"].items()),
        ),
    )


def _read(path: Path, parse: Callable[[str], object]) -> Node:
    return parse_nodes(read_document(path), parse, str(path))


class _ProgramFinder:
    def __init__(self, folder: Path, params: Node) -> None:
        self._folder = folder
        self._common = _find_common(folder)
        self._params = "".join(f"#define {name} {_literal(node)}\n" for name, node in params.record().items())

    def source(self, name: str, named_by: Node) -> Source:
        path = file_in(self._folder, name, named_by.error)
        if path.suffix != ".cpp":
            return Source(path)
        return Source(
            path,
            flags=("-std=c++17",),
            include_paths=(self._common,),
            generated=((self._folder / "params.h", self._params.encode()),),
        )


def _find_common(folder: Path) -> Path:
    """A problem lies in CATEGORY/NAME. One that is copied out of the repository may bring `common` along."""
    real = folder.resolve()
    for root in (real, *real.parents[:2]):
        if is_library_checker_root(root):
            return root / "common"
    raise JudgeError(
        f"{folder} is a Library Checker problem, and needs the folder 'common' of its repository. "
        "Leave the problem in the repository, or copy that folder into it."
    )


def _literal(node: Node) -> str:
    if node.is_quoted:
        return f'"{node.text()}"'
    if node.text().removeprefix("-").isdecimal():
        return f"(long long){node.text()}"
    return str(node.number(-1e308, 1e308))


def _cases(folder: Path, tests: Node, hashes: Keys, programs: _ProgramFinder) -> tuple[Case, ...]:
    cases: dict[str, Case] = {}
    for test in tests.items():
        keys = test.record("name", "number")
        file, count = keys.text("name"), keys["number"].integer()
        if len(cases) + count > MOST_CASES:
            raise test.error(f"more than {MOST_CASES:,} cases, which is the limit")
        stem, ending = os.path.splitext(file)
        generator = None if ending == ".in" else programs.source(f"gen/{file}", test)
        for number in range(count):
            name = f"{os.path.basename(stem)}_{number:02}"
            if generator:
                args = () if ending == ".py" else (str(number),)
                case = Case(name, folder / "in" / f"{name}.in", None, recipe=Recipe(name, generator, args))
            else:
                case = Case(name, file_in(folder, f"gen/{stem}_{number:02}.in", test.error), None)
            cases[name] = case._replace(
                sample=is_sample_name(name),
                input_sha256=hashes.text(f"{name}.in"),
                answer_sha256=hashes.text(f"{name}.out"),
            )
    return tuple(cases.values())


def _known_solution(entry: Node, programs: _ProgramFinder) -> KnownSolution:
    keys = entry.record("name")
    name = f"sol/{keys.text('name')}"
    required = _FAILURES.get(keys.choice("expect", ("AC", *_FAILURES), "AC"), frozenset())
    permitted = required | {Verdict.AC}
    for code, verdicts in _FAILURES.items():
        if keys.read(f"allow_{code.lower()}", Node.flag, False):
            permitted |= verdicts
    expectation = Expectation(permitted=permitted, required=required)
    known = KnownSolution.expecting(name, programs.source(name, entry), expectation)
    return known._replace(must_be_too_slow=required == _FAILURES["TLE"])
