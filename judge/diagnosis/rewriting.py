"""Causes that are proven, or ruled out, by running the case on a rewritten source."""

import re

from judge.diagnosis.checks import CheckedRuns
from judge.diagnosis.investigation import Fault, Investigation, Place
from judge.judging.case import Replay
from judge.model.verdict import Verdict

_INT, _LONG = rb"(?<!long )\bint(32_t)?\b(?!\s+main\b)", rb"\b(long( long| int)*(?! double)|int64_t)\b"
_WIDE_STREAMS = b"""\
template <class S> S &operator>>(S &in, __int128 &v) { long long x = 0; in >> x; v = x; return in; }
template <class S> S &operator<<(S &out, __int128 v) { out << (long long)v; return out; }
"""
_AS_IF_TYPED = b"""new java.io.FilterInputStream(System.in) { public int available() { return 0; }
public int read(byte[] b, int at, int n) throws java.io.IOException { return in.read(b, at, 1); } }"""
_ONE_READER = "The first Scanner or reader took all the input, and left none for the next; make only one."
_MOST_LINES = 8


def unless_harmless(investigation: Investigation, fault: Fault, original: Replay) -> Fault | None:
    """An overflow is no cause if the program prints the same with wider integers. Then the checks go on."""
    if not fault.place or not (narrow := re.search(r"result of .*( type (int|long).*)", fault.message)):
        return fault
    (name, line), bundle = fault.place, investigation.bundle
    source = re.sub(_INT, b"long", bundle.files[name]).replace(b"%d", b"%ld")
    if narrow[2] == "long":
        streams = _WIDE_STREAMS if bundle.language.name == "cpp" else b""
        source = streams + re.sub(_LONG, b"__int128", bundle.files[name])
    wider, replay = _rewritten(investigation, name, source)
    if not replay or (replay.output, replay.result.verdict) != (original.output, Verdict.WA):
        return fault
    if (still := CheckedRuns(wider, replay, False).fault()) and narrow[1] in still.message:
        return fault  # Its operands, such as constants, were not widened.
    investigation.notes.append(f"Also seen: an overflow at {name}:{line}; wider types give the same output.")
    investigation.bundle = bundle._replace(flags=(*bundle.flags, "-fwrapv"))
    return CheckedRuns(investigation, original, False).fault()


def narrow_int(investigation: Investigation) -> Fault | None:
    """The `int`s are widened line by line. The line at which the case passes holds one that is too narrow."""
    name, evidence = investigation.bundle.entry, investigation.result.evidence
    numbers = map(int, re.findall(r"(?<!\S)-?[0-9]{10,19}(?!\S)", evidence.input if evidence else ""))
    value = next((number for number in numbers if not -(2**31) <= number < 2**31), None)
    lines = investigation.bundle.files[name].splitlines(keepends=True)

    def passes(count: int) -> bool:
        source = re.sub(_INT, b"long", b"".join(lines[:count])) + b"".join(lines[count:])
        return _passes(investigation, name, source.replace(b"%d", b"%ld"))

    suspects = [number for number, line in enumerate(lines, 1) if re.search(_INT, line)][:_MOST_LINES]
    if value and passes(len(lines)) and (line := next(filter(passes, suspects), None)):
        return Fault("overflow", Place(name, line), f"{value} does not fit in int; use long long.")
    return None


def with_readers(investigation: Investigation, fault: Fault) -> Fault:
    """A Java program with several readers works when its input comes bit by bit, as when it is typed."""
    if not fault.place or not re.search("NoSuchElement|NullPointer|NumberFormat.*null", fault.message):
        return fault
    source = re.sub(rb"System\.in\b(?!\.)", _AS_IF_TYPED, investigation.bundle.files[fault.place.file])
    is_proven = _passes(investigation, fault.place.file, source)
    return Fault("readers", fault.place, _ONE_READER) if is_proven else fault


def _passes(investigation: Investigation, name: str, source: bytes) -> bool:
    _, replay = _rewritten(investigation, name, source)
    return bool(replay and replay.result.verdict is Verdict.AC)


def _rewritten(old: Investigation, name: str, source: bytes) -> tuple[Investigation, Replay | None]:
    bundle = old.bundle._replace(files=old.bundle.files | {name: source})
    new = Investigation(old.worker, old.problem, bundle, old.case, old.result)
    return new, new.replay(new.worker, new.build(new.worker), new.result.limits)
