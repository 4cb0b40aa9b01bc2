"""Names, files and programs as the ICPC format wants them."""

import re
import sys
from collections.abc import Mapping
from pathlib import Path

import yaml

from judge.authoring.context import Context
from judge.files.atomic import write_files
from judge.model.errors import JudgeError
from judge.model.source import Source
from judge.running.bundling import helper_bundle
from judge.toolchain.bundle import Bundle


def plain_name(name: str) -> str:
    """Judges pass over a file whose name has other characters than these."""
    return re.sub(r"[^A-Za-z0-9_.-]+|^[.-]", "_", name.replace("/", "-"))[-200:]


def write_program(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        write_files(folder, {name: data}, 0o755 if data.startswith((b"#!", b"\x7fELF")) else 0o644)


def write_yaml(path: Path, content: Mapping[str, object]) -> None:
    text = yaml.safe_dump(content, sort_keys=False, allow_unicode=True)
    write_files(path.parent, {path.name: text.encode()})


def portable_bundle(context: Context, source: Source, called: str) -> Bundle:
    """The program with only those of the problem's shared files that it imports, directly or not."""
    whole = helper_bundle(context.problem, source, context.pool.builder.languages)
    unused = {path.name for path in context.problem.authoring.includes}
    while True:
        files = {name: data for name, data in whole.files.items() if name.partition("/")[0] not in unused}
        text = b"\n".join(files.values()).decode(errors="replace")
        imported = {path.strip("/").partition("/")[0] for path in whole.language.syntax.imports(text)}
        if unused.isdisjoint(imported):
            break
        unused -= imported
    bundle = whole._replace(files=files, sources=tuple(name for name in whole.sources if name in files))
    if foreign := [name for name in bundle.installed_modules() if name not in sys.stdlib_module_names]:
        raise JudgeError(f"{called} imports {' and '.join(foreign)}, which other judges may lack")
    return bundle
