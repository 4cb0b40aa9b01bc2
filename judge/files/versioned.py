"""Reading the JSON files that the judge wrote earlier, each of which states its `format`."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from judge.model.errors import JudgeError

T = TypeVar("T")


def read_versioned_json(path: Path, newest: int, read: Callable[[Any], T], what: str, advice: str = "") -> T:
    """`read` may take the document's shape for granted: if it trips, the file is not `what` it should be."""
    try:
        document = json.loads(path.read_bytes())
        if not 1 <= int(document["format"]) <= newest:
            raise JudgeError(f"{path} has format {document['format']}; this judge reads format {newest}")
        return read(document)
    except json.JSONDecodeError as error:
        message = f"{path}:{error.lineno}: the file is damaged, and is not valid JSON: {error.msg}."
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
        message = f"{path} is damaged, or is not {what}."
    raise JudgeError(f"{message} {advice}".rstrip())
