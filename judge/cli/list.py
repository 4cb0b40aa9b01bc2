import sys
from argparse import ArgumentParser, Namespace

from judge.cli.dispatch import complain
from judge.cli.show import add_json, write_json
from judge.formats.loading import load_problem
from judge.formats.locating import problems_in_reach
from judge.model.errors import JudgeError
from judge.report.problems import problem_facts, problem_list
from judge.report.screen import Screen


def configure(parser: ArgumentParser) -> None:
    add_json(parser)


def run(options: Namespace) -> int:
    problems, errors = [], []
    for folder in problems_in_reach().values():
        try:
            problems.append(load_problem(folder))
        except (JudgeError, OSError) as error:
            errors.append(error)
    if options.json:
        write_json(options.json, {"problems": list(map(problem_facts, problems))})
    else:
        screen = Screen(sys.stdout)
        screen.print(problem_list(problems, screen.width))
    for each in errors:
        complain(each)
    return 2 if errors else 0
