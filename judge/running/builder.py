"""Building programs in the sandbox, and keeping what was built by content."""

import os
import shutil
import stat
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from threading import Lock

from judge.files.atomic import write_files
from judge.files.cache import cache_folder
from judge.files.cleaning import refuse_utf16
from judge.files.digests import digest_files, digest_of
from judge.files.streams import read_at
from judge.formats.locating import PROBLEMS_FOLDER, shipped_folder
from judge.model.errors import BuildFailure, JudgeError
from judge.model.limits import GIB, KIB, Limits, format_size, format_time
from judge.model.problem import Problem
from judge.model.source import Source
from judge.running.bundling import TESTLIB, helper_bundle, solution_bundle
from judge.running.runs import Invocation, Run
from judge.sandbox.runner import Command
from judge.toolchain.bundle import Bundle, notes_on, sample_bundle
from judge.toolchain.dependencies import RECORD, BuildCache, make_record, read_record
from judge.toolchain.identity import code_digest
from judge.toolchain.languages import Language, Languages
from judge.toolchain.precompiled import PrecompiledHeader
from judge.toolchain.program import COMPILER_SAID, Program
from judge.toolchain.settings import NO_SETTINGS
from judge.toolchain.tools import Tools, fill

BUILD_LIMITS = Limits(time_s=60, memory_bytes=2 * GIB, output_bytes=1 * GIB)
_MACHINE_FAULTS = ("No space left on device", "Disk quota exceeded", "Resource temporarily unavailable")
_WHERE_TO_GET_TESTLIB = (
    f"{TESTLIB} was not found. Get it from https://github.com/MikeMirzayanov/testlib, and put it in the "
    "problem's folder, or in a folder that you name in JUDGE_TESTLIB."
)

RunCompiler = Callable[[Invocation], Run]


class Builder:
    """The workers of a pool share one builder, and each runs the compilers that it asks for."""

    def __init__(self, private: Iterable[Path], sandbox: bool) -> None:
        self.languages = Languages()
        self.settings = NO_SETTINGS
        """The user's include paths and flags. Set them before anything is built."""
        self._sandbox = sandbox
        self._private = [*private, shipped_folder(), cache_folder(), Path(os.path.expanduser("~"))]
        self.builds = BuildCache("builds")
        self._tools: dict[str, Tools] = {}
        self._hidden: dict[Path, tuple[str, ...]] = {}
        self._helpers: dict[tuple[Path, Source], Program] = {}
        self._helper_locks: dict[Source, Lock] = {}
        self._lock = Lock()

    def tools(self, language: Language) -> Tools:
        """Raises MissingTool where the language is not installed."""
        with self._lock:
            if language.name not in self._tools:
                self._tools[language.name] = Tools(language)
            return self._tools[language.name]

    def forget(self) -> None:
        """Makes a builder that lives long notice what has been installed or edited since."""
        with self._lock:
            self._tools.clear()
            self._helpers = {}
            self.builds = BuildCache("builds")

    def bundle(self, problem: Problem, source: Source) -> Bundle:
        """Gathers the files of a solution."""
        return solution_bundle(problem, source, self.languages, self.settings)

    def digest(self, bundle: Bundle) -> str:
        """Names all that goes into a build."""
        # What was built unconfined may have read anything, so it never serves a confined run.
        setting = (code_digest(("running", "toolchain")), self._sandbox, self.tools(bundle.language).identity)
        how = (bundle.entry, bundle.sources, bundle.flags, bundle.search, dict(bundle.withheld))
        return digest_files(bundle.files, how, setting)

    def build(self, problem: Problem, bundle: Bundle, run: RunCompiler) -> Program:
        """Raises BuildFailure where the program is at fault, and JudgeError where the machine is."""
        language, digest, hidden = bundle.language, self.digest(bundle), self._hidden_from(problem)
        try:
            folder = self._built(digest, bundle, hidden, run)
        except BuildFailure:
            self._check_toolchain(bundle, hidden, run)
            raise
        digest = digest_of(digest, read_record(folder))
        return Program(
            bundle, self.tools(language), folder, digest, hidden, problem.rules.runs_among_own_files
        )

    def helper(self, problem: Problem, source: Source, solves: bool, run: RunCompiler) -> Program:
        key = (problem.folder, source)
        with self._helper_locks.setdefault(source, Lock()):
            program = self._helpers.get(key) or self._build_helper(problem, source, solves, run)
            self._helpers[key] = program
            return program

    def _built(self, digest: str, bundle: Bundle, hidden: tuple[str, ...], run: RunCompiler) -> Path:
        key, folder = self.builds.find(digest)
        return folder or self.builds.put(key, lambda target: self._compile(bundle, hidden, run, target))

    def _check_toolchain(self, bundle: Bundle, hidden: tuple[str, ...], run: RunCompiler) -> None:
        """A failure says nothing about a program if the language's sample, with the same flags, fails too."""
        language = bundle.language
        if not language.sample:
            return
        sample = sample_bundle(language)._replace(flags=bundle.flags)
        try:
            self._built(self.digest(sample), sample, hidden, run)
        except BuildFailure as failure:
            if not sample.flags:
                raise JudgeError(
                    f"the toolchain for {language.title} does not work here:\n{failure}"
                ) from None
            self._check_toolchain(sample._replace(flags=()), hidden, run)
            # Strict flags may well find fault with a line of the sample.
            if f"{sample.entry}:" not in str(failure):
                flags = " ".join(sample.flags)
                raise JudgeError(
                    f"{language.title} does not build with the flags {flags}:\n{failure}"
                ) from None

    def _build_helper(self, problem: Problem, source: Source, solves: bool, run: RunCompiler) -> Program:
        if solves or source in (problem.reference, problem.brute):
            # The user's flags must not change the answers that the problem's own solutions make.
            settings = self.settings._replace(flags=()) if problem.declared(source.path) else self.settings
            bundle = solution_bundle(problem, source, self.languages, settings)
        else:
            bundle = helper_bundle(problem, source, self.languages, self.settings)
        try:
            return self.build(problem, bundle, run)
        except BuildFailure as failure:
            if f"{TESTLIB}: No such file" in str(failure):
                raise JudgeError(f"{source.path} does not build: {_WHERE_TO_GET_TESTLIB}") from None
            raise JudgeError(f"{source.path} does not build: \n{failure}") from None

    def _hidden_from(self, problem: Problem) -> tuple[str, ...]:
        """These paths matter where they lie inside a toolchain or a system folder. All else is closed."""
        if problem.folder not in self._hidden:
            folder = problem.folder.resolve()
            if folder.parent.name == PROBLEMS_FOLDER:
                folder = folder.parent
            paths = dict.fromkeys(os.path.realpath(path) for path in (folder, *self._private))
            self._hidden[problem.folder] = tuple(paths)
        return self._hidden[problem.folder]

    def _compile(self, bundle: Bundle, hidden: tuple[str, ...], run: RunCompiler, target: Path) -> None:
        language = bundle.language
        if not language.build:
            write_files(target, bundle.files, 0o755)
            return
        _check_encodings(bundle)
        tools = self.tools(language)
        header = PrecompiledHeader(bundle, tools)
        values: dict[str, str | Sequence[str]] = {
            "entry": bundle.entry,
            "sources": [f"./{name}" for name in bundle.sources],
            "static": ["-static"] if _may_be_static(bundle.flags) and tools.links_statically else [],
            "flags": bundle.flags,
            "precompiled": [f"-I{folder}" for folder in header.folders],
        }
        # Some compilers refuse a long option that is given twice.
        overridden = {flag.partition("=")[0] for flag in bundle.flags if flag.startswith("--")}
        template = [word for word in language.build if word.partition("=")[0] not in overridden]
        compiler, *args = fill(template, {**tools.placeholders, **values})
        if bundle.search != (("-I", "."),) or "-I." not in args:
            args[:0] = [f"{option}./{folder}" for option, folder in bundle.search]
        environment = {"PATH": tools.search_path, **language.build_environment}
        if language.dependency_variable:
            environment[language.dependency_variable] = RECORD
        reads = (*tools.reads, *header.folders)
        command = Command((compiler,), BUILD_LIMITS, reads, hidden, tuple(environment.items()), builds=True)
        command = command._replace(stderr_kept_bytes=64 * KIB)
        started_ns = time.time_ns()
        with run(Invocation(command, args, files=bundle.files)) as compiled:
            record = make_record(compiled.folder, started_ns, header.record)
            if not compiled.execution.succeeded:
                # A compiler that stops at a missing header lists nothing, and the header may yet appear.
                raise _failure(bundle, compiled, record, bool(record) or not language.dependency_variable)
        _keep(compiled.folder, target)
        if said := compiled.execution.stderr.replace(os.fsencode(compiled.folder) + b"/", b""):
            (target / COMPILER_SAID).write_bytes(said)
        if record:
            (target / RECORD).write_bytes(os.fsencode(record))
        header.start_building()


