"""The format's own names, which telling, reading and exporting a package share."""

from judge.model.verdict import Verdict

# Our own problem.yaml has none of these keys. The two formats share `source` and `limits`.
KEYS = (
    *("problem_format_version", "type", "name", "uuid", "version", "author", "credits", "source_url"),
    *("license", "rights_owner", "embargo_until", "keywords", "languages", "allow_file_writing", "constants"),
    *("validation", "validator_flags", "grading", "scoring"),
)
PARTS = ("problem_statement", "submissions", ".timelimit", "output_validators", "output_validator")
INPUT_VALIDATORS = ("input_validators", "input_format_validators")
# DOMjudge links to a statement that is built elsewhere.
UNFOLLOWED_LINKS = ("problem.pdf", *INPUT_VALIDATORS)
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
