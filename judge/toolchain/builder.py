"""Building a bundle in the sandbox, and keeping what was built by content."""

import os
import stat
from hashlib import sha256
from pathlib import Path
from threading import Lock

from judge.files.cache import FolderCache
from judge.files.streams import read_at, refuse_utf16, scratch_file
from judge.model.errors import JudgeError
from judge.model.execution import Execution
from judge.model.limits import GIB, KIB, Limits, format_size, format_time
from judge.model.version import VERSION
from judge.sandbox.runner import Command, Runner
from judge.toolchain import jvm
from judge.toolchain.bundle import Bundle, sample_bundle
from judge.toolchain.languages import Language, Languages
from judge.toolchain.precompiled import PrecompiledHeader
from judge.toolchain.program import Program
from judge.toolchain.tools import Tools, ask, fill, find_tools

BUILD_LIMITS = Limits(time_s=60, memory_bytes=2 * GIB, output_bytes=1 * GIB)
_MACHINE_FAULTS = ("No space left on device", "Disk quota exceeded", "Resource temporarily unavailable")


class BuildFailure(Exception):
    """The program does not build; the message holds the compiler's words."""

    def __init__(self, message: str, repeatable: bool = True) -> None:
        super().__init__(message)
        self.repeatable = repeatable


class Builder:
    def __init__(self) -> None:
        self.languages = Languages()
        self._shelf = FolderCache("builds")
        self._tools: dict[str, Tools] = {}
        self._static: dict[str, bool] = {}
        self._lock = Lock()

    def tools(self, language: Language) -> Tools:
        with self._lock:
            if language.name not in self._tools:
                self._tools[language.name] = find_tools(language)
            return self._tools[language.name]

    def digest(self, bundle: Bundle) -> str:
        """Of all that the built program depends on."""
        sizes = [(name, len(data)) for name, data in bundle.files.items()]
        identity = (VERSION, self.tools(bundle.language).identity, bundle.entry, bundle.sources, sizes)
        digest = sha256(ascii(identity).encode())
        for data in bundle.files.values():
            digest.update(data)
        return digest.hexdigest()[:40]

    def build(self, bundle: Bundle, runner: Runner, hidden: tuple[str, ...]) -> Program:
        """Raises BuildFailure where the program is at fault, and JudgeError where the machine is."""
        language, key = bundle.language, self.digest(bundle)
        # What was built unconfined may have read anything, so it never serves a confined run.
        key += "" if runner.confined else "-unconfined"
        try:
            folder = self._shelf.get(key) or self._shelf.put(
                key, lambda target: self._build_into(target, bundle, runner, hidden)
            )
        except BuildFailure as failure:
            # A toolchain that cannot build its own sample says nothing about the program.
            if language.sample and bundle == sample_bundle(language):
                raise JudgeError(
                    f"the toolchain for {language.title} does not work here:\n{failure}"
                ) from None
            if language.sample:
                self.build(sample_bundle(language), runner, hidden)
            raise
        program = Program(
            language, self.tools(language), folder, bundle.entry, modules=tuple(bundle.installed_modules())
        )
        if "{main_class}" in language.run:
            if not (main_class := jvm.main_class(folder, bundle.entry)):
                raise BuildFailure("no class has a 'public static void main(String[] args)'")
            program = program._replace(main_class=main_class)
        return program

    def _build_into(self, target: Path, bundle: Bundle, runner: Runner, hidden: tuple[str, ...]) -> None:
        language = bundle.language
        if not language.build:
            _write(bundle, target)
            return
        for name in bundle.sources:
            try:
                refuse_utf16(bundle.files[name], name)
            except JudgeError as error:
                raise BuildFailure(str(error)) from None
        tools = self.tools(language)
        header = PrecompiledHeader(bundle, tools)
        argv = fill(
            language.build,
            {
                **tools.placeholders,
                "entry": bundle.entry,
                "sources": [f"./{name}" for name in bundle.sources],
                "static": ["-static"] if self._can_link_statically(language, tools) else [],
                "precompiled": [f"-I{header.folder}"] if header.folder else [],
            },
        )
        reads = (*tools.reads, *([str(header.folder)] if header.folder else []))
        environment = (("PATH", tools.search_path), *language.build_environment.items())
        command = Command(argv[:1], BUILD_LIMITS, reads, hidden, environment, builds=True)
        folder = runner.fresh_folder(command)
        _write(bundle, folder)
        with scratch_file() as nothing, scratch_file() as output:
            execution = runner.run(command, nothing.fileno(), output.fileno(), argv[1:])
            words = (read_at(output, 0, 16 * KIB) + execution.stderr).decode(errors="replace")
        if not execution.succeeded:
            raise _failure(execution, words.replace(f"{folder}/", ""))
        _keep(folder, target)
        header.start_building()

    def _can_link_statically(self, language: Language, tools: Tools) -> bool:
        """A static program starts twice as fast, but not every system has the libraries."""
        if language.static_library and language.name not in self._static:
            libraries = dict.fromkeys((language.static_library, "libc.a"))
            found = (ask([tools.paths[0], f"-print-file-name={name}"]) for name in libraries)
            self._static[language.name] = all(map(os.path.isabs, found))
        return self._static.get(language.name, False)


def _failure(execution: Execution, words: str) -> Exception:
    if execution.exceeded:
        limits = f"{format_time(BUILD_LIMITS.time_s)} and {format_size(BUILD_LIMITS.memory_bytes)}"
        reason = f"The compiler passed its {execution.exceeded} limit; it has {limits}."
        return BuildFailure(f"{reason}\n{words}".strip(), repeatable=False)
    for fault in _MACHINE_FAULTS:
        if words.rstrip().endswith(fault) or f"{fault}\ncompilation terminated" in words:
            return JudgeError(f"the compiler could not work: {fault}")
    return BuildFailure(
        words.strip() or f"The compiler ended with status {execution.status}.", execution.status > 0
    )


def _write(bundle: Bundle, folder: Path) -> None:
    for name, data in bundle.files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        path.chmod(0o755)


def _keep(built: Path, target: Path) -> None:
    """Regular files only, since a build can leave links that lead anywhere."""
    from shutil import copy2

    for parent, folders, names in os.walk(built):
        folders[:] = [name for name in folders if not name.startswith(".")]
        place = target / os.path.relpath(parent, built)
        place.mkdir(exist_ok=True)
        for name in names:
            if stat.S_ISREG(os.lstat(path := os.path.join(parent, name)).st_mode):
                os.chmod(copy2(path, place / name), 0o755)
