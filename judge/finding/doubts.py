"""What the rules leave open about a student's files, and the line that would settle it."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import PurePath

from judge.finding.candidates import is_named_for
from judge.finding.hand_ins import HandIn
from judge.finding.layout import without_ending
from judge.finding.problem_names import ProblemNames
from judge.finding.problems import Problems
from judge.model.errors import some
from judge.model.marks import Doubt
from judge.model.plan import PlanRow
from judge.model.students import Account
from judge.sites.site import layout_lines
from judge.toolchain.entries import imported_by
from judge.toolchain.languages import Languages

_WHOSE = "{STUDENT: {PROBLEM: "
_Entries = Mapping[HandIn, Sequence[PlanRow]]
_Doubts = dict[tuple[Account, ...], Doubt]


def unclear_program(hand_in: HandIn, name: str, reason: str, problem: str = "") -> PlanRow:
    """Gives the row of a source that may answer a problem, if the teacher says so."""
    line = "files: " + _WHOSE + _quoted(name) + "}}"
    advice = f"If {name} is the answer, add '{line}' to the assignment. Or give a mark under 'marks'."
    return hand_in.row(name, "unclear", reason, problem)._replace(advice=advice)


def unclear_file(hand_in: HandIn, name: str, reason: str, problem: str = "") -> PlanRow:
    """Gives the row of what may be work, but cannot be judged."""
    advice = "Look at it, and add 'marks: " + _WHOSE + "POINTS}}' to the assignment."
    return hand_in.row(name, "unclear", reason, problem)._replace(advice=advice)


def doubt_about(row: PlanRow, problem: str, files: Sequence[PlanRow]) -> Doubt:
    """Only after enrolment does an unclear row have a name for its student that nobody else has."""
    whose = "{" + _quoted(row.student) + ": {" + _quoted(problem) + ": "
    advice = row.advice.replace(_WHOSE, whose)
    rivals = [each for each in files if each.role == "unclear" and each.problem in ("", problem)]
    if names := [each.name for each in rivals if each.name != row.name and each.order == row.order]:
        advice += f" The answer may as well be {some(names)}, so look first. Join all such lines into one."
    return Doubt(row.reason, advice)


def no_source(name: str, endings: Sequence[str]) -> str:
    return f"{posixpath.basename(name)} is no source file: hand in one that ends in {', '.join(endings)}"


def doubts_on_programs(entries: _Entries, problems: Problems, languages: Languages) -> _Doubts:
    """A candidate that another imports is no second program, unless it is named for its problem."""
    programs, named = [], set()
    for hand_in, rows in entries.items():
        if not hand_in.is_declared:
            paths, parts = hand_in.paths, set[str]()
            for row in rows if len(rows) > 1 else ():
                parts |= imported_by(row.name, paths, languages)
                problem = problems.sound(row.problem)
                if problem and is_named_for(problem, row.name, paths[row.name]):
                    named.add(row)
            programs += [row for row in rows if row.name not in parts or row in named]
    return _doubts_on_folders(programs, named, problems.counting)


def doubts_on_sections(entries: _Entries, is_enrolled: Callable[[str], bool]) -> _Doubts:
    """One name that answers a problem from two sections may be two people's, unless attempts explain it."""
    sections: dict[object, tuple[str, ...]] = {}
    doubts = {}
    for hand_in, rows in entries.items():
        if len(hand_in.accounts) > 1 or not hand_in.section[1:] or is_enrolled(hand_in.accounts[0].name):
            continue
        for problem in {row.problem for row in rows}:
            key = hand_in.section[0], hand_in.accounts, problem, hand_in.attempt.order
            first = sections.setdefault(key, hand_in.section)
            if first != hand_in.section:
                places = " and ".join(sorted("/".join(each[1:]) for each in (first, hand_in.section)))
                advice = (
                    "If they are two people, write {student} for that '*' of the layout. "
                    "If they are one, write {attempt}, or give a --roster."
                )
                doubts[hand_in.accounts] = Doubt(f"this name has answers to one problem in {places}", advice)
    return doubts


def with_doubts_on_folders(rows: Sequence[PlanRow], problems: ProblemNames) -> list[PlanRow]:
    """Serves a plan in which each entry is a program of its own."""
    programs = [row for row in rows if row.role == "entry"]
    named = {row for row in programs if problems.in_name(posixpath.basename(row.path))}
    doubts = _doubts_on_folders(programs, named, problems)
    return [row._replace(doubt=doubts.get(row.accounts, row.doubt)) for row in rows]


def _doubts_on_folders(programs: Sequence[PlanRow], named: set[PlanRow], problems: ProblemNames) -> _Doubts:
    """Where only a folder names the student, two programs for one problem may be two people's.

    They are one student's if they lie side by side, and just one is `named` for the problem.
    """
    answers = defaultdict(list)
    for row in programs:
        if row.accounts and row.accounts[0].is_folder:
            answers[row.accounts, row.problem].append(row)
    doubts = {}
    for (accounts, _), own in answers.items():
        is_side_by_side = len({posixpath.dirname(row.path) for row in own}) == 1
        if len(own) > 1 and not (is_side_by_side and sum(row in named for row in own) == 1):
            doubts[accounts] = _may_be_two_people(own, problems)
    return doubts


def _may_be_two_people(programs: Sequence[PlanRow], problems: ProblemNames) -> Doubt:
    places = [PurePath(row.path).relative_to(row.root).parts for row in programs]
    one, other = sorted(places, key=len, reverse=True)[:2]
    blanks = ["{problem}" if problems.exactly(without_ending(name)) else "*" for name in one]
    own = [without_ending(name) for name in one].index(programs[0].accounts[0].name)
    differs = next(depth for depth, name in enumerate(one) if other[depth : depth + 1] != (name,))
    readings = {"/".join([*blanks[:own], "{student}"]): "such a folder is one student's"}
    if differs > own:
        readings["/".join([*blanks[:differs], "{student}"])] = "the names inside it are students'"
    reason = "the folder has several programs for one problem, which may be several people's"
    return Doubt(reason, layout_lines(readings))


def _quoted(text: str) -> str:
    """YAML takes a text with its own marks in it only between quotes."""
    is_plain = text[:1].isalnum() and all(each.isalnum() or each in " ._-/()" for each in text)
    return text if is_plain else '"{}"'.format(text.replace("\\", "\\\\").replace('"', '\\"'))
