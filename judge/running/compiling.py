"""Running a language's build command in the sandbox.

A build may take short cuts: a precompiled header, a faster linker, one compiler for several programs, and
what the language prepared ahead. None may change what is accepted, so a build that fails with any of the
first three is run again without them.

The compiler decides which spare sources a program needs. A C linker takes them from an archive, and javac
from its source path. Beyond that, one is added when the compiler lacks a name that it defines.
"""

import os
import re
import stat
import time
from collections.abc import Callable, Container, Mapping, Sequence
from functools import cached_property, partial
from io import BytesIO
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from judge.files.atomic import write_files
from judge.files.cache import FolderCache
from judge.files.cleaning import refuse_utf16
from judge.files.digests import digest_of
from judge.files.names import files_in
from judge.files.streams import open_written, read_at, save
from judge.model.errors import BuildFailure, JudgeError
from judge.model.limits import GIB, KIB, Limits, format_size, format_time
from judge.running.runs import FileContent, Invocation, Run
from judge.sandbox.runner import Command
from judge.toolchain.bundle import Bundle, notes_on
from judge.toolchain.dependencies import RECORD, joined_records, make_record
from judge.toolchain.languages import Language
from judge.toolchain.precompiled import OUTPUT, PROBE, SOURCE, Header, Headers, Start, link_to_output
from judge.toolchain.program import COMPILER_SAID, UNUSED
from judge.toolchain.spelling import ALL_HEADERS, all_headers
from judge.toolchain.syntax import Files, found_in, text_of
from judge.toolchain.tools import Tools, fill, with_prepared

BUILD_LIMITS = Limits(time_s=60, memory_bytes=2 * GIB, output_bytes=1 * GIB)
_PREPARING_LIMITS = BUILD_LIMITS._replace(time_s=600)
_KEPT_WORDS_BYTES = 64 * KIB
_MACHINE_FAULTS = ("No space left on device", "Disk quota exceeded", "Resource temporarily unavailable")
# Sanitizers cannot be linked statically, and a further library may have no static form.
_FLAG_AGAINST_STATIC = r"-(?:fsanitize=|stdlib=|l(?!m$))"
# This linker takes half the time of the usual one over a static program.
_FAST_LINKER = ("-fuse-ld=gold", "-fno-use-linker-plugin|", "-Wl,--build-id=none")
_FLAG_FOR_A_LINKER = r"-(?:Wl,(?!--eh-frame-hdr$|-Map=)|Xlinker|flto|fuse-ld|T|static|nostd|pg|-coverage)"

# Before GCC 13, most C++ headers brought uint64_t and its like with them.
_LACKS_INTEGERS = rb"(?i)error: .*\bu?int\w*(?:\d|max|ptr)_(?:t|max|min)\b"
# A command is not installed, a line cannot be read, or the target is unknown.
_FAULT_OF_MAKEFILE = r"Error 127$|^\S+:\d+: \*\*\* |No rule to make target [^,]+$"
_TAKEN_NAME = (
    r"error: .*?(\w+)(?: ?\[\w*\])*['’] (?:redeclared )?as different kind.*(?:\n[ I].*)*\n/usr/.* note: "
)
_OBJECT, _ARCHIVE, _LINK_MAP = "judge-object.o", "judge-spare.a", "judge-link.map"

RunCompiler = Callable[[Invocation], Run]


class _Built(NamedTuple):
    """What a compiler left when it succeeded. The folder lasts until that compiler is run again."""

    folder: Path
    warnings: bytes
    unused: Sequence[str]
    """The spare sources that it is not known to have taken."""
    record: str = ""

    def read(self, name: str) -> bytes:
        with open_written(self.folder, name) or BytesIO() as file:
            return file.read()


