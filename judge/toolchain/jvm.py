"""Class names, which the JVM needs and contest programs choose freely."""

import os
import re
from pathlib import Path

from judge.toolchain.imports import java_code


def public_class(text: str) -> str | None:
    """The top-level public type, after which javac wants the file to be named."""
    depth = 0
    modifiers = r"(?:(?:final|abstract|strictfp|sealed)\s+)*"
    pattern = rf"[{{}}]|\bpublic\s+{modifiers}(?:class|interface|enum|record)\s+([\w$]+)"
    for match in re.finditer(pattern, java_code(text)):
        if not match[1]:
            depth += 1 if match[0] == "{" else -1
        elif depth == 0:
            return match[1]
    return None


def main_class(folder: Path, entry: str) -> str | None:
    """The built class with a `main` method; the one named like the entry file if there are several."""
    classes = {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.class")}
    for jar in folder.glob("*.jar"):
        from zipfile import ZipFile

        with ZipFile(jar) as archive:
            names = (name for name in archive.namelist() if not name.startswith(("kotlin/", "META-INF/")))
            classes |= {name: archive.read(name) for name in names if name.endswith(".class")}
    stem = os.path.splitext(os.path.basename(entry))[0].lower()

    def rank(name: str) -> tuple[bool, bool, bool, str]:
        short = os.path.basename(name).lower().removesuffix(".class")
        return short not in (stem, f"{stem}kt"), short != "main", "$" in short, name

    # Both are constants of a class that has the method.
    marks = (b"\x00\x04main", b"([Ljava/lang/String;)V")
    startable = [name for name, data in classes.items() if all(mark in data for mark in marks)]
    return min(startable, key=rank).removesuffix(".class").replace("/", ".") if startable else None
