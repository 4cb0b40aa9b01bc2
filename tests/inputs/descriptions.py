"""Descriptions that the tests of the validator, the generator and the shrinker share."""

from judge.files.yaml_files import parse_yaml
from judge.inputs.coverage import features
from judge.inputs.description import Description
from judge.model.description import InvalidInput

SPECS = {
    "board": """
        - line: {n: 2..12, m: 2..12}
        - grid: {rows: n, columns: m, chars: ".*"}""",
    "two grids": """
        - line: {n: 1..10, m: 1..10}
        - grid: {name: worth, rows: n, columns: m, values: -10^6..10^6}
        - grid: {name: marks, rows: n, columns: m, values: 0..2}
        - require: max(worth) >= 0 and max(marks) == 2""",
    "boards": """
        - line: {t: 1..10}
        - repeat:
            times: t
            each:
              - line: {n: 1..11, m: 1..11}
              - grid: {rows: n, columns: m, values: 0..1}""",
    "square": """
        - line: {n: 1..30}
        - grid: {rows: n, columns: n, values: 0..99}""",
    "maze": """
        - line: {n: 1..1000, m: 1..1000}
        - require: 2 <= n * m <= 10^4
        - grid: {name: maze, rows: n, columns: m, chars: ".#ST"}
        - require: count(maze == "S") == 1 and count(maze == "T") == 1""",
    "mixed line": """
        - line: {n: 1..9}
        - line: {k: 1..min(n, 10^5), x: {real: 0..1, decimals: 6}, word: {chars: a-z, length: 1..n}, op: {one_of: [ADD, DEL]}}""",
    "array": """
        - line: {n: 1..10^5}
        - array: {length: n, values: 1..10^9}""",
    "arrays": """
        - line: {n: 0..50}
        - array: {length: n, values: -20..20, distinct: true, sorted: true}
        - array: {length: 2 * n, values: {real: -1.5..1e3, decimals: 2}}
        - array: {length: n + 1, values: {chars: ab, length: 1..8}, distinct: true}
        - array: {name: parts, length: n + 1, values: 0..1000}
        - require: sum(parts) == 777""",
    "sum": """
        - line: {t: 1..10^4}
        - repeat: {times: t, each: [line: {n: 1..2*10^5}, permutation: {length: n}]}
        - require: sum(n) <= 2*10^5""",
    "strings": """
        - repeat: {times: 1..100, each: {string: {name: s, length: 0..100, chars: a-c()}}}
        - require: sum(len(s)) <= 300""",
    "queries": """
        - line: {n: 2..10^5, q: 1..10^5}
        - array: {length: n, values: 0..10^18}
        - repeat:
            times: q
            each:
              - line: {op: {one_of: [ASK, SET]}, l: 1..n, r: l..n, x: {real: -1..1, decimals: 3}}
              - require: l != r or op == "SET" """,
    "tree": """
        - line: {n: 1..10^5}
        - array: {length: n, values: 0..9}
        - tree: {nodes: n, first: 0, weights: 1..100}""",
    "connected": """
        - line: {n: 1..10^5, m: 0..2*10^5}
        - graph: {nodes: n, edges: m, connected: true}""",
    "dag": """
        - line: {n: 1..300, m: 0..10^4}
        - graph: {nodes: n, edges: m, directed: true, acyclic: true}
        - array: {length: m, values: 1..n}""",
    "multigraph": """
        - line: {n: 1..50, m: 0..100}
        - graph: {nodes: n, edges: m, directed: true, loops: true, multi-edges: true, weights: -5..5}""",
    "forest": """
        - line: {n: 1..50, m: 0..100}
        - graph: {nodes: n, edges: m, acyclic: true}""",
}

