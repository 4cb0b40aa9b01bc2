"""Precompiled forms of the standard headers that a C++ source starts with, which take most of its build.

Standard headers may be included in any order, so a precompiled header serves a source that starts with at
least its headers. It supplies nothing that the source would not have had by its first line of code.
Reading stops at anything that is not plainly such a line, so it may find too few headers but never too many.
"""

import os
import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import takewhile
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from judge.files.cache import private_folder
from judge.files.digests import digest_of
from judge.model.errors import JudgeError
from judge.toolchain.bundle import Bundle
from judge.toolchain.dependencies import BuildCache, read_record
from judge.toolchain.tools import Tools, fill

SOURCE, OUTPUT = "judge-precompiled.h", "judge-precompiled.h.gch"
PROBE = "judge-probe.c"
"""A build that looks for a cause adds this source, which needs no precompiled header and minds none."""

# Headers are precompiled without the program's files, so the flags must name none.
_PLAIN_FLAG = r"-(?:O\w*|g\d?|ansi|pedantic|[DU]\w+(?:=\w*)?|(?:std|m|f(?!plugin|dump|prof|mod))[\w+=,.-]+)"
_NO_BEARING = r"judge-|-(?:c$|o$|W(?!p,|system)|l|fdiagnostics-|ftrivial-auto-var-init=|no-pie|-param=)"
_C_HEADER = r"assert|ctype|errno|float|inttypes|limits|std(?:arg|bool|def|int|io|lib)|string|time"
_LIGHT_HEADER = rf"c(?:{_C_HEADER})|(?:{_C_HEADER}|memory|unistd)\.h"
_STANDARD_HEADER = rf"{_LIGHT_HEADER}|[a-z_]+|math\.h|ext/pb_ds/\w+\.hpp"

# A backslash, or the trigraph for one, could join the next line to this one.
_PLAIN = r"(?:[^\\?\r\n]|\?(?!\?))"
_SPACE_AND_COMMENTS = rf"(?>[ \t\r\n]|//{_PLAIN}*+\r?\n|/\*(?:{_PLAIN}|[\r\n])*?\*/)*+"
_HASH, _END = rf"{_SPACE_AND_COMMENTS}#[ \t]*", rf"(?://{_PLAIN}*+)?\r?\n"
# The compiler itself passes over a precompiled header that uses a name which such a line defines.
_DEFINE = rf"{_HASH}define[ \t]((?:(?!/\*){_PLAIN})*+)\r?\n"
_INCLUDE = rf"{_HASH}include[ \t]*<([\w/+.]+)>[ \t]*{_END}"
# These tune the code of the headers too.
_PRAGMA = rf'{_HASH}pragma[ \t]+(GCC[ \t]+(?:optimize|target)[\w \t(",.=)+-]+){_END}'
_LONGEST_START = 20_000

# GCC leaves the templates that <string> uses for each build to instantiate, unless a constant needs them.
# This declares nothing, and saves a small build a fifth of its time.
_INSTANTIATE = """#if defined _GLIBCXX_STRING && __cpp_lib_constexpr_string >= 201907 && __cpp_char8_t
static_assert(0 <= __builtin_constant_p(std::string("", 1).size() + std::wstring(L"", 1).size()
    + std::u8string(u8"", 1).size() + std::u16string(u"", 1).size() + std::u32string(U"", 1).size()));
#endif
"""

# Making a header takes about as long as it saves in so many builds, so it waits until they have lacked it.
_MISSES_FOR_ONE, _MISSES_FOR_A_SET, _MISSES_REMEMBERED = 2, 8, 24
# Each takes 30 to 150 MB, and the cache spares whatever has been used in the last hours.
_MOST_IN_USE, _IN_USE_FOR_S = 24, 6 * 3600


class Start(NamedTuple):
    """What a source has before its first line of code."""

    pragmas: tuple[str, ...] = ()
    headers: tuple[str, ...] = ()
    has_macros: bool = False

    def text(self) -> str:
        # GCC's own extensions go after the standard's headers, as their users write them.
        headers = sorted(set(self.headers), key=lambda name: ("/" in name, name))
        lines = [f"#pragma {pragma}\n" for pragma in self.pragmas]
        return "".join(lines + [f"#include <{name}>\n" for name in headers]) + _INSTANTIATE


class Header(NamedTuple):
    folder: Path | None = None
    arguments: tuple[str, ...] = ()
    record: str = ""

    def shows_in(self, said: bytes) -> bool:
        return bool(self.folder and (SOURCE.encode() in said or os.fsencode(self.folder) in said))


Precompile = Callable[[Sequence[str], Start, Path], None]
"""Runs a command on these lines, and fills a folder. It leaves out the output if that must not be used."""


