"""Faults in C and C++, found by running the case under the compiler's checks.

The solution is built with the sanitizers twice. One build fills new variables and memory with a pattern, and
the other with zeros. A fault that both meet is reported as it is. Where the two behave differently, the
program has read a value that it never set.

In C++, a build with every check would take seconds. So the build with zeros has the library's thorough checks
in place of AddressSanitizer's. Only if the two disagree is a third made, which differs in its filling alone.

A warning of the compiler is only a suspicion. It becomes the cause where repairing what it names changes
what the program does.
"""

import re
from functools import cached_property, partial

from judge.diagnosis.compiler_warnings import CompilerWarning, read_warnings, wrong_format
from judge.diagnosis.investigation import Edit, Experiment, Fault, Investigation
from judge.diagnosis.sanitizer_reports import OPTIONS, float_division, read_fault, short_scanf
from judge.diagnosis.valgrind import UNSET, first_unset_use, run_valgrind, unset_at
from judge.judging.case import Replay
from judge.model.execution import OVERRUN
from judge.model.limits import KIB, MIB
from judge.model.verdict import Verdict
from judge.running.worker import Worker
from judge.toolchain.program import Program

# Past this, the C++ library's thorough checks, some of which read a whole container, are too slow.
_LARGE_INPUT_BYTES = 64 * KIB
_SHORTEST_S, _LONGEST_S, _SLOWDOWN = 0.5, 8.0, 20
# Valgrind has longer where it is certain that there is something to find.
_VALGRIND_S, _PROVEN_VALGRIND_S = 1.0, 4.0
_MOST_REPAIRS, _MOST_WARNINGS = 4, 5
# Two runs of a program that uses any of these may differ by themselves.
_CHANCE = r"random_device|chrono|\b(time|clock\w*)\s*\(|gettimeofday|getpid|getrandom|urandom|rdtsc|thread"
# The compiler cannot tell whether these are set: a local array, a member, new memory, or what scanf reads.
_DECLARATION = r"(?:^[ \t]|[{;])[ \t]*+(?!return\b|else\b)[\w:]++[ \t*]++\w"
_LOCAL_ARRAY = rf"{_DECLARATION}(?:[^;(\n]{{0,200}},)?[\w \t*]{{0,80}}\["
_OUT_OF_SIGHT = rf"(?m){_LOCAL_ARRAY}|\b(struct|class|union|array|new|[a-z]*alloca?|[fs]?scanf|f?gets)\b"
_VOID_MAIN = "main() is declared void, so its exit status is left to chance; write 'int main', and return 0."

Variant = tuple[str, ...]
"""The settings whose flags a build has. The filling is the last."""
_PATTERNED = ("checked", "library", "patterned")
_ZEROED = ("checked", "library", "zeroed")
_THOROUGH = ("checked", "thorough", "zeroed")