# The common formats of contest problems. Each has a valid input, and an invalid one with its refusal.
FORMATS = {
    "queries by first word": (
        """
        - line: {n: 1..10^5, q: 1..10^5}
        - repeat:
            times: q
            each:
              - either:
                  - line: {op: 1, i: 1..n, x: -10^9..10^9}
                  - line: {op: 2, i: 1..n}""",
        "3 2|1 3 -7|2 1",
        "3 2|1 3 -7|2 1 5",
        'line 3, column 4: expected the end of the line, found "5"',
    ),
    "arrays inside lines": (
        """
        - line: {n: 1..1000}
        - repeat: {times: n, each: {line: {k: 0..n, a: {length: k, values: 1..n, distinct: true}}}}
        - require: sum(k) <= 2000""",
        "3|2 3 1|0|1 2",
        "3|2 3 3|0|1 2",
        'line 2, column 5: expected a value not used before, found "3"',
    ),
    "parents": (
        "[line: {n: 1..10^5}, array: {name: p, length: n - 1, index: i, values: 1..i}]",
        "4|1 2 1",
        "4|1 3 1",
        'line 2, column 3: expected a whole number from 1 to 2, found "3"',
    ),
    "edges with columns": (
        """
        - line: {n: 2..10^4, m: 1..10^5}
        - graph: {nodes: n, edges: m, connected: true, columns: {cost: 1..10^9, time: 1..100}}""",
        "3 2|1 2 500 7|3 2 1 100",
        "3 2|1 2 500 7|3 2 1 101",
        'line 3, column 7: expected a whole number from 1 to 100, found "101"',
    ),
    "distinct points": (
        "[line: {n: 1..1000}, repeat: {times: n, distinct: true, each: {line: {x: -20..20, y: -20..20}}}]",
        "4|1 2|2 1|1 1|2 2",
        "4|1 2|2 1|1 1|2 1",
        "line 5, column 1: expected values not used before, found those of line 3",
    ),
    "text with spaces": (
        "text: {name: s, length: 1..80, chars: 'a-z ,'}",
        "to be, or not",
        "to be,  or not",
        "line 1, column 8: expected single spaces between words for s, found a space too many",
    ),
    "ended by 0 0": (
        """
        - repeat:
            times: 1..20
            until: 0 0
            each: [line: {n: 0..50, k: 0..9}, array: {length: n, values: 1..99}]""",
        "2 0|5 6|0 1||0 0",
        "2 0|5 6",
        'line 3, column 1: expected "0 0", found the end of the input',
    ),
    "to the end of the file": (
        "repeat: {times: 1..1000, each: {line: {a: 0..10^9, b: 0..10^9}}}",
        "1 2|3 4",
        "1 2|3",
        "line 2, column 2: expected a whole number from 0 to 1000000000 for b, found the end of the line",
    ),
    "limits of a group": (
        """
        - line: {t: 1..10}
        - repeat: {times: t, each: [line: {n: 1..10^5}, array: {name: a, length: n, values: 1..10^9}]}""",
        "2|1|5|2|100 1",
        "2|1|5|2|101 1",
        "line 5, column 1: expected n <= 10 and a <= 100 in the group small, found a = 101",
    ),
    "matrix": (
        "[line: {n: 1..300, m: 1..300}, grid: {rows: n, columns: m, values: 0..10^9}]",
        "2 2|1 2|3 4",
        "2 2|1 2|3 4 5",
        'line 3, column 4: expected the end of the line, found "5"',
    ),
    "symmetric matrix": (
        "[line: {n: 1..300}, matrix: {size: n, values: 1..10^6, symmetric: true, diagonal: 0}]",
        "3|0 1 2|1 0 3|2 3 0",
        "3|0 1 2|1 0 3|2 4 0",
        'line 4, column 3: expected 3 as in row 2, column 3, found "4"',
    ),
    "triangle": (
        """
        - line: {n: 2..300}
        - repeat: {times: n - 1, index: i, each: {array: {length: n - i, values: 0..99}}}""",
        "3|1 2|3",
        "3|1 2|3 4",
        'line 3, column 2: expected the end of the line, found "4"',
    ),
    "tests of a string and a tree": (
        """
        - line: {t: 1..1000}
        - repeat: {times: t, each: [line: {n: 1..10^5}, string: {length: n, chars: "01"}, tree: {nodes: n}]}
        - require: sum(n) <= 10^5""",
        "2|1|0|2|10|2 1",
        "2|1|0|2|12|2 1",
        'line 5, column 2: expected one of "01", found "2"',
    ),
    "maze with ends": (
        SPECS["maze"],
        "1 3|S#T",
        "1 3|SST",
        'line 2, column 1: expected count(maze == "S") == 1 and count(maze == "T") == 1, found count(...) = 1',
    ),
    "weighted graph": (
        "[line: {n: 1..10^4, m: 0..10^5}, graph: {nodes: n, edges: m, connected: true, weights: 1..10^9}]",
        "2 1|1 2 9",
        "2 0",
        "line 2, column 1: expected a connected graph, found no path between nodes 1 and 2",
    ),
    "primes": (
        """
        - line: {n: 1..50, p: 2..999999937}
        - array: {name: a, length: n, values: 2..999983, distinct: true}
        - require: prime(p) and all(prime(a))""",
        "2 999999937|2 997",
        "2 7|2 561",
        "line 2, column 1: expected prime(p) and all(prime(a)), found p = 7",
    ),
    "no element at its index": (
        """
        - line: {n: 2..1000}
        - array: {name: a, length: n, index: i, values: 1..n}
        - require: a != i
        - permutation: {name: p, length: n, index: i}
        - require: p != i""",
        "2|2 1|2 1",
        "3|2 2 1|2 3 1",
        "line 2, column 1: expected a != i, found a = 2, i = 2",
    ),
    "optional parts": (
        """
        - line: {n: 1..50, start: {pattern: "<1..12>(:<00..59>)<?>(pm)<?>"}}
        - array: {length: n, values: {pattern: "(-)<?><1..9>(/<2..9>)<?>"}}""",
        "3 7pm|-1 2/3 -4/5",
        "1 7:pm|1",
        'line 1, column 3: expected the form <1..12>(:<00..59>)<?>(pm)<?> for start, found "7:pm"',
    ),
    "a path between given nodes": (
        """
        - line: {n: 2..300, m: 1..300, s: 1..n, t: 1..n}
        - graph: {nodes: n, edges: m, directed: true}
        - require: reaches(s, t)""",
        "3 2 1 3|1 2|2 3",
        "3 2 3 1|1 2|2 3",
        "line 3, column 1: expected reaches(s, t), found s = 3, t = 1",
    ),
    "times of day": (
        """
        - line: {start: {pattern: "<00..23>:<00..59>"}, end: {pattern: "<00..23>:<00..59>"}}
        - require: start < end""",
        "09:05 23:59",
        "09:05 24:00",
        'line 1, column 7: expected the form <00..23>:<00..59> for end, found "24:00"',
    ),
    "distinct words": (
        "[line: {n: 1..1000}, grid: {rows: n, columns: 1, values: {chars: a-z, length: 1..10}, distinct: true}]",
        "2|ab|ba",
        "2|ab|ab",
        'line 3, column 1: expected a value not used before, found "ab"',
    ),
    "even permutation": (
        "[line: {n: 2..10^5}, require: n % 2 == 0, permutation: {length: n}]",
        "2|2 1",
        "3|2 1 3",
        "line 1, column 1: expected n % 2 == 0, found n = 3",
    ),
    "power of two": (
        "[line: {k: 0..16}, array: {length: 2^k, values: 0..10^9}]",
        "1|5 6",
        "2|5 6",
        "line 2, column 4: expected a whole number from 0 to 1000000000, found the end of the line",
    ),
    "two arrays in order": (
        """
        - line: {n: 1..10^5}
        - array: {name: a, length: n, values: 1..10^9}
        - array: {name: b, length: n, values: 1..10^9}
        - require: a <= b""",
        "2|1 5|1 6",
        "2|1 5|1 4",
        "line 3, column 1: expected a <= b, found a = 5, b = 4",
    ),
    "ranges": (
        "[line: {n: 1..10^5, q: 1..10^5}, repeat: {times: q, each: {line: {l: 1..n, r: l..n}}}]",
        "5 1|2 4",
        "5 1|4 2",
        'line 2, column 3: expected a whole number from 4 to 5 for r, found "2"',
    ),
    "tree and pairs": (
        """
        - line: {n: 2..10^5, q: 1..10^5}
        - tree: {nodes: n}
        - repeat: {times: q, each: [line: {u: 1..n, v: 1..n}, require: u != v]}""",
        "2 1|1 2|2 1",
        "2 1|1 2|2 2",
        "line 3, column 1: expected u != v, found u = 2, v = 2",
    ),
    "queries of one length": (
        """
        - line: {n: 1..10^5, q: 1..10^5}
        - repeat: {times: q, each: [line: {t: 1..2, a: 1..n, b: 1..10^9}, require: t == 1 or a <= b <= n]}""",
        "3 2|1 3 99|2 1 3",
        "3 2|1 3 99|2 1 4",
        "line 3, column 1: expected t == 1 or a <= b <= n, found t = 2, a = 1, b = 4, n = 3",
    ),
}
SPECS |= {name: spec for name, (spec, *_) in FORMATS.items() if spec not in SPECS.values()}


def describe_format(name, longest="10^5", case="small-1"):
    description = describe(FORMATS[name][0].replace("10^5", longest))
    if name == "limits of a group":
        description.limit_group("small", parse_yaml(b"n <= 10 and a <= 100", "problem.yaml"), ["small-1"])
    return description.for_case(case)


def text(lines):
    return lines.replace("|", "\n").encode() + b"\n"


def describe(text):
    return Description(parse_yaml(SPECS.get(text, text).encode(), "problem.yaml"))


def complaint(description, data):
    """Why the input is refused, or None."""
    try:
        description.validate(data)
    except InvalidInput as error:
        return str(error)
    return None


def bounds_reached(description, data):
    return features(description.items, data, only_bounds=True)


def numbers(data):
    return [[int(token) for token in line.split()] for line in data.splitlines()]
