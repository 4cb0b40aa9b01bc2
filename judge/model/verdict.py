"""The verdicts."""

from enum import Enum


# Exported validators use this module on Python 3.9, which has no StrEnum.
class Verdict(str, Enum):  # noqa: UP042
    AC = "AC"
    WA = "WA"
    TLE = "TLE"
    MLE = "MLE"
    OLE = "OLE"
    RE = "RE"
    CE = "CE"
    JE = "JE"

    __str__ = str.__str__

    @property
    def meaning(self) -> str:
        return _MEANINGS[self]


_MEANINGS = {
    Verdict.AC: "Accepted",
    Verdict.WA: "Wrong answer",
    Verdict.TLE: "Time limit exceeded",
    Verdict.MLE: "Memory limit exceeded",
    Verdict.OLE: "Output limit exceeded",
    Verdict.RE: "Run-time error",
    Verdict.CE: "Compile error",
    Verdict.JE: "Judge error",
}
