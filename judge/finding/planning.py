"""From the paths that a user names to the plan: a row for every file, and what must be judged."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from judge.files.names import natural_key
from judge.finding.candidates import Job
from judge.finding.doubts import doubts_on_programs, doubts_on_sections, with_doubts_on_folders
from judge.finding.hand_ins import HandIn, sort_files
from judge.finding.problems import Problems
from judge.finding.standalone_work import StandaloneWork
from judge.finding.students_work import StudentsWork
from judge.finding.walking import IGNORED, FoundFile, walk
from judge.model.errors import JudgeError
from judge.model.plan import PlanRow
from judge.model.students import Account
from judge.toolchain.languages import Languages

MOST_SUBMISSIONS = 100_000


class Declared(NamedTuple):
    """What the teacher has said about a class."""

    layouts: Sequence[str] = ()
    files: Callable[[list[HandIn]], Mapping[HandIn, Mapping[str, str]]] = lambda hand_ins: {}
    """Gives the file that answers each problem, for the hand-ins of which the assignment says that."""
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
    files = said.files([each for each in hand_ins if each.accounts])
    planned = {}
    for hand_in in hand_ins:
        is_enrolled = any(said.is_enrolled(each.name) for each in hand_in.accounts)
        hand_in.is_declared |= is_enrolled or hand_in in files
        if is_class and hand_in.accounts and not hand_in.doubt:
            planned[hand_in] = StudentsWork(hand_in, problems, languages, files.get(hand_in, {})).plan()
    entries = {each: [row for row in own if row.role == "entry"] for each, (own, _) in planned.items()}
    doubts = doubts_on_programs(entries, problems, languages) | doubts_on_sections(entries, said.is_enrolled)
    # Work that may be several people's gets no mark, so each of its programs is a result.
    alone = defaultdict(list)
    for hand_in in hand_ins:
        hand_in.doubt = hand_in.doubt or doubts.get(hand_in.accounts)
        if hand_in.doubt or hand_in not in planned:
            alone[hand_in if is_class else next(iter(hand_in.files.values())).root].append(hand_in)
    plans = [plan for hand_in, plan in planned.items() if not hand_in.doubt]
    plans += [StandaloneWork(group, problems, languages).plan() for group in alone.values()]
    rows = sorted((row for own, _ in plans for row in own), key=lambda row: natural_key(row.path))
    jobs = [job for _, own in plans for job in own]
    jobs.sort(key=lambda job: natural_key(job.candidates[0].label))
    if len(jobs) > MOST_SUBMISSIONS:
        raise JudgeError(f"more than {MOST_SUBMISSIONS:,} submissions, which is the limit")
    _check_filled(paths, items, rows)
    # A later `merge` may take these for a class.
    return Plan(tuple(rows if is_class else with_doubts_on_folders(rows, problems.names)), jobs, is_class)


def _of_one_student(name: str, hand_ins: list[HandIn], problems: Problems) -> list[HandIn]:
    """Folders are one student's own, unless each holds a file that is named for the same problem."""
    students = {each.accounts[0].name for each in hand_ins if each.is_declared}
    in_name = problems.counting.in_name
    answers = [{in_name(item.parts[-1]) for item in each.files.values()} for each in hand_ins]
    are_folders = bool(hand_ins) and all(each.accounts for each in hand_ins)
    if not students and are_folders and any(set.intersection(*answers)):
        students = {each.accounts[0].name for each in hand_ins}
    if len(students) > 1:
        raise JudgeError(f"--gradescope is for the hand-in of one student, and here are {len(students):,}")
    if any(each.is_declared for each in hand_ins):
        return hand_ins
    files = {"/".join(item.parts): item for each in hand_ins for item in each.files.values()}
    return [HandIn((Account(name, name),), is_declared=True, files=files)]


def _check_filled(paths: Sequence[Path], items: Sequence[FoundFile], rows: Sequence[PlanRow]) -> None:
    filled = {row.root for row in rows if row.role in ("entry", "unclear")}
    filled |= {row.root for row in rows if any(each.id for each in row.accounts)}
    if any(item.reason == IGNORED for item in items):
        if not filled:
            raise JudgeError("there is nothing to grade: --ignore covers every source file")
        return
    for path in paths:
        if str(path) not in filled and str(path.parent) not in filled:
            raise JudgeError(f"there is nothing to grade in {path}: no source file in a known language")
