"""Planning a student's hand-in: for which problem each file is, and where its programs may start."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Mapping

from judge.files.names import fold
from judge.finding.candidates import (
    MOST_CANDIDATES,
    Candidate,
    Job,
    candidates_among,
    is_declared_entry,
    likeliest,
    offered,
    problem_by_use,
    source_of,
)
from judge.finding.doubts import no_source, unclear_file, unclear_program
from judge.finding.hand_ins import HandIn
from judge.finding.problems import Problems
from judge.model.errors import some
from judge.model.plan import PlanRow
from judge.model.problem import Problem
from judge.toolchain.entries import can_start, imported_by
from judge.toolchain.languages import Languages


class StudentsWork:
    def __init__(
        self, hand_in: HandIn, problems: Problems, languages: Languages, declared: Mapping[str, str]
    ) -> None:
        """`declared` has the teacher's word on which file answers a problem."""
        self._hand_in, self._problems, self._languages = hand_in, problems, languages
        self._paths = hand_in.paths
        self._declared = {problem: hand_in.find(file) for problem, file in declared.items()}
        kept = [name for name, item in hand_in.files.items() if item.kind in ("file", "unreadable")]
        self._named = {name: self._find_problem(name) for name in kept}
        """The problem that each file names, if any."""

    def plan(self) -> tuple[list[PlanRow], list[Job]]:
        hand_in, files = self._hand_in, offered(self._paths)
        by_problem = self._files_by_problem()
        rows, jobs = {}, []
        for problem in self._problems.counting:
            entries = self._declared.get(problem) or self._candidates(problem, by_problem[problem])
            if len(entries) > MOST_CANDIDATES:
                reason = f"the hand-in has more than {MOST_CANDIDATES} separate programs, which is the limit"
                rows[entries[0]] = unclear_program(hand_in, entries[0], reason, problem)
            elif entries:
                candidates = []
                for name in entries:
                    label = hand_in.label_of(name, self._languages)
                    candidates.append(Candidate(label, source_of(name, self._paths[name], files)))
                    reason = "the assignment names it" if self._declared.get(problem) else "it can start"
                    rows[name] = hand_in.entry_row(name, label, reason, problem)
                jobs.append(Job(problem, candidates))
        answered = {job.problem for job in jobs}
        parts = set[str]()
        if by_problem[""]:
            parts = parts.union(*(imported_by(name, self._paths, self._languages) for name in rows))
        for name in hand_in.files:
            if name not in rows:
                rows[name] = self._row_of_other(name, answered, is_imported=name in parts)
        return list(rows.values()), jobs

    def _find_problem(self, name: str) -> str:
        problems, item = self._problems, self._hand_in.files[name]
        counting = problems.counting
        if problems.forced:
            return problems.forced
        if item.problem:
            return counting.in_name(item.problem)
        if len(names := list(counting)) == 1:
            return names[0]
        if named := counting.in_comment(item.path) or counting.in_name(posixpath.basename(name)):
            return named
        loaded = filter(None, map(problems.sound, counting))
        # An editor may have added an ending, as in leap.py.txt.
        forms = name, posixpath.splitext(name)[0]
        declaring = [each.name for each in loaded if any(is_declared_entry(each, form) for form in forms)]
        above = os.path.basename(os.path.abspath(item.root))
        folders = [above, self._hand_in.title, *item.parts[:-1], *name.split("/")[:-1]]
        return declaring[0] if len(declaring) == 1 else counting.in_path(folders)

    def _files_by_problem(self) -> dict[str, dict[str, str]]:
        problem_of = {name: self._named[name] for name in self._paths}
        unnamed = [name for name in problem_of if not (problem_of[name] or self._hand_in.files[name].problem)]
        for name in likeliest(filter(self._may_be_program, unnamed), self._languages):
            problem_of[name] = problem_by_use(name, self._paths, self._named, self._languages)
        for problem, names in self._declared.items():
            problem_of |= dict.fromkeys(names, problem)
        by_problem: dict[str, dict[str, str]] = defaultdict(dict)
        for name, problem in problem_of.items():
            by_problem[problem][name] = self._paths[name]
        return by_problem

    def _candidates(self, problem: str, paths: Mapping[str, str]) -> list[str]:
        # A broken problem gives its judge error to any source.
        loaded = self._problems.sound(problem) or Problem(problem, self._problems.folders[problem], "", ())
        return candidates_among(loaded, paths, self._languages)

    def _may_be_program(self, name: str) -> bool:
        problems = map(self._problems.sound, self._problems.counting)
        return any(can_start(problem, name, self._paths[name], self._languages) for problem in problems)

    def _right_name(self, problem: str, ending: str) -> str:
        loaded = self._problems.sound(problem)
        return " or ".join(loaded.entries if loaded else ()) or fold(problem) + ending

    def _row_of_other(self, name: str, answered: set[str], is_imported: bool) -> PlanRow:
        hand_in, item = self._hand_in, self._hand_in.files[name]
        if item.kind in ("left out", "empty folder"):
            return hand_in.row(name, "left out", item.reason)
        problem, is_source = self._named[name], self._languages.of_file(name)
        counting = self._problems.counting
        if item.kind == "unreadable":
            return unclear_file(hand_in, name, item.reason, problem)
        if problem and problem not in answered:
            loaded = self._problems.sound(problem)
            if is_source and loaded and loaded.entries:
                return unclear_program(hand_in, name, f"there is no {' or '.join(loaded.entries)}", problem)
            is_chosen = len(list(counting)) > 1 and not self._problems.forced
            if not is_source and (is_chosen or counting.in_name(posixpath.basename(name))):
                return unclear_file(hand_in, name, no_source(name, self._languages.usual_endings), problem)
        if not problem and not is_imported and self._may_be_program(name):
            names = some([self._right_name(each, posixpath.splitext(name)[1]) for each in counting])
            return unclear_program(hand_in, name, f"{name} is named for no problem; the names are {names}")
        if answered:
            return hand_in.row(name, "part", "a program may use it", problem)
        return hand_in.row(name, "unused", "there is no program to use it")
