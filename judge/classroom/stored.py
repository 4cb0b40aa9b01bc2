"""Who handed in what, for `merge`, which has only the JSON results and not the files.

`grade` stores where each file lay, so the same layouts can be applied to the same names later.
"""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePath

from judge.classroom.hand_ins import Program, sort_files
from judge.classroom.layout import without_ending
from judge.classroom.plain_folders import PlainFolders
from judge.classroom.sites import Export
from judge.classroom.submission_names import CANVAS, MOODLE, ProblemNames
from judge.classroom.submissions import student_of
from judge.classroom.walking import Item, Root
from judge.model.results import BatchResult, SolutionResult
from judge.model.students import Account, Attempt, Place, Student


def with_places(batch: BatchResult) -> BatchResult:
    """The first release stored only an `author`, which it guessed, and which two students could share."""
    if batch.places or batch.students:
        return batch
    places = tuple(map(_place_of, batch.results))
    batch = batch._replace(places=places)
    attempts = defaultdict(list)
    plain = []
    for result, item in zip(batch.results, _items(places), strict=True):
        if result.author:
            account = _account_in(result)
            attempts[account].append(Attempt(result.solution))
            if not account.site:
                plain.append((item, result.problem))
    folders = PlainFolders([item for item, _ in plain], ProblemNames(each.problem for each in batch.results))
    entries = [(item, problem) for item, problem in plain if folders.trail(item)]
    ambiguity = folders.find_ambiguity([item for item, _ in entries]) or folders.find_shared_folder(entries)
    if ambiguity:
        return batch._replace(ambiguity=ambiguity)
    students = [Student(each.name, each.id, (each,), tuple(own)) for each, own in attempts.items()]
    return batch._replace(students=tuple(students))


def _place_of(result: SolutionResult) -> Place:
    """PATH is taken to be the folder that holds the author's."""
    parts = PurePath(result.solution).parts
    depth = len(parts) - 1
    for position, name in enumerate(parts):
        if without_ending(name) == result.author.partition("/")[0] or re.fullmatch(MOODLE, name):
            depth = position
            break
    file = "/".join(parts[depth:])
    # A program that `main.*` leads goes by its folder.
    if not os.path.splitext(file)[1]:
        file += "/main"
    return Place(str(PurePath(*parts[:depth])), file, result.solution)


def _account_in(result: SolutionResult) -> Account:
    parts = result.solution.split(os.sep)
    for depth, part in enumerate(parts):
        export = os.sep.join(parts[:depth])
        if match := re.fullmatch(MOODLE, part):
            return Account(match["name"], match["id"] or "", "moodle", export)
        if (match := re.fullmatch(CANVAS, part)) and match["name"] in result.author:
            return Account(match["name"], match["id"], "canvas", export, match["attachment"] or "")
    return Account(result.author)


def hand_ins_by_layout(batch: BatchResult, layouts: Sequence[str]) -> list[Student]:
    problems = {result.solution: result.problem for result in batch.results}
    names = ProblemNames(problems.values())
    items = _with_uploads(_items(batch.places), names)
    solutions = {(place.path, place.file): place.solution for place in batch.places}
    hand_ins = sort_files(items, layouts, names)
    for hand_in in hand_ins:
        for name, item in hand_in.files.items():
            if solution := solutions.get((item.root.label, item.place)):
                hand_in.programs.append(Program(name, {name: item}, solution, problems.get(solution)))
    return [student_of(hand_in.account, hand_in) for hand_in in hand_ins if hand_in.account]


def _items(places: Sequence[Place]) -> list[Item]:
    items = []
    for place in places:
        item = Item(Root(place.path, above=(), hints=("",)), tuple(place.file.rstrip("/").split("/")), "")
        items.append(item._replace(kind="empty folder") if place.file.endswith("/") else item)
    return items


def _with_uploads(items: list[Item], problems: ProblemNames) -> list[Item]:
    """Reads the sites' names again, a folder at a time, for their numbers and their word on lateness."""
    listings = defaultdict(set)
    for item in items:
        for depth, name in enumerate(item.parts):
            listings[item.label_at(depth)].add(name)
    tops = {item.root.label for item in items}
    exports = {}
    for folder, names in listings.items():
        exports[folder] = Export(os.devnull, folder, sorted(names), problems, is_top=folder in tops)
    found = []
    for item in items:
        for depth, name in enumerate(item.parts):
            if upload := exports[item.label_at(depth)].uploads.get(name):
                item = item._replace(upload=upload, upload_depth=depth + 1)
                break
        found.append(item)
    return found
