"""Faults in C and C++, found by running the case under the compiler's checks.

The solution is built twice with the sanitizers. One build fills new variables and memory with a pattern,
and the other with zeros. A fault that both meet is reported as it is. Where the two behave differently, the
program has read a value that it never set.

A warning of the compiler is only a suspicion. It becomes the cause where repairing what it names changes
what the program does.
"""

import re
import shutil
from functools import cached_property, partial

from judge.diagnosis.compiler_warnings import CompilerWarning, read_warnings
from judge.diagnosis.investigation import Edit, Investigation, Place
from judge.diagnosis.sanitizer_reports import OPTIONS, Fault, float_division, read_fault, short_scanf
from judge.diagnosis.valgrind import first_uninitialised_use
from judge.judging.case import Replay
from judge.model.cause import Cause
from judge.model.errors import BuildFailure
from judge.model.limits import KIB, Limits
from judge.model.verdict import Verdict
from judge.running.worker import Worker

# Past this, the C++ library's thorough checks, some of which read a whole container, are too slow.
_LARGE_INPUT_BYTES = 64 * KIB
_SHORTEST_S, _LONGEST_S, _SLOWDOWN = 0.5, 8.0, 20
_MOST_REPAIRS, _MOST_WARNINGS = 4, 5
_FILL_BYTES = {"patterned": 0xBE, "zeroed": 0}
# Two runs of a program that uses any of these may differ by themselves.
_CHANCE = r"random_device|chrono|\b(time|clock\w*)\s*\(|gettimeofday|getpid|getrandom|urandom|rdtsc|thread"
_NO_SANITIZERS = (
    r"cannot find \S*(asan|ubsan)|lib(asan|ubsan)\S*: (No such|cannot open)|unsupported option '-fsanitize"
)
_UNSET = "uninitialised"
_VOID_MAIN = "main() is declared void, so its exit status is left to chance; write 'int main', and return 0."


