"""The solutions under submissions/, and what their folders, tags and submissions.yaml expect of them."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from judge.files.yaml_nodes import Node, read_yaml
from judge.formats.common import entries, left_aside, read_points
from judge.formats.icpc.data import words
from judge.formats.icpc.groups import Scoring
from judge.formats.icpc.programs import Programs, files_of, programs_in, start_of
from judge.model.expectation import Expectation, KnownSolution
from judge.model.problem import Case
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
# Permitted, then required.
_FOLDERS = {
    "accepted": ("AC", "AC"),
    "wrong_answer": ("AC WA", "WA"),
    "time_limit_exceeded": ("AC TLE", "TLE"),
    "run_time_error": ("AC RTE", "RTE"),
    "rejected": ("AC WA TLE RTE", "WA TLE RTE"),
    "brute_force": ("AC TLE RTE", "TLE RTE"),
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
    lower: bool = False
    upper: bool = False
    """Whether the cases in its scope bound the time limit from below, and from above."""


def read_submissions(
    programs: Programs, cases: tuple[Case, ...], scoring: Scoring, strict: bool, notes: list[str]
) -> tuple[tuple[KnownSolution, ...], Source | None]:
    """Also gives the one to use as the reference. `strict` asks for the folder rules of 2025-09."""
    folder = programs.folder / "submissions"
    file = folder / "submissions.yaml"
    stated = read_yaml(file).mapping() if file.is_file() else {}
    globs = {key: _expand(key, node) for key, node in stated.items() if key not in _FOLDERS}
    known, models, lacking, unsorted = [], [], [], []
    for path in (path for category in entries(folder) for path in programs_in(category)):
        name, category = path.relative_to(folder).as_posix(), path.parent.name
        blocks = [stated[key].mapping() for key, patterns in globs.items() if _matches(name, patterns)]
        if category in _FOLDERS and (strict or stated or category not in _LEGACY):
            usual = (Node(str(file), 1, codes) for codes in _FOLDERS[category])
            own = stated[category].mapping() if category in stated else {}
            blocks.insert(0, dict(zip(_RULE_KEYS[:2], usual, strict=True)) | own)
        keys = {key: node for block in blocks for key, node in block.items() if node.value is not None}
        code, entry = (keys[key].text() if key in keys else None for key in _OTHER_KEYS[:2])
        rules = [rule for block in blocks for rule in _rules(block, cases, scoring)] or _by_folder(
            path, scoring
        )
        if not rules:
            unsorted.append(name)
        elif not (source := programs.submission(path, code, entry)):
            lacking.append(programs.with_reason(path, name, code))
        else:
            known.append(_known(f"submissions/{name}", source, rules))
            if "model_solution" in keys and keys["model_solution"].flag():
                models.append(source)
    notes += left_aside("submissions not judged, for want of their language", lacking)
    notes += left_aside("submissions not judged, since nothing is expected of them", unsorted)
    accepted = [each.source for each in known if each.name.startswith("submissions/accepted/")]
    return tuple(known), min(models or accepted, key=lambda source: source.language != "cpp", default=None)


def _known(name: str, source: Source, rules: list[_Rule]) -> KnownSolution:
    lower = [rule.expectations[0].cases for rule in rules if rule.lower]
    return KnownSolution(
        name,
        source,
        tuple(expectation for rule in rules for expectation in rule.expectations),
        must_be_in_time=None in lower,
        must_be_too_slow=any(rule.upper for rule in rules),
        in_time_on=frozenset(case for scope in lower for case in scope or ()),
        is_correct=not name.startswith("submissions/partially_accepted/")
        and any(expectation.demands_acceptance for rule in rules for expectation in rule.expectations),
    )


def _by_folder(path: Path, scoring: Scoring) -> list[_Rule]:
    """The legacy rules, with DOMjudge's folders and its tag in a comment."""
    category = path.parent.name
    if category == "partially_accepted":
        verdict = _meaning(["AC"] if scoring.legacy else [])
        return [_Rule([Expectation(verdict=verdict, short_of=scoring.best)])]
    usual = _DOMJUDGE.get(category.replace("-", "_"), set())
    tags = (
        re.search(r"@EXPECTED_(?:RESULTS|SCORE)@:([\w \t,-]+)", start_of(file)) for file in files_of(path)
    )
    named = next((tag[1].lower().replace("-", "_").split(",") for tag in tags if tag), [])
    tagged = {verdict for word in named for verdict in _DOMJUDGE.get(word.strip(), ())}
    if category in _LEGACY and not tagged > usual:
        return [_Rule([_LEGACY[category]], category == "accepted", category == "time_limit_exceeded")]
    return [_Rule([Expectation(verdict=frozenset(tagged or usual))])] if tagged or usual else []


def _rules(block: dict[str, Node], cases: tuple[Case, ...], scoring: Scoring) -> Iterator[_Rule]:
    keys = {key: node for key, node in block.items() if key in _RULE_KEYS and node.value is not None}
    if keys:
        yield _rule(keys, None, [None])
    for glob, node in block.items():
        if glob not in (*_RULE_KEYS, *_OTHER_KEYS):
            patterns = _expand(glob, node)
            if not isinstance(node.value, dict):
                node._replace(value={glob: node}).mapping((*_RULE_KEYS, *_OTHER_KEYS))
            scope = frozenset(case.name for case in cases if _matches(case.name, patterns))
            groups = [name for name in _group_names(scoring.root) if _matches(name, patterns, whole=True)]
            inner = node.mapping(_RULE_KEYS)
            if "score" in inner and not groups:
                raise node.error(f"'{glob}' names no group, and a score for single cases is not supported")
            if scope:
                yield _rule(
                    {key: keys[key] for key in keys.keys() & {"use_for_time_limit"}} | inner, scope, [*groups]
                )


def _rule(keys: dict[str, Node], scope: frozenset[str] | None, groups: list[str | None]) -> _Rule:
    permitted, required = (
        {keys[key]._replace(value=word).choice(_MEANINGS) for word in words(keys.get(key))}
        for key in _RULE_KEYS[:2]
    )
    message = keys["message"].text() if "message" in keys else ""
    expectations = [Expectation(frozenset(), _meaning(permitted), _meaning(required), None, message, scope)]
    if "score" in keys:
        bounds = [read_points(bound) for bound in keys["score"].items()]
        if len(bounds) not in (1, 2):
            raise keys["score"].error("expected a score, or a range such as [20, 50]")
        expectations += [Expectation(score=(bounds[0], bounds[-1]), group=group) for group in groups]
    node = keys.get("use_for_time_limit")
    use = node.choice(("true", "false", "lower", "upper")) if node else "true"
    if use == "true":
        return _Rule(expectations, bool(permitted) and "TLE" not in permitted, required == {"TLE"})
    return _Rule(expectations, use == "lower", use == "upper")


def _group_names(group: Group | None) -> Iterator[str]:
    for member in group.members if group else ():
        if isinstance(member, Group):
            yield from (member.name, *_group_names(member))


def _expand(glob: str, node: Node) -> list[list[str]]:
    """Each choice from the braces, split at the slashes. Only `*` is a wildcard."""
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
    return any(
        (len(pattern) == len(parts) if whole else len(pattern) <= len(parts))
        and all(map(fnmatchcase, parts, pattern))
        for pattern in patterns
    )
