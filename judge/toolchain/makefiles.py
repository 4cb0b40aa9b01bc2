"""Laying out a solution's files as the course's Makefile expects them. That is one of the libraries."""

import re
from os.path import dirname, join, relpath
from pathlib import Path

from judge.model.errors import JudgeError
from judge.model.problem import Problem
from judge.toolchain.bundle import Bundle
from judge.toolchain.collector import has_ending
from judge.toolchain.drivers import BLANK
from judge.toolchain.languages import Language
from judge.toolchain.syntax import text_of


def code_of_course(problem: Problem, language: Language) -> str:
    """As a driver's text does, this asks for the student's other files, and for all that are built."""
    sources = [path for path in problem.libraries if has_ending(path.name, language.endings)]
    rules = text_of(problem.makefile.read_bytes()) if problem.makefile else ""
    ending = Path(problem.entries[0]).suffix
    named = {name.replace(".o", ending) for name in re.findall(r"[\w-]+\.(?:[och]|[ch]pp|cc)\b", rules)}
    lines = [f'#include "{name}"' for name in sorted(named.difference(problem.entries))]
    return "\n".join([*lines, *(text_of(path.read_bytes()) for path in sources)])


def laid_out_for_make(problem: Problem, bundle: Bundle, is_folder: bool) -> Bundle:
    """The file that is judged takes the name of the problem's `entry`."""
    language, home = bundle.language, dirname(bundle.entry)
    if not problem.makefile or not has_ending(problem.entries[0], language.endings):
        raise JudgeError(f"{problem.name} takes solutions only in the language of {problem.entries[0]}")
    # make would read a file such as GNUmakefile or rules.mk, and build a new Makefile from Makefile.c.
    unsafe = {name for name in bundle.own_files if not has_ending(name, language.endings + language.headers)}
    unsafe |= {name for name in bundle.own_files if Path(name).stem == problem.makefile.name}
    bundle = bundle.without(unsafe)
    entry = join(home, problem.entries[0])
    if not is_folder or entry not in bundle.files:
        bundle = bundle.renamed(bundle.entry, entry)
    rules = join(home, problem.makefile.name)
    files = bundle.files | {rules: bundle.files[rules].replace(b"\r\n", b"\n")}
    headers = ":".join(relpath(folder, home or ".") for _, folder in bundle.search)
    make = ("-sC", f"./{home}", "-f", problem.makefile.name, f"CPATH={headers}", problem.target)
    return bundle._replace(entry=entry, files=files, sources=(), spare=(), flags=(), make=make)


def with_blank_entry(bundle: Bundle) -> Bundle:
    """Leaves the course's files, and a submission that defines nothing."""
    blank = f"typedef int {BLANK};\n".encode()
    theirs = {name: data for name, data in bundle.files.items() if name in bundle.supplied}
    return bundle._replace(files={BLANK: blank, **theirs, bundle.entry: blank})
