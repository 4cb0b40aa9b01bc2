"""The cases that our own format declares: those under `cases` in the spec, and NAME.yaml beside NAME.in."""

import os
import shlex
from collections.abc import Sequence
from pathlib import Path

from judge.files.cleaning import read_start
from judge.files.names import is_clutter
from judge.files.yaml_files import read_yaml
from judge.files.yaml_nodes import Keys, Node
from judge.formats.cases import case_folders, find_cases, is_sample_name
from judge.formats.common import cached_folder, file_in
from judge.formats.folder import SPEC_FILES, ProblemFolder
from judge.formats.native_programs import COMPARISONS, comparison_named
from judge.model.errors import JudgeError, some
from judge.model.problem import ANY_STATUS, NO_INPUT, Case, Checker, Comparison, Expected
from judge.model.source import Source

_EXPECTATIONS = ("stdout", "stderr", "status", "writes", "leaks", "source", "builds")
CASE_KEYS = ("description", "hint", "args", "stdin", "given", *_EXPECTATIONS)
_YAML = (".yaml", ".yml")
# Other graders keep a case's command line or exit status in these, and whole tests in the rest.
_RUN_ENDINGS = (".run", ".rc", ".args", ".cmd")
_DECLARING = (*_RUN_ENDINGS, ".err", ".cases", ".ipynb", "autograding.json", *_YAML)


def read_cases(folder: ProblemFolder, spec: Keys, checkers: Sequence[Checker]) -> tuple[Case, ...]:
    cases, others = stored_cases(folder.path)
    if "cases" in spec or any(case.spec for case in cases):
        cases = _with_declared(folder.path, cases, spec, checkers)
    if others:
        _note_unread(folder, cases, others)
    return cases


def stored_cases(folder: Path) -> tuple[tuple[Case, ...], list[Path]]:
    """Their NAME.yaml is found but not read. Also lists the files among them that may declare a case."""
    cases = find_cases(folder)
    others = []
    for place in sorted({folder, *case_folders(folder), *(case.input.parent for case in cases)}):
        for name in sorted(os.listdir(place)):
            if name.lower().endswith(_DECLARING) and name.lower() not in SPEC_FILES and not is_clutter(name):
                others.append(place / name)
    specs = {(path.parent, path.stem.lower()): path for path in others if path.suffix.lower() in _YAML}

    def with_spec(case: Case) -> Case:
        return case._replace(spec=specs.get((case.input.parent, case.name.rpartition("/")[2].lower())))

    return tuple(map(with_spec, cases)) if specs else cases, others


def _note_unread(folder: ProblemFolder, cases: Sequence[Case], others: Sequence[Path]) -> None:
    """Without a spec, a folder of cases that need arguments or a status would fail right programs."""
    used = {path for case in cases for path in case.paths}
    declared = {case.name for case in cases if case.spec}
    unread = [path for path in others if path not in used and path.stem not in declared]
    # At the top of a folder, a YAML file may be anybody's settings.
    unread = [path for path in unread if path.parent != folder.path or path.suffix not in _YAML]
    if not unread:
        return
    words = f"These files are not read: {some([os.path.relpath(path, folder.path) for path in unread], 8)}."
    beside = [path.with_suffix(".out") for path in unread]
    if lone := [path.name for path in dict.fromkeys(beside) if path not in used and path.exists()]:
        words += f" Nor is an answer that has no input: {some(lone, 8)}."
    words += " Put arguments and exit statuses under 'cases' in problem.yaml, or in NAME.yaml beside NAME.in."
    needs_more = any(path.parent != folder.path and path.suffix.lower() in _RUN_ENDINGS for path in unread)
    if needs_more and not folder.has(*SPEC_FILES):
        words += " To judge by stdin and stdout alone, add an empty problem.yaml."
        raise JudgeError(f"{folder.path}: {words}")
    folder.notes.append(words)


def _with_declared(
    folder: Path, found: Sequence[Case], spec: Keys, checkers: Sequence[Checker]
) -> tuple[Case, ...]:
    """The cases of the spec come first, in its order."""
    reader = _CaseReader(folder, checkers, "interactor" in spec)
    stored = {case.name: reader.case(case, read_yaml(case.spec)) if case.spec else case for case in found}
    entries = spec["cases"].mapping()
    written = []
    for name, entry in entries.items():
        if not name.strip() or not name.isprintable():
            raise entry.error(f"'{name}' cannot be the name of a case")
        written.append(reader.case(Case(name, sample=is_sample_name(name), spec=Path(entry.file)), entry))
    named = {path for case in (*stored.values(), *written) if case.spec for path in case.paths}
    for case in found:
        # Files such as data/in.txt and data/out.txt belong to the case that names them.
        is_in_cases = case.input.relative_to(folder).parts[0].lower() == "cases"
        if not case.spec and named.issuperset(case.paths) and not (case.answer and is_in_cases):
            del stored[case.name]
        elif twin := entries.get(case.name):
            raise twin.error(f"{case.input} is the case '{case.name}' already; rename one of the two")
    return (*written, *stored.values())


