"""The little that the judge must know of each language's source text, to gather and name its files.

It runs in the judge's own process, on strangers' text, so every pattern takes linear time.
"""

import ctypes
import os
import re
import sys
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections import Counter
from collections.abc import Iterable
from importlib.util import decode_source
from itertools import islice

from judge.model.limits import MIB
from judge.toolchain.python_paths import added_folders

Files = dict[str, bytes]

LONGEST_SCANNED = 2 * MIB
_MOST_STATEMENTS = 50_000
_STRING = r'"(?:\\.|[^"\\\n]++)*+"?'
_SINGLE_QUOTED = _STRING.replace('"', "'")
_LONG_STRING = r'"""(?:\\.|[^"\\]++|"(?!""))*+(?:""")?'
_COMMENT = r"//[^\n]*|/\*.*?(?:\*/|\Z)"
_ANY_STATEMENT = r"(?:^|[;:])[ \t]*+"
_LIKE_A_CALL = {"if", "for", "while", "switch", "return", "sizeof", "assert", "defined"}
_CHARACTER = r"'(?:\\.|[^\\\n])'"


def text_of(data: bytes) -> str:
    return data[:LONGEST_SCANNED].decode("utf-8-sig", "replace")


def found_in(pattern: str, text: str) -> set[str]:
    """Gives what the groups of a pattern match, without the memory that a list of the matches takes."""
    return {group for match in re.finditer(pattern, text) for group in match.groups() if group}


class Syntax:
    """By default a source imports nothing, and its compiler takes any name and any bytes."""

    has_headers = False
    """Whether a header may have a source of the same name, which must be built too."""
    also_included: tuple[str, ...] = ()
    """The endings of another language's sources that it can include."""
    takes_c_flags = True
    """Whether its compiler may be one that knows such flags as `-DLOCAL`."""

    is_script = False
    """Whether a program can start in any source."""
    links = True
    """Whether a program can use a source that it does not import."""
    comment, literal = _COMMENT, f"{_LONG_STRING}|{_STRING}|{_CHARACTER}"
    definition = r"\b(?:def|class|struct|fn|func|fun|function|mod)\s+(\w+)"
    missing = r"(\w+)"
    """Finds, in the words of a compiler that failed, the names that no source defined."""
    own_folder = ""
    """Finds code that may open the files beside it. The empty pattern finds that in any."""

    def code(self, text: str) -> str:
        """Blanks out the comments and literals."""
        return re.sub(f"(?s){self.comment}|{self.literal}", " ", text)

    def uncommented(self, text: str) -> str:
        """Also blanks out the literals of several lines, which name no file but may look like code."""

        def kept(match: re.Match[str]) -> str:
            return match[1] if match[1] and "\n" not in match[1] else " "

        return re.sub(f"(?s){self.comment}|({self.literal})", kept, text)

    def defined(self, text: str) -> set[str]:
        """Gives the names that a source offers to others."""
        return found_in(self.definition, self.code(text))

    def called(self, driver: str) -> set[str]:
        """Gives the names by which a driver may call a submission."""
        return found_in(r"(\w+)", self.code(driver)) - self.defined(driver) - {"main"}

    def wanted(self, name: str, text: str) -> set[str]:
        """Gives the names that a source may need another to define. The compiler has the last word."""
        return found_in(r"\b([^\W\d]\w*)", self.code(text)) - {"main"}

    def root(self, text: str, folder: str) -> str:
        """Gives the folder from which the imports of an entry in this folder start."""
        return folder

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
        match = re.search(rb"main\s*\(", data)
        if not match:
            return False
        # Hundreds of neighbours are asked this, and in most of them it plainly is code.
        before = data[: match.start()]
        is_plain = re.fullmatch(rb"[\w \t]+ ", before.rpartition(b"\n")[2])
        if is_plain and before.rfind(b"/*") <= before.rfind(b"*/") and b'"""' not in before:
            return True
        return bool(re.search(r"\bmain\s*\(", self.code(text_of(data))))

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
    literal = rf'R"(?P<mark>\w{{0,16}})\(.*?(?:\)(?P=mark)"|\Z)|{_STRING}|{_CHARACTER}'
    own_folder = r"\.incbin"

    def imports(self, text: str) -> Iterable[str]:
        # A library has hundreds of headers, so comments are taken out only as far as the last include.
        end = text.find("\n", text.rfind("include"))
        code = self.uncommented(text[:end] if end > 0 else text)
        macros = set()
        for name in re.findall(r'(?m)^[ \t]*+#[ \t]*include[ \t]*(["<][^">\n]+|\w+)', code):
            if name[0] not in '"<':
                macros.add(name)
            elif name[1] != "/":
                yield name[1:] if name[0] == '"' else f"/{name[1:]}"
        if macros:
            definitions = re.findall(r'#[ \t]*define[ \t]+(\w+)[ \t]+["<]([^">/\n][^">\n]*)', code)
            yield from (path for macro, path in definitions if macro in macros)

    def defined(self, text: str) -> set[str]:
        return _top_level_names(self.code(text))[0]

    def wanted(self, name: str, text: str) -> set[str]:
        code = self.code(text)
        defined, declared = _top_level_names(code)
        calls = Counter(match[1] for match in re.finditer(r"\b(\w++)\s*+\(", code))
        if "main" in defined:
            # A header may define one overload and not another. `vector<int> v(n)` is never called.
            declared = {each for each in declared - defined if calls[each] != 1}
        if name.endswith(".c"):
            # C may call a function that nothing declares.
            called = calls.keys() - defined - _LIKE_A_CALL - found_in(r"define[ \t]+(\w+)", code)
            library = ctypes.CDLL(None)
            declared |= {each for each in called if not hasattr(library, each)}
        return declared

    def may_lie(self, path: str, beside_entry: bool) -> bool:
        """What was built from queue.cpp is not <queue>, and a student's own time.h is not <time.h>."""
        is_systems = path.startswith("/") and (
            path[1:].isidentifier() or os.path.isfile(f"/usr/include{path}")
        )
        return not (beside_entry and is_systems)

    def to_compile(self, entry: str, sources: list[str], files: Files) -> list[str]:
        """A source that another one includes must not be compiled a second time."""
        if len(sources) == 1:
            return sources
        included = set()
        for name, data in files.items():
            for wanted in self.imports(text_of(data)):
                beside = os.path.normpath(os.path.join(os.path.dirname(name), wanted))
                included.add(f"/{beside}" if beside in files else f"/{wanted.lstrip('/')}")
        endings = tuple(included)
        return [name for name in sources if not f"/{name}".endswith(endings)]