class CheckedRuns:
    def __init__(self, investigation: Investigation) -> None:
        self._investigation = investigation
        self._is_large = investigation.case.input.stat().st_size > _LARGE_INPUT_BYTES
        self._replays: dict[str, Replay | None] = {}
        self._said = ""

    def run_patterned(self, worker: Worker) -> Replay | None:
        return self._run_once("patterned", worker)

    def run_zeroed(self, worker: Worker) -> Replay | None:
        return self._run_once("zeroed", worker)

    def cause(self, with_valgrind: bool) -> Cause | None:
        """Without `with_valgrind`, it is used only to find the line of a fault that is already proven."""
        investigation = self._investigation
        patterned, zeroed = investigation.together(self.run_patterned, self.run_zeroed)
        # A compiler that cannot fill variables, as GCC before 12, still has the sanitizers.
        patterned = patterned or self._run_once("", investigation.worker)
        if not patterned:
            return None
        warnings = read_warnings(investigation, self._said)
        investigation.warnings += list(dict.fromkeys(map(str, warnings)))[:_MOST_WARNINGS]
        fault = self._wrong_format(patterned, warnings) or self._missing_return(warnings)
        if not fault and zeroed and self._differ(patterned, zeroed):
            fault = self._uninitialised(patterned, zeroed, warnings)
        fault = fault or read_fault(investigation, patterned) or float_division(investigation, patterned)
        fault = fault or self._void_main()
        # Valgrind is too slow for a program that passes a limit under the checks too.
        if not fault and with_valgrind and patterned.execution.exceeded in (None, "output"):
            fault = self._valgrinds_fault(warnings)
        misread = short_scanf(investigation, patterned)
        if fault and fault.kind == _UNSET and misread:
            fault = fault._replace(message=f"{fault.message.removesuffix('.')}; {misread}")
        return investigation.cause(*fault) if fault else None

    def _run_once(self, fill: str, worker: Worker) -> Replay | None:
        if fill not in self._replays:
            self._replays[fill] = self._run(fill, (), worker)
        return self._replays[fill]

    def _run(self, fill: str, edits: tuple[Edit, ...], worker: Worker) -> Replay | None:
        investigation = self._investigation
        variant = ("checked", "large_input" if self._is_large else "small_input", fill)
        try:
            program = investigation.build(worker, variant, edits)
        except BuildFailure as failure:
            self._note_missing_library(str(failure))
            return None
        if not edits and fill != "zeroed":
            self._said = program.compiler_said
        options = dict(OPTIONS)
        options["ASAN_OPTIONS"] += f":malloc_fill_byte={_FILL_BYTES.get(fill, 0)}"
        replay = investigation.replay(
            worker, program, investigation.command(program, self._limits(), **options)
        )
        if replay and "error while loading shared libraries" in replay.stderr:
            self._note_missing_library(replay.stderr)
            return None
        return replay

    def _note_missing_library(self, said: str) -> None:
        package = self._investigation.settings.get("package", "libasan")
        note = f"To find more causes, install the sanitizer libraries: {package}."
        if re.search(_NO_SANITIZERS, said) and note not in self._investigation.notes:
            self._investigation.notes.append(note)

    def _limits(self) -> Limits:
        result = self._investigation.result
        time_s = _SHORTEST_S
        if result.verdict not in (Verdict.TLE, Verdict.MLE, Verdict.OLE):
            # Whole seconds let the cases of one solution share a spawner.
            time_s = min(2 + round(_SLOWDOWN * result.time_s), _LONGEST_S)
        return self._investigation.limits_under_checks(time_s)

    def _behaviour(self, replay: Replay) -> object:
        if fault := read_fault(self._investigation, replay):
            return fault
        if replay.execution.exceeded:
            return "stopped"
        status = replay.execution.status if self._investigation.result.verdict is Verdict.RE else 0
        return replay.output, status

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
            limits = self._limits()
            ended = second.execution if first.execution.exceeded else first.execution
            if ended.cpu_s > limits.time_s / 2 or ended.memory_bytes > limits.memory_bytes / 2:
                return False
        return self._is_steady

    @cached_property
    def _is_steady(self) -> bool:
        """Says whether one build does the same twice. It may not, where addresses are random."""
        worker = self._investigation.worker
        first, again = self.run_patterned(worker), self._run("patterned", (), worker)
        return bool(first and again and self._behaviour(first) == self._behaviour(again))

    def _first_to_matter(self, patterned: Replay, suspects: list[CompilerWarning]) -> CompilerWarning | None:
        """Returns the first warning whose repair changes what the program does."""
        by_repair: dict[tuple[Edit, ...], CompilerWarning] = {}
        for each in suspects:
            if each.repair:
                by_repair.setdefault(each.repair, each)
        suspects = list(by_repair.values())[:_MOST_REPAIRS]
        experiments = [partial(self._run, "patterned", each.repair) for each in suspects]
        for suspect, repaired in zip(suspects, self._investigation.together(*experiments), strict=True):
            if self._differ(patterned, repaired):
                return suspect
        return None

    def _wrong_format(self, patterned: Replay, warnings: list[CompilerWarning]) -> Fault | None:
        suspects = [each for each in warnings if each.option == "format"]
        fault = read_fault(self._investigation, patterned)
        for each in suspects:
            is_harmless = "(*)[" in each.text  # This is `&text` for `text`.
            if fault and each.place == fault.place and not each.repair and not is_harmless:
                return Fault("format", each.place, _format_message(each))
        guilty = self._first_to_matter(patterned, [_with_repair(each) for each in suspects])
        return Fault("format", guilty.place, _format_message(guilty)) if guilty else None

    def _missing_return(self, warnings: list[CompilerWarning]) -> Fault | None:
        """C allows a function to end without a value, so long as its caller does not use one."""
        if self._investigation.bundle.language.name != "c":
            return None
        suspects = [each for each in warnings if each.text.startswith("control reaches end")]
        for each in suspects[:_MOST_REPAIRS]:
            edits = [Edit(each.place, each.column, each.column, f";return {value};") for value in (0, 1)]
            experiments = [partial(self._run, "patterned", (edit,)) for edit in edits]
            if self._differ(*self._investigation.together(*experiments)):
                message = f"{each.function}() reaches its end without a 'return', and its value is used."
                return Fault("return", each.place, message)
        return None

    def _void_main(self) -> Fault | None:
        """The exit status of a `void main` is whatever was left in a register."""
        investigation = self._investigation
        if investigation.result.verdict is not Verdict.RE or investigation.result.status <= 0:
            return None
        for file in investigation.own_files:
            for number, line in enumerate(investigation.lines_of(file), 1):
                if match := re.match(rb"\s*(void)\s+main\b", line):
                    edit = Edit(Place(file, number), match.start(1) + 1, match.end(1) + 1, "int")
                    repaired = self._run("patterned", (edit,), investigation.worker)
                    if repaired and repaired.execution.status == 0:
                        return Fault("return", edit.place, _VOID_MAIN)
        return None

    def _uninitialised(self, patterned: Replay, zeroed: Replay, warnings: list[CompilerWarning]) -> Fault:
        if guilty := self._first_to_matter(patterned, [each for each in warnings if each.variable]):
            return Fault(_UNSET, guilty.place, _unset_message(guilty.variable))
        fault = read_fault(self._investigation, patterned) or read_fault(self._investigation, zeroed)
        if fault and "'\\0'" in fault.message:
            return fault._replace(kind=_UNSET)
        if found := self._valgrinds_fault(warnings):
            return found
        if fault:
            return Fault(_UNSET, fault.place, _unset_message(""))
        message = "What it does depends on a variable or an array element that was never given a value."
        return Fault(_UNSET, None, message)

    def _valgrinds_fault(self, warnings: list[CompilerWarning]) -> Fault | None:
        valgrind = shutil.which("valgrind")
        use = first_uninitialised_use(self._investigation, valgrind) if valgrind else None
        if not use:
            return None
        if use.in_text:
            return Fault(
                _UNSET, use.place, "A text on this line has no '\\0' at its end, or was never filled in."
            )
        names = {each.variable for each in warnings if each.place == use.place and each.variable}
        return Fault(_UNSET, use.place, _unset_message(names.pop() if len(names) == 1 else ""))


