"""Finding the programs in a hand-in: the file that each starts from, the files it needs, and its problem.

Every source is a candidate, and the linker says which files it needs. A candidate is dropped if it is a
part of another's program, or a leftover beside a better answer. The rest are the entries.
"""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from functools import cache
from pathlib import Path
from typing import NamedTuple

from judge.classroom.hand_ins import HandIn, Program
from judge.classroom.linking import Linker, folders_of
from judge.classroom.submission_names import ProblemNames
from judge.classroom.walking import Item
from judge.files.names import is_case_file, natural_key
from judge.toolchain.bundle import is_entry
from judge.toolchain.languages import Languages

_GENERATED = re.compile(r"(?:^|/)(?:CMakeFiles/|(?:module|package)-info\.java$)")
_ASIDE = re.compile(
    r"(?:^|/)(?:(?i:tests?|build|cmake-build[^/]*|out|target|obj|dist|scripts|tools|examples)/"
    r"|(?:(?i:tests?_[^/]*|[^/]*_tests?)|[^/]+Tests?|conftest|setup|__init__)\.\w+$)"
)
_TEST = re.compile(r"(?i)(?:^|/)tests?/")
_MOST_OF_ONE_HAND_IN = 200
_LIBRARIES = ("include", "lib")
_NOT_CODE = re.compile(r"(?i)\.(?:md|pdf|tex|html|png|jpg|json|ya?ml|csv|xml|docx?|odt|class|o|iml|h|hpp)$")


class Rules(NamedTuple):
    languages: Languages
    problems: ProblemNames
    forced: str | None
    has_driver: Callable[[str], bool]
    """Tells whether a problem brings its own `main`."""
    assigned: Collection[str]
    is_enrolled: Callable[[str], bool]
    """Tells whether a roster has a student of this name."""


