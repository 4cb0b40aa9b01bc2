"""Three programs that share no method must agree. PLUG_BOARDS=3000 makes the sample a thorough one."""

import os
import re

import pytest
import yaml

BOARDS = int(os.environ.get("PLUG_BOARDS", "120"))
LOOP_SIZES = [(2, 2), (2, 5), (3, 3), (3, 4), (4, 3), (4, 4), (3, 6), (6, 3), (4, 5), (5, 4)]
SMALL_SIZES = {
    "formula1": LOOP_SIZES,
    "eat_trees": [*LOOP_SIZES, (1, 4), (3, 1)],
    "circle": [*LOOP_SIZES, (1, 1), (1, 4), (3, 1)],
    "bzoj1187": LOOP_SIZES[:-2],
    "bzoj3753": [(1, 1), (1, 6), (5, 1), (2, 2), (2, 5), (4, 2), (3, 3), (3, 4), (4, 3)],
}


@pytest.mark.slow
def test_reference_brute_force_and_textbook_agree_on_small_boards(programs):
    sizes = SMALL_SIZES[programs.name]
    options = ["--boards", 2] if programs.name == "eat_trees" else []
    answers = set()
    for seed in range(BOARDS):
        text = programs.generate(seed, "--size", *sizes[seed % len(sizes)], *options)
        answer = programs.brute(text)
        assert (programs.reference(text), programs.textbook(text)) == (answer, answer), text
        answers.add(answer)
    assert len(answers) > 5


@pytest.mark.slow
def test_reference_and_textbook_agree_on_middling_boards(programs, monkeypatch):
    monkeypatch.setenv("JUDGE_SIZE", "55")
    for seed in range(BOARDS // 6):
        text = programs.generate(seed)
        assert programs.reference(text) == programs.textbook(text), text


def test_each_case_has_the_answer_of_the_reference(programs):
    inputs = sorted(programs.folder.glob("cases/*.in"))
    assert 20 <= len(inputs) <= 40
    for path in inputs:
        assert programs.reference(path.read_text()) == path.with_suffix(".out").read_text(), path


@pytest.mark.slow
def test_generated_cases_are_reproduced(programs):
    recipes = yaml.safe_load((programs.folder / "problem.yaml").read_bytes())["generate"]
    assert recipes
    for name, command in recipes.items():
        stored = (programs.folder / "cases" / f"{name}.in").read_bytes()
        assert programs.generate(*command.split()[1:]).encode() == stored, name


@pytest.mark.slow
def test_generated_boards_seldom_have_a_trivial_answer(programs, monkeypatch):
    monkeypatch.setenv("JUDGE_SIZE", "70")
    lines = [line for seed in range(25) for line in programs.reference(programs.generate(seed)).splitlines()]
    trivial = [line for line in lines if re.search(r"^[01]$|are [01] ways|GFW", line)]
    assert len(trivial) < len(lines) / 3


@pytest.mark.parametrize("seed", range(5))
def test_the_smallest_judge_size_gives_tiny_boards(programs, monkeypatch, seed):
    monkeypatch.setenv("JUDGE_SIZE", "1")
    text = programs.generate(seed)
    assert len(text.splitlines()) <= 7
    assert programs.reference(text) == programs.brute(text)
