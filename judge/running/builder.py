"""Building programs in the sandbox, and keeping what was built by content."""

import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any

from judge.files.cache import cache_folder
from judge.files.digests import digest_files, digest_of
from judge.formats.locating import PROBLEMS_FOLDER, shipped_folder
from judge.model.errors import BuildFailure, JudgeError
from judge.model.execution import interference
from judge.model.problem import Problem
from judge.model.source import Source
from judge.running.bundling import TESTLIB, helper_bundle, solution_bundle
from judge.running.compiling import Compiler, RunCompiler
from judge.running.runs import Invocation, Run
from judge.sandbox.host_faults import with_killed_child
from judge.toolchain.bundle import Bundle, sample_bundle
from judge.toolchain.dependencies import BuildCache, read_record
from judge.toolchain.identity import code_digest
from judge.toolchain.languages import Language, Languages
from judge.toolchain.program import Program, warm_check
from judge.toolchain.settings import NO_SETTINGS
from judge.toolchain.tools import Tools

_WHERE_TO_GET_TESTLIB = (
    f"{TESTLIB} was not found. Get it from https://github.com/MikeMirzayanov/testlib, and put it in the "
    "problem's folder, or in a folder that you name in JUDGE_TESTLIB."
)


class Builder:
    """The workers of a pool share one builder, and each runs the compilers that it asks for."""

    def __init__(self, private: Iterable[Path], sandbox: bool) -> None:
        self.languages = Languages()
        self.settings = NO_SETTINGS
        """The user's include paths and flags. Set them before anything is built."""
        self._sandbox = sandbox
        self._private = [*private, shipped_folder(), cache_folder(), Path(os.path.expanduser("~"))]
        self.builds = BuildCache("builds")
        self._compilers: dict[str, Compiler] = {}
        self.hides_sizes = True
        self._hidden: dict[Path, tuple[str, ...]] = {}
        self._helpers: dict[tuple[Path, Source], Program] = {}
        self._helper_locks: dict[Source, Lock] = {}
        self._lock = Lock()

    def tools(self, language: Language) -> Tools:
        """Raises MissingTool where the language is not installed."""
        return self._compiler(language).tools

    def bundle(self, problem: Problem, source: Source) -> Bundle:
        """Gathers the files of a solution."""
        return solution_bundle(problem, source, self.languages, self.settings)

    def digest(self, bundle: Bundle) -> str:
        """Names all that goes into a build."""
        # What was built unconfined may have read anything, so it never serves a confined run.
        setting = (code_digest(("running", "toolchain")), self._sandbox, self.tools(bundle.language).identity)
        how = (bundle.entry, bundle.sources, bundle.spare, bundle.flags, bundle.search, dict(bundle.withheld))
        return digest_files(bundle.files, how, bundle.make, sorted(bundle.originals.values()), setting)

    def build(self, problem: Problem, bundle: Bundle, run: RunCompiler) -> Program:
        """Raises BuildFailure where the program is at fault, and JudgeError where the machine is."""
        compiler, hidden = self._compiler(bundle.language), self._hidden_from(problem)
        limits = problem.limits_for(bundle.language.name)
        warm = warm_check(bundle.language, compiler.tools, limits, self.builds.folder)
        digest, run = self.digest(bundle), _compiler_runner(hidden, run, **warm)
        try:
            folder = self.builds.get_or_make(digest, partial(compiler.compile, bundle, run))
        except BuildFailure as failure:
            self._check_toolchain(bundle, str(failure), run)
            if warning := compiler.tools.age_warning:
                raise BuildFailure(f"{warning}\n{failure}", failure.repeatable, failure.record) from None
            raise
        digest = digest_of(digest, read_record(folder), bundle.control and self.digest(bundle.control))
        prepared = compiler.prepared(run) if "{prepared}" in "".join(bundle.language.run) else None
        return Program(problem, bundle, compiler.tools, folder, digest, hidden, prepared)

    def build_together(self, problem: Problem, bundles: Iterable[Bundle], run: RunCompiler) -> None:
        """Starts each language's compiler once for all. Those that fail here are left for `build`."""
        missing: dict[Compiler, dict[str, Bundle]] = {}
        for bundle in bundles:
            key, folder = self.builds.find(self.digest(bundle))
            if not folder:
                missing.setdefault(self._compiler(bundle.language), {})[key] = bundle
        run = _compiler_runner(self._hidden_from(problem), run)
        for compiler, by_key in missing.items():
            if len(by_key) > 1:
                compiler.compile_several(by_key, run, self.builds)

    def helper(self, problem: Problem, source: Source, solves: bool, run: RunCompiler) -> Program:
        key = (problem.folder, source)
        with self._helper_locks.setdefault(source, Lock()):
            program = self._helpers.get(key) or self._build_helper(problem, source, solves, run)
            self._helpers[key] = program
            return program

    def _compiler(self, language: Language) -> Compiler:
        with self._lock:
            if language.name not in self._compilers:
                self._compilers[language.name] = Compiler(language, self._sandbox)
            return self._compilers[language.name]

    def _check_toolchain(self, bundle: Bundle, words: str, run: RunCompiler) -> None:
        """A failure says nothing about a program if the language's own sample fails too."""
        language, compiler = bundle.language, self._compiler(bundle.language)
        if not language.sample:
            return
        for flags in dict.fromkeys([(), bundle.flags]):
            sample = sample_bundle(language)._replace(flags=flags)
            try:
                self.builds.get_or_make(self.digest(sample), partial(compiler.compile, sample, run))
            except BuildFailure as failure:
                if not flags:
                    fault = f"the toolchain for {language.title} does not work here"
                    raise JudgeError(f"{fault}:\n{failure}") from None
                # Strict flags may well find a fault of the sample's own.
                if str(failure) in words and f"{sample.entry}:" not in words:
                    fault = f"{language.title} does not build with the flags {' '.join(flags)}"
                    raise JudgeError(f"{fault}:\n{failure}") from None

    def _build_helper(self, problem: Problem, source: Source, solves: bool, run: RunCompiler) -> Program:
        if solves or source in (problem.authoring.reference, problem.authoring.brute):
            # The user's flags must not change the answers that the problem's own solutions make.
            settings = self.settings._replace(flags=()) if problem.declared(source.path) else self.settings
            bundle = solution_bundle(problem, source, self.languages, settings)
        else:
            bundle = helper_bundle(problem, source, self.languages, self.settings)
        try:
            return self.build(problem, bundle, run)
        except BuildFailure as failure:
            if f"{TESTLIB}: No such file" in str(failure) or f"{TESTLIB}' file not found" in str(failure):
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


def _compiler_runner(hidden: tuple[str, ...], run: RunCompiler, **changes: Any) -> RunCompiler:
    """A compiler that the host killed or starved is tried again, and then the host is blamed."""

    def run_hidden(invocation: Invocation) -> Run:
        for _ in range(2):
            compiled = run(invocation.with_command(hidden=hidden, **changes))
            fault = interference(with_killed_child(compiled.execution))
            if not fault:
                return compiled
            compiled.close()
        raise JudgeError(f"twice the compiler {fault}")

    return run_hidden