def _with_repair(warning: CompilerWarning) -> CompilerWarning:
    """The compiler has no fix for a missing argument. Taking the conversion out shows whether it runs."""
    if not re.match(r"format '%.*?' expects a matching", warning.text):
        return warning
    return warning._replace(repair=(Edit(warning.place, warning.column, warning.column + 1, "%"),))


def _unset_message(variable: str) -> str:
    if variable:
        return f"The variable '{variable}' is used before it has been given a value."
    return "This line uses a variable or an array element that has not been given a value."


def _format_message(warning: CompilerWarning) -> str:
    match = re.match(r"format '(.*?)' expects argument of type '(.*?)'.*? has type '(.*?)'", warning.text)
    if not match:
        return f"The format does not fit its arguments: {warning.text}."
    conversion, wanted, given = match.groups()
    # The compiler's fix always changes the format, though the argument is often what is wrong.
    advice = ""
    if wanted == f"{given} *":
        advice = "; put & before the variable"
    elif given == f"{wanted} *":
        advice = "; give it the value itself, with no &"
    elif wanted == "double" and given.endswith("int"):
        advice = "; convert it with (double), before any division"
    elif (wanted, given) == ("char *", "int"):
        advice = "; write %d for a number, or %c for a character"
    elif warning.repair:
        advice = f"; write {warning.repair[0].text}"
    return f"The format {conversion} is for the type '{wanted}', but is given '{given}'{advice}."