class _CaseReader:
    def __init__(self, folder: Path, checkers: Sequence[Checker], is_interactive: bool) -> None:
        self._folder = folder
        self._checkers = checkers
        self._is_interactive = is_interactive

    def case(self, case: Case, node: Node) -> Case:
        keys = node.mapping(CASE_KEYS)
        case = case._replace(description=keys.text("description").strip(), hint=keys.text("hint").strip())
        if "source" in keys or keys.read("builds", Node.flag, False):
            return self._without_run(case, keys)
        stdout = keys.read("stdout", self._expected, Expected(case.answer) if case.answer else None)
        case = case._replace(
            args=keys.read("args", _read_args, ()),
            input=keys.read("stdin", self._text, case.input),
            given={name: self._file(entry) for name, entry in _working_files(keys["given"]).items()},
            answer=stdout.file if stdout else None,
            comparison=stdout.comparison if stdout else None,
            checks_stdout=bool(stdout) or self._is_interactive,
            stderr=keys.read("stderr", self._expected, None),
            writes={name: self._written(entry) for name, entry in _working_files(keys["writes"]).items()},
            status=keys.read("status", _read_status, 0),
            checks_leaks=bool(keys.choice("leaks", ("none",), "")),
        )
        if self._is_interactive and (case.comparison or case.stderr or case.writes or case.status != 0):
            raise node.error("the interactor judges this case; it has no checker, stderr, status or writes")
        if not (case.checks_stdout or case.stderr or case.writes or case.checks_leaks or "status" in keys):
            raise node.error(f"the case '{case.name}' expects nothing; give it one of {some(_EXPECTATIONS)}")
        return case

    def _without_run(self, case: Case, keys: Keys) -> Case:
        for key in sorted(keys.keys() - {"description", "hint", "source", "builds"}):
            raise keys[key].error(f"this case does not run the solution, so give '{key}' a case of its own")
        case = case._replace(runs=False, checks_stdout=False, answer=None)
        if "source" not in keys:
            return case
        node, args = keys["source"], _read_args(keys["source"])
        if not args:
            raise node.error("name the program that checks the source, as in 'source: style.py'")
        return case._replace(args=args, source_check=Source(file_in(self._folder, args[0], node.error)))

    def _written(self, node: Node) -> Expected:
        """Here a single value is a path."""
        return self._expected(node if isinstance(node.value, dict) else node._replace(value={"file": node}))

    def _expected(self, node: Node) -> Expected:
        comparison = None
        if isinstance(node.value, dict):
            keys = node.mapping(("file", *COMPARISONS))
            if len(keys) != 1:
                raise node.error("give one checker and its text, as in {contains: usage}, or {file: PATH}")
            if "file" not in keys:
                ((name, node),) = keys.items()
                comparison = comparison_named(name)
        file = self._text(node)
        if Comparison("regex") in ([comparison] if comparison else self._checkers):
            from judge.checkers.searching import compile_pattern  # Other problems save 15 ms without it.

            node._replace(value=read_start(file)).parse(compile_pattern)
        return Expected(file, comparison)

    def _text(self, node: Node) -> Path:
        if isinstance(node.value, dict):
            return self._file(node.long_form("file")["file"])
        data = node.parse(str.encode)
        return cached_folder({"text": data}) / "text" if data else NO_INPUT

    def _file(self, node: Node) -> Path:
        return file_in(self._folder, node.text(), node.error)


def _read_args(node: Node) -> tuple[str, ...]:
    """One text is split as a shell would split it."""
    args = tuple(node.parse(shlex.split)) if isinstance(node.value, str) else node.texts()
    if any("\0" in arg for arg in args):
        raise node.error("an argument cannot hold a zero byte")
    return args


def _read_status(node: Node) -> int | None:
    words = {"nonzero": None, "any": ANY_STATUS}
    word = node.text().strip().lower().replace("-", "")
    return words[word] if word in words else node.integer(0, 255)


def _working_files(node: Node) -> Keys:
    files = Keys()
    for name, entry in node.mapping().items():
        plain = os.path.normpath(name)
        if not name.isprintable() or plain.split("/")[0] in ("", ".", ".."):
            raise entry.error(f"'{name}' is no file inside the working folder")
        files[plain] = entry
    return files
