"""One program that holds many mutants and is told at run time which to be, so that one build serves all.

    x = a < b;      becomes      if (judge_mutant(7)) { x = a <= b; } else
                                 x = a < b;

Each mutant has a line of its own. A compiler quotes the lines that it refuses, and so names the mutants.
"""

import re
from collections.abc import Sequence
from functools import cache

from judge.mutation.braces import Outline
from judge.mutation.edits import Edit, Span
from judge.mutation.mutants import Mutant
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
_TESTS = {"c": "judge_mutant", "cpp": "judge_mutant", "java": "JudgeMutant.judge_mutant"}


class Schema:
    def __init__(self, original: Bundle, mutants: Sequence[Mutant]) -> None:
        self._original = original
        self._mutants = mutants
        self.held: dict[int, list[Edit]] = {}
        """Each mutant that it holds has its insertions here. A changed type, for one, cannot be held."""
        outline_of = cache(Outline)
        if test := _TESTS.get(original.language.name):
            for number, mutant in enumerate(mutants):
                if edits := _insertions(mutant, outline_of(mutant.source), f"{test}({number})"):
                    self.held[number] = edits
        self._files = self._with_insertions()

    def choosing(self, number: int) -> Bundle:
        """The files are the same for each mutant, and so is their build."""
        language = self._original.language
        language = language._replace(environment={**language.environment, _VARIABLE: str(number)})
        return self._original._replace(files=self._files, language=language)

    def drop_refused(self, compiler_words: str) -> None:
        """Java blames the use of a variable for a dropped assignment, so those go if no mutant is named."""
        refused = {int(number) for number in re.findall(r"judge_mutant\((\d+)\)", compiler_words)}
        if not refused:
            refused = {number for number in self.held if self._mutants[number].edit.replacement == ";"}
        self.held = {number: edits for number, edits in self.held.items() if number not in refused}
        self._files = self._with_insertions()

    def _with_insertions(self) -> dict[str, bytes]:
        is_java = self._original.language.name == "java"
        texts: dict[str, str] = {}
        insertions = [(edit, number) for number, edits in self.held.items() for edit in edits]
        for edit, number in sorted(insertions, reverse=True):
            mutant = self._mutants[number]
            texts[mutant.file] = edit.apply(texts.get(mutant.file, mutant.source.text))
        files = dict(self._original.files)
        for name, text in texts.items():
            files[name] = (text if is_java else _IN_C + text).encode("latin-1")
        if is_java:
            files[self._original.entry] += _IN_JAVA.encode()
        return files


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