class Compiler:
    """One language's toolchain, as the workers of a pool share it."""

    def __init__(self, language: Language, sandbox: bool) -> None:
        self.tools = Tools(language)
        self._language = language
        self._sandbox = sandbox
        self._headers = Headers(self.tools, sandbox)
        self._prepared: Path | None = None
        self._lock = Lock()

    def prepared(self, run: RunCompiler) -> Path | None:
        """Returns what the `prepare` command left. All wait for it, so that every run is the same."""
        with self._lock:
            if self._language.prepare and not self._prepared:
                how = (self._language.prepare, dict(self._language.build_environment), self._sandbox)
                key = digest_of(self.tools.installation_digest, how)
                self._prepared = FolderCache("prepared").get_or_make(key, partial(self._prepare, run))
            return self._prepared

    def compile(self, bundle: Bundle, run: RunCompiler, target: Path) -> None:
        """Raises BuildFailure where the program is at fault, and JudgeError where the machine is."""
        language = bundle.language
        if not language.build:
            return write_files(target, bundle.files, 0o755)
        if bundle.make:
            return self._make(bundle, run, target)
        if fault := _encoding_fault(bundle):
            raise BuildFailure(fault)
        build, precompile = self.tools.chosen(language.build), self.tools.chosen(language.precompile)
        if {"-Werror", "-pedantic-errors"}.intersection(bundle.flags):
            # These would win over the stricter flags, though they come first.
            build = tuple(word for word in build if not word.startswith(("-Wno-error=", "-fpermissive")))
        bundle = bundle._replace(language=language._replace(build=build, precompile=precompile))
        if bundle.spare and language.syntax.has_headers:
            _keep_build(bundle, self._link_with_archive(bundle, run), target)
        else:
            _keep_build(bundle, self._add_what_is_missing(bundle, run), target)

    def _build(self, bundle: Bundle, run: RunCompiler, made: Files | None = None) -> _Built:
        """What was `made` by earlier steps is given to the compiler after the sources."""
        prepared, header = self.prepared(run), self._headers.best_for(bundle, partial(self._precompile, run))
        files = {**self._prepared_home, **bundle.files, **(made or {})}
        for is_fast in (True, False):
            argv, started_ns = self._arguments(bundle, header, is_fast, made), time.time_ns()
            with run(self._invocation(argv, files, prepared, header.folder)) as compiled:
                said = compiled.execution.stderr
                record = make_record(compiled.folder, started_ns, header.record if is_fast else "")
                # A warning must name the includes that led to it, as the plain build's would.
                if is_fast and PROBE not in bundle.sources and header.shows_in(said):
                    continue
                if compiled.execution.succeeded:
                    break
                took_short_cut = header.folder or re.search(b"collect2|linker command failed", said)
                if is_fast and f"'{ALL_HEADERS}' file not found".encode() in said:
                    files[ALL_HEADERS] = all_headers()
                elif is_fast and re.search(_LACKS_INTEGERS, said) and bundle.language.precompile:
                    bundle = bundle._replace(flags=(*bundle.flags, "-include", "cstdint"))
                elif not is_fast or not took_short_cut or compiled.execution.exceeded:
                    raise _failure(bundle, compiled, record)
        return _Built(compiled.folder, said, bundle.spare, record)

    def _make(self, bundle: Bundle, run: RunCompiler, target: Path) -> None:
        if not (make := self.tools.find("make")):
            raise JudgeError("this problem is built by its Makefile; install the package make")
        with run(self._invocation([make, *bundle.make], bundle.files)) as made:
            program = made.output(os.path.join(os.path.dirname(bundle.entry), bundle.make[-1]))
            # Only the last line is sure to be make's own.
            if re.search(_FAULT_OF_MAKEFILE, _words_of(made).rpartition("\n")[2]):
                raise JudgeError(f"the problem's Makefile does not work here:\n{_words_of(made)}")
            if not made.execution.succeeded:
                raise _failure(bundle, made, "")
            if not program:
                raise JudgeError(f"the problem's Makefile made no file {bundle.make[-1]}")
            save(program, target / "program")
            (target / "program").chmod(0o755)

    def _precompile(self, run: RunCompiler, command: Sequence[str], start: Start, target: Path) -> None:
        source, started_ns = {SOURCE: start.text().encode()}, time.time_ns()
        with run(self._invocation(command, source)) as done:
            _check_machine(_words_of(done))
            output = done.output(OUTPUT)
            if done.execution.exceeded or (not done.execution.succeeded and not done.execution.stderr):
                raise JudgeError("the compiler was stopped")  # Another command may try again.
            write_files(target, {**source, RECORD: os.fsencode(make_record(done.folder, started_ns))}, 0o644)
            # A build would not hear a warning, which -Werror must turn into an error. Only GCC's form serves.
            if output and not done.execution.stderr and read_at(output, 0, 4) == b"gpch":
                save(output, target / OUTPUT)
                link_to_output(start, target)

    def _link_with_archive(self, bundle: Bundle, run: RunCompiler) -> _Built:
        members = {f"judge-spare-{number}.o": name for number, name in enumerate(bundle.spare)}
        objects, warnings, records, faults = {}, {}, [], []
        for member, name in members.items():
            alone = bundle._replace(sources=(name,), flags=(*bundle.flags, "-c", "-o", _OBJECT))
            try:
                built = self._build(alone, run)
                objects[member], warnings[member] = built.read(_OBJECT), built.warnings
                records.append(built.record)
            except BuildFailure as fault:
                faults.append(fault)
                records.append(fault.record)
        archiver = self.tools.find("ar") or "/usr/bin/ar"
        with run(self._invocation([archiver, "rcs", _ARCHIVE, *objects], objects)) as archived:
            if not (archive := archived.output(_ARCHIVE)):
                raise JudgeError(f"ar could not make an archive: {_words_of(archived)}")
            made = {_ARCHIVE: archive.read()}
        flags = (*self.tools.chosen([f"-Wl,-Map={_LINK_MAP}|-Wl,-map,{_LINK_MAP}"]), *bundle.flags)
        try:
            built = self._build(bundle._replace(flags=flags), run, made)
        except BuildFailure as failure:
            # What the linker lacks is likely to be in a source that did not compile.
            causes = [*faults, failure] if "undefined reference" in str(failure) else [failure]
            words = "\n".join(map(str, causes))
            for member, name in members.items():
                words = words.replace(f"{_ARCHIVE}({member})", name)
            is_repeatable = all(each.repeatable for each in causes)
            raise BuildFailure(words, is_repeatable, joined_records(failure.record, *records)) from None
        link_map = built.read(_LINK_MAP)
        taken = [member for member in objects if f"({member})".encode() in link_map]
        said = built.warnings + b"".join(warnings[member] for member in taken)
        unused = [members[member] for member in members if member not in taken]
        return _Built(built.folder, said, unused, joined_records(built.record, *records))

    def _add_what_is_missing(self, bundle: Bundle, run: RunCompiler) -> _Built:
        syntax = bundle.language.syntax
        untried = {name: syntax.defined(text_of(bundle.files[name])) for name in bundle.spare}
        added: list[str] = []
        dropped_for: BuildFailure | None = None
        while True:
            spare = tuple(name for name in bundle.spare if name not in added)
            try:
                return self._build(bundle._replace(sources=(*bundle.sources, *added), spare=spare), run)
            except BuildFailure as failure:
                missing, count = found_in(syntax.missing, str(failure)), len(added)
                for name in list(untried):
                    if untried[name] & missing:
                        missing -= untried.pop(name)
                        added.append(name)
                if len(added) == count:
                    # One that is at fault may be an older copy, with a better one still to come.
                    added = [name for name in added if f"{name}:" not in str(failure)]
                    dropped_for = dropped_for or failure
                    if len(added) == count or not untried or not failure.repeatable:
                        raise dropped_for from None

    def compile_several(self, bundles: Mapping[str, Bundle], run: RunCompiler, cache: FolderCache) -> None:
        """Puts in the cache, under their keys, those of the bundles that build. Each key names a folder."""
        files: dict[str, FileContent] = {}
        for key, bundle in bundles.items():
            files |= {f"{key}/{name}": data for name, data in bundle.files.items()}
            words = [f"{option}{key}/./{folder}" for option, folder in bundle.search]
            words += [f"{key}/./{name}" for name in bundle.sources]
            files[f"{key}.sources"] = os.fsencode("\0".join(words))
        argv = fill([*self._language.build_several, *bundles], self.tools.placeholders)
        with run(self._invocation(argv, files, self.prepared(run))) as compiled:
            for key, bundle in bundles.items():
                if warnings := compiled.output(f"{key}.built"):
                    said = read_at(warnings, 0, _KEPT_WORDS_BYTES).replace(f"{key}/".encode(), b"")
                    built = _Built(compiled.folder / key, said, bundle.spare)
                    cache.put(key, partial(_keep_build, bundle, built))

    def _arguments(self, bundle: Bundle, header: Header, is_fast: bool, made: Files | None) -> list[str]:
        flags, static = bundle.flags, []
        is_dynamic = any(re.match(_FLAG_AGAINST_STATIC, flag) for flag in flags)
        if not is_dynamic and self.tools.links_statically:
            static = ["-static"]
        is_plain_link = not any(re.match(_FLAG_FOR_A_LINKER, flag) for flag in flags)
        if is_fast and is_plain_link and (static or PROBE in bundle.sources) and self.tools.find("ld.gold"):
            static += self.tools.chosen(_FAST_LINKER)
        values: dict[str, str | Sequence[str]] = {
            **self.tools.placeholders,
            "entry": bundle.entry,
            "sources": [f"./{name}" for name in (*bundle.sources, *(made or ()))],
            "static": static,
            "flags": flags,
            "precompiled": header.arguments if is_fast else [],
        }
        # Some compilers refuse a long option that is given twice.
        overridden = {flag.partition("=")[0] for flag in flags if flag.startswith("--")}
        template = [word for word in bundle.language.build if word.partition("=")[0] not in overridden]
        if "-c" in flags and "-o" in template:
            del template[template.index("-o") : template.index("-o") + 2]
        compiler, *args = fill(template, values)
        if bundle.search == (("-I", "."),) and "-I." in args:
            return [compiler, *args]  # The user's own command may start with a wrapper, which takes no flags.
        search = [f"{option}./{folder}".removesuffix("/.") for option, folder in bundle.search]
        return [compiler, *search, *args]

    def _invocation(
        self, argv: Sequence[str], files: Mapping[str, FileContent], *folders: Path | None
    ) -> Invocation:
        """The compiler may read the `folders`, besides its toolchain."""
        program, *args = with_prepared(argv, self._prepared)
        environment = {"PATH": self.tools.search_path, **self._language.build_environment}
        if self._language.dependency_variable:
            environment[self._language.dependency_variable] = RECORD
        reads = (*self.tools.reads, *(str(folder) for folder in folders if folder))
        command = Command((program,), BUILD_LIMITS, reads, environment=tuple(environment.items()))
        command = command._replace(builds=True, stderr_kept_bytes=_KEPT_WORDS_BYTES)
        return Invocation(command, args, files=files)

    def _prepare(self, run: RunCompiler, target: Path) -> None:
        """A toolchain that is too old for the command leaves nothing, and builds go without."""
        usual = self._invocation(fill(self._language.prepare, self.tools.placeholders), {})
        with run(usual.with_command(limits=_PREPARING_LIMITS)) as done:
            _check_machine(_words_of(done))
            if done.execution.succeeded:
                _keep(done.folder, target)

    @cached_property
    def _prepared_home(self) -> Mapping[str, FileContent]:
        """A tool's own cache is linked into each build, which can then add to it but not change it."""
        return files_in(self._prepared, ".*/**/*") if self._prepared else {}


