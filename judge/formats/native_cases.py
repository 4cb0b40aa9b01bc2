"""The cases that our own format declares: those under `cases` in the spec, and NAME.yaml beside NAME.in."""

import os
import shlex
from collections.abc import Sequence
from pathlib import Path

from judge.files.cache import FolderCache
from judge.files.cleaning import read_start
from judge.files.digests import digest_files
from judge.files.names import natural_key
from judge.files.yaml_files import read_yaml
from judge.files.yaml_nodes import Keys, Node
from judge.formats.cases import CASE_KEYS, is_sample_name
from judge.formats.common import file_in
from judge.formats.native_programs import COMPARISONS, comparison_named
from judge.model.problem import ANY_STATUS, NO_INPUT, Case, Checker, Comparison, Expected
from judge.model.source import Source

_EXPECTATIONS = ("stdout", "stderr", "status", "writes", "leaks", "source", "builds")


def declared_cases(
    folder: Path, found: Sequence[Case], inline: Node, checkers: Sequence[Checker], is_interactive: bool
) -> tuple[Case, ...]:
    """Returns all the cases. Those that were `found` as files have only the path of their spec so far."""
    reader = _CaseReader(folder, checkers, is_interactive)
    cases = {case.name: reader.case(case, read_yaml(case.spec)) if case.spec else case for case in found}
    written = []
    for name, entry in inline.mapping().items():
        if not name.strip() or not name.isprintable():
            raise entry.error(f"'{name}' cannot be the name of a case")
        written.append(
            (reader.case(Case(name, sample=is_sample_name(name), spec=Path(entry.file)), entry), entry)
        )
    declared = [*(case for case in cases.values() if case.spec), *(case for case, _ in written)]
    named = {path for case in declared for path in case.paths}
    for case in found:
        # Files such as data/in.txt and data/out.txt belong to the case that names them.
        is_in_cases = case.input.relative_to(folder).parts[0].lower() == "cases"
        if not case.spec and named.issuperset(case.paths) and not (case.answer and is_in_cases):
            del cases[case.name]
    for case, entry in written:
        if twin := cases.get(case.name):
            raise entry.error(f"{twin.input} is the case '{case.name}' already; rename one of the two")
        cases[case.name] = case
    # The cases of the spec come first, in its order.
    places = {case.name: place for place, (case, _) in enumerate(written)}
    return tuple(
        sorted(cases.values(), key=lambda case: (places.get(case.name, len(places)), natural_key(case.name)))
    )


class _CaseReader:
    def __init__(self, folder: Path, checkers: Sequence[Checker], is_interactive: bool) -> None:
        self._folder = folder
        self._checkers = checkers
        self._is_interactive = is_interactive
        self._texts = FolderCache("derived")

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
            raise node.error(
                f"the case '{case.name}' expects nothing; give it one of {', '.join(_EXPECTATIONS)}"
            )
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
        if not (data := node.parse(str.encode)):
            return NO_INPUT
        key = digest_files({"text": data})
        return self._texts.get_or_make(key, lambda folder: (folder / "text").write_bytes(data)) / "text"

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