class Headers:
    """One toolchain's precompiled headers. The build that finds one worth making makes it, and none waits."""

    def __init__(self, tools: Tools, sandbox: bool) -> None:
        self._tools, self._sandbox = tools, sandbox
        self._begun: set[str] = set()
        self._lock = Lock()

    def best_for(self, bundle: Bundle, precompile: Precompile) -> Header:
        language = bundle.language
        flags = [flag for flag in bundle.flags if not re.match(_NO_BEARING, flag)]
        is_wanted = language.precompile and "{precompiled}" in language.build
        if not is_wanted or not all(re.fullmatch(_PLAIN_FLAG, flag) for flag in flags):
            return Header()
        # A header of the program's own, called time.h, would take the place of the system's.
        folders = (".", *(folder for _, folder in bundle.search))
        own = tuple(f"/{os.path.relpath(name, folder)}" for folder in folders for name in bundle.files)
        if not (choices := _choices(bundle, own)):
            return Header()
        values = {**self._tools.placeholders, "header": SOURCE, "output": OUTPUT}
        command = fill(language.precompile, {**values, "flags": flags})
        with suppress(JudgeError, OSError):  # The build meets a fault of the machine again, if it matters.
            start, folder = self._find_or_make(command, *choices, precompile)
            record = read_record(folder) if folder and (folder / OUTPUT).exists() else None
            if folder and record is not None and not any(path.endswith(own) for path in record.splitlines()):
                # GCC takes it in place of the first include, unless a pragma came before. That costs the
                # probe nothing, and lets GCC weigh the macros.
                is_first = choices[0].headers[0] in start.headers and not start.pragmas
                arguments = (f"-I{folder}",) if is_first else ("-include", f"{folder}/{SOURCE}")
                return Header(folder, arguments, record)
        return Header()

    def _find_or_make(
        self, command: Sequence[str], whole: Start, main: Start, precompile: Precompile
    ) -> tuple[Start, Path | None]:
        cache = BuildCache("headers")
        setting = (self._tools.installation_digest, self._sandbox, command)
        whole_key, folder = cache.find(digest_of(setting, whole.text()))
        if folder:
            return whole, folder
        main_key, folder = cache.find(digest_of(setting, main.text()))
        if not folder and self._is_due(cache, main_key, _MISSES_FOR_ONE):
            return main, cache.put(main_key, partial(precompile, command, main))
        if folder and (folder / OUTPUT).exists() and self._is_due(cache, whole_key, _MISSES_FOR_A_SET):
            return whole, cache.put(whole_key, partial(precompile, command, whole))
        return main, folder

    def _is_due(self, cache: BuildCache, key: str, enough: int) -> bool:
        """Counts a miss among the latest of any command, and says if this build is to make the header."""
        with self._lock:
            if key in self._begun:
                return False
            path = private_folder("missed-headers") / "latest"
            path.touch()
            misses = [key, *path.read_text(errors="replace").split()][:_MISSES_REMEMBERED]
            path.write_text("\n".join(misses))
            ages = [time.time() - entry.stat().st_mtime for entry in cache.folder.iterdir()]
            if misses.count(key) < enough or sum(age < _IN_USE_FOR_S for age in ages) >= _MOST_IN_USE:
                return False
            self._begun.add(key)
            return True


def link_to_output(start: Start, folder: Path) -> None:
    """GCC looks for a precompiled header under the name of whichever header a source includes first."""
    for name in start.headers:
        link = folder / f"{name}.gch"
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(os.path.relpath(folder / OUTPUT, link.parent))
        # It looks in the same place when that header is included again, as <queue> does with <vector>.
        (folder / name).write_text(f"#pragma GCC system_header\n#include_next <{name}>\n")


def _choices(bundle: Bundle, own: Sequence[str]) -> tuple[Start, Start] | None:
    """Gives all that is worth precompiling for a program, and the main part of it, which serves many more."""
    everything = bundle.language.precompiled_header

    def is_standard(name: str) -> bool:
        return f"/{name}" not in own and (name == everything or bool(re.fullmatch(_STANDARD_HEADER, name)))

    starts = [_start_of(bundle.files[name], is_standard) for name in bundle.sources if name != PROBE]
    first, lists = starts[0], [start.headers for start in starts]
    # The program's own headers may stand in for some inside the standard's, and then order could matter.
    keeps_order = len(bundle.files) > len({*bundle.sources, *bundle.spare})
    keeps_order = keeps_order or (len(starts) > 1 and any(start.has_macros for start in starts))
    shared = [name for name in first.headers if all(name in headers for headers in lists)]
    if keeps_order:
        shared = list(os.path.commonprefix(lists))  # noqa: RUF071
    heavy = [name for name in shared if not re.fullmatch(_LIGHT_HEADER, name)]
    if everything in shared:
        heavy = [name for name in shared if "/" in name]  # It holds all but GCC's extensions.
    if not heavy or any(start.pragmas != first.pragmas for start in starts):
        return None
    # Without the headers that cost little, more programs want the same set.
    whole = shared if keeps_order else [shared[0], *heavy]
    main = [next(name for name in (everything, "iostream", *heavy) if name in heavy)]
    if keeps_order or first.has_macros:
        main = shared[: shared.index(heavy[0]) + 1]
    return Start(first.pragmas, tuple(dict.fromkeys(whole))), Start(first.pragmas, tuple(dict.fromkeys(main)))


def _start_of(source: bytes, is_standard: Callable[[str], bool]) -> Start:
    text = source[:_LONGEST_START].decode("latin-1")
    pragmas, position = _repeats_of(_PRAGMA, text, 0)
    macros, position = ([], position) if pragmas else _repeats_of(_DEFINE, text, 0)
    headers, _ = _repeats_of(_INCLUDE, text, position)
    return Start(tuple(pragmas), tuple(takewhile(is_standard, headers)), bool(macros))


def _repeats_of(pattern: str, text: str, position: int) -> tuple[list[str], int]:
    """Returns the group of each match that follows on from the last, and where they end."""
    found: list[str] = []
    while line := re.compile(pattern).match(text, position):
        found.append(line[1].strip())
        position = line.end()
    return found, position
