"""Telling the formats apart, and loading a problem in whichever it is."""

import os
from pathlib import Path

from judge.files.yaml_nodes import Node, read_yaml
from judge.formats.cases import find_cases
from judge.formats.locating import find_problem
from judge.formats.native import KEYS, find_spec, load_native
from judge.model.errors import JudgeError
from judge.model.problem import Problem

ICPC_KEYS = (
    *("problem_format_version", "type", "name", "uuid", "version", "author", "credits", "source_url"),
    *("license", "rights_owner", "embargo_until", "keywords", "languages", "allow_file_writing", "constants"),
    *("validation", "validator_flags", "grading", "scoring"),
)
_KEYS_OF_BOTH = ("source", "limits")
_ICPC_PARTS = ("problem_statement", "submissions", ".timelimit", "output_validators", "output_validator")
# Their cases would pair up as a plain folder's do, and be judged by the wrong rules.
_UNSUPPORTED = {
    "init.yml": "DMOJ",
    "task.yaml": "CMS",
    "problem.conf": "UOJ",
    "data.yml": "SYZOJ",
    "info.toml": "Library Checker",
}


def load_problem(name: str | os.PathLike[str]) -> Problem:
    path = find_problem(name)
    if path.is_dir():
        return load_folder(path)
    from judge.formats.zipped import load_zipped

    return load_zipped(path, load_folder)


def load_folder(folder: Path) -> Problem:
    names = {name.lower(): name for name in os.listdir(folder)}
    spec = find_spec(folder)
    document = read_yaml(spec) if spec else None
    kind = _format_of(folder, names, document)
    if kind == "native":
        return load_native(folder, document)
    from judge.formats.common import refuse_leaving_links

    # DOMjudge's packages link to a statement that is built elsewhere. The loader leaves that link aside.
    refuse_leaving_links(folder, folder / "problem.pdf" if kind == "icpc" else None)
    if kind == "icpc":
        from judge.formats.icpc.package import load_icpc

        return load_icpc(folder, document)
    if kind == "polygon":
        from judge.formats.polygon import load_polygon

        return load_polygon(folder, folder / names["problem.xml"])
    return _load_configured(folder, folder / names.get("testdata", ""), document)


def _format_of(folder: Path, names: dict[str, str], document: Node | None) -> str:
    keys = {key.lower() for key in document.mapping()} if document else set()
    if "problem_format_version" in keys:
        return "icpc"
    ours = len(keys.intersection(KEYS).difference(_KEYS_OF_BOTH))
    limits = document.mapping().get("limits") if document else None
    ours += bool(limits and isinstance(limits.value, dict) and {"time", "languages"} & set(limits.value))
    theirs = len(keys.intersection(ICPC_KEYS))
    # The layout decides, so that `name:` typed for `title:` in our own spec is still an unknown key.
    if "cases" not in names and (not ours or theirs > ours):
        has_parts = not names.keys().isdisjoint(_ICPC_PARTS)
        if "domjudge-problem.ini" in names or (has_parts and theirs):
            return "icpc"
        if (document or has_parts) and (folder / "data" / "secret").is_dir():
            return "icpc"
        if (theirs or has_parts) and (folder / "data" / "sample").is_dir():
            return "icpc"
    if "testdata" in names and "cases" not in names and ours <= ("title" in keys):
        return "configured"
    if document:
        return "native"
    if "problem.xml" in names:
        return "polygon"
    if "config.yaml" in names or "config.yml" in names:
        return "configured"
    for marker in sorted(names.keys() & _UNSUPPORTED):
        advice = "add an empty problem.yaml"
        cases = find_cases(folder)
        if not cases or not all(case.answer for case in cases):
            advice = f"copy them into {folder / 'cases'} as pairs such as 1.in and 1.out, and {advice}"
        raise JudgeError(
            f"{folder / names[marker]}: the {_UNSUPPORTED[marker]} format is not supported. "
            f"To judge its cases by our own rules, {advice}."
        )
    return "native"


def _load_configured(folder: Path, data: Path, about: Node | None) -> Problem:
    """Hydro and Luogu use the same file name. Luogu's keys are the names of cases' files."""
    files = sorted(name for name in os.listdir(data) if name.lower() in ("config.yaml", "config.yml"))
    config = read_yaml(data / files[0]) if files else Node(str(data), 1, None)
    if any("." in key for key in config.mapping()):
        from judge.formats.luogu import load_luogu

        return load_luogu(folder, data, config)
    from judge.formats.hydro import load_hydro

    return load_hydro(folder, data, config, about)
