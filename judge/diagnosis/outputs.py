"""Mistakes that show in the output alone, whatever the language."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from judge.checkers.prompts import without_prompts
from judge.checkers.streams import first_difference
from judge.diagnosis.investigation import Fault, Investigation, Place
from judge.diagnosis.samples import READS_INPUT
from judge.files.cleaning import read_clean
from judge.files.streams import read_all, scratch_file
from judge.judging.case import KEPT_OUTPUT_BYTES, Replay
from judge.judging.checking import check_output
from judge.model.limits import KIB
from judge.model.problem import Comparison
from judge.model.verdict import Verdict
from judge.running.runs import Invocation

_STRING = re.compile(rb""""((?:[^"\\]|\\.){1,200})"|'((?:[^'\\]|\\.){1,200})'""")
# The parts of a string that do not reach the output as they are written.
_PLACEHOLDER = re.compile(rb"%[-+#0-9.]*[hlzL]*[a-zA-Z]|\$?\{[^{}]*\}|\\.")
_PROMPT_END = "(?:[:=?>]|：|＝|？|＞)".encode()
# A sentence such as "Not found" may as well be a wrong answer, so words alone do not make a remark.
_PROMPT_OR_DEBUGGING = re.compile(rb"(?i)%b\s*$|\b(debug|dbg|enter|input)\b|^\W*here\W*$" % _PROMPT_END)
_SENTENCE = re.compile(rb"(?i)[a-z\x80-\xff] +[a-z\x80-\xff]|%b" % _PROMPT_END)
_REFUSAL = re.compile(rb"(?i)\b(no|not|none|cannot|error|invalid|wrong|impossible|fail\w*)\b|n't\b")
_PROMPT_START = re.compile(rb"(?i)\W*(please|enter|input|debug|dbg)\b")
# This is a prompt such as "Number %d:", with a zero byte in the place of its number.
_NUMBERED_PROMPT = re.compile(rb"([^\0]*[A-Za-z\x80-\xff][^\0]*)\0([^\0]*%b(?<!=))" % _PROMPT_END)
_DUMP = re.compile(rb"^[ \t]*[\[{(]|[\[{(][-'\"\d]|\w ?=")
_SIGNS = b"[{(="
_INTEGER = re.compile(rb"-?\d{1,1000}")
_NUMBER = re.compile(rb"-?\d{1,100}(\.\d{1,100})?([eE][-+]?\d{1,3})?")
_LINES_TO_A_READ = 4
_MOST_REMARKS = _MOST_ANSWERS = 50
_ANSWER_START_BYTES = 16 * KIB
_HOW_TO_ALLOW_ANY_CASE = (
    "If letter case should not count, give --checker caseless, or put 'checker: caseless' in problem.yaml."
)
_HOW_TO_ALLOW_PROMPTS = (
    "If the problem is yours and should allow prompts, put 'prompts: true' in its problem.yaml."
)


class _ExtraText(NamedTuple):
    pattern: bytes
    text: bytes
    """How it first appears in the output."""
    place: Place


def fault_in_output(investigation: Investigation, replay: Replay) -> Fault | None:
    problem, case, output = investigation.problem, investigation.case, replay.output
    if problem.is_interactive or not case.answer or problem.searches(case) or not output.strip():
        return None
    if max(len(output), case.answer.stat().st_size) >= KEPT_OUTPUT_BYTES:
        return None
    if not case.is_plain and check_output(investigation.worker, problem, case, output).verdict is Verdict.AC:
        return None  # It is the status, stderr or a file that is wrong.
    if problem.rules.is_writable and investigation.result.message.endswith("differs only in letter case"):
        investigation.notes.append(_HOW_TO_ALLOW_ANY_CASE)
    answer = read_clean(case.answer)
    if problem.rules.is_writable and b"." in answer and not problem.referees:
        tolerant = problem._replace(checkers=(Comparison("float", 1e-6),))
        if check_output(investigation.worker, tolerant, case, output).verdict is Verdict.AC:
            investigation.notes.append("If numbers need only be close, give --checker float:1e-6.")
    if problem.drivers and (fault := _printed_not_returned(investigation, answer, replay)):
        return fault
    for find in (_extra_text, _wrong_numbers, _unanswered_tests):
        if fault := find(investigation, answer, output):
            return fault
    return None


