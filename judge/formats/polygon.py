"""A package made by Codeforces' Polygon: problem.xml and the files that it names."""

import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from judge.files.yaml_files import read_document
from judge.files.yaml_nodes import Node
from judge.formats.cases import MOST_CASES
from judge.formats.common import (
    CPP_STANDARDS,
    file_in,
    find_statement,
    path_in,
    standard_checker,
    sum_of_groups,
)
from judge.formats.folder import ProblemFolder
from judge.model.errors import JudgeError
from judge.model.expectation import Expectation, KnownSolution
from judge.model.limits import MIB, Limits, parse_size, parse_time
from judge.model.problem import (
    FOREIGN_RULES,
    Authoring,
    Case,
    Checker,
    Comparison,
    NamedFiles,
    Problem,
    ProtocolProgram,
    Recipe,
    Validator,
)
from judge.model.scoring import Group, Slot
from judge.model.source import Source
from judge.model.verdict import Verdict
from judge.toolchain.languages import Languages

LARGEST_XML = 16 * MIB
_PYTHON2 = ("python.2", "python.pypy2")
_AC, _WA, _TLE, _MLE = (frozenset({Verdict(name)}) for name in ("AC", "WA", "TLE", "MLE"))
_TAGS = {
    **dict.fromkeys(("main", "accepted"), Expectation(verdict=_AC)),
    **dict.fromkeys(("wrong-answer", "presentation-error"), Expectation(required=_WA)),
    "time-limit-exceeded": Expectation(required=_TLE),
    "memory-limit-exceeded": Expectation(required=_MLE),
    "time-limit-exceeded-or-accepted": Expectation(permitted=_TLE | _AC),
    "time-limit-exceeded-or-memory-limit-exceeded": Expectation(required=_TLE | _MLE),
    "rejected": Expectation(required=_WA | _TLE | _MLE | {Verdict.RE, Verdict.OLE}),
}


def load(folder: ProblemFolder) -> Problem:
    return _Package(folder).problem()


