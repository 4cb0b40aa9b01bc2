"""Mistakes of one token, which are much the same in every language."""

import re
from collections.abc import Iterator

from judge.mutation.edits import Edit, SourceText

_OPERATOR = re.compile(r"<=>|->|=>|<-(?= )|\+\+|--|&&|\|\||(?:<<|>>>?|\*\*|//|[-+*/%<>=!&|^])=?")
_OTHER_OPERATORS = {
    "<": ("<=", "+ 1 <"),
    "<=": ("<", "=="),
    ">": (">=", "- 1 >"),
    ">=": (">", "=="),
    "==": ("<=", ">="),
    "!=": ("<", ">"),
    "&&": ("||",),
    "||": ("&&",),
    "+": ("-",),
    "-": ("+",),
    "+=": ("-=", "="),
    "-=": ("+=",),
    "*=": ("=",),
    "|=": ("=",),
    "^=": ("|=",),
}
_INTEGER = re.compile(r"(?<![\w.'])(?:0|[1-9][0-9_']{0,24})(?=[uUlL]*(?![\w.']))")
_LARGE = 16
"""A number from here on is taken for a size or a limit, which may also be far too small."""
_IN_ANY_LANGUAGE = {
    r"\bmin(?=(_element)?\()": "max",
    r"\bmax(?=(_element)?\()": "min",
    r"\b(Math\.|std::)?(ll|l|f)?abs(?=\()": "",
    r"\bbreak\b": "continue",
    r"\bcontinue\b": "break",
    r"\band\b": "or",
    r"\bor\b": "and",
    r"(?<=[\w)\]]) ?% ?(?i:mod\w*|[mp]|[0-9_]{7,})\b(?![(\[.])": "",
    r"\b1e(1[0-9]|[2-9][0-9])\b": "1e9",
    r"\b1e[6-9]\b": "1e4",
}
_IN_PYTHON = {
    r"\bTrue\b": "False",
    r"\bFalse\b": "True",
    r"\b(sorted|reversed|set)(?=\([^)])": "list",
    r"\bbisect_left(?=\()": "bisect_right",
    r"\bbisect_right(?=\()": "bisect_left",
    r"\bwhile\b": "if",
    r'-?\bfloat\("{5,6}\)|-?\bmath\.inf\b': "0",
}
_WITH_BRACES = {
    r"\btrue\b": "false",
    r"\bfalse\b": "true",
    r"\blower_bound\b": "upper_bound",
    r"\bupper_bound\b": "lower_bound",
    r"\bmultiset\b": "set",
    r"\bwhile\b(?!.*\);\s*\n)": "if",
    r"-?\b(INT|LONG|LLONG|FLT|DBL)_(MIN|MAX)\b|\b(Integer|Long)\.(MIN|MAX)_VALUE\b": "0",
    r"\blong( long)?( int)?\b(?! double)|(?<!define )(?<!using )(?<!long )\b(ll|LL|int64_t)\b": "int",
    r"\buint64_t\b": "uint32_t",
    r"\bi64\b": "i32",
    r"\b__int128(_t)?\b": "long long",
    r"\b(long )?double\b": "float",
    r"(?<=[0-9])(LL|ll|L)\b": "",
}


def token_edits(source: SourceText) -> Iterator[Edit]:
    for found in _OPERATOR.finditer(source.untyped_code):
        for operator in _OTHER_OPERATORS.get(found[0], ()):
            yield Edit(*found.span(), operator)
    for found in _INTEGER.finditer(source.code):
        value = int(re.sub("[_']", "", found[0]))
        others = [value + 1, value - 1]
        if value >= _LARGE:
            others += [value * 3 // 4, value // 10]
        for other in others:
            yield Edit(*found.span(), str(other))
    words = _IN_ANY_LANGUAGE | (_IN_PYTHON if source.is_python else _WITH_BRACES)
    for pattern, replacement in words.items():
        for found in re.finditer(pattern, source.code):
            yield Edit(*found.span(), replacement)
