"""Mistakes that show in the output alone, whatever the language."""

import re
from collections.abc import Iterator
from decimal import Decimal

from judge.diagnosis.investigation import Investigation, Place
from judge.files.cleaning import read_clean
from judge.judging.case import KEPT_OUTPUT_BYTES, Replay
from judge.judging.checking import check_output
from judge.model.cause import Cause
from judge.model.verdict import Verdict

_STRING = re.compile(rb""""((?:[^"\\]|\\.){1,200})"|'((?:[^'\\]|\\.){1,200})'""")
# The parts of a string that do not reach the output as they are written.
_PLACEHOLDER = re.compile(rb"%[-+#0-9.]*[hlzL]*[a-zA-Z]|\$?\{[^{}]*\}|\\.")
# A lone word, such as NO, is more likely a wrong answer than a remark.
_REMARK = re.compile(rb"(?i)[:=?>]|[a-z\x80-\xff] +[a-z\x80-\xff]|debug|dbg|here|enter|input")
_DUMP = re.compile(rb"[\[{(=]")
_INTEGER = re.compile(rb"-?\d{1,1000}")
_NUMBER = re.compile(rb"-?\d{1,100}(\.\d{1,100})?([eE][-+]?\d{1,3})?")
_MOST_REMARKS = 50


def cause_in_output(investigation: Investigation, replay: Replay) -> Cause | None:
    problem, case, output = investigation.problem, investigation.case, replay.output
    if problem.is_interactive or not case.answer or not output.strip():
        return None
    if max(len(output), case.answer.stat().st_size) >= KEPT_OUTPUT_BYTES:
        return None
    answer = read_clean(case.answer)
    for find in (_extra_text, _wrong_numbers, _unanswered_tests):
        if cause := find(investigation, answer, output):
            return cause
    return None


def _extra_text(investigation: Investigation, answer: bytes, output: bytes) -> Cause | None:
    """The proof is that the problem's checker accepts the output once the text is taken out."""

    def is_right(repaired: bytes) -> bool:
        ruling = check_output(investigation.worker, investigation.problem, investigation.case, repaired)
        return bool(repaired.strip()) and ruling.verdict is Verdict.AC

    remarks: dict[bytes, Place] = {}
    for text, where in _strings(investigation):
        if len(remarks) < _MOST_REMARKS and text not in remarks and text in output and text not in answer:
            remarks[text] = where
    is_dump = None if _DUMP.search(answer) else _DUMP.search
    lines = output.splitlines(keepends=True)
    without_lines = [line for line in lines if not (is_dump and is_dump(line))]
    repairs = [b"".join(without_lines)]
    place: Place | None = None
    shown = b"".join([line for line in lines if is_dump and is_dump(line)][:1])
    if remarks:
        remark = b"|".join(re.escape(text) for text in sorted(remarks, key=len, reverse=True))
        without_text = re.sub(rb"(?:%b)[ \t]*\n?" % remark, b"", output)
        repairs = [without_text, b"".join(line for line in without_lines if not re.search(remark, line))]
        # A prompt ends its text, where a line of debugging goes on to a value.
        prompts = [re.escape(text) for text in remarks if not text.endswith(b"=")]
        if prompts:
            rest = re.sub(rb"(?:%b)[ \t]*\n?" % b"|".join(prompts), b"", output).splitlines(keepends=True)
            repairs.append(b"".join(line for line in rest if not re.search(remark, line)))
        shown = min(remarks, key=lambda text: (output.find(text), -len(text)))
        place = remarks[shown]
    if not shown or not any(is_right(repaired) for repaired in repairs):
        return None
    example = shown.strip().decode(errors="replace")[:60]
    message = (
        f"It prints text that is no part of the answer, such as '{example}'; "
        "without its prompts and debugging text, the output is right."
    )
    return investigation.cause("prompt", place, message)


def _strings(investigation: Investigation) -> Iterator[tuple[bytes, Place]]:
    """Yields the pieces of the source's strings that read as a prompt or a remark."""
    for file in investigation.own_files:
        for number, line in enumerate(investigation.lines_of(file), 1):
            if line.lstrip().startswith((b"//", b"#", b"/*")):
                continue
            for match in _STRING.finditer(line):
                for piece in _PLACEHOLDER.split(match[1] or match[2]):
                    if _REMARK.search(piece):
                        yield piece.strip(), Place(file, number)


def _wrong_numbers(investigation: Investigation, answer: bytes, output: bytes) -> Cause | None:
    """One mistake must account for every token that differs."""
    expected, got = answer.split(), output.split()
    if len(expected) != len(got):
        return None
    pairs = [(want, have) for want, have in zip(expected, got, strict=True) if want != have]
    if not pairs:
        return None
    want, have = (token.decode(errors="replace")[:60] for token in pairs[0])
    for bits in (64, 32):
        if all(_is_wrapped(*pair, bits) for pair in pairs):
            message = f"The answer {want} does not fit in a {bits}-bit integer, and wrapped round to {have}."
            return investigation.cause("wrapped", None, message)
    if not all(_NUMBER.fullmatch(token) for pair in pairs for token in pair):
        return None
    numbers = [(Decimal(want.decode()), Decimal(have.decode())) for want, have in pairs]
    shorter = [pair for pair, values in zip(pairs, numbers, strict=True) if _has_fewer_decimals(*values)]
    if not shorter or not all(abs(want - have) <= _last_digit(have) / 2 for want, have in numbers):
        return None
    # Whole numbers alone may as well come from a division of integers.
    if all(_INTEGER.fullmatch(token) for token in got) and any(want != have for want, have in numbers):
        return None
    want, have = (token.decode() for token in shorter[0])
    return investigation.cause(
        "decimals", None, f"It prints too few decimals: {have}, where {want} is wanted."
    )


def _is_wrapped(expected: bytes, got: bytes, bits: int) -> bool:
    if not _INTEGER.fullmatch(expected) or not _INTEGER.fullmatch(got):
        return False
    want, have, span = int(expected), int(got), 1 << bits
    # A zero has too many other sources.
    return have not in (0, want) and -span // 2 <= have < span and (want - have) % span == 0


def _last_digit(number: Decimal) -> Decimal:
    return Decimal(1).scaleb(int(number.as_tuple().exponent))


def _has_fewer_decimals(expected: Decimal, got: Decimal) -> bool:
    return _last_digit(expected) < min(_last_digit(got), Decimal(1))


def _unanswered_tests(investigation: Investigation, answer: bytes, output: bytes) -> Cause | None:
    expected, got = ([line.split() for line in text.strip().splitlines()] for text in (answer, output))
    if len(got) >= len(expected) or got != expected[: len(got)]:
        return None
    if investigation.case.input.stat().st_size >= KEPT_OUTPUT_BYTES:
        return None
    given = read_clean(investigation.case.input).strip().splitlines()
    # The input must show that there are several tests: by their number, or by a line or more for each.
    counts_tests = bool(given) and given[0].strip() == str(len(expected)).encode()
    if len(given) < len(expected) or (not counts_tests and len(given) % len(expected)):
        return None
    message = (
        f"It answers only the first {len(got):,} of the {len(expected):,} tests in the input, and then stops."
    )
    return investigation.cause("unanswered", None, message)
