"""Options reach the API by their names, so a keyword that is renamed must not leave its option idle."""

import re
import shlex
from argparse import ArgumentParser
from importlib import import_module

import pytest
from harness import ROOT

import judge
from judge.api.arguments import keyword_names
from judge.cli.commands import COMMANDS
from judge.cli.dispatch import command_parser

FUNCTIONS = {"try": "try_input", "list": "list_problems"}
READ_BY_OUTPUTS = {"json", "junit", "csv", "html", "gradescope", "feedback"}


@pytest.mark.parametrize("command", sorted(set(COMMANDS) - {"completion"}))
def test_every_option_is_a_keyword_or_is_read_by_its_command(command):
    parser = ArgumentParser(add_help=False)
    import_module(f"judge.cli.{command}").configure(parser)
    keywords = keyword_names(getattr(judge, FUNCTIONS.get(command, command)))
    read = re.findall(r"options\.(\w+)", (ROOT / f"judge/cli/{command}.py").read_text())
    known = {*keywords, *(f"no_{name}" for name in keywords), *read, *READ_BY_OUTPUTS}
    assert {action.dest for action in parser._actions} - known == set()


@pytest.mark.parametrize("command", COMMANDS)
def test_the_help_of_each_command_has_examples_that_parse(command):
    parser = command_parser(command)
    examples = re.split(r"\nexamples?:\n", parser.format_help())[1].splitlines()
    assert examples
    for example in examples:
        assert len(example) <= 80
        parser.parse_intermixed_args(shlex.split(re.search(rf"judge {command}\b([^#|)]*)", example)[1]))


def test_the_help_lists_each_command_under_who_needs_it(cli):
    groups = re.findall(r"^For (.*):\n((?:  .*\n)+)", cli("--help").stdout, re.M)
    names = {who: re.findall(r"^  (\w+)", rows, re.M) for who, rows in groups}
    assert names["teachers and CI"] == ["grade", "merge"]
    assert [name for own in names.values() for name in own] == list(COMMANDS)