def _top_level_names(code: str) -> tuple[set[str], set[str]]:
    """Gives the names that C or C++ code defines outside its functions, and those that it only declares."""
    defined: set[str] = set()
    declared: set[str] = set()
    depth = 0
    pieces = re.finditer(r"([^{};]*+)([{};]|\Z)", re.sub(r"#(?:\\\r?\n|.)*+", "", code))
    for piece in islice(pieces, _MOST_STATEMENTS):
        head, end = piece.groups()
        if depth:
            depth += (end == "{") - (end == "}")
            continue
        functions = found_in(r"\b(\w++)[^\w\s(]{0,3}\s*+\((?!\s*\d)", re.split(r"\s=|=\s", head)[0])
        variables = found_in(r"\b([^\W\d]\w*+)\s*+(?:[=,\[]|\(\d|\)\(|\Z)", head)
        if end == "{":
            defined |= (functions or variables) | found_in(r"\b(?:class|struct)\s+(\w+)", head)
            depth = int(")" in head or head.rstrip().endswith("="))
        elif re.search(r"\bextern\b", head):
            declared |= functions or variables
        else:
            # A class's static variable is defined elsewhere.
            declared |= functions or (variables if re.search(r"\bstatic\b", head) else set())
            # A variable with arguments, as in `vector<int> v(n)`, looks like a function.
            defined |= variables if not functions else set()
    return defined, declared


