"""Having a program of the teacher's check the text of a solution."""

from judge.checkers.protocols import Ruling
from judge.files.streams import read_at
from judge.judging.referee import MESSAGE_BYTES, Referee
from judge.model.problem import Case, Problem, ProtocolProgram
from judge.model.verdict import Verdict
from judge.running.worker import Worker
from judge.toolchain.program import Program

# In a folder of its own, no file of a student's can pass for a module, a setting or an option.
_FOLDER = "submission/"


def check_source(worker: Worker, problem: Problem, program: Program, case: Case) -> Ruling:
    """A case without such a program asks only for a build."""
    if not case.source_check or not (bundle := program.bundle):
        return Ruling(Verdict.AC)
    left_out = {*program.unused, *bundle.unnamed}
    names = sorted(set(bundle.own_files) - left_out, key=lambda name: (name != bundle.entry, name))
    files = {_FOLDER + name: bundle.originals.get(name, bundle.files[name]) for name in names}
    referee = Referee(
        worker, problem, ProtocolProgram(case.source_check, "plain"), problem.helper_limits, piped=False
    )
    with worker.run(referee.invocation(files)._replace(args=(*case.args[1:], *files))) as run:
        ruling = referee.rule(run.execution, read_at(run.stdout, 0, MESSAGE_BYTES).decode(errors="replace"))
        return ruling._replace(message=ruling.message.replace(f"{run.folder}/", "").replace(_FOLDER, ""))