class CheckedRuns:
    def __init__(self, investigation: Investigation, original: Replay | None, with_valgrind: bool) -> None:
        """Without `with_valgrind`, it is used only to find the line of a fault that is already proven."""
        self._investigation = investigation
        self._original = original
        self._with_valgrind = with_valgrind
        is_small = investigation.case.input.stat().st_size <= _LARGE_INPUT_BYTES
        self._second = _THOROUGH if is_small and "thorough" in investigation.settings else _ZEROED
        # Whole seconds let the cases of one solution share a spawner.
        time_s = min(2 + round(_SLOWDOWN * investigation.result.time_s), _LONGEST_S)
        if investigation.passed_a_limit:
            time_s = _SHORTEST_S / OVERRUN if is_small else _SHORTEST_S
        self._limits = investigation.limits_under_checks(time_s)
        self._replays: dict[tuple[Variant, tuple[Edit, ...]], Replay | None] = {}
        self._watched: dict[float, Replay | None] = {}
        self._warnings: list[CompilerWarning] = []
        self._patterned: Replay | None = None
        self.telling: Replay | None = None
        """The run that shows the fault best."""

    def fault(self, sampling: Experiment | None = None) -> Fault | None:
        investigation = self._investigation
        experiments: list[Experiment] = [self._run_first, self._run_second]
        if sampling:
            # In this order, two cores finish together.
            experiments = [self._build_second, self._build_first, sampling, *experiments]
        *_, patterned, second = investigation.together(*experiments)
        if not patterned:
            return None
        self.telling = patterned
        fault = self._wrong_format(patterned) or self._missing_return() or self._unset_variable(patterned)
        fault = fault or self._reported_fault(patterned, second)
        fault = fault or float_division(investigation, patterned) or self._void_main()
        if not fault and self._wants_valgrind(patterned):
            fault = self._valgrinds_fault(investigation.worker)
        if fault and fault.kind == UNSET and (misread := short_scanf(investigation, patterned)):
            fault = fault._replace(message=f"{fault.message.removesuffix('.')}; {misread}")
        return fault

    def _reported_fault(self, patterned: Replay, second: Replay | None) -> Fault | None:
        """Of two reports of one fault, the thorough one has more to tell, such as the index."""
        fault = read_fault(self._investigation, patterned)
        is_thorough = self._second == _THOROUGH
        thorough = read_fault(self._investigation, second) if second and is_thorough else None
        is_same_fault = fault and thorough and fault.place == thorough.place
        if not is_same_fault and not (is_thorough and self._agree(patterned, second)):
            if unset := self._unset_value(patterned):
                return unset
            if fault:
                return fault
        if thorough:
            self.telling = second
        return thorough

    def _build(self, variant: Variant, worker: Worker) -> Program | None:
        """A compiler that cannot fill variables, as GCC before 12, still has the checks."""
        program = self._investigation.build(worker, variant)
        if program or variant == _ZEROED:
            return program
        return self._investigation.build(worker, variant[:-1])

    def _build_first(self, worker: Worker) -> None:
        self._build(_PATTERNED, worker)

    def _build_second(self, worker: Worker) -> None:
        self._build(self._second, worker)

    def _run_first(self, worker: Worker) -> Replay | None:
        investigation, program = self._investigation, self._build(_PATTERNED, worker)
        self._patterned = investigation.replay(worker, program, self._limits, _environment(_PATTERNED))
        if not program or not self._patterned:
            return None
        self._warnings = read_warnings(investigation, program.compiler_said)
        investigation.warnings += list(dict.fromkeys(map(str, self._warnings)))[:_MOST_WARNINGS]
        # What is likely to be wanted next need not wait for the other build.
        if suspects := self._suspected_variables():
            self._run(_PATTERNED, suspects[0].repair, worker)
        elif not read_fault(investigation, self._patterned) and self._wants_valgrind(self._patterned):
            self._valgrinds_fault(worker)
        return self._patterned

    def _run_second(self, worker: Worker) -> Replay | None:
        return self._run(self._second, (), worker)

    def _run(self, variant: Variant, edits: tuple[Edit, ...], worker: Worker) -> Replay | None:
        if (variant, edits) not in self._replays:
            program = (
                self._investigation.build(worker, variant, edits) if edits else self._build(variant, worker)
            )
            replay = self._investigation.replay(worker, program, self._limits, _environment(variant))
            self._replays[variant, edits] = replay
        return self._replays[variant, edits]

    def _suspected_variables(self) -> list[CompilerWarning]:
        return [each for each in self._warnings if each.variable]

    def _wants_valgrind(self, patterned: Replay) -> bool:
        """It is too slow for a program that prints much, or that passes a limit under the checks too."""
        if not self._with_valgrind or patterned.execution.exceeded not in (None, "output"):
            return False
        if len(patterned.output) > MIB and not patterned.execution.exceeded:
            return False
        has_doubt = any("uninitialized" in each.option for each in self._warnings)
        return (
            has_doubt
            or not self._agree(patterned, self._original)
            or self._investigation.mentions(_OUT_OF_SIGHT)
        )

    def _valgrinds_fault(self, worker: Worker, time_s: float = _VALGRIND_S) -> Fault | None:
        if time_s not in self._watched:
            self._watched[time_s] = run_valgrind(self._investigation, worker, time_s)
        return first_unset_use(self._investigation, self._watched[time_s], self._warnings)

    def _behaviour(self, replay: Replay) -> object:
        if fault := read_fault(self._investigation, replay):
            return fault
        if replay.execution.exceeded:
            return "stopped"
        status = replay.execution.status if self._investigation.result.verdict is Verdict.RE else 0
        return replay.output, status

    def _agree(self, first: Replay, second: Replay | None) -> bool:
        if not second or self._behaviour(first) != self._behaviour(second):
            return False
        return first.dialogue == second.dialogue

    def _differ(self, first: Replay | None, second: Replay | None) -> bool:
        """Says whether two builds differ in what they do, and not only in their speed or their luck."""
        if not first or not second or self._investigation.mentions(_CHANCE):
            return False
        # An interactor may be random. What counts is who is the first to say something else.
        for one, other in zip(first.dialogue, second.dialogue, strict=False):
            if one != other:
                return one.speaker == other.speaker == "solution"
        if self._behaviour(first) == self._behaviour(second):
            return False
        if first.execution.exceeded or second.execution.exceeded:
            ended = second.execution if first.execution.exceeded else first.execution
            if (
                ended.cpu_s > self._limits.time_s * OVERRUN / 2
                or ended.memory_bytes > self._limits.memory_bytes / 2
            ):
                return False
        return self._is_steady

    @cached_property
    def _is_steady(self) -> bool:
        """Says whether one build does the same twice. It may not, where addresses are random."""
        again = self._run(_PATTERNED, (), self._investigation.worker)
        return bool(self._patterned and again and self._behaviour(self._patterned) == self._behaviour(again))

    def _first_to_matter(self, patterned: Replay, suspects: list[CompilerWarning]) -> CompilerWarning | None:
        """Returns the first warning whose repair changes what the program does."""
        suspects = [each for each in suspects if each.repair][:_MOST_REPAIRS]
        experiments = [partial(self._run, _PATTERNED, each.repair) for each in suspects]
        for suspect, repaired in zip(suspects, self._investigation.together(*experiments), strict=True):
            if self._differ(patterned, repaired):
                return suspect
        return None

    def _wrong_format(self, patterned: Replay) -> Fault | None:
        suspects = [each for each in self._warnings if each.option == "format"]
        fault = read_fault(self._investigation, patterned)
        for each in suspects:
            is_harmless = "(*)[" in each.text  # This is `&text` for `text`.
            has_fix = each.repair and "expects a matching" not in each.text
            if fault and each.place == fault.place and not has_fix and not is_harmless:
                return wrong_format(each)
        guilty = self._first_to_matter(patterned, suspects)
        return wrong_format(guilty) if guilty else None

    def _missing_return(self) -> Fault | None:
        """C allows a function to end without a value, so long as its caller does not use one."""
        if self._investigation.bundle.language.name != "c":
            return None
        suspects = [each for each in self._warnings if each.text.startswith("control reaches end")]
        for each in suspects[:_MOST_REPAIRS]:
            edits = [Edit(each.place, each.column, each.column, f";return {value};") for value in (0, 1)]
            experiments = [partial(self._run, _PATTERNED, (edit,)) for edit in edits]
            if self._differ(*self._investigation.together(*experiments)):
                message = f"{each.function}() reaches its end without a 'return', and its value is used."
                return Fault("return", each.place, message)
        return None

    def _void_main(self) -> Fault | None:
        """The exit status of a `void main` is whatever was left in a register."""
        investigation = self._investigation
        if investigation.result.verdict is not Verdict.RE or investigation.result.status <= 0:
            return None
        for place, line in investigation.own_lines():
            if match := re.match(rb"\s*(void)\s+main\b", line):
                edit = Edit(place, match.start(1) + 1, match.end(1) + 1, "int")
                repaired = self._run(_PATTERNED, (edit,), investigation.worker)
                if repaired and repaired.execution.status == 0:
                    return Fault("return", place, _VOID_MAIN)
        return None

    def _unset_variable(self, patterned: Replay) -> Fault | None:
        suspects = self._suspected_variables()
        # The first one's repair has been run already.
        guilty = self._first_to_matter(patterned, suspects[:1]) or self._first_to_matter(patterned, suspects)
        return unset_at(guilty.place, guilty) if guilty else None

    def _unset_value(self, patterned: Replay) -> Fault | None:
        investigation = self._investigation
        zeroed = self._run(_ZEROED, (), investigation.worker)
        if not zeroed or not self._differ(patterned, zeroed):
            return None
        fault = read_fault(investigation, patterned) or read_fault(investigation, zeroed)
        if fault and fault.lacks_terminator:
            return fault._replace(kind=UNSET)
        found = self._valgrinds_fault(investigation.worker) or self._valgrinds_fault(
            investigation.worker, _PROVEN_VALGRIND_S
        )
        return found or unset_at(fault.place if fault else None)


def _environment(variant: Variant) -> dict[str, str]:
    fill = 0 if "zeroed" in variant else 0xBE
    return OPTIONS | {"ASAN_OPTIONS": f"{OPTIONS['ASAN_OPTIONS']}:malloc_fill_byte={fill}"}
