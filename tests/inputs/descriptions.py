"""Descriptions that the tests of the validator, the generator and the shrinker share."""

from judge.files.yaml_files import parse_yaml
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


def describe(text):
    return Description(parse_yaml(SPECS.get(text, text).encode(), "problem.yaml"))


def complaint(description, data):
    """Why the input is refused, or None."""
    try:
        description.validate(data)
    except InvalidInput as error:
        return str(error)
    return None


def numbers(data):
    return [[int(token) for token in line.split()] for line in data.splitlines()]
