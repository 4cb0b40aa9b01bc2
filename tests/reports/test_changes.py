"""What counts as worse, on results that a quick run does not give."""

import random
from fractions import Fraction

import pytest

from judge.model.limits import Limits
from judge.model.results import BatchResult, CaseResult
from judge.model.verdict import Verdict
from judge.regression.baseline import Baseline


def compared(folder, before, after):
    Baseline(folder / "b.json", update=True).apply(BatchResult(tuple(before)))
    return Baseline(folder / "b.json", update=False).apply(BatchResult(tuple(after)))


@pytest.mark.parametrize(("tenths", "passes"), [(9, True), (1, False)])
def test_a_near_miss_excuses_only_its_own_points(batches, tmp_path, tenths, passes):
    def result(first, tenths, score):
        cases = (first, CaseResult("b", Verdict.WA, share=Fraction(tenths, 10)))
        return [batches.result("s", "p", "WA", score, cases=cases, digest="same")]

    before = result(CaseResult("a", Verdict.AC, time_s=1.8, digest="a"), 9, 91)
    after = result(CaseResult("a", Verdict.TLE, time_s=2.2, digest="a"), tenths, 9 * tenths)
    assert compared(tmp_path, before, after).passed is passes


@pytest.mark.parametrize(
    ("solution", "case", "limit", "passes"),
    [("s", "c", 2, True), ("edited", "c", 2, False), ("s", "edited", 2, False), ("s", "c", 1.6, False)],
)
def test_only_noise_is_excused(batches, tmp_path, solution, case, limit, passes):
    near = CaseResult("a", Verdict.AC, time_s=1.8, digest="c")
    over = CaseResult("a", Verdict.TLE, time_s=2.2, limits=Limits(limit), digest=case)
    before = [batches.result("s", "p", cases=(near,), digest="s")]
    after = [batches.result("s", "p", "TLE", cases=(over,), digest=solution)]
    assert compared(tmp_path, before, after).passed is passes


def test_taking_over_another_solution_s_content_is_no_removal(batches, tmp_path):
    before = [batches.result("s01", "p", "WA", digest="x"), batches.result("s02", "p", digest="y")]
    after = [batches.result("s01", "p", digest="y"), batches.result("s02", "p", digest="z")]
    assert {change.kind for change in compared(tmp_path, before, after).changes} == {"better"}


@pytest.mark.parametrize("seed", range(20))
def test_any_renaming_passes_and_any_removal_fails(batches, tmp_path, seed):
    dice = random.Random(seed)
    verdicts = [dice.choices([Verdict.AC, Verdict.WA], k=4) for _ in range(4)]

    def named_at_random(letters="abcde", solutions=4, cases=4):
        problem, authors, names = dice.choice("pq"), dice.sample(letters, 4), dice.sample("12345", 4)
        for at in range(solutions):
            own = tuple(CaseResult(names[n], verdicts[at][n], digest=f"case {n}") for n in range(cases))
            yield batches.result(authors[at], problem, "WA", cases=own, digest=f"solution {at}")

    assert compared(tmp_path, named_at_random("vwxyz"), named_at_random()).changes == ()
    assert not compared(tmp_path, named_at_random("vwxyz"), named_at_random(solutions=3)).passed
    assert not compared(tmp_path, named_at_random("vwxyz"), named_at_random(cases=3)).passed


def test_a_slowdown_names_the_earlier_time(batches, tmp_path):
    before, after = (
        [batches.result("s", "p", cases=(CaseResult("1", Verdict.AC, time),))] for time in (0.0012, 0.25)
    )
    (change,) = compared(tmp_path, before, after).changes
    assert change.message == "takes 250 ms; the slowest case took about 1 ms"
