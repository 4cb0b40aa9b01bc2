"""Reading the stacks that probe.c, python_probe.py and JudgeProbe.java report."""

import re
import shutil
from pathlib import Path
from statistics import mode
from typing import NamedTuple

from judge.diagnosis.investigation import Investigation, Place
from judge.files.streams import read_all
from judge.judging.helpers import started_by
from judge.model.limits import GIB, KIB, Limits
from judge.running.runs import Invocation
from judge.running.worker import Worker
from judge.sandbox.runner import Command
from judge.toolchain.program import Program

READS_INPUT = re.compile(r"\b(cin|scanf|getchar\w*|gets|stdin|input|readline)\b")

_NATIVE = re.compile(r"^@sample (\d{1,15}) (\d{1,15}) (\d{1,15}) ([01])((?: [0-9a-f]+)*)$", re.MULTILINE)
_PYTHON = re.compile(
    r"^@memory (\d{1,15}) (\d{1,15})$|Stack \(most recent call first\):\n((?:  .*\n)*)", re.MULTILINE
)
_PYTHON_FRAME = re.compile(r'File "([^/"].*)", line (\d+)')
_SOURCE_LINE = re.compile(r"^(.*):(\d+)(?: \(.*\))?$", re.MULTILINE)
_READING_FUNCTION = re.compile(r"scanf|getc|gets|getline|getdelim|uflow|underflow|istream|_ZNSi")
# Python keeps its frames on the heap. Memory that grows by no more than this for each call counts as stack.
_LARGEST_FRAME_BYTES = 2 * KIB
_SYMBOLIZER_LIMITS = Limits(time_s=10, memory_bytes=GIB)


class Sample(NamedTuple):
    stack: list[Place]
    """The frames in the solution's own code, from the innermost."""
    memory_bytes: int = 0
    stack_bytes: int = 0
    reads_in_vain: bool = False
    """Whether it was reading, though all of the input had been taken."""
    addresses: str = ""
    asked_bytes: int = 0
    """The memory that it has asked for, whether or not it has used it yet."""


def with_python_probe(command: Command) -> Command:
    *python, script = command.argv
    probe = Path(__file__).with_name("python_probe.py").read_text()
    return command._replace(argv=(*python, "-c", probe, script), warm=False, preload=())


def with_jvm_probe(investigation: Investigation, command: Command) -> Command:
    """The JVM shows a stack only at a safepoint, and by default a counted loop has none."""
    safepoints = ("-XX:+UseCountedLoopSafepoints", "-XX:LoopStripMiningIter=1000")
    probe = Path(__file__).with_name("JudgeProbe.java")
    return started_by(probe, investigation.worker, investigation.problem, command, *safepoints) or command


def python_samples(investigation: Investigation, stderr: str) -> list[Sample]:
    samples: list[Sample] = []
    unmeasured = memory_bytes = depth = stack_bytes = 0
    for match in _PYTHON.finditer(stderr):
        if match[1] is None:
            samples.append(Sample(investigation.places(_PYTHON_FRAME.findall(match[3]))))
        elif unmeasured < len(samples):
            growth, calls = int(match[1]) * KIB - memory_bytes, int(match[2]) - depth
            memory_bytes, depth = memory_bytes + growth, depth + calls
            if growth <= calls * _LARGEST_FRAME_BYTES:
                stack_bytes += growth
            # One long operation may span many ticks. What it took is put down to the first of those.
            lines = [tuple(sample.stack[:1]) for sample in samples[unmeasured:]]
            first = unmeasured + lines.index(mode(lines))
            samples[first] = Sample(samples[first].stack, memory_bytes, stack_bytes)
            unmeasured = len(samples)
    return samples


def native_samples(
    investigation: Investigation, worker: Worker, program: Program, stderr: str
) -> list[Sample]:
    reports = _NATIVE.findall(stderr)
    addresses = sorted({address for *_, stack in reports for address in stack.split()})
    places: dict[str, list[Place]] = {}
    readers = set()
    # An address has a function and its line, and then those of each function into which it was inlined.
    for block in re.split(r"(?m)^0x0*(?=[0-9a-f])", _symbolized(worker, program, addresses))[1:]:
        address, *rows = block.splitlines()
        places[address] = investigation.places(_SOURCE_LINE.findall("\n".join(rows[1::2])))
        if _READING_FUNCTION.search(" ".join(rows[::2])):
            readers.add(address)
    samples = []
    for memory_kib, asked_kib, stack_bytes, at_end, words in reports:
        stack = [place for address in words.split() for place in places.get(address, [])]
        on_read = bool(stack and READS_INPUT.search(investigation.source_line(stack[0])))
        in_vain = at_end == "1" and on_read and not readers.isdisjoint(words.split())
        samples.append(
            Sample(stack, int(memory_kib) * KIB, int(stack_bytes), in_vain, words, int(asked_kib) * KIB)
        )
    return samples


def _symbolized(worker: Worker, program: Program, addresses: list[str]) -> str:
    tool = shutil.which("addr2line")
    if not tool or not addresses:
        return ""
    command = program.command(_SYMBOLIZER_LIMITS)
    command = command._replace(argv=(tool, "-aife", command.argv[0]), reads=(*command.reads, tool))
    with worker.run(Invocation(command), "\n".join(addresses).encode()) as run:
        return read_all(run.stdout).decode(errors="replace")
