"""One program that holds many mutants and is told at run time which to be, so that one build serves all.

    x = a < b;      becomes      if (judge_mutant(7)) { x = a <= b; } else
                                 x = a < b;

Each mutant has a line of its own. A compiler quotes the lines that it refuses, and so names the mutants.
"""

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from judge.authoring.harden.mutation.braces import Outline
from judge.authoring.harden.mutation.edits import Edit, SourceText, Span
from judge.authoring.harden.mutation.mutants import Mutant
from judge.toolchain.bundle import Bundle

_VARIABLE = "JUDGE_MUTANT"
_IN_C = f"""\
#ifndef {_VARIABLE}
#define {_VARIABLE}
#include <stdlib.h>
static int judge_mutant(int number) {{
    static int chosen = -1;
    if (chosen < 0) chosen = atoi(getenv("{_VARIABLE}"));
    return chosen == number;
}}
#endif
"""
_IN_JAVA = f"""
class JudgeMutant {{
    static final int CHOSEN = Integer.parseInt(System.getenv("{_VARIABLE}"));
    static boolean judge_mutant(int number) {{ return CHOSEN == number; }}
}}
"""
NO_MUTANT = 10**9


class _Dialect(NamedTuple):
    test: str
    before_each_file: str = ""
    after_entry: str = ""


_DIALECTS = {
    "c": _Dialect("judge_mutant", before_each_file=_IN_C),
    "cpp": _Dialect("judge_mutant", before_each_file=_IN_C),
    "java": _Dialect("JudgeMutant.judge_mutant", after_entry=_IN_JAVA),
}


class Schema:
    def __init__(self, original: Bundle, mutants: Mapping[int, Mutant]) -> None:
        self._original = original
        self.held: dict[int, Mutant] = {}
        """These are the mutants that it holds, by their numbers. A changed type, for one, cannot be held."""
        self._insertions: dict[int, list[Edit]] = {}
        outline_of = cache(Outline)
        if dialect := _DIALECTS.get(original.language.name):
            for number, mutant in mutants.items():
                if edits := _insertions(mutant, outline_of(mutant.source), f"{dialect.test}({number})"):
                    self.held[number], self._insertions[number] = mutant, edits

    def bundle(self) -> Bundle:
        dialect = _DIALECTS[self._original.language.name]
        sources: dict[str, SourceText] = {}
        edits: dict[str, list[Edit]] = {}
        for number, mutant in self.held.items():
            sources[mutant.file] = mutant.source
            edits.setdefault(mutant.file, []).extend(self._insertions[number])
        files = dict(self._original.files)
        for name, source in sources.items():
            text = source.text
            for edit in sorted(edits[name], reverse=True):
                text = edit.apply(text)
            files[name] = (dialect.before_each_file + text).encode("latin-1")
        files[self._original.entry] += dialect.after_entry.encode()
        return self._original._replace(files=files)

    def drop_refused(self, compiler_words: str) -> None:
        """Java blames the use of a variable for a dropped assignment, so those go if no mutant is named."""
        refused = {int(number) for number in re.findall(r"judge_mutant\((\d+)\)", compiler_words)}
        if not refused:
            refused = {number for number, mutant in self.held.items() if mutant.edit.replacement == ";"}
        self.held = {number: mutant for number, mutant in self.held.items() if number not in refused}


def choosing(schema: Bundle, number: int) -> Bundle:
    """The files stay the same, and so does their build."""
    environment = {**schema.language.environment, _VARIABLE: str(number)}
    return schema._replace(language=schema.language._replace(environment=environment))


def _insertions(mutant: Mutant, outline: Outline, test: str) -> list[Edit]:
    edit, text = mutant.edit, mutant.source.text

    def changed(span: Span) -> str:
        return edit.apply(text[span.start : span.end], span.start)

    for span in outline.statements:
        if span.start <= edit.start and edit.end <= span.end:
            return [Edit(span.start, span.start, f"\nif ({test}) {{ {changed(span)} }} else\n")]
    for span in (*outline.branches, *outline.values):
        if span.start <= edit.start and edit.end <= span.end:
            opening = f"\n({test} ? ({changed(span)}) :\n("
            return [Edit(span.start, span.start, opening), Edit(span.end, span.end, "))")]
    return []
