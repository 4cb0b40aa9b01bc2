"""The little that the judge must know of each language's source text, to gather and name its files."""

import os
import re
import sys
from collections.abc import Iterable
from importlib.util import decode_source

Files = dict[str, bytes]


class Syntax:
    """By default a source imports nothing, and its compiler takes any name and any bytes."""

    has_headers = False
    """Whether a header may have a source of the same name, which must be built too."""
    also_included: tuple[str, ...] = ()
    """The endings of another language's sources that it can include."""
    takes_c_flags = True
    """Whether its compiler may be one that knows such flags as `-DLOCAL`."""

    def imports(self, text: str) -> Iterable[str]:
        """Gives the paths that a source may be asking for, relative to that source.

        With a leading slash, a path is relative only to the entry's folder and the include paths. A trailing
        one stands for every source in a folder.
        """
        return ()

    def module_of(self, path: str) -> str:
        """Gives the name by which a source asks for this path."""
        return path.strip("/")

    def may_lie(self, path: str, beside_entry: bool) -> bool:
        """Tells whether a path is looked for in the entry's folder, or else in the include paths."""
        return True

    def search_folders(self, text: str, path: str, entry_folder: str) -> Iterable[str]:
        """Gives the folders that the source at this path adds to the include paths."""
        return ()

    def has_main(self, data: bytes) -> bool:
        if b"main" not in data:
            return False
        return bool(re.search(r"\bmain\s*\(", without_comments(data.decode(errors="replace"))))

    def modules(self, text: str) -> list[str]:
        """Gives the top-level modules that a source imports, where they may be installed ones."""
        return []

    def to_compile(self, entry: str, sources: list[str], files: Files) -> list[str]:
        """Picks the sources that the compiler is given."""
        return sources

    def file_stem(self, stem: str, data: bytes) -> str:
        """Gives the name, without its ending, that the compiler wants for a source."""
        return stem

    def recoded(self, data: bytes) -> bytes:
        return data

    def undecodable_line(self, data: bytes, is_entry: bool) -> int | None:
        """Finds a line for whose encoding the language will refuse the source."""
        return None


class C(Syntax):
    has_headers = True
    also_included = (".c",)

    def imports(self, text: str) -> Iterable[str]:
        for match in re.finditer(r'#[ \t]*include[ \t]*(["<][^">\n]+|\w+)', text):
            name, before = match[1], text[max(match.start() - 80, 0) : match.start()]
            if before.rpartition("\n")[2].strip():
                continue  # It is in a comment. A pattern that starts with ^ would be ten times as slow.
            if name[0] in '"<' and name[1] != "/":
                yield name[1:] if name[0] == '"' else f"/{name[1:]}"
            elif name.isidentifier():
                yield from re.findall(rf'#[ \t]*define[ \t]+{name}[ \t]+["<]([^">/\n][^">\n]*)', text)

    def may_lie(self, path: str, beside_entry: bool) -> bool:
        """What was built from queue.cpp, and lies beside it, is not <queue>."""
        return not (beside_entry and path.startswith("/") and path[1:].isidentifier())

    def to_compile(self, entry: str, sources: list[str], files: Files) -> list[str]:
        """A source that another one includes must not be compiled a second time."""
        if len(sources) == 1:
            return sources
        included = set()
        for name, data in files.items():
            for wanted in self.imports(data.decode(errors="replace")):
                beside = os.path.normpath(os.path.join(os.path.dirname(name), wanted))
                included.add(f"/{beside}" if beside in files else f"/{wanted.lstrip('/')}")
        endings = tuple(included)
        return [name for name in sources if not f"/{name}".endswith(endings)]


