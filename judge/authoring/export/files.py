"""Names and files as the ICPC format wants them."""

import re
from collections.abc import Mapping
from pathlib import Path

import yaml


def plain_name(name: str) -> str:
    """Judges pass over a file whose name has other characters than these."""
    return re.sub(r"[^A-Za-z0-9_.-]+|^[.-]", "_", name.replace("/", "-"))[-200:]


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        if data.startswith((b"#!", b"\x7fELF")):
            path.chmod(0o755)


def write_yaml(path: Path, content: Mapping[str, object]) -> None:
    text = yaml.safe_dump(dict(content), sort_keys=False, allow_unicode=True)
    write_files(path.parent, {path.name: text.encode()})
