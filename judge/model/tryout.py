"""What `try` gives. Users' text in here is raw: each report escapes it in its own way."""

from typing import NamedTuple

from judge.model.cause import Explanation
from judge.model.results import CaseResult
from judge.model.verdict import Verdict


class Tryout(NamedTuple):
    solution: str
    problem: str | None = None
    verdict: Verdict | None = None
    """None where the program ended well and nothing could say whether its output is right."""
    compile_error: str = ""
    run: CaseResult | None = None
    """The time and the memory, with the input, the output and stderr as its evidence."""
    valid: bool | None = None
    """None where there is no description or validator to say."""
    answer: str | None = None
    """The reference's output."""
    unjudged: str = ""
    """Why a problem gave no verdict, such as what is wrong with the input."""
    can_be_kept: bool = False
    """Whether `add` would take the input as a case."""
    explanation: Explanation = Explanation()
