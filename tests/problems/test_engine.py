"""The published counts are from the On-Line Encyclopedia of Integer Sequences, https://oeis.org."""

import random
from itertools import product

import pytest
from plugdp import BoardError, Cell, Count, CountModulo, Maximum, Side, Visit, many_loops, one_loop
from plugdp.frontier import Frontier
from plugdp.pruning import BalancedStates
from search import covers

# For each size: the Hamiltonian cycles (A003763, A222200) and the 2-factors (A222202, A222203).
OPEN_BOARDS = {
    (2, 2): (1, 1),
    (3, 4): (2, 3),
    (4, 4): (6, 18),
    (5, 6): (154, 1140),
    (6, 6): (1072, 13903),
    (7, 8): (301384, 13049563),
    (8, 8): (4638576, 360783593),
    (10, 10): (467260456608, 303872744726644),
    (11, 12): (14746957510647992, 54755153078468134960),
    (12, 12): (1076226888605605706, 8217125138015950451626),
    (12, 13): (53540340738182687296, 764291947227525464744293),
    (14, 14): (56126499620491437281263608, 7095967027221343377167292602835),
    (16, 16): (65882516522625836326159786165530572, 195081705501438193439250404333039349462635),
}
# Simple cycles on a square of points, by its side (A140517).
CYCLES = {1: 0, 2: 1, 3: 13, 4: 213, 5: 9349, 8: 603841648931, 12: 109331355810135629946698361371}


def filled(rows, columns, visit=Visit.MUST, **rule):
    return [[Cell(visit, **rule)] * columns] * rows


@pytest.fixture
def always_prune(monkeypatch):
    monkeypatch.setattr("plugdp.sweep.WORTH_PRUNING", 0)
    monkeypatch.setattr("plugdp.pruning.PIECE_STATES", 3)


@pytest.mark.parametrize("size", OPEN_BOARDS, ids=str)
def test_published_hamiltonian_cycles_and_two_factors(size):
    assert (one_loop(filled(*size), Count()), many_loops(filled(*size), Count())) == OPEN_BOARDS[size]


@pytest.mark.parametrize("side", CYCLES)
def test_published_simple_cycles(side):
    assert one_loop(filled(side, side, Visit.MAY), Count()) == CYCLES[side]


@pytest.mark.slow
def test_counts_of_thousands_of_bits_are_exact():
    assert one_loop(filled(3, 4000), Count()) == 2**1999
    assert many_loops(filled(2000, 3), Count()) == 3**999


@pytest.mark.parametrize("modulus", [1, 2, 123456791, 2**55 - 1, 2**55])
def test_a_count_modulo_is_the_exact_count_reduced(modulus):
    board = filled(30, 9, Visit.MAY)
    for loops in one_loop, many_loops:
        assert loops(board, CountModulo(modulus)) == loops(board, Count()) % modulus


@pytest.mark.parametrize("modulus", [0, 2**55 + 1])
def test_a_modulus_that_could_overflow_is_refused(modulus):
    with pytest.raises(ValueError, match="modulus"):
        CountModulo(modulus)


def test_a_maximum_is_exact_up_to_its_limit_and_refused_beyond():
    largest = 2**59 - 1
    assert one_loop(filled(2, 2, gain_visited=-largest), Maximum()) == -4 * largest
    assert one_loop(filled(1, 4, gain_visited=largest), Maximum()) is None
    with pytest.raises(BoardError, match="too large"):
        one_loop(filled(2, 2, gain_visited=largest + 1), Maximum())


@pytest.mark.parametrize(
    ("loops", "side"), [(one_loop, 19), (one_loop, 500), (many_loops, 25), (many_loops, 64)]
)
def test_a_board_too_wide_for_memory_is_refused(loops, side):
    with pytest.raises(BoardError, match=f"too wide: {side} x {side}"):
        loops(filled(side, side), Count())