def _printed_not_returned(investigation: Investigation, answer: bytes, replay: Replay) -> Fault | None:
    """The driver got None, and the function printed the answer. A driver may send that to stderr."""
    printed, _, last = (replay.stderr.encode() + replay.output).strip().rpartition(b"\n")
    if last != b"None" or printed.strip() not in (answer.strip(), answer.strip().strip(b"'")):
        return None
    called, function, found = read_clean(investigation.case.input), "", []
    for place, line in investigation.own_lines():
        if re.match(rb"[^\s#]", line):
            function = "".join(re.findall(r"^def (\w+)", investigation.source_line(place)))
        if function and re.match(rb"[^#]*\bprint *\(", line):
            found.append((function.encode() in called, place, function))
    if not found:
        return None
    _, place, function = max(found)
    return Fault("printed", place, f"{function}() prints the answer, and should return it.")


def _extra_text(investigation: Investigation, answer: bytes, output: bytes) -> Fault | None:
    """The proof is that the problem's checker accepts the output once the text is taken out."""
    worker, problem, case = investigation.worker, investigation.problem, investigation.case
    remarks = _printed_remarks(investigation, answer, output)
    # A dump is a line such as `[1, 2]` or `x=3`, where the answer has no such signs.
    dumps = []
    if any(sign in output for sign in _SIGNS) and not any(sign in answer for sign in _SIGNS):
        dumps = [line for line in output.splitlines() if _DUMP.search(line)]
    if not remarks and not dumps:
        return None
    for repaired in dict.fromkeys(_without_remarks(output, remarks)):
        if dumps:
            repaired = _without_lines(repaired, _DUMP.pattern)
        if repaired.strip() and check_output(worker, problem, case, repaired).verdict is Verdict.AC:
            break
    else:
        return None
    if problem.allows_prompts:  # What the problem allows is not to blame.
        with scratch_file(output) as got, scratch_file(answer) as want, without_prompts(got, want) as file:
            left = read_all(file)
        remarks = [remark for remark in remarks if remark.text in left] or ([] if dumps else remarks)
    if remarks:
        first = min(remarks, key=lambda remark: (output.find(remark.text), -len(remark.text)))
        text, place = first.text, first.place
    else:
        text, place = dumps[0], None
    example = text.strip().decode(errors="replace")[:60]
    if problem.rules.is_writable and not problem.allows_prompts:
        allowing = problem._replace(allows_prompts=True)
        if check_output(worker, allowing, case, output).verdict is Verdict.AC:
            investigation.notes.append(_HOW_TO_ALLOW_PROMPTS)
    message = (
        f"It prints text that is no part of the answer, such as '{example}'; without it, the output is right."
    )
    return Fault("prompt", place, message)


def _printed_remarks(investigation: Investigation, answer: bytes, output: bytes) -> list[_ExtraText]:
    """Text that some case wants is no remark: to print it on this one is a fault of logic."""
    answers = [answer]
    # What a student is told about a sample must not depend on a secret answer.
    others = [case for case in investigation.problem.cases if case.sample or not investigation.case.sample]
    for case in others[:_MOST_ANSWERS]:
        if case.answer and case.answer.is_file():
            with case.answer.open("rb") as file:
                answers.append(file.read(_ANSWER_START_BYTES))
    remarks: dict[bytes, _ExtraText] = {}
    for pattern, place in _remark_patterns(investigation):
        printed = re.search(pattern, output) if pattern not in remarks else None
        if printed and not any(re.search(pattern, each) for each in answers):
            remarks[pattern] = _ExtraText(pattern, printed[0], place)
        if len(remarks) == _MOST_REMARKS:
            break
    return list(remarks.values())


def _remark_patterns(investigation: Investigation) -> Iterator[tuple[bytes, Place]]:
    """Yields a pattern for each of the source's strings, or pieces of one, that reads as a remark.

    A plain sentence is one where the program goes on to read, or where it shares a line with the answer.
    """
    for place, line in investigation.own_lines():
        if line.lstrip().startswith((b"//", b"#", b"/*")):
            continue
        for match in _STRING.finditer(line):
            pieces = _PLACEHOLDER.split(match[1] or match[2])
            if numbered := _NUMBERED_PROMPT.fullmatch(b"\0".join(pieces).strip(b"\0 ")):
                yield re.escape(numbered[1]) + rb"\d+" + re.escape(numbered[2]), place
            for piece in pieces:
                pattern, is_sentence = re.escape(piece.strip()), _SENTENCE.search(piece)
                if _REFUSAL.search(piece) and not _PROMPT_START.match(piece):
                    continue
                if _PROMPT_OR_DEBUGGING.search(piece) or (is_sentence and _reads_next(investigation, place)):
                    yield pattern, place
                elif is_sentence:
                    yield rb"%b(?=[ \t]*[-\w])|(?<=\w )%b" % (pattern, pattern), place


