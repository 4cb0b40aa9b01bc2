"""Which files a source may be asking for. Each scanner gives paths, or folders, relative to that source."""

import re
from collections.abc import Callable, Iterable


def _c(text: str) -> Iterable[str]:
    return re.findall(r'(?m)^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]', text)


def python_modules(text: str) -> list[str]:
    """The top-level names in a Python source's import statements."""
    text = re.sub(r"\\\r?\n", " ", text)
    statements = re.findall(r"(?m)(?:^|[;:])[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., \t]+))", text)
    names = (re.match(r"\s*(\w*)", part) for pair in statements for part in ",".join(pair).split(","))
    return list(dict.fromkeys(name[1] for name in names if name and name[1]))


def python_sources_in_use(entry: str, sources: dict[str, bytes]) -> list[str]:
    """The entry, and those that some chain of import statements names. A broken scratch file is not one."""
    by_module: dict[str, list[str]] = {}
    for name in sources:
        module = name.removesuffix(".py").removesuffix("/__init__").rpartition("/")[2]
        by_module.setdefault(module, []).append(name)
    used = [entry]
    for name in used:
        statements = re.findall(
            r"\b(?:from|import)\b(?:\([^()]{0,2000}\)|\\\r?\n|[\w.,* \t])+",
            sources[name].decode(errors="replace"),
        )
        for word in re.findall(r"\w+", " ".join(statements)):
            used += [source for source in by_module.pop(word, ()) if source != entry]
    return used


def _python(text: str) -> Iterable[str]:
    return (path for name in python_modules(text) for path in (f"{name}.py", f"/{name}.py", f"/{name}/"))


def java_code(text: str) -> str:
    """Without comments and literals."""
    return re.sub(r'(?s)//[^\n]*|/\*.*?(?:\*/|\Z)|""".*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*"?|\'\\?.\'', " ", text)


def _java(text: str) -> Iterable[str]:
    code = java_code(text)
    declared = set(re.findall(r"\b(?:class|interface|enum|record)\s+(\w+)", code))
    yield from (f"{name}.java" for name in sorted(set(re.findall(r"\b[A-Z]\w+", code)) - declared))
    yield from (f"/{name}/" for name in re.findall(r"\bimport\s+(?:static\s+)?(\w+)\.", code))


def _javascript(text: str) -> Iterable[str]:
    for path in re.findall(r"""\b(?:require|from|import)[\s(]+["'](\.[^"'\n]*)["']""", text):
        yield from (path, f"{path}.js", f"{path}/index.js")


def _rust(text: str) -> Iterable[str]:
    for name in re.findall(r"\bmod\s+(\w+)\s*;", text):
        yield from (f"{name}.rs", f"{name}/")
    yield from re.findall(r'(?:include!\s*\(|#\[path\s*=)\s*"([^"\n]+)"', text)


# A leading slash stands for the folder of the entry file, and a trailing one for every source in a folder.
SCANNERS: dict[str, Callable[[str], Iterable[str]]] = {
    "c": _c,
    "python": _python,
    "java": _java,
    "javascript": _javascript,
    "rust": _rust,
    "none": lambda text: (),
}
