"""Telling a driver's fault from a submission's.

A submission can make its failure look like anything. So after a failure the driver is tried with its
control, in which no student has a part: a right solution of the problem's, or else a blank submission.
"""

import re
from contextlib import suppress
from pathlib import Path

from judge.judging.case import judge_case
from judge.model.errors import BuildFailure, JudgeError, describe_error
from judge.model.problem import Case, Problem
from judge.model.results import CaseResult
from judge.model.verdict import Verdict
from judge.running.worker import Worker
from judge.toolchain.bundle import Bundle
from judge.toolchain.drivers import BLANK
from judge.toolchain.imports import SOLUTION
from judge.toolchain.syntax import found_in

_ERROR = r"(?im)(?:error\b|undefined reference|not UTF-|is UTF-).*|^\S+\.go:\d.*"
# With a blank submission, most errors only say that a name is lacking. These do not.
_OF_SYNTAX = (
    r"(?i)syntax|UTF-|expected .[;,)}\]]|[;,)}\]>]'? expected|expecting|one of `|unclosed|illegal|"
    r"end of file|stray|missing terminating|not a statement|unreported exception|incompatible types"
)


def build_failure_verdict(
    worker: Worker, problem: Problem, bundle: Bundle, failure: BuildFailure
) -> tuple[Verdict, str]:
    try:
        if bundle.make and bundle.control and not _is_blank(bundle.control):
            if words := _errors_of(worker, problem, bundle.control):
                return Verdict.JE, f"the Makefile fails even with the problem's own solution:\n{words}"
        elif bundle.control and _is_drivers(
            bundle.control, _errors_of(worker, problem, bundle.control), str(failure)
        ):
            whose = "the course's code" if bundle.make else "the driver"
            return Verdict.JE, f"{whose} does not build {_tried_with(bundle.control)}:\n{failure}"
    except (JudgeError, OSError) as error:
        return Verdict.JE, describe_error(error)
    return Verdict.CE, str(failure)


def checked_crash(
    worker: Worker, problem: Problem, control: Bundle, case: Case, result: CaseResult
) -> CaseResult:
    """Makes JE of a crash that the control has too."""
    if _is_blank(control) and control.language.imports != "python":
        return result
    with suppress(BuildFailure, JudgeError, OSError):
        other = judge_case(worker, problem, worker.build(problem, control), case)
        if other.verdict is Verdict.RE and (other.message == result.message or not _is_blank(control)):
            message = f"the driver fails {_tried_with(control)}: {other.message}"
            return result._replace(verdict=Verdict.JE, message=message)
    return result


def _errors_of(worker: Worker, problem: Problem, control: Bundle) -> str:
    try:
        worker.build(problem, control)
    except BuildFailure as failure:
        # GCC skips the rest of a statement that calls an unknown function, so a blank gets one of each.
        blank, lacking = control.own_files[0], found_in(r"(\w+). was not declared", str(failure))
        if not lacking or not _is_blank(control) or b"#define" in control.files[blank]:
            return str(failure)
        macros = "".join(f"#define {name}(...) 0\n" for name in sorted(lacking)).encode()
        return _errors_of(worker, problem, control._replace(files=control.files | {blank: macros}))
    return ""


def _is_drivers(control: Bundle, its_words: str, submissions_words: str) -> bool:
    """Only the submission's first error counts, as later ones may follow from it."""
    first, syntax = re.search(_ERROR, submissions_words), control.language.syntax
    if not first or first[0] not in its_words:
        return False
    if not _is_blank(control) or syntax.is_script or re.search(_OF_SYNTAX, first[0]):
        return True
    # A driver that is only linked with the submission compiles in the same way with any.
    is_apart = syntax.has_headers and not any(Path(name).stem.lower() == SOLUTION for name in control.files)
    return is_apart and bool(re.search(r":\d+: error", its_words)) and "fatal error" not in its_words


def _is_blank(control: Bundle) -> bool:
    return Path(control.own_files[0]).stem == BLANK


def _tried_with(control: Bundle) -> str:
    return (
        "whatever is handed in" if _is_blank(control) else f"even with the problem's {control.own_files[0]}"
    )
