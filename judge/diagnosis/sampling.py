"""Where the time or the memory goes, or what a program waits for, told from samples of its stack."""

import signal
from collections import Counter

from judge.diagnosis.investigation import Fault, Investigation, Place
from judge.diagnosis.samples import (
    READS_INPUT,
    Sample,
    native_samples,
    python_samples,
    with_jvm_probe,
    with_python_probe,
)
from judge.judging.case import Replay
from judge.model.execution import OVERRUN
from judge.model.limits import GIB, MIB, Limits, format_size, format_time
from judge.model.results import CaseResult
from judge.model.verdict import Verdict
from judge.running.worker import Worker
from judge.sandbox.runner import Command

ADVICE_ON_LOOPS = "look for a loop here that never ends, or that does too much"
_SHORTEST_S, _LONGEST_S, _LONGEST_TIMEOUT_S = 0.5, 3.0, 5.0
_LAST_SHARE = 0.3
"""A timeout is put down to so much of the end of its run, since what came before has finished."""
_FILLING_BYTES = 16 * MIB
_FEWEST_SAMPLES = 10
_LARGE_SHARE, _SHARE_WORTH_NAMING = 0.3, 0.1
_DEEP_RECURSION_FRAMES = 10
_REPORT_BYTES = 8 * MIB


def only_waited(result: CaseResult) -> bool:
    """Says whether the wall guard stopped a program that had used little of its time."""
    return result.verdict is Verdict.TLE and result.time_s < result.limits.time_s / 2


