"""Parts to text."""

from judge.inputs.items import Part, Table, all_parts
from judge.inputs.tokens import written


def write(parts: list[Part]) -> bytes:
    lines = []
    for part in all_parts(parts):
        gap = part.item.gap if isinstance(part.item, Table) else " "
        tokens = list(map(written, part.values)) if gap else part.values
        lines += [gap.join(tokens[row * part.columns : (row + 1) * part.columns]) for row in range(part.rows)]
    return "\n".join([*lines, ""]).encode()