class _Package:
    def __init__(self, folder: ProblemFolder) -> None:
        self._folder = folder
        self._file = folder.entries["problem.xml"]
        self._error = Node(str(self._file), 0, None).error
        self._root = self._read()
        self._languages = Languages()

    def problem(self) -> Problem:
        judging = self._part(self._root, "judging")
        if judging.get("run-count", "1") != "1":
            raise self._error("running a solution twice (run-count) is not supported")
        is_alone = len(judging.findall("testset")) == 1
        testset = self._part(judging, "testset" if is_alone else "testset[@name='tests']")
        others = [each.get("name", "") for each in judging.findall("testset") if each is not testset]
        self._folder.note("testsets that are not judged", others)
        tests = self._tests(testset)
        groups = self._groups(testset, tests)
        graders, languages = self._graders()
        calls = tuple(self._generator_calls(tests))
        authoring = self._solutions(languages)._replace(validators=self._validators(), generator_calls=calls)
        titles = {name.get("language"): name.get("value", "") for name in self._root.findall("names/name")}
        statements = [self._path(each.get("path", "")) for each in self._root.findall("statements/statement")]
        time_s = self._value(testset, "time-limit").parse(lambda text: parse_time(text, "ms"))
        memory_bytes = self._value(testset, "memory-limit").parse(lambda text: parse_size(text, "b"))
        protocol = "testlib points" if groups else "testlib"
        if judging.get("treat-points-from-checker-as-percent") == "true":
            protocol = "testlib percent"
        problem = Problem(
            name=self._folder.name,
            folder=self._folder.path,
            format="polygon",
            rules=FOREIGN_RULES._replace(interactor_makes_answers=True),
            cases=tuple(self._cases(testset, tests)),
            title=titles.get("english") or next(iter(titles.values()), ""),
            statement=find_statement(filter(Path.is_file, statements)),
            limits=Limits(time_s, memory_bytes, 256 * MIB),
            checkers=tuple(self._checker(each, protocol) for each in self._root.findall("assets/checker")),
            languages=languages,
            solution_files=graders,
            groups=groups,
            authoring=authoring,
        )
        if (holder := self._root.find("assets/interactor")) is not None:
            return problem._replace(interactor=ProtocolProgram(self._needed(holder), protocol))
        names = [judging.get(key, "").strip() for key in ("input-file", "output-file")]
        files = NamedFiles(*(None if name in ("", "stdin", "stdout") else name for name in names))
        checkers = problem.checkers or (Comparison("tokens"),)
        return problem._replace(checkers=checkers, files=files.checked(self._error))

    def _read(self) -> Element:
        try:
            return fromstring(read_document(self._file, LARGEST_XML).lstrip())
        except DefusedXmlException:
            raise self._error("XML entities are refused; remove the DOCTYPE") from None
        except (ParseError, LookupError, ValueError) as error:
            raise self._error(f"not valid XML: {error}") from None

    def _part(self, parent: Element, tag: str) -> Element:
        if (found := parent.find(tag)) is None:
            raise self._error(f"<{parent.tag}> has no <{tag}>, as that of a Polygon package would")
        return found

    def _value(self, parent: Element, tag: str) -> Node:
        return Node(f"{self._file}: <{tag}>", 0, self._part(parent, tag).text or "")

    def _path(self, name: str) -> Path:
        return path_in(self._folder.path, name, self._error)

    def _tests(self, testset: Element) -> dict[str, Element]:
        """Returns each <test> by the name of its case. A package may give only their count."""
        listed = testset.findall("tests/test")
        count = len(listed) or self._value(testset, "test-count").parse(int)
        if count > MOST_CASES:
            raise self._error(f"more than {MOST_CASES:,} tests, which is the limit")
        tests = {}
        for number, test in enumerate(listed or [Element("test")] * count, 1):
            tests[f"sample-{number:02}" if test.get("sample") == "true" else f"{number:02}"] = test
        return tests

    def _cases(self, testset: Element, tests: dict[str, Element]) -> Iterator[Case]:
        inputs = self._value(testset, "input-path-pattern").parse(_pattern)
        answers = self._value(testset, "answer-path-pattern").parse(_pattern)
        for number, (name, test) in enumerate(tests.items(), 1):
            given, answer = self._path(inputs % number), self._path(answers % number)
            args = ["--testset", testset.get("name", "tests")]
            if group := test.get("group"):
                args += ["--group", group]
            yield Case(
                name,
                given,
                answer if answer.is_file() else None,
                validator_args={"*": tuple(args)},
                recipe=None if given.is_file() else self._recipe(name, inputs % number, test),
                sample=test.get("sample") == "true",
            )

    def _generator_calls(self, tests: dict[str, Element]) -> Iterator[Recipe]:
        for name, test in tests.items():
            with suppress(JudgeError):  # It was typed, or a full package does without its generator.
                yield self._recipe(name, "", test)

    def _recipe(self, name: str, missing: str, test: Element) -> Recipe:
        if test.get("from-file"):
            reason = "a generator that writes several files is not supported; download the full package"
            raise self._error(f"{missing} is missing, and {reason}")
        # Only double quotes group words there.
        words = [word.replace('"', "") for word in re.findall(r'(?:"[^"]*"|\S)+', test.get("cmd", ""))]
        if not words:
            raise self._error(f"{missing} is missing, and has no command that generates it")
        stem, *args = words
        for executable in self._root.findall("files/executables/executable"):
            if Path(self._name(executable)).stem == stem.removesuffix(".exe"):
                return Recipe(name, self._needed(executable), tuple(args))
        raise self._error(f"{missing} is missing, and so is its generator '{stem}'")

    def _groups(self, testset: Element, tests: dict[str, Element]) -> Group | None:
        stated = {group.get("name", ""): group for group in testset.findall("groups/group")}
        if not any(map(self._points, (*tests.values(), *stated.values()))):
            return None
        members: dict[str, list[Slot]] = {name: [] for name in stated}
        for case, test in tests.items():
            members.setdefault(test.get("group", ""), []).append(Slot(case, self._points(test)))
        loose = members.pop("", [])
        groups = []
        for name, slots in members.items():
            group = stated.get(name, Element("group"))
            needs = tuple(each.get("group", "") for each in group.findall("dependencies/dependency"))
            total = sum((slot.points for slot in slots), Fraction(0))
            policy = Node(f"{self._file}: points-policy", 0, group.get("points-policy", "each-test"))
            if policy.choice(("each-test", "complete-group")) == "each-test":
                groups.append(Group(name, tuple(slots), total, "sum", needs))
            else:
                total = self._points(group) or total
                slots = [slot._replace(points=total) for slot in slots]
                groups.append(Group(name, tuple(slots), total, "min", needs))
        return sum_of_groups(groups, self._error, loose)

    def _points(self, element: Element) -> Fraction:
        return Node(f"{self._file}: points", 0, element.get("points", "").strip() or "0").fraction()

    def _name(self, holder: Element) -> str:
        """A holder is an element such as <solution> or <checker>, which holds a <source>."""
        return self._part(holder, "source").get("path", "")

    def _with_language(self, holder: Element) -> str:
        kind = self._part(holder, "source").get("type", "")
        return f"{self._name(holder)} ({'Python 2' if kind.startswith(_PYTHON2) else kind})"

    def _source(self, holder: Element) -> Source | None:
        """Returns None if its language is not one that we have."""
        path = file_in(self._folder.path, self._name(holder), self._error)
        kind = self._part(holder, "source").get("type", "")
        language = self._languages.of_file(path.name)
        if not language or kind.startswith(_PYTHON2):
            return None
        if by_type := re.match(r"(?:python\.)?(pypy|cpp)", kind):
            language = self._languages.named(by_type[1])
        standard = kind.rpartition("g++")[2]
        flags = (f"-std=gnu++{standard}",) if standard in CPP_STANDARDS else ()
        return Source(path, language.name, with_neighbours=holder.tag != "solution", flags=flags)

    def _needed(self, holder: Element) -> Source:
        if source := self._source(holder):
            return source
        raise self._error(f"the language of {self._with_language(holder)} is not supported")

    def _checker(self, checker: Element, protocol: str) -> Checker:
        if checker.get("type", "testlib") != "testlib":
            raise self._error(f"a checker of the type '{checker.get('type')}' is not supported")
        standard = re.fullmatch(r"std::(.+?)(?:\.cpp)?", checker.get("name", ""))
        is_shipped = checker.find("source") is not None and self._path(self._name(checker)).is_file()
        if standard and not is_shipped:
            return standard_checker(standard[1], self._error)
        return ProtocolProgram(self._needed(checker), protocol)

    def _validators(self) -> tuple[Validator, ...]:
        holders = self._root.findall("assets//validator")
        sources = {self._with_language(holder): self._source(holder) for holder in holders}
        lacking = [name for name, source in sources.items() if not source]
        self._folder.note("validators not run, for want of their language", lacking)
        return tuple(Validator(source, frozenset({0})) for source in sources.values() if source)

    def _solutions(self, languages: frozenset[str] | None) -> Authoring:
        """The main one is the reference."""
        known, reference, lacking, untagged, missing = [], None, [], [], []
        for holder in self._root.findall("assets/solutions/solution"):
            name, tag = self._name(holder), holder.get("tag", "")
            if tag not in _TAGS:
                untagged.append(f"{name} ({tag})")
            elif not self._path(name).is_file():
                missing.append(name)
            elif not (source := self._source(holder)) or (languages and source.language not in languages):
                lacking.append(self._with_language(holder))
            else:
                known.append(KnownSolution.expecting(name, source, _TAGS[tag]))
                if tag == "main":
                    reference = source
        self._folder.note("solutions not judged, for want of their language", lacking)
        self._folder.note("solutions not judged, because of their tag", untagged)
        self._folder.note("solutions that are missing", missing)
        return Authoring(reference=reference, known_solutions=tuple(known))

    def _graders(self) -> tuple[dict[str, tuple[Path, ...]], frozenset[str] | None]:
        """Returns the files that are built with each solution, and the only languages that can be judged."""
        files: dict[str, tuple[Path, ...]] = {}
        unsupported = []
        for resource in self._root.findall("files/resources/file"):
            if resource.find("assets/asset[@name='solution']") is None:
                continue
            name = resource.get("path", "")
            kinds = re.findall(r"(?:^|;)\s*(cpp|c|java)(?![a-z])", resource.get("for-types", ""))
            if not kinds or resource.find("stages/stage[@name='run']") is not None:
                unsupported.append(name)
                continue
            for kind in dict.fromkeys(kinds):
                files[kind] = (*files.get(kind, ()), file_in(self._folder.path, name, self._error))
        if unsupported and not files:
            raise self._error(f"files for solutions such as {unsupported[0]} are not supported")
        self._folder.note("graders not supported, so that their languages are refused", unsupported)
        return files, frozenset(files) if unsupported else None


def _pattern(text: str) -> str:
    if not re.fullmatch(r"[^%]*%(0?[1-9])?d[^%]*", text.strip()):
        raise ValueError(f"'{text}' is not a pattern such as tests/%02d")
    return text.strip()
