"""One program that holds many mutants and is told at run time which to be, so that one build serves all.

    x = a < b;      becomes      if (judge_mutant(7)) { x = a <= b; } else
                                 x = a < b;

Each mutant has a line of its own. A compiler quotes the lines that it refuses, and so names the mutants.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache, cached_property

from judge.model.errors import BuildFailure
from judge.mutation import tracing
from judge.mutation.braces import Outline
from judge.mutation.edits import Edit, Span
from judge.mutation.mutants import Mutant
from judge.toolchain.bundle import Bundle
from judge.toolchain.program import Program

VARIABLE = "JUDGE_MUTANT"
_IN_C = f"""\
#ifndef {VARIABLE}
#define {VARIABLE}
#include <stdlib.h>
static int judge_chosen;
__attribute__((constructor(101)))
static void judge_choose(void) {{ judge_chosen = atoi(getenv("{VARIABLE}")); }}
#define judge_mutant(number) (judge_chosen == number)
#endif
"""
# What is put after these lines leaves the precompiled header in use.
_INCLUDES = re.compile(r"^(?:\xef\xbb\xbf)?(?:\s*(?:#\s*include *<.*>|#\s*pragma[^/\n]*|//.*)[ \t]*\n)*")
# JudgeSieve.java chooses by a property, and ends an endless loop by interrupting it.
_IN_JAVA = f"""
class JudgeMutant {{
    static final Integer SIEVED = Integer.getInteger("{VARIABLE}");
    static final int CHOSEN = SIEVED != null ? SIEVED : Integer.parseInt(System.getenv("{VARIABLE}"));
    static boolean judge_mutant(int number) {{
        if (SIEVED != null && Thread.currentThread().isInterrupted()) throw new Error();
        return CHOSEN == number;
    }}
}}
"""
_NO_MUTANT, _MOST_BUILDS = 10**9, 4
_TESTS = {"c": "judge_mutant", "cpp": "judge_mutant", "java": "JudgeMutant.judge_mutant"}


class Schema:
    def __init__(
        self, original: Bundle, mutants: Sequence[Mutant], is_optimised: bool = True, is_traced: bool = False
    ) -> None:
        """A traced one chooses no mutant, and counts how often the place of each is reached."""
        in_c, self._in_java = (tracing.IN_C, tracing.IN_JAVA) if is_traced else (_IN_C, _IN_JAVA)
        self._prelude = in_c if is_optimised else f'{in_c}#pragma GCC optimize("O0")\n'
        self._original = original
        if original.language.name in ("c", "cpp"):
            self._original = original._replace(flags=(*original.flags, "-w"))  # They may count as errors.
        elif original.language.name == "java":
            self._original = original._replace(flags=(*original.flags, "-Xmaxerrs", "1000"))
        self._mutants = mutants
        self.held: dict[int, list[Edit]] = {}
        """Each mutant that it holds has its insertions here. A changed type, for one, cannot be held."""
        outline_of = cache(Outline)
        if test := _TESTS.get(original.language.name):
            for number, mutant in enumerate(mutants):
                if edits := _insertions(mutant, outline_of(mutant.source), f"{test}({number})"):
                    self.held[number] = edits

    def choosing(self, number: int) -> Bundle:
        """The files are the same for each mutant, and so is their build."""
        language = self._original.language
        language = language._replace(environment={**language.environment, VARIABLE: str(number)})
        return self._original._replace(files=self._files, language=language)

    def built(self, build: Callable[[Bundle], Program], is_late: Callable[[], bool]) -> Program | None:
        """Build it with no mutant chosen, and without those that the compiler refuses."""
        for _ in range(_MOST_BUILDS):
            if self.held and not is_late():
                try:
                    return build(self.choosing(_NO_MUTANT))
                except BuildFailure as failure:
                    self._drop_refused(str(failure))
        return None

    def _drop_refused(self, compiler_words: str) -> None:
        """Java blames the use of a variable for a dropped assignment, so those go if no mutant is named."""
        refused = {int(number) for number in re.findall(r"judge_mutant\((\d+)\)", compiler_words)}
        if not refused:
            refused = {number for number in self.held if self._mutants[number].edit.replacement in ("", ";")}
        self.held = {number: edits for number, edits in self.held.items() if number not in refused}
        del self._files

    @cached_property
    def _files(self) -> dict[str, bytes]:
        is_java = self._original.language.name == "java"
        texts: dict[str, str] = {}
        insertions = [(edit, number) for number, edits in self.held.items() for edit in edits]
        for edit, number in sorted(insertions, reverse=True):
            mutant = self._mutants[number]
            texts[mutant.file] = edit.apply(texts.get(mutant.file, mutant.source.text))
        files = dict(self._original.files)
        for name, text in texts.items():
            whole = text if is_java else _INCLUDES.sub(lambda head: head[0] + self._prelude, text)
            files[name] = whole.encode("latin-1")
        if is_java:
            files[self._original.entry] += self._in_java.encode()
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