@pytest.mark.parametrize("board", [[], [[]], [*filled(1, 2), *filled(1, 3)], filled(2, 2, gain_inside=1)])
def test_a_board_that_cannot_be_counted_is_refused(board):
    with pytest.raises(BoardError):
        one_loop(board, Count())


def drawings(cells):
    """The number of loops and the gain of each drawing that obeys the cells."""
    choices = {Visit.MUST: [True], Visit.MAY: [True, False], Visit.NEVER: [False]}
    for chosen in product(*(choices[cell.visit] for cell in cells.values())):
        visited = {point for point, taken in zip(cells, chosen, strict=True) if taken}
        for loops in covers(visited):
            upright = [
                min(a, b)
                for loop in loops
                for a, b in zip(loop, loop[1:] + loop[:1], strict=True)
                if a[1] == b[1]
            ]
            inside = {(r, c): sum(row == r and column <= c for row, column in upright) % 2 for r, c in cells}
            if all(cell.side != (Side.OUTSIDE if inside[p] else Side.INSIDE) for p, cell in cells.items()):
                gains = (
                    cell.gain_visited * (p in visited) + cell.gain_inside * inside[p]
                    for p, cell in cells.items()
                )
                yield len(loops), sum(gains)


@pytest.mark.parametrize(
    ("weights", "least_solvable"), [([6, 12, 1], 100), ([6, 0, 1], 30)], ids=["optional cells", "pruned"]
)
@pytest.mark.slow
def test_any_mix_of_rules_agrees_with_a_search(always_prune, weights, least_solvable):
    dice = random.Random(1)
    solvable = 0
    for _ in range(300):
        rows, columns = dice.choice([(3, 4), (4, 3), (2, 5), (3, 3)])
        rules = [
            [
                Cell(*dice.choices(list(Visit), weights), *dice.choices(list(Side), [1, 1, 18]))
                for _ in range(columns)
            ]
            for _ in range(rows)
        ]
        board = [[Cell(*cell[:2], dice.randint(-9, 9), dice.randint(-9, 9)) for cell in row] for row in rules]
        found = list(drawings({(r, c): board[r][c] for r in range(rows) for c in range(columns)}))
        for loops, gains in (one_loop, [g for n, g in found if n == 1]), (many_loops, [g for _, g in found]):
            assert (loops(rules, Count()), loops(board, Maximum())) == (
                len(gains),
                max(gains, default=None),
            ), board
        solvable += bool(found)
    assert solvable > least_solvable


@pytest.mark.slow
def test_pruning_changes_no_answer(programs, monkeypatch):
    boards = [programs.generate(seed) for seed in range(12)]
    answers = [programs.reference(board) for board in boards]
    monkeypatch.setattr("plugdp.sweep.WORTH_PRUNING", 0)
    assert [programs.reference(board) for board in boards] == answers


def test_pruned_counts_of_many_digits_are_exact(always_prune):
    assert one_loop(filled(3, 400), Count()) == 2**199
    assert many_loops(filled(200, 3), Count()) == 3**99


def test_pruning_may_leave_no_state(always_prune):
    chessboard = [[Cell([Visit.MUST, Visit.NEVER][(r + c) % 2]) for c in range(6)] for r in range(6)]
    for loops in one_loop, many_loops:
        assert loops(chessboard, Count()) == loops(chessboard, CountModulo(7)) == 0
        assert loops(chessboard, Maximum()) is None


@pytest.mark.parametrize(("spare_bytes", "reused"), [(0, False), (10**6, True)])
def test_a_pruned_step_is_saved_for_later_rows_if_there_is_room(spare_bytes, reused):
    frontier = Frontier(8, paired=True)
    states = BalancedStates(frontier, [Visit.MUST] * 64, spare_bytes)
    steps = [states.step(index) for index in range(64)]
    assert (steps[3] is steps[59]) == reused
    assert max(step.size for step in steps) < 0.6 * frontier.size
