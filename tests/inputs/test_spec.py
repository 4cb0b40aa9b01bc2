import re
import subprocess
import sys

import pytest
from inputs.descriptions import complaint, describe

from judge.model.description import Tile
from judge.model.errors import JudgeError


@pytest.mark.parametrize(
    ("item", "message"),
    [
        ("gird: {rows: n}", "unknown key 'gird'. Did you mean 'grid'?"),
        ("grid: {rows: n, colums: n, chars: x}", "Did you mean 'columns'?"),
        ("grid: {rows: n, chars: x}", "'columns' is missing"),
        ("grid: {rows: n, columns: n}", "either 'chars' or 'values'"),
        ("grid: {rows: N, columns: n, chars: x}", "'N' is not defined before this point. Did you mean 'n'?"),
        ("grid: {rows: 1..3, columns: n, chars: x}", "found a range"),
        ("grid: {rows: -1, columns: n, chars: x}", "at least 0, found -1"),
        ("grid: {rows: n, columns: n, chars: x, draw: {y: a}}", "'y' is never in this grid"),
        ("grid: {rows: n, columns: n, values: 0..1, draw: {2: a}}", "'2' is not a whole number in the range"),
        ("grid: {rows: n, columns: n, chars: x, draw: numbers}", "needs a grid of numbers"),
        ("grid: {rows: n, columns: n, chars: x, draw: {x: {style: link x}}}", "but no link"),
        ('grid: {rows: n, columns: n, chars: x, draw: {x: "\\e[2J"}}', "all printable"),
        ("line: {a: 1..b, b: 1..2}", "'b' is not defined"),
        ("line: {n: 1..2}", "'n' is already defined"),
        ("line: {a: 5..4}", "the range '5..4' is empty"),
        ("line: {a: 1/5..4/5}", "is empty"),
        ("line: {a: 0.5..1.5}", "for reals write {real: 0.5..1.5}"),
        ("array: {length: n, values: 0..1.0}", "for reals write {real: 0..1.0}"),
        ("line: {a: 1...4}", "expected a range such as"),
        ("line: {a:1..4}", "Put a space after the colon"),
        ("line: {a: 1..2 +}", "expected a number or a name, found the end"),
        ("line: {a: 1..2n}", "expected an operator, found 'n'"),
        ("line: {a: 1..9^9^9}", "passes the limit of 10^1000"),
        ("line: {a: 1..1e999999999}", "passes the limit"),
        ("line: {a: 1..1/0}", "divides by zero"),
        ("line: {a: 1.." + "(" * 300 + "1" + ")" * 300 + "}", "nested more than 40 deep"),
        ("line: {a: 1..n" + "+n" * 300 + "}", "nested more than 40 deep"),
        ("line: {a: 1..__import__('os')}", "unknown function '__import__'"),
        ("line: {a: {real: 0..1, chars: a}}", "expected 'real' with 'decimals'"),
        ("string: {length: 3, chars: z-a}", "the range 'z-a' is empty"),
        ("require: n + 1", "expected a condition, found a number"),
        ("require: n == 'a'", "expected a number, found text"),
        ("require: sum(n) < 4", "sum needs an array"),
        ("require: 1 > 2", "never holds"),
        ("graph: {nodes: n, edges: n, acyclic: yes, loops: yes}", "cannot have loops"),
        ("either: [line: {a: 1}]", "at least two forms"),
        ("either: [line: {a: 1}, line: {a: 1..n}]", "must start with a fixed value"),
        ("either: [line: {a: 1..2}, line: {a: 2}]", "an earlier form starts with 2 too"),
        ("either: [line: {a: 1}, line: {a: {one_of: X}}]", "a number in one form and text in another"),
        ("string: {length: 3, chars: 'a b'}", "use the item 'text'"),
        ("line: {a: {pattern: 'HH:MM'}}", "a pattern has holes"),
        ("line: {a: {pattern: '(<1..9>)<?>'}}", "some part that is not optional"),
        ("line: {a: {pattern: 'a" + "(b)<?>" * 7 + "'}}", "more than 6 optional parts"),
        (
            "repeat: {times: 2, each: [tree: {nodes: n}, repeat: {times: 2, each: [tree: {nodes: n}]}, require: 'reaches(1, n)']}",
            "beside it",
        ),
        ("require: reaches(1, n)", "needs a graph above it"),
        ("line: {a: {pattern: '<1..12><1..31>'}}", "pad the number"),
        ("array: {length: n, index: i, values: 1..i, sorted: true}", "not sorted or distinct"),
        ("array: {length: i, index: i, values: 1..9}", "'i' is not defined"),
        ("tree: {nodes: n, weights: 1..9, columns: {a: 1..9}}", "either 'weights'"),
        ("matrix: {size: n, chars: ab, diagonal: c}", "one of the 'chars'"),
        ("repeat: {times: n, each: {repeat: {times: 1..2, each: {line: {a: 1}}}}}", "needs 'until'"),
        ("repeat: {times: n, each: []}", "expected a list of items"),
        ("repeat: {times: n, each: [line: {a: 1}, array: {length: b, values: 1}]}", "'b' is not defined"),
    ],
)
def test_a_mistake_names_its_line(item, message):
    with pytest.raises(JudgeError) as error:
        describe(f"- line: {{n: 1..9}}\n- {item}")
    assert str(error.value).startswith("problem.yaml:2: ")
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("2 + n * 4", 30),
        ("2^3^2", 512),
        ("-n^2", -49),
        ("2*10**5", 200_000),
        ("1e9 + n", 1_000_000_007),
        ("2.5e3", 2500),
        ("1_000", 1000),
        ("n - 3 - 2", 2),
        ("n * (n - 1) / 2", 21),
        ("n // 2", 3),
        ("-n % 3", 2),
        ("10^-2 * 300", 3),
        ("max(abs(1 - n), min(n, 2, 3))", 6),
    ],
)
def test_expressions(expression, value):
    description = describe(f"line: {{n: 7, x: {expression}}}")
    assert description.generate(0, 1) == b"7 %d\n" % value


def test_a_dash_is_a_range_only_within_letters_or_digits():
    description = describe("string: {length: 1..9, chars: '+-*a-c0-1'}")
    assert complaint(description, b"+-*b,\n") == 'line 1, column 5: expected one of "+-*abc01", found ","'


def test_reading_a_description_imports_nothing_heavy():
    script = """if True:
        import sys
        from judge.files.yaml_files import parse_yaml
        node, before = parse_yaml(b"line: {n: 1..10^5}", "f"), set(sys.modules)
        from judge.inputs.description import Description
        Description(node)
        print(*set(sys.modules) - before)"""
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert loaded and not [
        name for name in loaded if re.search("numpy|rich|generat|shrink|json|copy|graphs|repeats", name)
    ]


def test_pictures():
    description = describe("""
        - grid: {rows: 1, columns: 3, chars: ".*#", draw: {".": "·", "*": {text: "树", style: grey42}}}
        - grid: {rows: 1, columns: 1, values: 0..9}
        - grid: {rows: 2, columns: 2, values: -99..99, draw: numbers}""")
    assert description.pictures(b".*#\n5\n-12 0\n3 45\n") == [
        [[Tile("· "), Tile("树", "grey42"), Tile("# ")]],
        [[Tile("-12 ", "red"), Tile("  0 ", "dim")], [Tile("  3 ", "green"), Tile(" 45 ", "green")]],
    ]
    assert description.pictures(b"nonsense") == []
