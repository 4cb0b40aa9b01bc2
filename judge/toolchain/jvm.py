"""Class names, which the JVM needs and contest programs choose freely."""

import os
import re
from pathlib import Path

from judge.toolchain.imports import java_code

# The tags of a class file's constants, and the sizes that are not 5 bytes.
_TEXT = 1
_CONSTANT_BYTES = {5: 9, 6: 9, 7: 3, 8: 3, 15: 4, 16: 3, 19: 3, 20: 3}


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


def main_class(folder: Path, entry: str) -> str:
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

    startable = [name for name, data in classes.items() if _declares_main(data)]
    return min(startable, key=rank).removesuffix(".class").replace("/", ".") if startable else ""


def _declares_main(class_file: bytes) -> bool:
    """A class that only calls another's `main` has the same constants, but no such method."""
    texts, position, index = {}, 10, 1
    while index < int.from_bytes(class_file[8:10]) and position < len(class_file):
        tag, size = class_file[position], int.from_bytes(class_file[position + 1 : position + 3])
        if tag == _TEXT:
            texts[class_file[position + 3 : position + 3 + size]] = index.to_bytes(2)
        position += 3 + size if tag == _TEXT else _CONSTANT_BYTES.get(tag, 5)
        index += 2 if _CONSTANT_BYTES.get(tag) == 9 else 1
    name, signature = texts.get(b"main"), texts.get(b"([Ljava/lang/String;)V")
    return bool(name and signature and name + signature in class_file[position:])
