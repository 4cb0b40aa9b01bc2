"""Luogu's config.yml, which gives limits and points to the files of a flat folder."""

from judge.files.names import list_folder
from judge.files.yaml_nodes import Keys, Node
from judge.formats.cases import find_cases
from judge.formats.common import Combine, file_in, read_points, share_out, sum_of_groups
from judge.formats.folder import ProblemFolder
from judge.model.errors import JudgeError
from judge.model.limits import MIB, Limits, parse_size, parse_time
from judge.model.problem import FOREIGN_RULES, Case, Comparison, Problem, ProtocolProgram
from judge.model.scoring import FULL_SCORE, Group, Slot, best_score
from judge.model.source import Source

_KEYS = ("timeLimit", "memoryLimit", "score", "subtaskId", "isPretest")
_USUAL = Limits(1.0, 256 * MIB)


def load(folder: ProblemFolder) -> Problem:
    data, config = folder.testdata, folder.config
    problem = Problem(folder.name, folder.path, "luogu", (), FOREIGN_RULES)
    files = {path.name.lower(): path for path in list_folder(data)}
    if library := files.get("interactive_lib.cpp"):
        raise JudgeError(f"{library}: Luogu's interactive libraries are not supported")
    if not (checker := files.get("checker.cpp")):
        problem = problem._replace(checkers=(Comparison("layout"),))
    elif b"registerInteraction" in checker.read_bytes():
        problem = problem._replace(checkers=(), interactor=ProtocolProgram(Source(checker), "testlib"))
    else:
        problem = problem._replace(checkers=(ProtocolProgram(Source(checker), "testlib"),))

    stated = {file_in(data, name, node.error): node.mapping(_KEYS) for name, node in config.mapping().items()}
    settings: dict[Case, Keys] = {}
    for case in find_cases(data):
        keys = stated.pop(case.input, Keys())
        if case.answer:
            keys |= stated.pop(case.answer, Keys())
        elif not problem.interactor:
            raise case.no_answer()
        time_s = keys.parse("timeLimit", lambda text: parse_time(text, "ms"), _USUAL.time_s)
        memory_bytes = keys.parse("memoryLimit", lambda text: parse_size(text, "k"), _USUAL.memory_bytes)
        settings[case._replace(time_s=time_s, memory_bytes=memory_bytes)] = keys
    if stated:
        raise config.error(f"'{min(stated).name}' is neither the input nor the answer of a case")
    limits = Limits(
        max((case.time_s or 0 for case in settings), default=_USUAL.time_s),
        max((case.memory_bytes or 0 for case in settings), default=_USUAL.memory_bytes),
    )
    return problem._replace(cases=tuple(settings), limits=limits, groups=_subtasks(folder, settings))


def _subtasks(folder: ProblemFolder, settings: dict[Case, Keys]) -> Group:
    points = share_out(FULL_SCORE, [keys.read("score", read_points, None) for keys in settings.values()])
    members: dict[int, list[Slot]] = {}
    for (case, keys), worth in zip(settings.items(), points, strict=True):
        members.setdefault(keys.read("subtaskId", Node.integer, 0), []).append(Slot(case.name, worth))
    # How a subtask adds up is set on the site. Setters who take the minimum give each case its whole score.
    minimums = sum(best_score(slots, "min") or 0 for slots in members.values())
    combine: Combine = "sum"
    rule = "the sum of its cases"
    if sum(points) > FULL_SCORE and minimums == FULL_SCORE:
        combine, rule = "min", "its lowest case, since that makes 100 points in all"
    groups = []
    for number, slots in sorted(members.items()):
        groups.append(Group(f"subtask {number}", tuple(slots), best_score(slots, combine), combine))
    if len(groups) > 1 or combine == "min":
        folder.notes.append(f"config.yml cannot say how subtasks are scored; each earns {rule}")
    return sum_of_groups(groups, folder.config.error)
