"""A copy of a program that says on stderr, as it ends, how often it reached each place in its code."""

import re
from collections.abc import Sequence

from judge.mutation.mutants import Mutant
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
def judge_trace(names=%a):
    import atexit, os, sys
    counts = {}
    def count(frame, event, _):
        name = os.path.basename(frame.f_code.co_filename)
        if name in names:
            place = names.index(name) * 10**6 + frame.f_lineno
            counts[place] = counts.get(place, 0) + 1
            return count
    atexit.register(lambda: os.write(2, b"".join(b"@%%d=%%d\\n" %% each for each in list(counts.items()))))
    sys._getframe(1).f_trace = count
    sys.settrace(count)
judge_trace()
"""
_PYTHON_HEAD = re.compile(rb"(?:\xef\xbb\xbf)?(?s:.*^from __future__ [^\n]*\n)?", re.MULTILINE)


def traced_python(bundle: Bundle, mutants: Sequence[Mutant]) -> Bundle:
    names = sorted({mutant.file.rpartition("/")[2] for mutant in mutants})
    text = _PYTHON_HEAD.sub(lambda head: head[0] + _IN_PYTHON % names, bundle.files[bundle.entry], count=1)
    return bundle._replace(files=bundle.files | {bundle.entry: text})


def places_reached(stderr: bytes) -> set[tuple[int, int]]:
    """Each place comes with the length of its count in bits, so that 1, 2 and many times differ."""
    return {(int(place), int(count).bit_length()) for place, count in re.findall(rb"@(\d+)=(\d+)\n", stderr)}
