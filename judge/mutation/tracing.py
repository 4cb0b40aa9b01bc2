"""A copy of a program that says on stderr, as it ends, how often it reached each place in its code."""

import ast
import re
from collections.abc import Sequence
from functools import cache
from posixpath import basename

from judge.mutation.mutants import Mutant
from judge.mutation.python import with_prelude
from judge.toolchain.bundle import Bundle

IN_C = """\
#ifndef judge_mutant
#include <stdio.h>
static unsigned judge_counts[1 << 16];
__attribute__((destructor)) static void judge_trace(void) {
    int place;
    for (place = 0; place < 1 << 16; place++)
        if (judge_counts[place]) fprintf(stderr, "@%d=%u\\n", place, judge_counts[place]);
}
#define judge_mutant(number) (judge_counts[number]++, 0)
#endif
"""
IN_JAVA = """
class JudgeMutant {
    static final int[] COUNTS = new int[1 << 16];
    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            for (int place = 0; place < COUNTS.length; place++)
                if (COUNTS[place] > 0) System.err.println("@" + place + "=" + COUNTS[place]);
        }));
    }
    static boolean judge_mutant(int number) { return ++COUNTS[number] == 0; }
}
"""
_IN_PYTHON = b"""\
def judge_trace(names=%a, added_lines=%d):
    import atexit, os, sys, threading
    counts, entry = {}, sys._getframe().f_code.co_filename
    def count(frame, event, _):
        path = frame.f_code.co_filename
        if os.path.basename(path) in names:
            line = frame.f_lineno - added_lines * (path == entry)
            place = names.index(os.path.basename(path)) * 10**6 + line
            counts[place] = counts.get(place, 0) + 1
            return count
    atexit.register(lambda: os.write(2, b"".join(b"@%%d=%%d\\n" %% each for each in list(counts.items()))))
    sys._getframe(1).f_trace = count
    threading.settrace(count)
    sys.settrace(count)
judge_trace()
"""


def traced_python(bundle: Bundle, mutants: Sequence[Mutant]) -> tuple[Bundle, dict[int, range]]:
    """It also gives the places of each mutant, by its number: the lines of the statement that it changes."""
    names = sorted({basename(mutant.file) for mutant in mutants})
    statements_of, places = cache(_statements), {}
    for number, mutant in enumerate(mutants):
        line, start = mutant.line, names.index(basename(mutant.file)) * 10**6
        if around := [lines for lines in statements_of(bundle.files[mutant.file]) if line in lines]:
            lines = min(around, key=len)
            places[number] = range(start + lines.start, start + lines.stop)
    return with_prelude(bundle, _IN_PYTHON % (names, _IN_PYTHON.count(b"\n"))), places


def _statements(source: bytes) -> list[range]:
    try:
        statements = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.stmt)]
    except SyntaxError:
        return []
    return [range(node.lineno, (node.end_lineno or node.lineno) + 1) for node in statements]


def counts_in(stderr: bytes) -> dict[int, int]:
    return {int(place): int(count) for place, count in re.findall(rb"@(\d+)=(\d+)\n", stderr)}