def can_share_a_compiler(bundle: Bundle) -> bool:
    """Flags, and files other than sources, can make a compiler run code that must not meet the others."""
    is_plain = not bundle.flags and len(bundle.files) == len(bundle.sources) + len(bundle.spare)
    return bool(bundle.language.build_several) and is_plain and not _encoding_fault(bundle)


def _encoding_fault(bundle: Bundle) -> str | None:
    for name in bundle.sources if "{sources}" in bundle.language.build else [bundle.entry]:
        try:
            refuse_utf16(bundle.files[name], name)
        except JudgeError as error:
            return str(error)
        if line := bundle.language.syntax.undecodable_line(bundle.files[name], name == bundle.entry):
            return f"{name}:{line}: this line is not UTF-8 text; save the file as UTF-8"
    return None


def _notes_on_encoding(bundle: Bundle, words: str) -> list[str]:
    """Other bytes do no harm in a comment, so this looks only at the first line that the compiler blames."""
    blamed = re.search(r"(?m)^(?:\./)*([^:\n]+):(\d+):(?:\d+:)? error", words)
    lines = bundle.files.get(blamed[1], b"").splitlines() if blamed else []
    if not blamed or "\ufffd" not in text_of(b"".join(lines[int(blamed[2]) - 1 : int(blamed[2])])):
        return []
    return [f"{blamed[1]}:{blamed[2]}: error: this line is not UTF-8 text; save the file as UTF-8"]


