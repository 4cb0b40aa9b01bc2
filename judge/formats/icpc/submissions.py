"""The solutions under submissions/, and what their folders, tags and submissions.yaml expect of them.

A submission is held to every block of submissions.yaml whose glob matches it, and to the usual block of
its folder. A block makes one rule for all cases, and one for each glob of cases inside it.
"""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from judge.files.cleaning import read_start
from judge.files.names import list_folder
from judge.files.yaml_files import read_yaml
from judge.files.yaml_nodes import Keys, Node
from judge.formats.common import read_points
from judge.formats.icpc.groups import Scoring
from judge.formats.icpc.programs import Programs, files_of, programs_in
from judge.formats.icpc.settings import PackageSettings, choices
from judge.model.expectation import Expectation, KnownSolution
from judge.model.problem import Authoring, Case
from judge.model.scoring import Group
from judge.model.source import Source
from judge.model.verdict import Verdict

# The format knows four verdicts. Its judges cap memory, so a hog crashes. They let a program print
# on past the output limit, where we stop it, so that could have ended in any failure.
_MEANINGS = {
    "AC": {Verdict.AC},
    "WA": {Verdict.WA, Verdict.OLE},
    "TLE": {Verdict.TLE, Verdict.OLE},
    "RTE": {Verdict.RE, Verdict.MLE, Verdict.OLE},
}
_DOMJUDGE = {
    **dict.fromkeys(("correct", "accepted"), _MEANINGS["AC"]),
    **dict.fromkeys(("timelimit", "time_limit_exceeded"), _MEANINGS["TLE"]),
    **dict.fromkeys(("run_error", "run_time_error"), _MEANINGS["RTE"]),
    **dict.fromkeys(("wrong_answer", "no_output"), _MEANINGS["WA"]),
    "compiler_error": {Verdict.CE},
    "output_limit": {Verdict.OLE},
}
_USUAL_BLOCKS = {
    "accepted": {"permitted": "AC", "required": "AC"},
    "wrong_answer": {"permitted": "AC WA", "required": "WA"},
    "time_limit_exceeded": {"permitted": "AC TLE", "required": "TLE"},
    "run_time_error": {"permitted": "AC RTE", "required": "RTE"},
    "rejected": {"permitted": "AC WA TLE RTE", "required": "WA TLE RTE"},
    "brute_force": {"permitted": "AC TLE RTE", "required": "TLE RTE"},
}
_RULE_KEYS = ("permitted", "required", "score", "message", "use_for_time_limit")
_OTHER_KEYS = ("language", "entrypoint", "authors", "model_solution")
_MOST_EXPANSIONS = 10_000


def _meaning(codes: Iterable[str]) -> frozenset[Verdict]:
    return frozenset(verdict for code in codes for verdict in _MEANINGS[code])


_LEGACY = {
    "accepted": Expectation(verdict=_meaning(["AC"])),
    "wrong_answer": Expectation(verdict=_meaning(["WA"])),
    "time_limit_exceeded": Expectation(verdict=_meaning(["WA", "TLE"]), required=_meaning(["TLE"])),
    "run_time_error": Expectation(required=_meaning(["RTE"])),
}


class _Rule(NamedTuple):
    expectations: list[Expectation]
    time_bound: str = ""
    """It is `lower` or `upper` if the cases in its scope bound the time limit."""


def read_submissions(
    package: PackageSettings, programs: Programs, cases: tuple[Case, ...], scoring: Scoring
) -> Authoring:
    folder = package.folder.part("submissions")
    file = folder / "submissions.yaml"
    stated = read_yaml(file).mapping() if file.is_file() else Keys()
    globs = {key: _expand(key, node) for key, node in stated.items() if key not in _USUAL_BLOCKS}
    known, models, lacking, unsorted = [], [], [], []
    for path in (path for category in list_folder(folder) for path in programs_in(category)):
        name, category = path.relative_to(folder).as_posix(), path.parent.name
        blocks = []
        if category in _USUAL_BLOCKS and (package.version == "2025-09" or stated or category not in _LEGACY):
            usual = {key: Node(str(file), 1, codes) for key, codes in _USUAL_BLOCKS[category].items()}
            blocks.append(Keys(usual | stated[category].mapping()))
        blocks += [stated[key].mapping() for key, patterns in globs.items() if _matches(name, patterns)]
        keys = Keys({key: node for block in blocks for key, node in block.items() if node.value is not None})
        rules = [rule for block in blocks for rule in _rules(block, cases, scoring)]
        rules = rules or _by_folder(path, scoring)
        if not rules:
            unsorted.append(name)
        elif source := programs.submission(path, keys.text("language"), keys.text("entrypoint")):
            known.append(_known(f"submissions/{name}", source, rules))
            if keys.read("model_solution", Node.flag, False):
                models.append(source)
        else:
            lacking.append(programs.with_reason(path, name, keys.text("language")))
    package.folder.note("submissions not judged, for want of their language", lacking)
    package.folder.note("submissions not judged, since nothing is expected of them", unsorted)
    accepted = [each.source for each in known if each.name.startswith("submissions/accepted/")]
    reference = min(models or accepted, key=lambda source: source.language != "cpp", default=None)
    return Authoring(reference=reference, known_solutions=tuple(known))


