"""Includes that build on their author's machine: in any letter case, with backslashes, or GCC's own."""

import os
import re
from glob import escape, glob
from os.path import dirname, join, normpath, relpath

from judge.toolchain.collector import Collector
from judge.toolchain.syntax import Syntax, text_of

_SYSTEM_FOLDERS = ("/usr/include", "/usr/include/*-*", "/usr/include/c++/*", "/usr/include/*-*/c++/*")
_BEFORE_A_NAME = rb'(#[ \t]*(?:include|define[ \t]+\w+)[ \t]*["<])'
ALL_HEADERS = "bits/stdc++.h"
_STANDARD_HEADERS = """
    algorithm any array atomic bit bitset cassert cctype cfloat charconv chrono cinttypes climits cmath
    compare complex concepts cstdarg cstddef cstdint cstdio cstdlib cstring ctime deque format forward_list
    fstream functional iomanip iostream iterator limits list map memory mutex numbers numeric optional queue
    random ranges ratio regex set span sstream stack stdexcept string string_view thread tuple type_traits
    unordered_map unordered_set utility valarray variant vector
"""


def all_headers() -> bytes:
    """Stands in for bits/stdc++.h, which the C++ library of a Mac lacks."""
    part = "#if __has_include(<{0}>)\n#include <{0}>\n#endif\n"
    return "".join(map(part.format, _STANDARD_HEADERS.split())).encode()


def respell_includes(collector: Collector, place: str, syntax: Syntax) -> None:
    """Makes the copy of a source name each header as its file is named. An exact match is left alone."""
    for wanted in set(syntax.imports(text_of(collector.files[place]))):
        written = wanted.lstrip("/")
        name = _spelling(collector, place, re.sub(r"\\+", "/", written), is_quoted=written == wanted)
        if name != written:
            pattern = _BEFORE_A_NAME + re.escape(written.encode()) + rb'(?=[">])'
            right = os.fsencode(name).replace(b"\\", b"\\\\")
            collector.files[place] = re.sub(pattern, rb"\g<1>" + right, collector.files[place])


def _spelling(collector: Collector, place: str, name: str, is_quoted: bool) -> str:
    folders = [dirname(collector.paths[place]), *collector.access.include_paths]
    is_usual = name.islower() and not is_quoted and not collector.handed_in
    if is_usual or "\0" in name or any(os.path.isfile(join(folder, name)) for folder in folders):
        return name
    beside = normpath(join(dirname(place), name))
    places = [*collector.files, *collector.nearby]
    found = [relpath(each, dirname(place)) for each in places if each.lower() == beside.lower()]
    found += [each[-len(name) :] for each in places if each.lower().endswith(f"/{name.lower()}")]
    any_case = "".join(f"[{c.lower()}{c.upper()}]" if c.isalpha() else escape(c) for c in name)
    found += [path for folder in folders for path in sorted(glob(any_case, root_dir=folder))]
    if beside in places or name in found or not (found or name != name.lower()) or _is_systems(name):
        return name
    if _is_systems(name.lower()) and not (found and is_quoted):
        return name.lower()
    return found[0] if found else name


def _is_systems(name: str) -> bool:
    return any(glob(f"{folder}/{escape(name)}") for folder in _SYSTEM_FOLDERS)
