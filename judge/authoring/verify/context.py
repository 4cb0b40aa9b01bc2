"""What every check of a problem is given."""

from dataclasses import dataclass

from judge.authoring.context import Context
from judge.judging.known_results import KnownResults
from judge.model.authoring import SolutionRun
from judge.model.checks import Status
from judge.model.errors import JudgeError
from judge.model.expectation import KnownSolution
from judge.model.source import Source
from judge.toolchain.tools import MissingTool


@dataclass(kw_only=True)
class VerifyContext(Context):
    cache: KnownResults
    runs: dict[KnownSolution, SolutionRun]
    """This holds each of the problem's solutions that can run here."""

    @property
    def strictness(self) -> Status:
        """This is what it costs to break a rule that other judges' formats do not have."""
        return Status.FAILED if self.problem.rules.is_strict else Status.WARNING

    def why_not_runnable(self, source: Source) -> str | None:
        """Another judge's package may also hold programs in languages that we do not know."""
        try:
            self.pool.builder.tools(self.pool.builder.bundle(self.problem, source).language)
        except JudgeError as error:
            if isinstance(error, MissingTool) or not self.problem.rules.is_strict:
                return str(error)
        return None
