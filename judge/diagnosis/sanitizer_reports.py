"""Turning what the sanitizers and the C++ library's checks report into a plain sentence."""

import re

from judge.diagnosis.investigation import Fault, Investigation, Place
from judge.judging.case import Replay
from judge.model.verdict import Verdict

OPTIONS = {
    "ASAN_OPTIONS": (
        "detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0:print_summary=0:quarantine_size_mb=32:"
        "malloc_context_size=16:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:detect_odr_violation=0:"
        "detect_stack_use_after_return=1:max_malloc_fill_size=1048576:allow_addr2line=1"
    ),
    # AddressSanitizer catches the abort, and prints the stack.
    "UBSAN_OPTIONS": "abort_on_error=1:print_summary=0",
}

_FRAME = re.compile(r"^ +#\d+ 0x\w+ in (.*?) (/.*?|\S+?):(\d+)(?::\d+)?$", re.MULTILINE)
_REPORT = re.compile(r"==\d+==ERROR: AddressSanitizer: ")
_UNDEFINED = re.compile(r"^(.*):(\d+):\d+: runtime error: (.*)", re.MULTILINE)
_SHORT_SCANF = re.compile(r"^@scanf (\d+) (\d+) (.*):(\d+)$", re.MULTILINE)
_TEXT_FUNCTIONS = re.compile(r"printf|puts|str[a-z]+")

# For each kind of cause, a table gives patterns and their sentences. The first match is taken.
_UNDEFINED_BEHAVIOUR = {
    "index": {r"index (-?\d+) out of bounds": "Index {0} is outside the array."},
    "overflow": {
        r"overflow: (.*) cannot .* type '(.*?)'": "The result of {0} does not fit in the type {1}.",
        r"((?:negation|division) of .*) cannot be .* type '(.*?)'": "The {0} does not fit in the type {1}.",
        r"exponent (\d+) .* (\d+)-bit type '(.*?)'": "It shifts by {0} bits, but the type {2} has only {1}.",
    },
    "division": {r"division by zero": "It divides by zero."},
    "null": {r"null pointer": "It uses a null pointer."},
    "return": {
        r"value-returning": "This function reaches its end without a 'return', though it must give a value."
    },
}
_ABORTS = {
    "index": {
        r"Assertion '__(?:n|pos) <=? [\w>-]*size\(\)' failed": "An index is outside its container.",
        r"in an empty container|'![\w>-]*empty\(\)' failed": "It takes an element from an empty container.",
        r"dereference a past-the-end iterator": "It reads the element at end(), which is past the last one.",
    },
    "freed": {
        r"attempt to (?:\w+ ){1,4}singular": "It uses an iterator that is no longer valid, or was never set."
    },
    "undefined": {r"Error: (.*?)\. Objects involved": "It breaks a rule of the C++ library: {0}."},
    "assertion": {r"Assertion [`'](.*?)' failed": "The assertion '{0}' is false."},
    "exception": {
        r"throwing an instance of '(.*?)' what\(\): (.*)": "The program stops with the exception {0}: {1}.",
        r"throwing an instance of '(.*?)'": "The program stops with the exception {0}.",
    },
}
_BAD_ADDRESSES = {
    "freed": {
        r"^heap-use-after-free": "It uses memory that has been freed{freed}.",
        r"^attempting double-free": "It frees memory that has already been freed{freed}.",
        r"^attempting free": "It frees memory that did not come from malloc or new.",
        r"^stack-use-after": "It uses {object} after the end of the block or function that it belongs to.",
    },
    "index": {r"^[\w-]*(?:buffer|container)-\w+flow": "{subject} {access} {side} of {object}{advice}."},
    "null": {r"^SEGV(?s:.*)address points to the zero page": "It uses a null pointer."},
    "division": {r"^FPE": "It divides by zero."},
    "undefined": {
        r"^SEGV": "It uses an address at which the program has no memory, or none that it may change.",
        r"^(\w+)-param-overlap": "The source and the destination of {0} overlap.",
    },
    "memory": {r"^requested allocation size|^allocator is out of": "It asks for more memory than there is."},
}
# Each gives an index and a size.
_INDEXES = {
    r"index (-?\d+) out of bounds for type '.*?\[(\d+)\]": "an array",
    r"out-of-bounds index (-?\d+), but container only holds (\d+) elements": "a container",
    r"\(which is (\d+)\) >=? [\w>()-]+ \(which is (\d+)\)": "a container",
}