def _reads_next(investigation: Investigation, place: Place) -> bool:
    """Says whether one of the next few lines reads input. Declarations and a loop may come between."""
    lines = investigation.bundle.files[place.file].splitlines()[place.line - 1 :]
    following = [line for line in lines if re.search(rb"\w", line)][:_LINES_TO_A_READ]
    return bool(READS_INPUT.search(b"\n".join(following).decode(errors="replace")))


def _without_remarks(output: bytes, remarks: list[_ExtraText]) -> list[bytes]:
    """Gives each way to read the remarks: as text before an answer, as lines of their own, or as both."""
    if not remarks:
        return [output]
    longest_first = sorted(remarks, key=lambda remark: len(remark.text), reverse=True)
    any_remark = b"|".join(remark.pattern for remark in longest_first)
    readings = [_without_text(output, any_remark), _without_lines(output, any_remark)]
    # A prompt ends its text, where a line of debugging goes on to a value.
    if any_prompt := b"|".join(each.pattern for each in longest_first if not each.text.endswith(b"=")):
        readings.append(_without_lines(_without_text(output, any_prompt), any_remark))
    return readings


def _without_text(output: bytes, pattern: bytes) -> bytes:
    return re.sub(rb"(?:%b)[ \t]*\n?" % pattern, b"", output)


def _without_lines(output: bytes, pattern: bytes) -> bytes:
    return b"".join(line for line in output.splitlines(keepends=True) if not re.search(pattern, line))


def _wrong_numbers(investigation: Investigation, answer: bytes, output: bytes) -> Fault | None:
    """One mistake must account for every token that differs."""
    # A long output is read only from its first mistake.
    start = len(answer[: first_difference([answer], [output]) or 0].rstrip(b"+-.0123456789eE"))
    expected, got = answer[start:].split(), output[start:].split()
    if len(expected) != len(got):
        return None
    pairs = [(want, have) for want, have in zip(expected, got, strict=True) if want != have]
    if not pairs:
        return None
    want, have = (token.decode(errors="replace")[:60] for token in pairs[0])
    for bits in (64, 32):
        if all(_is_wrapped(*pair, bits) for pair in pairs):
            message = f"The answer {want} does not fit in a {bits}-bit integer, and wrapped round to {have}."
            return Fault("wrapped", None, message)
    if not all(_NUMBER.fullmatch(token) for pair in pairs for token in pair):
        return None
    numbers = [(Decimal(want.decode()), Decimal(have.decode())) for want, have in pairs]
    shorter = [pair for pair, values in zip(pairs, numbers, strict=True) if _has_fewer_decimals(*values)]
    if not shorter or not all(abs(want - have) <= _last_digit(have) / 2 for want, have in numbers):
        return None
    # Whole numbers alone may as well come from a division of integers.
    if not re.search(rb"[.]|\de[-+]", output) and any(want != have for want, have in numbers):
        return None
    want, have = (token.decode() for token in shorter[0])
    return Fault("decimals", None, f"It prints too few decimals: {have}, where {want} is wanted.")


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


def _unanswered_tests(investigation: Investigation, answer: bytes, output: bytes) -> Fault | None:
    expected, got = answer.strip().splitlines(), output.strip().splitlines()
    if len(got) >= len(expected) or any(
        want != have and want.split() != have.split() for want, have in zip(expected, got, strict=False)
    ):
        return None
    if investigation.case.input.stat().st_size >= KEPT_OUTPUT_BYTES:
        return None
    given = read_clean(investigation.case.input).strip().splitlines()
    # The input must show that there are several tests, by their number or by another run.
    counts_tests = len(given) > len(expected) and given[0].strip() == str(len(expected)).encode()
    if not counts_tests and not _answers_the_next_test(investigation, given, expected, len(got)):
        return None
    message = (
        f"It answers only the first {len(got):,} of the {len(expected):,} tests in the input, and then stops."
    )
    return Fault("unanswered", None, message)


def _answers_the_next_test(
    investigation: Investigation, given: list[bytes], expected: list[bytes], answered: int
) -> bool:
    """Takes the input for tests of equal length, and runs the solution on those that it left."""
    lines_per_test, left_over = divmod(len(given), len(expected))
    if left_over or not lines_per_test or not investigation.case.is_plain:
        return False
    rest = b"\n".join(given[answered * lines_per_test :]) + b"\n"
    program = investigation.worker.build(investigation.problem, investigation.bundle)
    with investigation.worker.run(Invocation(program.command(investigation.result.limits)), rest) as run:
        return read_all(run.stdout).strip().partition(b"\n")[0].split() == expected[answered].split()
