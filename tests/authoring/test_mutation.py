"""The mistakes that are made in a source, with nothing built."""

import ast
import random

import pytest

from judge.mutation.mutants import mutants_of
from judge.toolchain.bundle import Bundle
from judge.toolchain.languages import Languages

CPP = b"""\
#include <vector>
#define SIZE 100
// if (x < 1) caf\xe9
int main() {
    std::vector<std::pair<int, int>> v; long long sum = 0;
    for (int i = 0; i < n; i++) sum += v[i].first;
    if (sum == 7) { puts("a < b + 1"); return 0; }
    std::cout << sum;
}
"""
PYTHON = """\
def total(a):  # a < b, 你好
    s = 0; note = "é < 1"; t = 1
    for i in range(len(a)):
        if a[i] > 0 and t:
            s += a[i]
    return s
""".encode()


def mutants(language, data):
    language = Languages().named(language)
    name = f"a{language.endings[0]}"
    return mutants_of(Bundle(language, name, {name: data}, (name,)), [name])


def changed_lines(language, data):
    return {mutant.mutation("").after for mutant in mutants(language, data)}


def test_each_kind_of_mistake_in_cpp():
    assert changed_lines("cpp", CPP) >= {
        "#define SIZE 99",
        "#define SIZE 10",
        "std::vector<std::pair<int, int>> v; int sum = 0;",
        "for (int i = 0; i <= n; i++) sum += v[i].first;",
        "for (int i = 1; i < n; i++) sum += v[i].first;",
        "for (int i = 0; i < n; i++) ;",
        'if (false) { puts("a < b + 1"); return 0; }',
    }


def test_each_kind_of_mistake_in_python():
    assert changed_lines("python", PYTHON) >= {
        's = 0; note = "é < 1"; t = 0',
        "for i in range(1, len(a)):",
        "if a[i] >= 0 and t:",
        "if a[i] > 0 or t:",
        "if True:",
        "pass",
        "s = (s + (a[i]) + 2**31) % 2**32 - 2**31",
    }
    for mutant in mutants("python", PYTHON):
        ast.parse(mutant.bundle().files["a.py"])


def test_comments_strings_includes_and_templates_stay():
    kept = [b"<vector>", b"(x < 1) caf\xe9", b"vector<std::pair<int, int>>", b"cout << sum", b'"a < b + 1"']
    for mutant in mutants("cpp", CPP):
        data = mutant.bundle().files["a.cpp"]
        assert data != CPP
        assert mutant.edit.replacement == ";" or all(text in data for text in kept)


@pytest.mark.parametrize(("language", "data"), [("cpp", CPP), ("python", PYTHON)])
@pytest.mark.parametrize("line_break", [b"\r\n", b"\r"])
def test_any_line_break_gives_the_same_mutants(language, data, line_break):
    assert changed_lines(language, data.replace(b"\n", line_break)) == changed_lines(language, data)


@pytest.mark.parametrize("language", ["c", "cpp", "java", "python", "rust", "go", "javascript"])
def test_a_mutant_of_any_text_differs_from_it_only_at_its_edit(language):
    chance = random.Random(language)
    for _ in range(15):
        pieces = chance.choice([CPP, PYTHON]).split(b" ")
        data = b" ".join(chance.sample(pieces, 25))
        for mutant in mutants(language, data):
            (changed,) = mutant.bundle().files.values()
            assert changed != data
            assert changed.startswith(data[: mutant.edit.start])
            assert changed.endswith(data[mutant.edit.end :])
