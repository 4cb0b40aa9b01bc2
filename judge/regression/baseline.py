"""What was known to pass and fail, so that CI can object only to what got worse.

Today's solutions are first matched with the recorded ones, and each problem's cases likewise, so that
a rename changes nothing. What is left over in the baseline has gone, and that counts as worse.
"""

import fcntl
import json
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from judge.files.atomic import locked, write_atomically
from judge.files.names import natural_key
from judge.files.versioned import read_versioned_json
from judge.model.codec import decode, encode
from judge.model.errors import JudgeError
from judge.model.results import BatchResult, Change, SolutionResult
from judge.model.verdict import Verdict
from judge.regression.changes import Record, changes_of_new, changes_since, record_of
from judge.regression.matching import Identity, match_cases, match_solutions

FORMAT = 1
DEFAULT_FILE = "judge-baseline.json"

OtherShards = Mapping[str, Callable[[], str]]
"""The paths of the submissions in other shards, each with a way to get its digest."""


class Baseline:
    """Solutions are named from the baseline's own folder, so it serves from any other."""

    def __init__(self, path: str | os.PathLike[str] | None, update: bool) -> None:
        """Reads the file at once, so that a damaged one is refused before any work is done."""
        self._path = Path(path or DEFAULT_FILE)
        self._updates = update
        self._cases: dict[str, list[Identity]] = {}
        self._records: dict[str, Record] = {}
        self._read()

    def apply(
        self, batch: BatchResult, paths: Sequence[Path] = (), other_shards: OtherShards | None = None
    ) -> BatchResult:
        """Returns the batch with its changes. With no `paths`, it must account for every solution."""
        for result in batch.results:
            if result.cases and result.skipped:
                advice = "a baseline needs them all, so grade with --all"
                raise JudgeError(f"{result.solution} was run on only some cases; {advice}")
        if not self._updates or batch.broken:
            recorded = self._in_scope(batch, paths, other_shards or {})
            return batch._replace(changes=self._changes(batch.results, recorded))
        # The lock is on the folder, since the file is replaced, and may not exist yet.
        folder = Path(os.path.realpath(self._path)).parent
        folder.mkdir(parents=True, exist_ok=True)
        with locked(folder, fcntl.LOCK_EX):
            self._read()  # Another shard may have written it meanwhile.
            recorded = self._in_scope(batch, paths, other_shards or {})
            # Nothing can be worse than a baseline that is not there yet.
            changes = self._changes(batch.results, recorded) if self._path.exists() else ()
            self._replace(recorded, batch.results)
            self._write()
        return batch._replace(changes=changes, baseline_updated=True)

    def _key(self, solution: str) -> str:
        return os.path.relpath(solution, self._path.parent)

    def _label(self, key: str) -> str:
        return os.path.relpath(self._path.parent / key)

    def _in_scope(self, batch: BatchResult, paths: Sequence[Path], others: OtherShards) -> dict[str, Record]:
        """Returns the records that this batch must account for."""
        here = {self._key(result.solution): result.digest for result in batch.results}
        elsewhere = {self._key(label): get_digest for label, get_digest in others.items()}
        new = {digest for key, digest in here.items() if key not in self._records} - {""}
        missing = {}
        for key, record in self._records.items():
            if key not in here and key not in elsewhere:
                label = self._label(key)
                # What lay outside the paths is none of this batch's concern, unless it has moved into them.
                if _is_within(label, paths) or (record.digest in new and not _is_there(label)):
                    missing[key] = record
        recorded = {key: self._records[key] for key in here if key in self._records}
        if missing:
            # A solution that was renamed may have moved into another shard.
            moved = {get_digest() for key, get_digest in elsewhere.items() if key not in self._records}
            moved -= {"", *new}
            for key, record in missing.items():
                if record.digest not in moved or os.path.isfile(self._label(key)):
                    recorded[key] = record
        return recorded

    def _changes(self, results: Sequence[SolutionResult], recorded: dict[str, Record]) -> tuple[Change, ...]:
        today = [Identity(self._key(result.solution), result.problem, result.digest) for result in results]
        judged = {each.name for each in today}
        # A file that is still there, but is no longer judged, was not renamed either.
        before = [
            Identity(key, record.problem, record.digest)
            for key, record in recorded.items()
            if key in judged or not os.path.isfile(self._label(key))
        ]
        old_keys = {new: old for old, new in match_solutions(today, before).items()}
        left_over = dict(recorded)
        changes: list[Change] = []
        for result in results:
            old = left_over.pop(old_keys.get(self._key(result.solution), ""), None)
            if result.verdict is Verdict.JE:
                continue
            if old is None:
                changes += changes_of_new(result)
                continue
            old, names = self._with_cases_of(result, old)
            gone = [case.name for case in self._cases.get(old.problem, ()) if case.name not in names]
            changes += changes_since(result, old, set(names.values()), gone)
        for key, record in left_over.items():
            changes.append(Change("worse", record.problem, self._label(key), None, "it has gone"))
        return tuple(changes)

    def _with_cases_of(self, result: SolutionResult, record: Record) -> tuple[Record, dict[str, str]]:
        """Gives the record with its cases named as in the result, and the new name of each that is left."""
        before = self._cases.get(record.problem, ())
        names = match_cases(_cases_of(result), before)
        digests = {case.digest for case in result.cases} - {""}
        edited = {case.name for case in before if case.digest not in digests}
        return record.with_cases_renamed(names, edited), names

    def _replace(self, recorded: dict[str, Record], results: Sequence[SolutionResult]) -> None:
        # Solutions outside the batch keep their records, which must follow the new names of the cases.
        examples = {result.problem: result for result in results if result.cases}
        for key, record in list(self._records.items()):
            if key in recorded:
                del self._records[key]
            elif record.problem in examples:
                self._records[key], _ = self._with_cases_of(examples[record.problem], record)
        for problem, result in examples.items():
            self._cases[problem] = _cases_of(result)
        for result in results:
            key = self._key(result.solution)
            self._records[key] = record_of(result, recorded.get(key))

    def _read(self) -> None:
        if self._path.exists():
            advice = "Restore it, or remove it and run with --update-baseline."
            read_versioned_json(self._path, FORMAT, self._take, "a baseline", advice)
        elif not self._updates:
            raise JudgeError(f"there is no baseline {self._path}; make it with --update-baseline")

    def _take(self, document: dict[str, Any]) -> None:
        self._records = decode(dict[str, Record], document["solutions"])
        digests = decode(dict[str, dict[str, str]], document.get("digests", {}))
        for problem, names in decode(dict[str, tuple[str, ...]], document["cases"]).items():
            own = digests.get(problem, {})
            self._cases[problem] = [Identity(name, problem, own.get(name, "")) for name in names]

    def _write(self) -> None:
        problems = sorted({record.problem for record in self._records.values()} & self._cases.keys())
        document = {
            "format": FORMAT,
            "cases": {problem: [case.name for case in self._cases[problem]] for problem in problems},
            "digests": {
                problem: {case.name: case.digest for case in self._cases[problem]} for problem in problems
            },
            "solutions": {
                key: encode(self._records[key], sparse=True) for key in sorted(self._records, key=natural_key)
            },
        }
        text = json.dumps(document, indent=1, ensure_ascii=False) + "\n"
        write_atomically(self._path, text.encode(errors="backslashreplace"))


def _is_within(label: str, paths: Sequence[Path]) -> bool:
    path = Path(os.path.abspath(label))
    return not paths or any(path.is_relative_to(os.path.abspath(given)) for given in paths)


def _is_there(label: str) -> bool:
    path = Path(os.path.abspath(label))
    return path.exists() or any(parent.is_file() for parent in path.parents)  # Such a parent is a zip.


def _cases_of(result: SolutionResult) -> list[Identity]:
    return [Identity(case.name, result.problem, case.digest) for case in result.cases]