def _known(name: str, source: Source, rules: list[_Rule]) -> KnownSolution:
    expectations = tuple(expectation for rule in rules for expectation in rule.expectations)
    in_time = [rule.expectations[0].cases for rule in rules if rule.time_bound == "lower"]
    is_partial = source.path.parent.name == "partially_accepted"
    return KnownSolution(
        name,
        source,
        expectations,
        must_be_in_time=None in in_time,
        must_be_too_slow=any(rule.time_bound == "upper" for rule in rules),
        in_time_on=frozenset(case for scope in in_time for case in scope or ()),
        is_correct=not is_partial and any(each.demands_acceptance for each in expectations),
    )


def _by_folder(path: Path, scoring: Scoring) -> list[_Rule]:
    """Applies the legacy rules, with DOMjudge's folders and its tag in a comment."""
    category = path.parent.name
    if category == "partially_accepted":
        verdict = _meaning(["AC"] if scoring.is_legacy else [])
        return [_Rule([Expectation(verdict=verdict, short_of=scoring.best)])]
    usual = _DOMJUDGE.get(category.replace("-", "_"), set())
    tagged: set[Verdict] = set()
    text = "\n".join(map(read_start, files_of(path)))
    if tag := re.search(r"@EXPECTED_(?:RESULTS|SCORE)@:([\w \t,-]+)", text):
        for word in tag[1].lower().replace("-", "_").split(","):
            tagged.update(_DOMJUDGE.get(word.strip(), ()))
    if category in _LEGACY and not tagged > usual:
        time_bound = {"accepted": "lower", "time_limit_exceeded": "upper"}.get(category, "")
        return [_Rule([_LEGACY[category]], time_bound)]
    return [_Rule([Expectation(verdict=frozenset(tagged or usual))])] if tagged or usual else []


def _rules(block: Keys, cases: tuple[Case, ...], scoring: Scoring) -> Iterator[_Rule]:
    keys = Keys({key: node for key, node in block.items() if key in _RULE_KEYS and node.value is not None})
    if keys:
        yield _rule(keys, None, [None])
    for glob, node in block.items():
        if glob in (*_RULE_KEYS, *_OTHER_KEYS):
            continue
        if not isinstance(node.value, dict):  # It is no glob of cases, so it is refused as a misspelt key.
            node._replace(value={glob: node}).mapping((*_RULE_KEYS, *_OTHER_KEYS))
        patterns = _expand(glob, node)
        groups = [name for name in _group_names(scoring.root) if _matches(name, patterns, whole=True)]
        inner = node.mapping(_RULE_KEYS)
        if "score" in inner and not groups:
            raise node.error(f"'{glob}' names no group, and a score for single cases is not supported")
        if "use_for_time_limit" in keys:
            inner.setdefault("use_for_time_limit", keys["use_for_time_limit"])
        if scope := frozenset(case.name for case in cases if _matches(case.name, patterns)):
            yield _rule(inner, scope, groups)


def _rule(keys: Keys, scope: frozenset[str] | None, groups: Iterable[str | None]) -> _Rule:
    permitted, required = choices(keys["permitted"], _MEANINGS), choices(keys["required"], _MEANINGS)
    expectations = [
        Expectation(
            permitted=_meaning(permitted),
            required=_meaning(required),
            message=keys.text("message"),
            cases=scope,
        )
    ]
    if "score" in keys:
        bounds = [read_points(bound) for bound in keys["score"].items()]
        if len(bounds) not in (1, 2):
            raise keys["score"].error("expected a score, or a range such as [20, 50]")
        expectations += [Expectation(score=(bounds[0], bounds[-1]), group=group) for group in groups]
    bound = keys.choice("use_for_time_limit", ("true", "false", "lower", "upper"), "true")
    if bound == "true" and set(required) == {"TLE"}:
        bound = "upper"
    elif bound == "true" and permitted and "TLE" not in permitted:
        bound = "lower"
    return _Rule(expectations, bound)


def _group_names(group: Group | None) -> Iterator[str]:
    for member in group.subgroups if group else ():
        yield from (member.name, *_group_names(member))


def _expand(glob: str, node: Node) -> list[list[str]]:
    """Returns each choice from the braces, split at the slashes. Only `*` is a wildcard."""
    pending, patterns = [glob.strip("/")], []
    for pattern in pending:
        if braces := re.search(r"\{([^{}]*)\}", pattern):
            before, after = pattern[: braces.start()], pattern[braces.end() :]
            pending += [before + choice.strip() + after for choice in braces[1].split(",")]
        else:
            patterns.append(re.sub(r"[\[?]", r"[\g<0>]", pattern).split("/"))
        if len(pending) > _MOST_EXPANSIONS:
            raise node.error(f"the braces make more than {_MOST_EXPANSIONS:,} patterns, which is the limit")
    return patterns


def _matches(name: str, patterns: list[list[str]], whole: bool = False) -> bool:
    """Unless the `whole` name must match, a pattern for a folder matches what is in it."""
    parts = name.split("/")
    for pattern in patterns:
        fits = len(pattern) == len(parts) or (len(pattern) < len(parts) and not whole)
        if fits and all(map(fnmatchcase, parts, pattern)):
            return True
    return False
