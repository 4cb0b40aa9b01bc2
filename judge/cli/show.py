from argparse import ArgumentParser, Namespace

from judge.api.problems import show
from judge.cli.options import add_problem, add_running, keywords
from judge.cli.outputs import Outputs, add_json
from judge.report.problems import case_facts, print_cases, print_problem, problem_facts, statement_text


def configure(parser: ArgumentParser) -> None:
    add_problem(parser)
    parser.add_argument("--case", action="append", default=[], metavar="NAME", help="show this case")
    add_json(parser)
    add_running(parser)


def run(options: Namespace) -> int:
    outputs = Outputs(options)
    problem = show(options.problem, cases=options.case, **keywords(show, options))
    if options.json and options.case:
        outputs.write_json("show", {"problem": problem.name, "cases": list(map(case_facts, problem.cases))})
    elif options.json:
        outputs.write_json(
            "show", {"problem": problem_facts(problem) | {"statement": statement_text(problem)}}
        )
    elif options.case:
        print_cases(problem, outputs.screen)
    else:
        print_problem(problem, outputs.screen)
    return 0