class Sampling:
    def __init__(self, investigation: Investigation) -> None:
        self._investigation = investigation
        self._result = investigation.result
        self._probe = investigation.settings.get("probe", "")
        if self._probe == "jvm" and (self._result.verdict is not Verdict.TLE or only_waited(self._result)):
            self._probe = ""  # It sees neither memory nor unflushed output.
        self._variant = ["sampled"] if self._probe == "c" else []
        self._replay: Replay | None = None
        self._samples: list[Sample] = []

    def run(self, worker: Worker) -> Replay | None:
        investigation = self._investigation
        program = investigation.build(worker, self._variant)
        mode = str(self._wait_s()) if only_waited(self._result) else "cpu"
        environment = {"JUDGE_PROBE": mode}
        self._replay = investigation.replay(worker, program, self._limits(), environment, self._probed)
        if self._replay and program and self._probe == "c":
            self._samples = native_samples(investigation, worker, program, self._replay.stderr)
        elif self._replay:
            self._samples = python_samples(investigation, self._replay.stderr)
        return self._replay

    def _probed(self, command: Command) -> Command:
        command = command._replace(stderr_kept_bytes=_REPORT_BYTES)
        if self._probe == "jvm":
            return with_jvm_probe(self._investigation, command)
        return with_python_probe(command) if self._probe == "python" else command

    def fault(self) -> Fault | None:
        result = self._result
        crashed = self._probe == "c" and result.verdict is Verdict.RE and result.status == -signal.SIGSEGV
        is_slow = bool(self._probe) and result.verdict is Verdict.TLE
        if not (crashed or is_slow or result.verdict is Verdict.MLE):
            return self._waited_unseen()
        replay = self._replay or self.run(self._investigation.worker)
        if replay and only_waited(result):
            return self._waiting(replay)
        if is_slow and self._probe == "c" and len({each.addresses for each in self._samples}) == 1:
            # The optimiser has made a loop into one jump, which has the line of whatever came before it.
            # Valgrind's flags turn the optimiser off.
            self._variant.append("valgrind")
            replay = self.run(self._investigation.worker)
        if not replay:
            return None
        fault = self._full_stack(replay)
        if result.verdict is Verdict.MLE:
            return fault or self._memory(replay)
        if is_slow:
            return fault or self._reading_in_vain(replay) or self._allocation(replay) or self._slow_lines()
        return fault

    def _wait_s(self) -> int:
        return 1 + round(2 * self._result.time_s)

    def _limits(self) -> Limits:
        limits = self._result.limits
        if only_waited(self._result):
            return limits._replace(time_s=self._wait_s() + 1)
        if self._result.verdict is Verdict.TLE:
            return limits._replace(time_s=min(max(limits.time_s, _SHORTEST_S), _LONGEST_TIMEOUT_S) / OVERRUN)
        if self._result.verdict is Verdict.MLE:
            # With more room, the program shows how much it wants.
            memory_bytes = min(4 * limits.memory_bytes, limits.memory_bytes + GIB)
            return limits._replace(time_s=min(limits.time_s + 1, _LONGEST_S), memory_bytes=memory_bytes)
        return limits

    def _waited_unseen(self) -> Fault | None:
        """Of a language that has no probe, only so much is known."""
        if not only_waited(self._result) or not self._investigation.problem.interactor:
            return None
        message = "It sits idle: it waits for input that does not come, or has not flushed its output."
        return Fault("waiting", None, message)

    def _waiting(self, replay: Replay) -> Fault | None:
        investigation = self._investigation
        _, has_waited, unflushed = replay.stderr.rpartition("@unflushed\n")
        if not has_waited or not self._samples or not self._samples[-1].stack:
            return self._waited_unseen()
        place = self._samples[-1].stack[0]
        if not investigation.problem.interactor or not READS_INPUT.search(investigation.source_line(place)):
            return Fault("waiting", place, "It waits at this line, without computing anything.")
        if not unflushed:
            return Fault("waiting", place, "It waits here for input that the interactor does not send.")
        advice = investigation.settings.get("flush", "a flush")
        message = (
            f"It waits here for a reply, but its own '{unflushed.strip()[:40]}' was never flushed, "
            f"so the interactor has not seen it; print with {advice}."
        )
        return Fault("flush", place, message)

    def _full_stack(self, replay: Replay) -> Fault | None:
        limit = self._result.limits.memory_bytes
        full_bytes = limit * 0.9
        if self._result.verdict is Verdict.MLE:
            # The stack is to blame also where it is most of what the program takes.
            full_bytes = min(full_bytes, max(limit, replay.execution.memory_bytes) / 2)
        full = [sample for sample in self._samples if sample.stack and sample.stack_bytes > full_bytes]
        if not full:
            return None
        ((place, frames),) = Counter(full[0].stack).most_common(1)
        if frames >= _DEEP_RECURSION_FRAMES:
            message = f"This call recurses so deeply that it fills the {format_size(limit)} of memory."
            return Fault("recursion", place, message)
        if self._result.verdict is not Verdict.RE:
            return None
        size = format_size(full[-1].stack_bytes)
        message = f"The local arrays in use here take {size}, and the limit is {format_size(limit)}."
        return Fault("memory", full[-1].stack[0], message)

    def _memory(self, replay: Replay) -> Fault | None:
        limit = self._result.limits.memory_bytes
        size = format_size(replay.execution.memory_bytes)
        if replay.result.verdict is Verdict.MLE:
            size = f"more than {format_size(self._limits().memory_bytes)}"
        elif replay.execution.memory_bytes <= limit:
            return None
        elif replay.execution.exceeded:
            size = f"at least {size}"
        message = f"It takes {size} of memory, and the limit is {format_size(limit)}"
        taken: Counter[Place] = Counter()
        peak = 0
        for sample in self._samples:
            if sample.stack and sample.memory_bytes > peak:
                taken[sample.stack[0]] += sample.memory_bytes - peak
            peak = max(peak, sample.memory_bytes)
        # A run that is stopped in the middle of one operation reports no more than its line.
        if replay.execution.exceeded and self._samples and self._samples[-1].stack:
            taken[self._samples[-1].stack[0]] += max(0, replay.execution.memory_bytes - peak)
        for place, size_bytes in taken.most_common(1):
            share = size_bytes / replay.execution.memory_bytes
            if share >= _LARGE_SHARE:
                message += f"; this line fills about {min(share, 1):.0%} of it."
                return Fault("memory", place, message)
        return Fault("memory", None, f"{message}.")

    def _reading_in_vain(self, replay: Replay) -> Fault | None:
        in_vain = [sample for sample in self._samples if sample.reads_in_vain]
        if "\n@ended\n" in replay.stderr:
            in_vain = self._samples[-1:]
        elif len(in_vain) < max(_FEWEST_SAMPLES, _LARGE_SHARE * len(self._samples)):
            return None
        places = Counter(place for sample in in_vain for place in sample.stack[:1])
        place = places.most_common(1)[0][0] if places else None
        message = "It keeps trying to read here, but the input has ended or does not hold what it asks for."
        return Fault("waiting", place, message)

    def _last_samples(self) -> list[Sample]:
        return self._samples[-max(_FEWEST_SAMPLES, round(_LAST_SHARE * len(self._samples))) :]

    def _allocation(self, replay: Replay) -> Fault | None:
        """Finds a program that was stopped while it filled one huge block of memory."""
        last, limit = self._last_samples(), self._result.limits.memory_bytes
        places = {place for sample in last for place in sample.stack[:1]}
        if len(places) != 1:
            return None
        filled, asked = replay.execution.memory_bytes, last[0].asked_bytes
        if asked > limit and filled - last[0].memory_bytes > _FILLING_BYTES:
            size = f"{format_size(asked)}, {asked / limit:.1f} times the memory limit of {format_size(limit)}"
            return Fault("memory", places.pop(), f"This line asks for {size}; the time goes into filling it.")
        # Python reports its memory only between operations, so these samples all fell within one.
        before = max(sample.memory_bytes for sample in self._samples)
        is_one_step = self._probe == "python" and not any(each.memory_bytes for each in last)
        if is_one_step and filled > 2 * before + 4 * _FILLING_BYTES:
            size = f"it has filled {format_size(filled)}, and the memory limit is {format_size(limit)}"
            return Fault("memory", places.pop(), f"The time goes into one huge allocation here: {size}.")
        return None

    def _slow_lines(self) -> Fault | None:
        last = self._last_samples()
        ticks = Counter(sample.stack[0] for sample in last if sample.stack)
        if ticks.total() < _FEWEST_SAMPLES:
            return None
        (place, most), *others = ticks.most_common(3)
        when = "Just before the limit"
        if self._result.limits.time_s > _LONGEST_TIMEOUT_S:
            when = f"After {format_time(_LONGEST_TIMEOUT_S)}"
        message = f"{when}, the program spends {most / len(last):.0%} of its time on this line"
        for other, count in others:
            if count >= _SHARE_WORTH_NAMING * len(last):
                where = f"line {other.line}" if other.file == place.file else f"{other.file}:{other.line}"
                message += f", {count / len(last):.0%} on {where}"
        return Fault("slow", place, f"{message}; {ADVICE_ON_LOOPS}.")
