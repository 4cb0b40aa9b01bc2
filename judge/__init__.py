"""An online-judge style batch grader and test harness.

>>> import judge
>>> judge.run("formula1", "solutions/my.py").verdict
<Verdict.AC: 'AC'>
"""

# Every launcher imports this package, so its names are fetched only when they are asked for.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from judge.api.authoring import add, export, generate, new, stress, verify
    from judge.api.doctor import doctor
    from judge.api.grading import grade
    from judge.api.hardening import harden
    from judge.api.lasting import Judge
    from judge.api.listening import listen
    from judge.api.merging import merge
    from judge.api.problems import list_problems, show
    from judge.api.reporting import render, write_feedback
    from judge.api.solving import run
    from judge.api.timing import time
    from judge.api.trying import try_input
    from judge.model.errors import JudgeError
    from judge.model.progress import Progress
    from judge.model.results import BatchResult, CaseResult, SolutionResult
    from judge.model.verdict import Verdict

_NAMES_BY_MODULE = {
    "api.authoring": ["add", "export", "generate", "new", "stress", "verify"],
    "api.doctor": ["doctor"],
    "api.grading": ["grade"],
    "api.merging": ["merge"],
    "api.hardening": ["harden"],
    "api.lasting": ["Judge"],
    "api.listening": ["listen"],
    "api.problems": ["list_problems", "show"],
    "api.reporting": ["render", "write_feedback"],
    "api.solving": ["run"],
    "api.timing": ["time"],
    "api.trying": ["try_input"],
    "model.errors": ["JudgeError"],
    "model.progress": ["Progress"],
    "model.results": ["BatchResult", "CaseResult", "SolutionResult"],
    "model.verdict": ["Verdict"],
    "model.version": ["__version__"],
}
__all__ = ["BatchResult", "CaseResult", "Judge", "JudgeError", "Progress", "SolutionResult", "Verdict"]
__all__ += ["doctor", "grade", "list_problems", "listen", "merge", "run", "show", "time", "try_input"]
__all__ += ["add", "export", "generate", "harden", "new", "render", "stress", "verify", "write_feedback"]


def __getattr__(name: str) -> object:
    for module, names in _NAMES_BY_MODULE.items():
        if name in names:
            return getattr(__import__(f"judge.{module}", fromlist=[name]), name)
    raise AttributeError(f"module 'judge' has no attribute '{name}'")
