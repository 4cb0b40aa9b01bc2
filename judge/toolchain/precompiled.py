"""Precompiled forms of the standard headers that a C++ source starts with, which take most of its build.

A precompiled header holds the first few includes of the source, in the source's own order, and is named like
the first. The compiler takes it in place of that one, and finds the others included already. So it supplies
nothing that the source would not have had by then, and the program is the same with it as without.
"""

import fcntl
import marshal
import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from judge.files.cache import cache_folder
from judge.files.digests import digest_of
from judge.toolchain.bundle import Bundle
from judge.toolchain.dependencies import BuildCache, read_record
from judge.toolchain.tools import Tools, fill

WANTED = "wanted-headers"
"""This folder of the cache has an empty file for a header that was missed once, and a job for one to make."""
PROBE = "judge-probe.c"
"""A build that looks for a cause adds this source, which cannot take a precompiled header by mistake."""

# Headers are compiled outside the sandbox, so a stranger's flags must name no file and no program.
_SAFE_FLAG = r"-(?:O\w*|g\d?|ansi|pedantic|[DU]\w+(?:=\w*)?|(?:std|m|f(?!plugin|dump|prof|mod))[\w+=,.-]+)"
_NO_BEARING = r"-(?:W(?!p,|system)|l|fdiagnostics-|ftrivial-auto-var-init=|no-pie|-param=)"
_C_HEADER = r"assert|ctype|errno|float|inttypes|limits|math|std(?:arg|bool|def|int|io|lib)|string|time"
_LIGHT_HEADER = rf"c(?:{_C_HEADER})|(?:{_C_HEADER}|memory|unistd)\.h"
_HEAVY_HEADER = r"[a-z_]+|ext/pb_ds/\w+\.hpp"
# A backslash, or the trigraph for one, could join the next line to this one.
_PLAIN = r"(?:[^\\?\r\n]|\?(?!\?))"
_GAP = rf"(?>[ \t\r\n]|//{_PLAIN}*+\r?\n|/\*(?:{_PLAIN}|[\r\n])*?\*/)*+"
# The compiler itself passes over a precompiled header that uses a name which such a line defines.
_DEFINES = rf"(?:{_GAP}#[ \t]*define[ \t](?:(?!/\*){_PLAIN})*+\r?\n)*+"
_INCLUDE = rf"{_GAP}#[ \t]*include[ \t]*<([\w/+.]+)>[ \t]*(?://{_PLAIN}*+)?\r?\n"
_MOST_HEADERS, _LONGEST_START = 100, 20_000


class PrecompiledHeader:
    def __init__(self, bundle: Bundle, tools: Tools) -> None:
        self.folder: Path | None = None
        """It holds the longest start of the bundle's includes that has been precompiled, if any has."""
        self.record = ""
        self._language, self._tools = bundle.language, tools
        self._headers: list[str] = []
        self._length = 0
        if not self._language.precompile or "{precompiled}" not in self._language.build:
            return
        flags = [flag for flag in bundle.flags if not re.match(_NO_BEARING, flag)]
        if not all(re.fullmatch(_SAFE_FLAG, flag) for flag in flags):
            return
        self._command = fill(self._language.precompile, {**tools.placeholders, "flags": flags})
        starts = [self._leading_headers(bundle.files[name]) for name in bundle.sources if name != PROBE]
        self._headers = list(os.path.commonprefix(starts))  # noqa: RUF071
        self._find(bundle)

    def ask_for_better(self) -> None:
        """The first heavy header serves many programs. A whole list is made once it has been missed twice."""
        heavy = [at for at, name in enumerate(self._headers) if not re.fullmatch(_LIGHT_HEADER, name)]
        if not heavy or self._length == len(self._headers):
            return
        due = [] if self._length else [self._headers[: heavy[0] + 1]]
        with suppress(OSError):
            wanted = cache_folder() / WANTED
            wanted.mkdir(exist_ok=True)
            missed = wanted / self._key(self._headers)
            if missed.exists():
                due.append(self._headers)
            missed.touch()
            for headers in due:
                job = marshal.dumps((headers, self._language.dependency_variable, self._command))
                (wanted / self._key(headers)).write_bytes(job)
            if due:
                _start_precompiler()

    def _leading_headers(self, source: bytes) -> list[str]:
        text, include = source[:_LONGEST_START].decode("latin-1"), re.compile(_INCLUDE)
        defines = re.match(_DEFINES, text)
        position = defines.end() if defines else 0
        headers: list[str] = []
        while len(headers) < _MOST_HEADERS and (line := include.match(text, position)):
            is_standard = re.fullmatch(f"{_LIGHT_HEADER}|{_HEAVY_HEADER}", line[1])
            if not is_standard and line[1] != self._language.precompiled_header:
                break
            headers.append(line[1])
            position = line.end()
        return headers

    def _find(self, bundle: Bundle) -> None:
        # A header of the program's own, called time.h, would take the place of the system's.
        endings: set[str] = set()
        for folder in (".", *(folder for _, folder in bundle.search)):
            endings.update(f"/{os.path.relpath(name, folder)}" for name in bundle.files)
        if any(f"/{header}" in endings for header in self._headers):
            self._headers = []
        cache = BuildCache("headers")
        for length in range(len(self._headers), 0, -1):
            _, found = cache.find(self._key(self._headers[:length]))
            if found:
                record, own = read_record(found), tuple(endings)
                if any(path.endswith(own) for path in record.splitlines()):
                    self._headers = []
                else:
                    self.folder, self.record, self._length = found, record, length
                return

    def _key(self, headers: list[str]) -> str:
        return digest_of(self._tools.installation_digest, self._command, headers)


def _start_precompiler() -> None:
    """The process may outlive the judge: it holds no user's code, and nobody waits for it."""
    if (lock := take_lock()) is None:
        return
    os.close(lock)
    import subprocess  # A run whose build is cached saves 4 ms without it.

    # The shell leaves at once, so there is no child to wait for later.
    script = '"$0" -Pm judge.toolchain.precompiler </dev/null >/dev/null 2>&1 &'
    subprocess.run(["/bin/sh", "-c", script, sys.executable], start_new_session=True)


def take_lock() -> int | None:
    """Returns None while a process is working on the jobs. The kernel drops the lock with that process."""
    descriptor = os.open(cache_folder() / WANTED, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        return None
    return descriptor