def read_fault(investigation: Investigation, replay: Replay) -> Fault | None:
    """Only a fault that ended the run counts: one that follows an interactor's leaving does not."""
    if replay.result.verdict is not Verdict.RE:
        return None
    before, *reports = _REPORT.split(replay.stderr)
    last_words = before.partition("AddressSanitizer:DEADLYSIGNAL")[0][-4000:].rstrip()
    last_report = reports[-1] if reports else ""
    stack, _, rest = last_report.partition("\n\n")
    place = _innermost(investigation, stack)
    if reports and not stack.startswith("ABRT"):
        details = _details(investigation, place, stack, rest)
        fault = _first_match(_BAD_ADDRESSES, stack, place, **details)
        return fault and fault._replace(lacks_terminator=fault.kind == "index" and bool(details["advice"]))
    undefined = _UNDEFINED.findall(last_words if "ubsan" in stack else last_words.rpartition("\n")[2])
    if undefined:
        path, line, words = undefined[-1]
        place = investigation.place(path, line) or place
        other = Fault("undefined", place, f"It does what the language leaves undefined: {words}.")
        return _first_match(_UNDEFINED_BEHAVIOUR, words, place) or other
    if not reports:
        return None
    # The library breaks its messages into lines.
    words = " ".join(last_words.split())
    return _first_match(_ABORTS, words, place) or Fault("assertion", place, "It calls abort().")


def float_division(investigation: Investigation, replay: Replay) -> Fault | None:
    """Dividing a real number by zero is allowed, so it counts only where the output shows what came of it."""
    if replay.result.verdict is Verdict.WA and re.search(rb"\b(nan|inf)\b", replay.output):
        for path, line, words in _UNDEFINED.findall(replay.stderr):
            if words == "division by zero" and (place := investigation.place(path, line)):
                return Fault(
                    "division", place, "It divides by zero, which gives the 'nan' or 'inf' in the output."
                )
    return None


def short_scanf(investigation: Investigation, replay: Replay) -> str:
    """Describes a scanf that the input did not fit, where the program does not look at its result."""
    match = _SHORT_SCANF.search(replay.stderr)
    place = investigation.place(match[3], match[4]) if match else None
    if not match or not place or not re.search(r"(^|[;{)])\s*scanf\s*\(", investigation.source_line(place)):
        return ""
    got = "nothing" if match[1] == "0" else f"only {match[1]} of its {match[2]} values"
    return f"scanf at line {place.line} reads {got}, as the input does not fit its format."


def _first_match(
    table: dict[str, dict[str, str]], text: str, place: Place | None, **details: str
) -> Fault | None:
    for pattern, noun in _INDEXES.items():
        if match := re.search(pattern, text):
            return Fault("index", place, _index_message(int(match[1]), noun, int(match[2])))
    for kind, sentences in table.items():
        for pattern, sentence in sentences.items():
            if match := re.search(pattern, text):
                return Fault(kind, place, sentence.format(*match.groups(), **details))
    return None


def _index_message(index: int, noun: str, size: int) -> str:
    if index >= 1 << 63:
        index -= 1 << 64  # A container takes a negative index for a huge one.
    if size == 0:
        return f"Index {index} is outside {noun} that is empty."
    if size == 1:
        return f"Index {index} is outside {noun} of 1 element, whose only index is 0."
    return f"Index {index} is outside {noun} of {size} elements, whose indexes run from 0 to {size - 1}."


def _innermost(investigation: Investigation, stack: str) -> Place | None:
    return investigation.innermost((path, line) for _, path, line in _FRAME.findall(stack))


def _details(investigation: Investigation, place: Place | None, stack: str, rest: str) -> dict[str, str]:
    """`stack` is that of a bad access, and `rest` describes the address."""
    is_before = re.search(r"underflows this variable|is located \d+ bytes (to the left|before)", rest)
    is_write = "WRITE of size" in stack
    origin = _innermost(investigation, rest.partition("\n\n")[0])
    called = _library_function(investigation, stack)
    # The compiler may have called puts in place of printf.
    is_written = bool(called) and called in investigation.source_line(place)
    lacks_end = not is_write and not is_before and _TEXT_FUNCTIONS.search(called)
    return {
        "subject": f"{called}()" if is_written else "This line",
        "access": "writes" if is_write else "reads",
        "side": "before the start" if is_before else "past the end",
        "object": _object(rest, origin),
        "freed": f", at line {origin.line}" if origin else "",
        "advice": ", because the text in it has no '\\0' at its end" if lacks_end else "",
    }


def _object(description: str, origin: Place | None) -> str:
    if local := re.search(r"\[(\d+), (\d+)\) '([\w:]+)'(?: \(line \d+\))? <== ", description):
        return f"'{local[3]}' ({_bytes(int(local[2]) - int(local[1]))})"
    if static := re.search(r"global variable '([\w:]+)'.* of size (\d+)", description):
        return f"'{static[1]}' ({_bytes(int(static[2]))})"
    if origin and (block := re.search(r"(\d+)-byte region", description)):
        return f"the {_bytes(int(block[1]))} allocated at line {origin.line}"
    return "an array"


def _bytes(count: int) -> str:
    return "1 byte" if count == 1 else f"{count:,} bytes"


def _library_function(investigation: Investigation, stack: str) -> str:
    """Names the function of the C library that the solution called, if the fault is inside one."""
    name = ""
    # The functions of clang's runtime have no lines.
    for frame, function in re.findall(r"(?m)^( +#\d+ 0x\w+ in (\S+) .*)", stack):
        if _innermost(investigation, frame):
            break
        if match := re.fullmatch(
            r"(?:_*interceptor_|checked_)?(?:__isoc\d+_)?([a-z]+)(?:\.part\.\d+)?", function
        ):
            name = match[1]
    return name
