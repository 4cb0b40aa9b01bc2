from argparse import ArgumentParser, Namespace

from judge.api.problems import list_problems
from judge.cli.dispatch import complain
from judge.cli.outputs import Outputs, add_json
from judge.report.problems import problem_facts, problem_list


def configure(parser: ArgumentParser) -> None:
    add_json(parser)


def run(options: Namespace) -> int:
    outputs = Outputs(options)
    problems, errors = list_problems()
    outputs.write_json("list", {"problems": list(map(problem_facts, problems))})
    if not options.json:
        outputs.screen.print(problem_list(problems, outputs.screen.width))
    for error in errors:
        complain(error)
    return 2 if errors else 0