class Python(Syntax):
    takes_c_flags, is_script, links = False, True, False
    comment = r"#[^\n]*"
    literal = "|".join([_LONG_STRING, _LONG_STRING.replace('"', "'"), _STRING, _SINGLE_QUOTED])
    definition = r"(?m)^[ \t]*+(?:async )?(?:def|class)[ \t]+(\w+)|^(\w+)[ \t]*="
    own_folder = r"__file__|__import__|importlib|pkgutil|runpy|sys\.path|argv\[0\]"

    def imports(self, text: str, start: str = _ANY_STATEMENT) -> Iterable[str]:
        for module in self._imported(text, start):
            name = module.lstrip(".")
            dots = len(module) - len(name)
            path = "./" + "../" * (dots - 1) if dots else "/"
            for part in name.split("."):
                yield from [path] if part == "*" else [f"{path}{part}.py", f"{path}{part}/__init__.py"]
                path += f"{part}/"

    def _imported(self, text: str, start: str) -> list[str]:
        """Gives the dotted names in import statements that follow `start`. Some may be no modules."""
        names = r"(\([^()]*+|.[^\n;]*+)"
        statement = rf"(?m){start}(?:from\b[ \t]*+([\w.]+?)[ \t]*+)?\bimport\b[ \t]*+{names}"
        modules = []
        for match in re.finditer(statement, re.sub(r"\\\r?\n", " ", self.code(text))):
            package = f"{match[1]}." if match[1] and match[1].strip(".") else match[1] or ""
            modules += [package + name for name in re.findall(r"(?:^|,)[(\s]*+([\w.*]{1,200})", match[2])]
        return list(dict.fromkeys(modules))

    def module_of(self, path: str) -> str:
        return path.strip("/").partition("/")[0].removesuffix(".py")

    def may_lie(self, path: str, beside_entry: bool) -> bool:
        """A library's heapq.py, once it was put beside the entry, would hide Python's own."""
        return beside_entry or self.module_of(path) not in sys.stdlib_module_names

    def search_folders(self, text: str, path: str, entry_folder: str) -> Iterable[str]:
        if not re.search(r"path\.(?:append|insert|extend)\b|sys\.path|addsitedir", text):
            return ()
        return added_folders(self.uncommented(text), path, entry_folder)

    def modules(self, text: str) -> list[str]:
        # What it imports by a computed name cannot be told, just as with importlib.
        names = ["importlib"] if "__import__" in text else []
        names += [name.partition(".")[0] for name in self._imported(text, _ANY_STATEMENT)]
        return list(dict.fromkeys(filter(None, names)))

    def to_compile(self, entry: str, sources: list[str], files: Files) -> list[str]:
        """Only what is imported whatever happens is checked. The rest is left to Python's own import."""
        used, unused = [entry], set(sources) - {entry}
        for name in used:
            for path in self.imports(text_of(files[name]), "^") if unused else ():
                folder = os.path.dirname(entry if path.startswith("/") else name)
                found = os.path.normpath(os.path.join(folder, path.lstrip("/")))
                if found in unused:
                    unused.remove(found)
                    used.append(found)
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
    definition = r"\b(?:class|interface|enum|record)\s+(\w+)"
    missing = r"symbol: +(?:class|variable) (\w+)|cannot access (\w+)|package (\w+) does not exist"
    own_folder = r"getResource|forName|getBundle"

    def imports(self, text: str) -> Iterable[str]:
        code = self.code(text)
        for name in sorted(found_in(r"\b([A-Z]\w*)", code) - found_in(self.definition, code)):
            yield f"{name}.java"
        for name in sorted(found_in(r"(?<![\w.])((?:[a-z]\w*+\.)++(?:[A-Z]\w*|\*))", code)):
            yield "/" + f"{name.replace('.', '/')}.java".removesuffix("*.java")

    def wanted(self, name: str, text: str) -> set[str]:
        return super().wanted(name, text) - self.defined(text)

    def root(self, text: str, folder: str) -> str:
        package = self.package_folder(text)
        return folder.removesuffix(f"/{package}") if package else folder

    def package_folder(self, text: str) -> str:
        package = re.search(r"\bpackage\s+([\w.]+)", self.code(text))
        return package[1].replace(".", "/") if package else ""

    def module_of(self, path: str) -> str:
        return path.strip("/").removesuffix(".java")

    def file_stem(self, stem: str, data: bytes) -> str:
        """javac wants a file named after its top-level public type, or makes a class of the file's name."""
        depth, (folder, name), public = 0, os.path.split(stem), ""
        modifiers = r"(?:(?:final|abstract|strictfp|sealed)\s+)*+"
        pattern = rf"[{{}}]|\bpublic\s+{modifiers}(?:class|interface|enum|record)\s+([\w$]+)|void\s+(main)\b"
        for match in re.finditer(pattern, self.code(text_of(data))):
            if not match.lastindex:
                depth += 1 if match[0] == "{" else -1
            elif depth == 0 and match[2]:
                return os.path.join(folder, re.sub(r"^(?=\d)|\W", "_", name))
            elif depth == 0:
                public = public or match[1]
        return os.path.join(folder, public or name)

    def recoded(self, data: bytes) -> bytes:
        """javac on the author's machine takes that machine's encoding, so such a comment must build."""
        is_utf16 = data.startswith((BOM_UTF16_LE, BOM_UTF16_BE))  # That is refused by name.
        return data if is_utf16 else data.decode(errors="replace").encode()