def _words_of(compiled: Run) -> str:
    said = read_at(compiled.stdout, 0, 16 * KIB) + compiled.execution.stderr
    words = said.decode(errors="replace").replace(f"{compiled.folder}/", "")
    # The linker names the compiler's temporary files, which differ from run to run.
    return re.sub(r"\b(?:cc\w{6}|\w+-[0-9a-f]{6})\.o\b", "program.o", words).strip()


def _check_machine(words: str) -> None:
    for fault in _MACHINE_FAULTS:
        if words.endswith(fault) or f"{fault}\ncompilation terminated" in words:
            raise JudgeError(f"the compiler could not work: {fault}")


def _failure(bundle: Bundle, compiled: Run, record: str) -> BuildFailure:
    execution, words = compiled.execution, _words_of(compiled)
    if execution.exceeded:
        limits = f"{format_time(BUILD_LIMITS.time_s)} and {format_size(BUILD_LIMITS.memory_bytes)}"
        reason = f"The compiler passed its {execution.exceeded} limit; it has {limits}."
        return BuildFailure(f"{reason}\n{words}".strip(), repeatable=False)
    _check_machine(words)
    words = words or f"The compiler ended with status {execution.status}."
    words = "\n".join([*_notes_on_encoding(bundle, words), words, *notes_on(bundle.withheld, words)])
    if taken := re.search(_TAKEN_NAME, words):
        words = f"This system's headers already declare '{taken[1]}'; rename yours.\n{words}"
    # A compiler that stops at a missing header lists nothing, and the header may yet appear.
    knows_its_files = bool(record) or not bundle.language.dependency_variable
    return BuildFailure(words, knows_its_files and execution.status > 0, record)


