"""Class names, which the JVM needs and contest programs choose freely."""

import os
from pathlib import Path

from judge.files.names import files_in

# The tags of a class file's constants, and the sizes that are not 5 bytes.
_TEXT, _LONG_AND_DOUBLE = 1, (5, 6)
_CONSTANT_BYTES = {5: 9, 6: 9, 7: 3, 8: 3, 15: 4, 16: 3, 19: 3, 20: 3}
_JAVA_25 = 69
_WITH_ARGUMENTS, _WITHOUT_ARGUMENTS = b"([Ljava/lang/String;)V", b"()V"


def main_class(folder: Path, entry: str, libraries: list[str]) -> str:
    """The built class with a `main` method; one from the entry file if there are several."""
    classes = {name: path.read_bytes() for name, path in files_in(folder, "**/*.class").items()}
    for jar in (path for path in folder.glob("*.jar") if path.name not in libraries):
        from zipfile import ZipFile  # Only Kotlin needs it, and it takes 5 ms.

        with ZipFile(jar) as archive:
            names = (name for name in archive.namelist() if not name.startswith(("kotlin/", "META-INF/")))
            classes |= {name: archive.read(name) for name in names if name.endswith(".class")}
    stem = os.path.splitext(os.path.basename(entry))[0].lower()

    def rank(name: str) -> tuple[bool, bool, bool, bool, bool, str]:
        short = os.path.basename(name).lower().removesuffix(".class")
        # A class records the name of its source. A driver's `main` must win over a submission's.
        source = os.fsencode(os.path.basename(entry))
        is_from_entry = len(source).to_bytes(2) + source in classes[name]
        is_named = short in (stem, f"{stem}kt")
        return not is_from_entry, name not in usual, not is_named, short != "main", "$" in short, name

    usual = [name for name, data in classes.items() if _declares_main(data, _WITH_ARGUMENTS)]
    recent = [name for name, data in classes.items() if int.from_bytes(data[6:8]) >= _JAVA_25]
    startable = usual + [name for name in recent if _declares_main(classes[name], _WITHOUT_ARGUMENTS)]
    return min(startable, key=rank).removesuffix(".class").replace("/", ".") if startable else ""


def _declares_main(class_file: bytes, method_type: bytes) -> bool:
    """A class that only calls another's `main` has the same constants, but no such method.

    So this walks the table of constants, and then looks for a method that has those two as its name and type.
    """
    indexes, position, index = {}, 10, 1
    while index < int.from_bytes(class_file[8:10]) and position < len(class_file):
        tag = class_file[position]
        if tag == _TEXT:
            size = 3 + int.from_bytes(class_file[position + 1 : position + 3])
            indexes[class_file[position + 3 : position + size]] = index.to_bytes(2)
        else:
            size = _CONSTANT_BYTES.get(tag, 5)
        position += size
        index += 2 if tag in _LONG_AND_DOUBLE else 1
    name, signature = indexes.get(b"main"), indexes.get(method_type)
    return bool(name and signature and name + signature in class_file[position:])
