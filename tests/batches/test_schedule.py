"""Which cases run, and that the result does not depend on how the work is spread."""

import json
import random
import signal
from fractions import Fraction
from pathlib import Path

import psutil
import pytest
from harness import eventually, needs

from judge.judging.schedule import Schedule
from judge.model.problem import Case
from judge.model.results import CaseResult
from judge.model.scoring import Group, Slot, score_cases
from judge.model.verdict import Verdict


def random_groups(dice, names):
    groups = []
    for number in range(dice.randint(1, 3)):
        slots = tuple(Slot(name, Fraction(10)) for name in dice.sample(names, dice.randint(1, len(names))))
        groups.append(Group(f"g{number}", slots, Fraction(10), dice.choice(["min", "min", "sum"])))
    return Group("", (*(Slot(name, Fraction(0)) for name in names), *groups), None)


def scheduled(dice, results, root, fail_fast, workers):
    """Cases end in a random order, and a worker may give back the tail of what it took."""
    cases = [Case(result.name, Path(), None, sample=result.sample) for result in results]
    schedule = Schedule(cases, root, fail_fast, True)
    running = []
    while not schedule.is_finished:
        while len(running) < workers and (taken := schedule.take(dice.randint(1, workers))):
            running.append(taken)
        if running:
            taken = running.pop(dice.randrange(len(running)))
            count = dice.randint(1, len(taken))
            schedule.give_back(taken[count:])
            for position in taken[:count]:
                schedule.record(position, results[position])
    return schedule.results()


def test_leaving_cases_out_changes_no_score_and_does_not_depend_on_the_workers():
    left_out = 0
    for seed in range(400):
        dice = random.Random(seed)
        names = [str(number) for number in range(dice.randint(1, 12))]
        results = [CaseResult(name, Verdict(dice.choice(["AC", "AC", "TLE", "TLE", "WA"]))) for name in names]
        results = [result._replace(sample=dice.random() < 0.2) for result in results]
        root, fail_fast = dice.choice([None, random_groups(dice, names)]), seed % 5 == 0
        alone = scheduled(dice, results, root, fail_fast, 1)
        assert scheduled(dice, results, root, fail_fast, 4) == alone, seed
        if not fail_fast:
            assert all(result in alone for result in results if result.sample), seed
            left_out += len(results) - len(alone)
            assert score_cases(root, alone, alone == results)[:2] == score_cases(root, results)[:2], seed
    assert left_out > 100


MANY = 520
ECHO = '#include <stdio.h>\n#include <time.h>\nint main() { int n; scanf("%%d", &n); %s printf("%%d", n); }'


@pytest.fixture
def many_cases(cli):
    cli.write({f"p/{number}.{ending}": f"{number}\n" for number in range(MANY) for ending in ("in", "out")})


@needs("gcc")
@pytest.mark.slow
def test_a_large_batch_gives_the_same_results_in_forks(cli, many_cases):
    faults = "if (n == 7) return 1; if (n % 100 == 99) n++; while (n == 300 && clock() < 240000);"
    cli.write({"s/a.c": ECHO % faults, "p/problem.yaml": "limits: {time: 200ms}"})

    def graded(*args):
        done = cli("grade", "s", "--problem", "./p", "--all", "--json", "-", *args, status=1)
        return [
            (case["name"], case["verdict"], case["message"], case["digest"], case.get("evidence"))
            for case in json.loads(done.stdout)["results"][0]["cases"]
        ]

    forked = graded("-j2")
    assert [verdict for _, verdict, *_ in forked if verdict != "AC"] == [
        "RE",
        "WA",
        "WA",
        "TLE",
        "TLE",
        "WA",
        "WA",
    ]
    assert forked == graded("-j1", "--no-cache")


@needs("gcc")
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_forks_and_their_programs_end_with_the_judge(cli, many_cases, ending):
    cli.write({"a.c": "#include <unistd.h>\nint main() { sleep(20); }"})
    with cli.start("run", "./p", "a.c", "-j2", "--time-limit", "20s") as running:

        def family():
            members = psutil.Process(running.pid).children(recursive=True)
            return members if sum(map(is_the_program, members)) == 2 else None

        members = eventually(family)
        assert sum(member.cmdline() == psutil.Process(running.pid).cmdline() for member in members) == 2
        running.send_signal(ending)
    eventually(lambda: not any(map(is_alive, members)), 10)


def is_the_program(process):
    try:
        return process.name() == "program"
    except psutil.Error:
        return False


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


@needs("gcc")
def test_a_program_is_never_charged_its_spawner_s_memory(cli):
    """With more jobs than cores, many a sample falls between the spawner's vfork and the exec."""
    cli.write({f"p/{number}.{ending}": f"{number}\n" for number in range(150) for ending in ("in", "out")})
    cli.write({"a.c": ECHO % ""})
    assert cli.verdict("./p", "a.c", "-j12", "--memory-limit=5MiB") == "AC"
