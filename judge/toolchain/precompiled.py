"""Precompiled forms of the standard headers that a C++ source starts with, which take most of its build.

Standard headers may be included in any order. So a precompiled header serves each source that starts with at
least its headers. The compiler takes it in place of the first include, and finds the others included already.
It supplies nothing that the source would not have had by its first line of code, and the program is the same.
"""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from judge.files.digests import digest_of
from judge.toolchain.bundle import Bundle
from judge.toolchain.dependencies import BuildCache, read_record
from judge.toolchain.header_jobs import HeaderJobs, Job
from judge.toolchain.source_start import Start, start_of
from judge.toolchain.tools import Tools, fill

SOURCE = "judge-precompiled.h"
PROBE = "judge-probe.c"
"""A build that looks for a cause adds this source, which needs no precompiled header and minds none."""

# Headers are compiled outside the sandbox, so a stranger's flags must name no file and no program.
_SAFE_FLAG = r"-(?:O\w*|g\d?|ansi|pedantic|[DU]\w+(?:=\w*)?|(?:std|m|f(?!plugin|dump|prof|mod))[\w+=,.-]+)"
_NO_BEARING = r"judge-|-(?:c$|o$|W(?!p,|system)|l|fdiagnostics-|ftrivial-auto-var-init=|no-pie|-param=)"
_C_HEADER = r"assert|ctype|errno|float|inttypes|limits|std(?:arg|bool|def|int|io|lib)|string|time"
_LIGHT_HEADER = rf"c(?:{_C_HEADER})|(?:{_C_HEADER}|memory|unistd)\.h"
_STANDARD_HEADER = rf"{_LIGHT_HEADER}|[a-z_]+|math\.h|ext/pb_ds/\w+\.hpp"


class PrecompiledHeader:
    def __init__(self, bundle: Bundle, tools: Tools) -> None:
        self.folder: Path | None = None
        """It holds the most of the bundle's headers that have been precompiled together, if any have."""
        self.record = ""
        self._language, self._tools = bundle.language, tools
        self._wanted = self._found = Start()
        if not self._language.precompile or "{precompiled}" not in self._language.build:
            return
        flags = [flag for flag in bundle.flags if not re.match(_NO_BEARING, flag)]
        if not all(re.fullmatch(_SAFE_FLAG, flag) for flag in flags):
            return
        self._command = fill(self._language.precompile, {**tools.placeholders, "flags": flags})
        # A header of the program's own, called time.h, would take the place of the system's.
        folders = (".", *(folder for _, folder in bundle.search))
        self._own = tuple(f"/{os.path.relpath(name, folder)}" for folder in folders for name in bundle.files)
        # It would do so inside the standard's headers too, and then their order could matter.
        self._keeps_order = len(bundle.files) > len({*bundle.sources, *bundle.spare})
        starts = [start_of(bundle.files[name], self._is_standard) for name in bundle.sources if name != PROBE]
        if all(start.pragmas == starts[0].pragmas for start in starts):
            self._wanted = Start(starts[0].pragmas, self._shared([start.headers for start in starts]))
        if self._heavy(self._wanted.headers):
            self._find()

    def arguments(self) -> list[str]:
        if not self.folder:
            return []
        # After a pragma the compiler looks for no precompiled header, so this one must come first.
        return ["-include", str(self.folder / SOURCE)] if self._wanted.pragmas else [f"-I{self.folder}"]

    def ask_for_better(self, jobs: HeaderJobs) -> None:
        wanted, heavy = self._wanted, self._heavy(self._wanted.headers)
        if not heavy or self._found.text() == wanted.text():
            return
        if not self.folder:
            # The first heavy header serves many programs, so it is made at once.
            jobs.start(self._job(wanted.up_to(wanted.headers.index(heavy[0]) + 1)))
        jobs.note_miss(self._job(wanted))

    def _shared(self, lists: list[tuple[str, ...]]) -> tuple[str, ...]:
        """Picks the headers that are worth precompiling, from those that every source starts with."""
        if self._keeps_order:
            shared = list(os.path.commonprefix(lists))  # noqa: RUF071
        else:
            shared = [name for name in lists[0] if all(name in headers for headers in lists)]
            # Without the headers that cost little, more programs want the same set.
            shared = [*shared[:1], *self._heavy(shared)]
        return tuple(dict.fromkeys(shared))

    def _heavy(self, headers: Sequence[str]) -> list[str]:
        if self._language.precompiled_header in headers:
            # bits/stdc++.h holds all the others, except for GCC's extensions.
            return [name for name in headers if "/" in name]
        return [name for name in headers if not re.fullmatch(_LIGHT_HEADER, name)]

    def _is_standard(self, header: str) -> bool:
        if f"/{header}" in self._own:
            return False
        return header == self._language.precompiled_header or bool(re.fullmatch(_STANDARD_HEADER, header))

    def _find(self) -> None:
        cache = BuildCache("headers")
        for start in sorted(self._candidates(cache), key=lambda start: len(start.headers), reverse=True):
            _, folder = cache.find(self._job(start).key)
            if folder:
                record = read_record(folder)
                if any(path.endswith(self._own) for path in record.splitlines()):
                    self._wanted = Start()  # Any larger set would include that header too.
                else:
                    self.folder, self.record, self._found = folder, record, start
                return

    def _candidates(self, cache: BuildCache) -> set[Start]:
        """Gives the sets of headers that would serve, and have been precompiled with some flags or other."""
        wanted, candidates = self._wanted, set()
        for path in cache.folder.glob(f"*/files/{SOURCE}"):
            with suppress(OSError):
                headers = tuple(re.findall("<(.+)>", path.read_text(errors="replace")))
                allowed = wanted.up_to(len(headers)) if self._keeps_order else wanted
                if wanted.headers[0] in headers and set(headers) <= set(allowed.headers):
                    candidates.add(Start(wanted.pragmas, headers))
        return candidates

    def _job(self, start: Start) -> Job:
        key = digest_of(self._tools.installation_digest, self._command, SOURCE, start.text())
        return Job(key, start.text(), start.headers, self._command, self._language.dependency_variable)