class Python(Syntax):
    takes_c_flags = False

    def imports(self, text: str) -> Iterable[str]:
        for name in self.modules(text):
            yield from (f"/{name}.py", f"/{name}/")

    def module_of(self, path: str) -> str:
        return path.strip("/").removesuffix(".py")

    def may_lie(self, path: str, beside_entry: bool) -> bool:
        """A library's heapq.py, once it was put beside the entry, would hide Python's own."""
        return beside_entry or self.module_of(path) not in sys.stdlib_module_names

    def search_folders(self, text: str, path: str, entry_folder: str) -> Iterable[str]:
        if not re.search(r"path\.(?:append|insert|extend)\b|sys\.path|addsitedir", text):
            return ()
        from judge.toolchain.python_paths import added_folders  # Other sources save 2 ms without `ast`.

        return added_folders(text, path, entry_folder)

    def modules(self, text: str) -> list[str]:
        # What it imports by a computed name cannot be told, just as with importlib.
        names = ["importlib"] if "__import__" in text else []
        statement = r"(?m)(?:^|[;:])[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., \t]+))"
        for package, listed in re.findall(statement, re.sub(r"\\\r?\n", " ", text)):
            names += re.findall(r"(?:^|,)\s*(\w+)", package or listed)
        return list(dict.fromkeys(names))

    def to_compile(self, entry: str, sources: list[str], files: Files) -> list[str]:
        """Only what some chain of import statements names is checked. A broken scratch file does no harm."""
        by_module: dict[str, list[str]] = {}
        for name in sources:
            module = name.removesuffix(".py").removesuffix("/__init__").rpartition("/")[2]
            by_module.setdefault(module, []).append(name)
        statement = r"\b(?:from|import)\b(?:\([^()]{0,2000}\)|\\\r?\n|[\w.,* \t])+"
        used = [entry]
        for name in used:
            statements = " ".join(re.findall(statement, files[name].decode(errors="replace")))
            for word in re.findall(r"\w+", statements):
                used += [source for source in by_module.pop(word, ()) if source != entry]
        return used

    def undecodable_line(self, data: bytes, is_entry: bool) -> int | None:
        """Python overlooks a comment in a module, but not in the script. A coding line is honoured."""
        try:
            if is_entry and not data.isascii():
                decode_source(data)
        except (SyntaxError, UnicodeDecodeError):
            return _first_line_not_utf8(data)
        return None


class Java(Syntax):
    takes_c_flags = False

    def imports(self, text: str) -> Iterable[str]:
        code = without_comments(text)
        declared = set(re.findall(r"\b(?:class|interface|enum|record)\s+(\w+)", code))
        for name in sorted(set(re.findall(r"\b[A-Z]\w+", code)) - declared):
            yield f"{name}.java"
        for name in re.findall(r"\bimport\s+(?:static\s+)?(\w+)\.", code):
            yield f"/{name}/"

    def module_of(self, path: str) -> str:
        return path.strip("/").removesuffix(".java")

    def file_stem(self, stem: str, data: bytes) -> str:
        """javac wants a file to be named after its top-level public type."""
        depth = 0
        modifiers = r"(?:(?:final|abstract|strictfp|sealed)\s+)*"
        pattern = rf"[{{}}]|\bpublic\s+{modifiers}(?:class|interface|enum|record)\s+([\w$]+)"
        for match in re.finditer(pattern, without_comments(data.decode(errors="replace"))):
            if not match[1]:
                depth += 1 if match[0] == "{" else -1
            elif depth == 0:
                return os.path.join(os.path.dirname(stem), match[1])
        return stem

    def recoded(self, data: bytes) -> bytes:
        """javac on the author's machine takes that machine's encoding, so such a comment must build."""
        return data.decode(errors="replace").encode()


class JavaScript(Syntax):
    takes_c_flags = False

    def imports(self, text: str) -> Iterable[str]:
        for path in re.findall(r"""\b(?:require|from|import)[\s(]+["'](\.[^"'\n]*)["']""", text):
            yield from (path, f"{path}.js", f"{path}/index.js")


class Rust(Syntax):
    takes_c_flags = False

    def imports(self, text: str) -> Iterable[str]:
        for name in re.findall(r"\bmod\s+(\w+)\s*;", text):
            yield from (f"{name}.rs", f"{name}/")
        yield from re.findall(r'(?:include!\s*\(|#\[path\s*=)\s*"([^"\n]+)"', text)

    def undecodable_line(self, data: bytes, is_entry: bool) -> int | None:
        return _first_line_not_utf8(data) if is_entry else None


class Go(Syntax):
    takes_c_flags = False

    def file_stem(self, stem: str, data: bytes) -> str:
        """Go takes some names for options, and passes over the files of some others."""
        is_awkward = not stem[0].isalnum() or stem.endswith("_test")
        return f"x{stem}x" if is_awkward and "/" not in stem else stem

    def undecodable_line(self, data: bytes, is_entry: bool) -> int | None:
        return _first_line_not_utf8(data)


def without_comments(text: str) -> str:
    """Blanks out the comments and literals of a language that is written like C."""
    return re.sub(r'(?s)//[^\n]*|/\*.*?(?:\*/|\Z)|""".*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*"?|\'\\?.\'', " ", text)


def _first_line_not_utf8(data: bytes) -> int | None:
    try:
        data.decode()
    except UnicodeDecodeError as error:
        return data.count(b"\n", 0, error.start) + 1
    return None


SYNTAXES = {
    "c": C(),
    "python": Python(),
    "java": Java(),
    "javascript": JavaScript(),
    "rust": Rust(),
    "go": Go(),
    "none": Syntax(),
}
