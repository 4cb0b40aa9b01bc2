"""The edits of one line that may mend a program. A commoner mistake, or a more natural edit, ranks lower."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from judge.mutation.edits import Edit, SourceText
from judge.mutation.mutants import Mutant, mutants_of
from judge.mutation.variables import Variables
from judge.toolchain.bundle import Bundle

_AFTER_OPERAND = r'[\w\])"] *'
_OPERAND = r"(?<![\w.\])])(?!return\b)[\w.]+(?:\[\w+\])*(?![\w.(\[])"
_NAME = r"(?<![\w.])[A-Za-z]\w*\b(?! *[(.])"
_VALUE = rf"(?<![&+-]){_NAME}(?! *(\[|[-+*/%]?=[^=]|\+\+|--))"
_END_OF_SUM = r"(?<=[\w\])])(?<!\W\d)(?= *(?:[\]),;:?]|&&|\|\||\band\b|\bor\b|$))"
_END_OF_IF = r"\bif *\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*(?P<at>)\)"
_OPPOSITES = [(0.3, "== !="), (0.3, "< >"), (0.3, "<= >="), (1, "+ -"), (2, "++ --")]
_ALIKE = [(0.4, "< <= > >= == !="), (2, "+ - * / %"), (2, "= += -= *= /=")]
# A row has a rank, a pattern, and what may replace the match, or its group `at`. $ is any variable in scope.
_IN_ANY_LANGUAGE = [
    (0, r"(?<![<>-])[<>](?P<at>)(?![<>=])", ["="]),
    (0, r"(?<![<>])[<>](?P<at>=)", [""]),
    (1, r"!(?!=)|\bnot |(?<=[\w)\]])(?<!return) ?([-+] ?1|[*/] ?2)\b(?!\.)", [""]),
    (1, r"\b(floor|ceil)\b", ["floor", "ceil"]),
    (1.5, rf"({_OPERAND})( ?[-/%] ?|, ?|\]\[)({_OPERAND})", [r"\3\2\1"]),
    (1.5, r" *(&&|\|\||\band\b|\bor\b)[^&|():;]+(?=[):;&|])|(?<=\()[^&|();]+(&&|\|\|) *", [""]),
    (1.5, _END_OF_SUM, [" + 1", " - 1"]),
    (2, _NAME, ["$"]),
    (3, _END_OF_SUM, [" * 2", " / 2"]),
    (2, rf"{_OPERAND} ?- ?{_OPERAND}", [r"abs(\g<0>)"]),
    (2.25, r"(?<![\w.])\d+\b(?!\.)", ["$"]),
    (3, _VALUE, ["0", "1", r"(\g<0> + 1)", r"(\g<0> - 1)", r"abs(\g<0>)"]),
    (5, _END_OF_SUM, [" + $", " - $"]),
]
_IN_PYTHON = [
    (0.5, r"(?<!/)//?(?!/)", ["/", "//"]),
    (1, r"\b(el)?if\b", ["if", "elif", "while"]),
    (1.5, r"^(    |\t)?(?=[ \t]*\w)", ["", r"\g<0>    "]),
    (3, r"^[ \t]+\w.*[^:\s](?P<at>)$", ["; break", "; exit()"]),
    (3.5, r"if .*(?P<at>):", [" and $ > 0", " and $ != 1", " or $ == 0", " or $ == 1"]),
]
_WITH_BRACES = [
    (0, r"(?<=\));(?=\s*\{)", [""]),
    (0, r"\bif *\([\w\[\] ]+=(?P<at>)(?!=)", ["="]),
    (0, r"^[\w\[\] \t]+=(?P<at>=)", [""]),
    (0.5, r"\bfloat\b", ["double"]),
    (0.5, r"\bshort( int)?\b", ["int"]),
    (1, r"(?<!long )\bint\b(?! main)", ["long"]),
    (1, r"\belse (?=if\b)", [""]),
    (1, r"^(?=([ \t]*)(?:else )?if\b.*\n(?:\1[ \t{}].*\n|\n)*?\1(?P<at>)if\b)", ["else "]),
    (1.5, r"\bif\b", ["while"]),
    (1.5, rf"{_OPERAND}(?= ?(/|\*|<<) ?[\w(])", [r"(double)\g<0>", r"(long)\g<0>"]),
    (3, r"(?<=;)(?=\s*\})", [" break;", " continue;", " return 0;"]),
    (3.5, r"(?<=;)(?=[ \t]*$)(?!\s*else)", [" $ = 0;", " $ = 1;", " $++;", " $--;"]),
    (3.5, _END_OF_IF, [" && $ > 0", " && $ == 0", " && $ != 1", " || $ == 0", " || $ == 1", " || $ == 2"]),
]
_CAST_OR_CALL = r"\((?:int|long|long long|double|float|char)\)|(?:^|[;{})]|\belse)[ \t]*[A-Za-z][\w.]* ?\("
_END_OF_STATEMENT = re.compile(r" *[;\n]")
_JUMP = r"\b(?:return|break|continue|throw)\b[^;\n]*;"
_MOST_OTHERS, _LARGEST_INT = 8, 2**31 - 1
_COMMON = 1.5
"""An edit of this rank or less is also made at all the like places of its line."""


def repairs_of(bundle: Bundle, name: str, misprints: Sequence[tuple[str, str]]) -> list[tuple[float, Mutant]]:
    """Each of the `misprints` is a text that the program printed, and the one that was expected."""
    source = SourceText(bundle.files[name], bundle.language.endings[0])
    edits = [*_by_pattern(source), *_literals(source, misprints)]
    for mutant in mutants_of(bundle, [name]):
        start, end, new = mutant.edit
        if new == ";" and source.code[:start].rstrip().endswith((";", "{", "}")):
            new = ""
        # C has no min or max of its own, and a linker does not say which mutant wants one.
        if bundle.language.name != "c" or new not in ("min", "max") or f"{new}(" in source.code:
            is_slip = source.text[start:end].isdigit() or new in ("and", "or", "&&", "||", "min", "max")
            edits.append((0.5 if is_slip else 1 if new in ("", ";", "pass") else 2.5, Edit(start, end, new)))
    dead_ends = _dead_ends(source)
    edits = [(rank, edit) for rank, edit in edits if edit.start < edit.end or edit.start not in dead_ends]
    ranks: dict[Edit, float] = {}
    for rank, (start, end, new) in sorted([*edits, *_all_along_the_line(source, edits)]):
        doubles_a_sign = new.startswith("-") and source.text[start - 1] == "-"
        if source.text[start:end] != new and "\n" not in source.text[start:end] + new and not doubles_a_sign:
            if bundle.language.name == "java":
                new = re.sub(r"^abs\(", "Math.abs(", new).replace(" return 0;", " return;")
            ranks.setdefault(Edit(start, end, new), rank)
    return [(rank, Mutant(bundle, name, source, edit)) for edit, rank in ranks.items()]


def _dead_ends(source: SourceText) -> set[int]:
    """Nothing can be added to a cast, a jump, or a call whose value is not used. Java would refuse it."""
    places = {found.end() for found in re.finditer(_JUMP, source.code)}
    for found in re.finditer(_CAST_OR_CALL, source.code, re.MULTILINE):
        closer = source.closers.get(found.end() - 1)
        if closer is None:
            places |= {found.end() - 1, found.end()}
        elif _END_OF_STATEMENT.match(source.code, closer + 1):
            places.add(closer + 1)
    return places


def _all_along_the_line(source: SourceText, edits: list[tuple[float, Edit]]) -> Iterator[tuple[float, Edit]]:
    alike = defaultdict(set)
    for rank, (start, end, new) in edits:
        if rank <= _COMMON:
            alike[source.text.rfind("\n", 0, start), source.text[start:end], new, rank].add((start, end))
    for (_, _, new, rank), spans in alike.items():
        if len(spans) > 1:
            (first, _), *_, (_, last) = ordered = sorted(spans)
            kept = [source.text[end:start] for (_, end), (start, _) in pairwise(ordered)]
            yield rank + 1, Edit(first, last, new.join(["", *kept, ""]))


def _by_pattern(source: SourceText) -> Iterator[tuple[float, Edit]]:
    variables, rows = Variables(source), _IN_ANY_LANGUAGE + (_IN_PYTHON if source.is_python else _WITH_BRACES)
    for rank, group in _OPPOSITES + _ALIKE:
        any_of_them = "|".join(map(re.escape, group.split()))
        rows.append((rank, rf"{_AFTER_OPERAND}(?P<at>{any_of_them})(?![-+*/&|<>=])", group.split()))
    for row_rank, pattern, replacements in rows:
        for found in re.finditer(pattern, source.untyped_code, re.MULTILINE):
            start, end = found.span("at" if "<at>" in pattern else 0)
            near = variables.near(start, like=found[0])[:_MOST_OTHERS]
            if _NAME in pattern and found[0] not in near:
                continue  # It is a keyword, a type or a function.
            for new in map(found.expand, replacements):
                for distance, other in enumerate(near if "$" in new else [""]):
                    yield row_rank + distance / 4, Edit(start, end, new.replace("$", other))


def _literals(source: SourceText, misprints: Sequence[tuple[str, str]]) -> Iterator[tuple[float, Edit]]:
    for found in re.finditer(r"(?<![\w.])[0-9]{1,18}\b(?!\.)", source.code):
        value = int(found[0])
        for other in (0, -1, value + 2, abs(value - 2), value * 2, value * 10, 10**9 if value > 99 else 1):
            if other <= max(value, _LARGEST_INT):
                yield 1.5, Edit(*found.span(), str(other))
    strings = {each.span(): source.text[slice(*each.span())] for each in re.finditer('"+', source.code)}
    words = [text for text in dict.fromkeys(strings.values()) if "%" not in text]
    for span, text in strings.items():
        for got, expected in misprints:
            yield 0, Edit(*span, text.replace(got, expected))
        others = [word for word in words if word[0] == text[0] and text in words][:_MOST_OTHERS]
        formats = [re.sub(r"%(\.\d+)?(?=[lL]?f)", "%.10", text), re.sub(r"%2?d", "%02d", text)]
        for new in (*others, *formats, f"{text[:-1]}\\n{text[-1]}"):
            yield 1.5, Edit(*span, new)