class ProgramFinder:
    def __init__(self, hand_in: HandIn, rules: Rules) -> None:
        self._hand_in, self._files = hand_in, hand_in.files
        self._rules, self._languages, self._problems = rules, rules.languages, rules.problems
        self._aside = {
            name for name, item in self._files.items() if item.kind != "given file" and is_aside(name)
        }
        paths = {name: item.path for name, item in self._files.items() if item.is_file}
        self._linker = Linker(paths, self._languages, self._aside)
        self._sources = [name for name in paths if self._linker.language(name)]
        self._mains = {name for name in self._sources if is_entry(name, self._languages)}
        self._main_folders = Counter(map(posixpath.dirname, self._mains))
        self._comment = cache(lambda name: self._problems.in_comment(Path(self._files[name].path)))
        self._needs: dict[str, list[str]] = {}

    def programs(self) -> list[Program]:
        entries = self._of_student() if self._hand_in.account else self._of_nobody()
        programs = [self._program(name) for name in entries]
        programs += self._not_sources(programs)
        # A copy of some library in a hand-in must not hold up the class.
        if self._hand_in.is_stated and len(programs) > _MOST_OF_ONE_HAND_IN:
            first = programs[0]
            fault = f"the hand-in has more than {_MOST_OF_ONE_HAND_IN} separate programs, which is the limit"
            return [first._replace(files={first.name: first.entry._replace(kind="unreadable", fault=fault)})]
        return programs

    def _named(self, name: str) -> str | None:
        """Gives the problem that the file itself names."""
        return self._comment(name) or self._problems.in_name(posixpath.basename(name))

    def _problem(self, name: str) -> str | None:
        if self._rules.forced:
            return self._rules.forced
        if self._hand_in.problem:
            return self._problems.in_name(self._hand_in.problem)
        item = self._files[name]
        way = (*item.root.hints, *item.parts, *name.split("/"))
        if problem := self._named(name) or self._problems.in_path(way):
            return problem
        used = self._needs.get(name, ())
        among_used = {self._named(each) for each in used if self._linker.language(each)} - {None}
        return among_used.pop() if len(among_used) == 1 else None

    def _of_nobody(self) -> list[str]:
        """A source stands alone, since the others may be anyone's. Only `main.*` leads others."""
        left_out = set()
        for main in sorted(self._mains, key=lambda name: (name.count("/"), name)):
            if main not in left_out:
                self._needs[main] = self._with_data(main)
                left_out.update(self._needs[main][1:])
                project = self._linker.project(main)
                for name in self._linker.below(project):
                    if is_aside(name.removeprefix(project)) and not self._named(name):
                        left_out.add(name)
        return [name for name in self._sources if name not in left_out]

    def _of_student(self) -> list[str]:
        candidates = self._candidates()
        if len(candidates) > 1:  # Ranking reads the files, and most hand-ins have just one.
            candidates.sort(key=self._rank)
        users: dict[str, list[str]] = defaultdict(list)
        for name in candidates:
            if name not in users or self._named(name) or name in self._mains:
                self._needs[name] = self._with_data(name)
                for used in self._needs[name][1:]:
                    users[used].append(name)
        entries = [name for name in self._needs if not any(self._leads(each, name) for each in users[name])]
        if len(entries) < 2:
            return entries or list(self._needs)[:1]
        by_place = defaultdict(list)
        for name in entries:
            by_place[self._place(name)].append(name)
        return [name for name in entries if not self._is_leftover(name, by_place[self._place(name)])]

    def _candidates(self) -> list[str]:
        """Tests and build folders count only where nothing else answers their problem."""
        candidates = [name for name in self._sources if name not in self._aside]
        aside = [name for name in self._sources if name in self._aside and not _GENERATED.search(name)]
        if not aside:
            return candidates
        answered = {self._problem(name) for name in candidates}
        for name in aside:
            problem = self._problem(name)
            is_unanswered = problem not in answered if problem else not answered
            is_test = self._hand_in.is_stated and _TEST.search(name) and not self._named(name)
            if self._comment(name) or (is_unanswered and not is_test):
                candidates.append(name)
        return candidates

    def _rank(self, name: str) -> tuple[object, ...]:
        """The likelier entry comes first."""
        is_helper, is_main = not self._linker.can_start(name), name in self._mains
        return is_helper, not is_main, not self._named(name), name.count("/"), natural_key(name)

    def _with_data(self, entry: str) -> list[str]:
        needed = self._linker.needed_by(entry)
        if entry in self._mains:
            needed += [name for name in self._linker.opened_by(needed) if not self._named(name)]
        return needed

    def _leads(self, user: str, used: str) -> bool:
        """Tells whether a file that another uses is a mere part of that one's program."""
        if user in self._needs[used] and self._rank(used) < self._rank(user):
            return False
        if not self._named(used):
            return used not in self._mains or bool(self._named(user)) or user in self._mains
        is_started_by_user = self._linker.can_start(user) and not self._linker.can_start(used)
        return self._problem(user) == self._problem(used) and (user in self._mains or is_started_by_user)

    def _place(self, name: str) -> tuple[str, str | None]:
        """Entries with the same place lie side by side, and are for one problem."""
        project = self._linker.project(name)
        if self._problems.exactly(posixpath.basename(project)):
            project = posixpath.dirname(project)
        return project, self._problem(name)

    def _is_leftover(self, name: str, beside: list[str]) -> bool:
        if self._named(name) or self._files[name].kind == "given file":
            return False
        problem = self._problem(name)
        can_start = self._linker.can_start
        is_driven = bool(problem and self._rules.has_driver(problem))
        answers = [other for other in beside if problem and self._named(other) == problem]
        if name in self._mains:
            # An editor puts a `main.py` in a new project, and the student writes the answer beside it.
            return any(
                other not in self._needs[name] and (is_driven or can_start(other)) for other in answers
            )
        if can_start(name):
            return False
        # It is a helper that nothing uses, unless it may be what the driver calls.
        return bool(answers) or (not is_driven and any(map(can_start, beside)))

    def _program(self, name: str) -> Program:
        item = self._files[name]
        label = item.label
        # Baselines know a program that `main.*` leads by its folder.
        is_main = item.kind == "file" and is_entry(item.parts[-1], self._languages)
        if is_main and self._main_folders[posixpath.dirname(name)] == 1:
            label = item.label_at(len(item.parts) - 1)
        return Program(
            name,
            {each: self._files[each] for each in self._needs.get(name, [name])},
            label,
            self._problem(name),
            is_spare=any(folder in self._main_folders for folder in folders_of(name)),
            names_problem=name in self._mains or bool(self._named(name)),
            project=self._linker.project(name),
        )

    def _not_sources(self, programs: list[Program]) -> list[Program]:
        """Such as a damaged zip or `sum.pas`, where it is all that was handed in for its problem."""

        def place(name: str) -> str:
            return "" if self._hand_in.account else posixpath.dirname(name)

        answered = {(place(program.name), program.problem) for program in programs}
        used = {name for program in programs for name in program.files}
        found = []
        for name, item in self._files.items():
            if name in used or item.kind == "empty folder" or (item.is_file and self._linker.language(name)):
                continue
            problem, own_name = self._problem(name), posixpath.basename(name)
            if item.kind == "file":
                is_code = not (is_case_file(own_name) or _NOT_CODE.search(own_name))
                is_wanted = is_code and name not in self._aside and bool(self._problems.in_name(own_name))
                is_wanted = is_wanted and (place(name), problem) not in answered
            elif self._hand_in.account and item.kind == "unreadable":
                is_wanted = ("", problem) not in answered and bool(problem or not programs)
            else:
                is_wanted = not any(folder in self._main_folders for folder in folders_of(name)[:-1])
            if is_wanted:
                found.append(Program(name, {name: item}, item.label, problem))
        return found


def is_aside(name: str) -> bool:
    """Tells whether a file is a test, or lies in a folder such as `build`."""
    return bool(_ASIDE.search(name) or _GENERATED.search(name))


def adopt_packages(hand_ins: list[HandIn], rules: Rules) -> list[HandIn]:
    """Gives a `main.*` that has no owner the folders that it uses, which are then no students'."""
    languages = rules.languages

    def may_be_package(hand_in: HandIn) -> bool:
        sources = [posixpath.basename(name) for name in hand_in.files if languages.of_file(name)]
        has_answer = any(is_entry(name, languages) or rules.problems.in_name(name) for name in sources)
        return bool(hand_in.account) and not hand_in.is_stated and not has_answer

    adopted: set[Item] = set()
    for nobody in hand_ins:
        mains = [name for name, item in nobody.files.items() if item.is_file and is_entry(name, languages)]
        if nobody.account or not mains:
            continue
        root = nobody.files[mains[0]].root
        packages = list(filter(may_be_package, hand_ins))
        items = [item for each in (nobody, *packages) for item in each.files.values() if item.root == root]
        linker = Linker({item.place: item.path for item in items if item.is_file}, languages)
        used: set[str] = set()
        for main in mains:
            needed = linker.needed_by(main, only_named=True)
            used.update(needed, linker.opened_by(needed))
        for package in packages:
            files = {item.place: item for item in package.files.values() if item.root == root}
            folder = package.account.name if package.account else ""
            if used.intersection(files) or folder in _LIBRARIES or _ASIDE.search(f"{folder}/"):
                nobody.files.update(files)
                adopted.update(files.values())
    return [each for each in hand_ins if not each.account or not adopted.issuperset(each.files.values())]