def _keep_build(bundle: Bundle, built: _Built, target: Path) -> None:
    """A library's headers would take most of the room, and each would be checked on every run."""
    headers = bundle.language.headers if bundle.language.syntax.has_headers else ()
    unneeded = {name for name in bundle.supplied if name.endswith(headers)}
    _keep(built.folder, target, {*unneeded, _ARCHIVE, _LINK_MAP}, with_hidden=False)
    if built.unused:
        classes = {path.stem for path in target.rglob("*.class")}
        unused = [name for name in built.unused if Path(name).stem not in classes]
        (target / UNUSED).write_bytes(os.fsencode("\0".join(unused)))
    if built.warnings:
        (target / COMPILER_SAID).write_bytes(built.warnings.replace(os.fsencode(built.folder) + b"/", b""))
    if built.record:
        (target / RECORD).write_bytes(os.fsencode(built.record))


def _keep(built: Path, target: Path, unneeded: Container[str] = (), with_hidden: bool = True) -> None:
    """Copies regular files only, since a build can leave links that lead anywhere."""
    for parent, folders, names in os.walk(built):
        folders[:] = [name for name in folders if with_hidden or not name.startswith(".")]
        place = target / os.path.relpath(parent, built)
        place.mkdir(exist_ok=True)
        for name in names:
            path = os.path.join(parent, name)
            if stat.S_ISREG(os.lstat(path).st_mode) and os.path.relpath(path, built) not in unneeded:
                with open(path, "rb", buffering=0) as file:
                    save(file, place / name)
                    # Python and Go check what they have compiled against these times.
                    os.utime(place / name, ns=(0, os.fstat(file.fileno()).st_mtime_ns))
                (place / name).chmod(0o755)
