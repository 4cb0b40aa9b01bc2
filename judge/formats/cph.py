"""The cases that the editor extension cph keeps for a source, in one JSON file."""

import json
from pathlib import Path

from judge.formats.common import cached_folder
from judge.model.errors import JudgeError
from judge.model.limits import parse_size, parse_time
from judge.model.problem import Case, Problem


def with_cph_cases(problem: Problem, path: Path) -> Problem:
    files, limits = {}, problem.limits
    try:
        saved = json.loads(path.read_bytes())
        tests = [test for test in saved["tests"] if test["input"] or test["output"]]
        for number, test in enumerate(tests, 1):
            files[f"cph-{number}.in"] = test["input"].encode()
            files[f"cph-{number}.out"] = test["output"].encode()
        if saved.get("timeLimit"):
            limits = limits._replace(time_s=parse_time(f"{saved['timeLimit']}ms"))
        if saved.get("memoryLimit"):
            limits = limits._replace(memory_bytes=parse_size(f"{saved['memoryLimit']}MiB"))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, JudgeError):
        raise JudgeError(f"{path} is not as cph writes it; save the cases again, or remove it") from None
    folder = cached_folder(files)
    names = [f"cph-{number}" for number in range(1, len(tests) + 1)]
    cases = [Case(name, folder / f"{name}.in", folder / f"{name}.out", sample=True) for name in names]
    return problem._replace(cases=(*problem.cases, *cases), limits=limits)