class Kotlin(Syntax):
    takes_c_flags = False
    # A string may hold code, as in "${add(a, b)}".
    literal = rf'"[^"\\\n$]*+"|{_CHARACTER}'
    definition = r"\b(?:fun|class|interface|object|typealias|va[lr])\s+(?:[\w<>?,: ]{1,80}[.>] ?)?(\w+)"
    missing = r"(?i)unresolved reference:? '?(\w+)"
    own_folder = Java.own_folder


class JavaScript(Syntax):
    takes_c_flags, is_script, links = False, True, False
    literal = rf"\\.|{_STRING}|{_SINGLE_QUOTED}|`(?:\\.|[^`\\]++)*+`?"
    definition = r"\b(?:function|class|const|let|var)\s+(\w+)|\bexports\.(\w+)"
    own_folder = r"__dirname|__filename|import\.meta|(?:require|import)\((?![\"'][^\"'\n]{0,200}[\"']\))"

    def imports(self, text: str) -> Iterable[str]:
        statement = r"""\b(?:require|from|import)[\s(]++["'](\.[^"'\n]*)["']"""
        for path in re.findall(statement, self.uncommented(text)):
            yield from (path, f"{path}.js", f"{path}.json", f"{path}/index.js")
        if re.search(r"(?m)^(?:import|export)\b", self.code(text)):
            yield from ("package.json", "../package.json")  # Node learns there that this is a module.


class Rust(Syntax):
    takes_c_flags, links = False, False
    own_folder = r"include_(?:str|bytes)"

    def imports(self, text: str) -> Iterable[str]:
        code = self.uncommented(text)
        for name in re.findall(r"\bmod\s+(\w+)\s*;", code):
            yield from (f"{name}.rs", f"{name}/")
        yield from re.findall(r'(?:include!\s*\(|#\[path\s*=)\s*"([^"\n]+)"', code)

    def undecodable_line(self, data: bytes, is_entry: bool) -> int | None:
        return _first_line_not_utf8(data) if is_entry else None


class Go(Syntax):
    takes_c_flags = False
    literal = f"{_STRING}|{_CHARACTER}|`[^`]*+`?"
    # A method counts for its type too, and a line of a `const (` block is indented once.
    definition = r"(?m)^(?:func|type|var|const) *+(?:\((?:\w+ )?\*?(\w+)[^()\n]*\) *)?(\w+)|^\t(\w+)(?=[ \n])"
    missing = r"undefined: (\w+)|no field or method (\w+)|missing (?:method )?(\w+)"
    own_folder = r'"embed"'

    def imports(self, text: str) -> Iterable[str]:
        return [f"{path}/" for path in re.findall(r'"(\./[\w/]+)"', self.uncommented(text))]

    def file_stem(self, stem: str, data: bytes) -> str:
        """Go takes some names for options, and passes over the files of some others."""
        is_awkward = not stem[0].isalnum() or stem.endswith("_test")
        return f"x{stem}x" if is_awkward and "/" not in stem else stem

    def undecodable_line(self, data: bytes, is_entry: bool) -> int | None:
        return _first_line_not_utf8(data)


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
    "kotlin": Kotlin(),
    "javascript": JavaScript(),
    "rust": Rust(),
    "go": Go(),
    "none": Syntax(),
}
