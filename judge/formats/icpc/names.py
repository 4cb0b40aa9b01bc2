"""The format's own names, which reading a package and exporting one share."""

from judge.model.verdict import Verdict

FOLDER_OF_VERDICT = {
    Verdict.AC: "accepted",
    Verdict.WA: "wrong_answer",
    Verdict.TLE: "time_limit_exceeded",
    Verdict.RE: "run_time_error",
    Verdict.MLE: "run_time_error",
}
# Any other code is the name or an alias of one of our languages.
LANGUAGES_OF_CODE = {
    "python3": ("python", "pypy"),
    "python3numpy": ("python",),
    "cppgmp": ("cpp",),
    "cgmp": ("c",),
}


def language_code(language: str) -> str:
    return "python3" if language in LANGUAGES_OF_CODE["python3"] else language
