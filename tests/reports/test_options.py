"""Options reach the API by their names, so a keyword that is renamed must not leave its option idle."""

import re
from argparse import ArgumentParser
from importlib import import_module

import pytest
from harness import ROOT

import judge
from judge.api.arguments import keyword_names
from judge.cli.dispatch import COMMANDS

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