def _may_be_static(flags: Sequence[str]) -> bool:
    """Sanitizers cannot be linked statically, and a further library may have no static form."""
    return not any(flag.startswith(("-fsanitize=", "-l")) and flag != "-lm" for flag in flags)


def _check_encodings(bundle: Bundle) -> None:
    try:
        for name in bundle.sources:
            refuse_utf16(bundle.files[name], name)
    except JudgeError as error:
        raise BuildFailure(str(error)) from None
    for name in bundle.sources:
        if line := bundle.language.syntax.undecodable_line(bundle.files[name], name == bundle.entry):
            raise BuildFailure(f"{name}:{line}: this line is not UTF-8 text; save the file as UTF-8")


def _failure(bundle: Bundle, compiled: Run, record: str, repeatable: bool) -> Exception:
    execution = compiled.execution
    said = read_at(compiled.stdout, 0, 16 * KIB) + execution.stderr
    words = said.decode(errors="replace").replace(f"{compiled.folder}/", "")
    if execution.exceeded:
        limits = f"{format_time(BUILD_LIMITS.time_s)} and {format_size(BUILD_LIMITS.memory_bytes)}"
        reason = f"The compiler passed its {execution.exceeded} limit; it has {limits}."
        return BuildFailure(f"{reason}\n{words}".strip(), repeatable=False)
    for fault in _MACHINE_FAULTS:
        if words.rstrip().endswith(fault) or f"{fault}\ncompilation terminated" in words:
            return JudgeError(f"the compiler could not work: {fault}")
    words = words.strip() or f"The compiler ended with status {execution.status}."
    words = "\n".join([words, *notes_on(bundle.withheld, words)])
    return BuildFailure(words, repeatable and execution.status > 0, record)


def _keep(built: Path, target: Path) -> None:
    """Copies regular files only, since a build can leave links that lead anywhere."""
    for parent, folders, names in os.walk(built):
        folders[:] = [name for name in folders if not name.startswith(".")]
        place = target / os.path.relpath(parent, built)
        place.mkdir(exist_ok=True)
        for name in names:
            path = os.path.join(parent, name)
            if stat.S_ISREG(os.lstat(path).st_mode):
                os.chmod(shutil.copy2(path, place / name), 0o755)
