"""From the paths that a user names to the plan: a row for every file, and what must be judged."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from judge.files.names import natural_key
from judge.finding.candidates import Job, is_named_for
from judge.finding.doubts import doubts_on_folders, doubts_on_sections, with_doubts_on_folders
from judge.finding.hand_ins import HandIn, sort_files
from judge.finding.problems import Problems
from judge.finding.standalone_work import StandaloneWork
from judge.finding.students_work import StudentsWork
from judge.finding.walking import IGNORED, FoundFile, walk
from judge.model.errors import JudgeError, suggestion
from judge.model.marks import Doubt
from judge.model.plan import PlanRow
from judge.model.students import Account, Student
from judge.toolchain.entries import imported_by
from judge.toolchain.languages import Languages

MOST_SUBMISSIONS = 100_000
Answers = list[tuple[Student, Mapping[str, str]]]
"""Some students, each with the file that answers a problem, by the problem."""


class Declared(NamedTuple):
    """What the teacher has said about a class."""

    layouts: Sequence[str] = ()
    files: Callable[[list[tuple[Account, ...]]], Answers] = lambda accounts: []
    """Given the accounts of each hand-in, it finds the students whom the assignment's `files` names."""
    is_enrolled: Callable[[str], bool] = lambda name: False
    """Tells whether a roster has a student of this name."""
    is_one_student: bool = False
    """Whether the paths are one student's hand-in."""


class Plan(NamedTuple):
    rows: tuple[PlanRow, ...]
    jobs: list[Job]
    """They are in natural order."""
    is_class: bool

    @property
    def unmatched(self) -> tuple[str, ...]:
        """The programs that stand alone and have no problem."""
        unclear = [row for row in self.rows if row.role == "unclear" and not row.problem]
        return tuple(row.path for row in unclear if not (self.is_class and row.accounts))


def make_plan(
    paths: Sequence[Path],
    problems: Problems,
    languages: Languages,
    ignore: Collection[str] = (),
    declared: Declared | None = None,
) -> Plan:
    """The batch is a class if anything is `declared`, or if it has a site's names."""
    items = walk(paths, problems.folders.values(), ignore)
    said = declared or Declared()
    names = problems.counting if declared else problems.names
    hand_ins = sort_files(items, said.layouts, names, lambda item: bool(languages.of_file(item.parts[-1])))
    if said.is_one_student:
        hand_ins = _of_one_student(paths[0].name, hand_ins, problems)
    is_class = bool(declared) or any(hand_in.is_declared for hand_in in hand_ins)
    files = _declared_files(said.files([each.accounts for each in hand_ins if each.accounts]), hand_ins)
    for hand_in in hand_ins:
        is_enrolled = any(said.is_enrolled(each.name) for each in hand_in.accounts)
        hand_in.is_declared |= is_enrolled or hand_in in files
    planned = {}
    for hand_in in hand_ins:
        if is_class and hand_in.accounts and not hand_in.doubt:
            planned[hand_in] = StudentsWork(hand_in, problems, languages, files.get(hand_in, {})).plan()
    of_folders = {each: rows for each, (rows, _) in planned.items() if not each.is_declared}
    doubts = _doubts(of_folders, problems, languages)
    unlisted = [
        each for each in planned if len(each.accounts) == 1 and not said.is_enrolled(each.accounts[0].name)
    ]
    doubts |= doubts_on_sections({each: planned[each][0] for each in unlisted})
    alone = defaultdict(list)
    for hand_in in hand_ins:
        hand_in.doubt = hand_in.doubt or doubts.get(hand_in.accounts)
        if hand_in.doubt or hand_in not in planned:
            alone[hand_in if is_class else next(iter(hand_in.files.values())).root].append(hand_in)
    plans = [plan for hand_in, plan in planned.items() if not hand_in.doubt]
    plans += [StandaloneWork(group, problems, languages).plan() for group in alone.values()]
    rows = sorted((row for own, _ in plans for row in own), key=lambda row: natural_key(row.path))
    jobs = sorted(
        (job for _, own in plans for job in own), key=lambda job: natural_key(job.candidates[0].label)
    )
    _check_amount(paths, items, rows, jobs)
    # A later `merge` may take these for a class.
    return Plan(tuple(rows if is_class else with_doubts_on_folders(rows, problems.names)), jobs, is_class)


def _of_one_student(name: str, hand_ins: list[HandIn], problems: Problems) -> list[HandIn]:
    """Folders are one student's own, unless each holds a file that is named for the same problem."""
    students = {each.accounts[0].name for each in hand_ins if each.is_declared}
    answers = [
        {problems.counting.in_name(item.parts[-1]) for item in each.files.values()} for each in hand_ins
    ]
    are_folders = bool(hand_ins) and all(each.accounts for each in hand_ins)
    if not students and are_folders and any(set.intersection(*answers)):
        students = {each.accounts[0].name for each in hand_ins}
    if len(students) > 1:
        raise JudgeError(f"--gradescope is for the hand-in of one student, and here are {len(students):,}")
    if any(each.is_declared for each in hand_ins):
        return hand_ins
    files = {"/".join(item.parts): item for each in hand_ins for item in each.files.values()}
    return [HandIn((Account(name, name),), is_declared=True, files=files)]


def _declared_files(answers: Answers, hand_ins: Sequence[HandIn]) -> dict[HandIn, dict[str, str]]:
    found: dict[HandIn, dict[str, str]] = {}
    for student, files in answers:
        own = [each for each in hand_ins if each.accounts and each.accounts[0] in student.accounts]
        for file in files.values():
            if not any(each.find(file) for each in own):
                hint = suggestion(file, [name for each in own for name in each.paths])
                fault = f"the assignment's 'files' names '{file}', which {student.name} lacks"
                raise JudgeError(f"{fault}. {hint}")
        for hand_in in own:
            found.setdefault(hand_in, {}).update(files)
    return found


def _doubts(
    planned: Mapping[HandIn, Sequence[PlanRow]], problems: Problems, languages: Languages
) -> dict[tuple[Account, ...], Doubt]:
    """A candidate that another imports is no second program, unless it is named for its problem."""
    programs, named = [], set()
    for hand_in, rows in planned.items():
        entries, paths = [row for row in rows if row.role == "entry"], hand_in.paths
        parts = set[str]()
        for row in entries if len(entries) > 1 else ():
            parts |= imported_by(row.name, paths, languages)
            if (problem := problems.sound(row.problem)) and is_named_for(problem, row.name, paths[row.name]):
                named.add(row)
        programs += [row for row in entries if row.name not in parts or row in named]
    return doubts_on_folders(programs, named, problems.counting)


def _check_amount(
    paths: Sequence[Path], items: Sequence[FoundFile], rows: Sequence[PlanRow], jobs: list[Job]
) -> None:
    if len(jobs) > MOST_SUBMISSIONS:
        raise JudgeError(f"more than {MOST_SUBMISSIONS:,} submissions, which is the limit")
    filled = {
        row.root for row in rows if row.role in ("entry", "unclear") or any(each.id for each in row.accounts)
    }
    if any(item.reason == IGNORED for item in items):
        if not filled:
            raise JudgeError("there is nothing to grade: --ignore covers every source file")
        return
    for path in paths:
        if str(path) not in filled and str(path.parent) not in filled:
            raise JudgeError(f"there is nothing to grade in {path}: no source file in a known language")
