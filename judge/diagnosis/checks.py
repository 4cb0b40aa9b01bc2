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
from collections.abc import Callable
from functools import cached_property, partial

from judge.diagnosis.compiler_warnings import CompilerWarning, read_warnings, wrong_format
from judge.diagnosis.investigation import Fault, Investigation, LineEdit
from judge.diagnosis.sanitizer_reports import OPTIONS, float_division, read_fault, short_scanf
from judge.diagnosis.valgrind import UNSET, first_unset_use, run_valgrind, unset_at
from judge.judging.case import Replay
from judge.model.execution import OVERRUN
from judge.model.limits import KIB, MIB
from judge.model.verdict import Verdict
from judge.running.worker import Worker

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
"""The settings whose flags a build has."""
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
        self._replays: dict[tuple[Variant, tuple[LineEdit, ...]], Replay | None] = {}
        self._watched: dict[float, Replay | None] = {}
        self._warnings: list[CompilerWarning] = []
        self._suspects: list[CompilerWarning] = []
        """The warnings that name an unset variable."""
        self.clearest_run: Replay | None = None
        """The run that shows the fault best."""

    def fault(self, sampling: Callable[[Worker], object] | None = None) -> Fault | None:
        investigation = self._investigation
        first: list[Callable[[Worker], object]] = []
        if sampling:
            # In this order, two cores finish together.
            first = [partial(investigation.build, variant=each) for each in (self._second, _PATTERNED)]
            first.append(sampling)
        investigation.together(*first, self._run_patterned, partial(self._run_once, self._second))
        patterned = self._replays[_PATTERNED, ()]
        if not patterned:
            return None
        self.clearest_run = patterned
        fault = self._wrong_format(patterned) or self._missing_return() or self._unset_variable(patterned)
        fault = fault or self._reported_fault(patterned, self._replays[self._second, ()])
        fault = fault or float_division(investigation, patterned) or self._void_main()
        if not fault and self._wants_valgrind(patterned):
            fault = self._valgrinds_fault(investigation.worker, _VALGRIND_S)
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
            self.clearest_run = second
        return thorough

    def _run_patterned(self, worker: Worker) -> None:
        investigation = self._investigation
        patterned = self._run_once(_PATTERNED, worker)
        program = investigation.build(worker, _PATTERNED) if patterned else None
        if not program or not patterned:
            return
        self._warnings = read_warnings(investigation, program.compiler_said)
        self._suspects = [each for each in self._warnings if each.variable]
        investigation.warnings = list(dict.fromkeys(map(str, self._warnings)))[:_MOST_WARNINGS]
        # What is likely to be wanted next need not wait for the other build.
        if self._suspects:
            self._run_repaired(self._suspects[0].repair, worker)
        elif not read_fault(investigation, patterned) and self._wants_valgrind(patterned):
            self._valgrinds_fault(worker, _VALGRIND_S)

    def _run_repaired(self, edits: tuple[LineEdit, ...], worker: Worker) -> Replay | None:
        return self._run_once(_PATTERNED, worker, edits)

    def _run_once(self, variant: Variant, worker: Worker, edits: tuple[LineEdit, ...] = ()) -> Replay | None:
        if (variant, edits) not in self._replays:
            self._replays[variant, edits] = self._run(variant, worker, edits)
        return self._replays[variant, edits]

    def _run(self, variant: Variant, worker: Worker, edits: tuple[LineEdit, ...] = ()) -> Replay | None:
        options = dict(OPTIONS)
        options["ASAN_OPTIONS"] += f":malloc_fill_byte={0xBE if variant == _PATTERNED else 0}"
        program = self._investigation.build(worker, variant, edits)
        return self._investigation.replay(worker, program, self._limits, options)

    def _wants_valgrind(self, patterned: Replay) -> bool:
        """It is too slow for a program that prints much, or that passes a limit under the checks too."""
        if not self._with_valgrind or patterned.execution.exceeded not in (None, "output"):
            return False
        if len(patterned.output) > MIB and not patterned.execution.exceeded:
            return False
        has_doubt = any("uninitialized" in each.option for each in self._warnings)
        has_doubt = has_doubt or not self._agree(patterned, self._original)
        return has_doubt or self._investigation.mentions(_OUT_OF_SIGHT)

    def _valgrinds_fault(self, worker: Worker, time_s: float) -> Fault | None:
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
            half_s, half_bytes = self._limits.time_s * OVERRUN / 2, self._limits.memory_bytes / 2
            if ended.cpu_s > half_s or ended.memory_bytes > half_bytes:
                return False
        return self._is_steady

    @cached_property
    def _is_steady(self) -> bool:
        """Says whether one build does the same twice. It may not, where addresses are random."""
        first, again = self._replays[_PATTERNED, ()], self._run(_PATTERNED, self._investigation.worker)
        return bool(first and again and self._behaviour(first) == self._behaviour(again))

    def _first_to_matter(self, patterned: Replay, suspects: list[CompilerWarning]) -> CompilerWarning | None:
        """Returns the first warning whose repair changes what the program does."""
        suspects = [each for each in suspects if each.repair][:_MOST_REPAIRS]
        experiments = [partial(self._run_repaired, each.repair) for each in suspects]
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
            edits = [LineEdit(each.place, each.column, each.column, f";return {value};") for value in (0, 1)]
            experiments = [partial(self._run_repaired, (edit,)) for edit in edits]
            if self._differ(*self._investigation.together(*experiments)):
                subject = f"{each.function}()" if each.function else "This function"
                message = f"{subject} reaches its end without a 'return', and its value is used."
                return Fault("return", each.place, message)
        return None

    def _void_main(self) -> Fault | None:
        """The exit status of a `void main` is whatever was left in a register."""
        investigation = self._investigation
        if investigation.result.verdict is not Verdict.RE or investigation.result.status <= 0:
            return None
        for place, line in investigation.own_lines():
            if match := re.match(rb"\s*(void)\s+main\b", line):
                edit = LineEdit(place, match.start(1) + 1, match.end(1) + 1, "int")
                repaired = self._run_repaired((edit,), investigation.worker)
                if repaired and repaired.execution.status == 0:
                    return Fault("return", place, _VOID_MAIN)
        return None

    def _unset_variable(self, patterned: Replay) -> Fault | None:
        suspects = self._suspects
        # The first one's repair has been run already.
        guilty = self._first_to_matter(patterned, suspects[:1]) or self._first_to_matter(patterned, suspects)
        return unset_at(guilty.place, guilty) if guilty else None

    def _unset_value(self, patterned: Replay) -> Fault | None:
        investigation = self._investigation
        zeroed = self._run_once(_ZEROED, investigation.worker)
        if not zeroed or not self._differ(patterned, zeroed):
            return None
        fault = read_fault(investigation, patterned) or read_fault(investigation, zeroed)
        if fault and fault.lacks_terminator:
            return fault._replace(kind=UNSET)
        for time_s in (_VALGRIND_S, _PROVEN_VALGRIND_S):
            if found := self._valgrinds_fault(investigation.worker, time_s):
                return found
        return unset_at(fault.place if fault else None)
