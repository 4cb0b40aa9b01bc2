"""An online-judge style batch grader and test harness.

>>> import judge
>>> judge.run("formula1", "solutions/my.py").verdict
<Verdict.AC: 'AC'>
"""

# Every launcher imports this package, so its names are fetched only when they are asked for.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from judge.api.solving import grade, run
    from judge.model.errors import JudgeError
    from judge.model.results import BatchResult, CaseResult, SolutionResult
    from judge.model.verdict import Verdict

__all__ = ["BatchResult", "CaseResult", "JudgeError", "SolutionResult", "Verdict", "grade", "run"]


def __getattr__(name: str) -> object:
    from importlib import import_module

    if name == "__version__":
        return import_module("judge.model.version").VERSION
    if name not in __all__:
        raise AttributeError(f"module 'judge' has no attribute '{name}'")
    homes = {
        "run": "api.solving",
        "grade": "api.solving",
        "JudgeError": "model.errors",
        "Verdict": "model.verdict",
    }
    return getattr(import_module(f"judge.{homes.get(name, 'model.results')}"), name)
