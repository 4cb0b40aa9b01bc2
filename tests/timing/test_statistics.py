"""The statistics, on seeded, made-up measurements."""

from math import log2
from random import Random

import pytest

from judge.model.growth import Point
from judge.model.limits import MIB
from judge.timing.curves import growth_of
from judge.timing.ratios import comparison, confirmed_slowdown, ratio_of


def noisy_rounds(random, ratio, noise, taken):
    """The machine's speed drifts, each run has noise of its own, and one run in 30 is far off."""
    while True:
        taken.append(1)
        speed = random.uniform(1, 1.5)
        yield [
            time * speed * random.lognormvariate(0, noise) * (1.5 if random.random() < 1 / 30 else 1)
            for time in (1, ratio)
        ]


def alarms(ratio, noise, trials):
    random, taken = Random(1), []
    found = [confirmed_slowdown(noisy_rounds(random, ratio, noise, taken), 1.05) for _ in range(trials)]
    return sum(map(bool, found)), len(taken) / trials


@pytest.mark.parametrize("noise", [0.01, 0.03, 0.12])
def test_a_harmless_edit_seldom_fails(noise):
    assert alarms(1, noise, 600)[0] <= 3


def test_a_harmless_edit_costs_few_rounds():
    assert alarms(1, 0.02, 200)[1] < 7


def test_a_slowdown_is_caught():
    assert alarms(1.12, 0.03, 200)[0] >= 190


def test_noise_in_the_first_rounds_alone_fails_nothing():
    assert confirmed_slowdown(iter([(1, 2)] * 3 + [(1, 1)] * 50), 1.2) is None
    assert confirmed_slowdown(iter([(1, 2)] * 50), 1.2).value == pytest.approx(2)


@pytest.mark.parametrize(("ratio", "words"), [(1, "cannot tell"), (1.5, "slower"), (0.6, "faster")])
def test_the_bounds_hold_the_true_ratio(ratio, words):
    rounds = noisy_rounds(Random(2), ratio, 0.05, [])
    found = [ratio_of(*zip(*(next(rounds) for _ in range(12)), strict=True)) for _ in range(200)]
    assert sum(each.low < ratio < each.high for each in found) >= 195
    assert sum(comparison(each) == words for each in found) >= 190


def measured(work, sizes, start_s, random, noise=0.02):
    """The last size takes a second."""
    times = [(start_s + work(size) / work(sizes[-1])) * random.lognormvariate(0, noise) for size in sizes]
    return [Point(size, time, 8 * MIB + 4000 * size) for size, time in zip(sizes, times, strict=True)]


@pytest.mark.parametrize("start_s", [0.001, 0.08])
@pytest.mark.parametrize(
    ("work", "power", "name"),
    [
        (lambda n: n, 1, "n or n log n"),
        (lambda n: n * log2(n + 1), 1.1, "n or n log n"),
        (lambda n: n * n + 50 * n, 2, "n²"),
        (lambda n: n**3, 3, "n³"),
    ],
)
def test_growth_is_found_and_never_misnamed(work, power, name, start_s):
    random, sizes = Random(3), [1, *(round(8000 / 2 ** (step / power)) for step in range(7, -1, -1))]
    found = [growth_of(measured(work, sizes, start_s, random), "n", 50_000) for _ in range(10)]
    assert {each.name for each in found} - {""} == {name}
    for each in found:
        assert each.exponent == pytest.approx(power, abs=0.3)
        assert 0.5 < each.predicted_s * work(8000) / work(50_000) < 2
        assert each.predicted_bytes == pytest.approx(8 * MIB + 4000 * 50_000, rel=0.05)


def test_a_warm_up_is_not_taken_for_growth():
    sizes = [1, 250, 1000, 2500, 7500, 15_000, 24_000]
    reading = [Point(n, 0.08 + 0.3 * (n / 30_000) ** 0.4, MIB) for n in sizes]
    assert growth_of(reading, "n", 10**6) is None
    working = [each._replace(time_s=each.time_s + (each.size / 24_000) ** 2) for each in reading]
    assert growth_of(working, "n", 10**6).exponent == pytest.approx(2, abs=0.2)


def test_a_half_step_is_named_only_where_nothing_warms_up():
    """These are the times of a quadratic Java program, whose loop got faster as it ran."""
    times = {1: 0.044, 256: 0.054, 1024: 0.079, 4096: 0.18, 9011: 0.405, 17_045: 0.952, 22_378: 1.472}
    growth = growth_of([Point(size, time, MIB) for size, time in times.items()], "n", 10**5)
    assert growth.name == "" and growth.exponent < 1.7
    points = measured(lambda n: n**1.5, [1, 1000, 2000, 4000, 8000], 0.001, Random(8))
    assert growth_of(points, "n", 10**5).name == "n√n"


def test_a_power_between_two_classes_has_no_name():
    growth = growth_of(measured(lambda n: n**2.5, [1, 100, 140, 200, 280], 0.001, Random(4)), "n", 1000)
    assert (growth.name, round(growth.exponent, 1)) == ("", 2.5)


def test_a_high_power_is_not_exponential():
    growth = growth_of(measured(lambda n: n**6, [1, 33, 38, 44, 50, 57, 65], 0.001, Random(7)), "n", 100)
    assert (growth.name, round(growth.exponent)) == ("", 6) and 7 < growth.predicted_s < 26


def test_exponential_growth():
    points = measured(lambda n: 2**n, [1, 16, 17, 18, 19, 20], 0.001, Random(5))
    growth = growth_of(points, "n", 30)
    assert growth.name == "exponential" and 500 < growth.predicted_s < 2000
    assert growth_of(points, "n", 10**18).predicted_s < float("inf")


def test_even_times_predict_nothing():
    points = measured(lambda n: 1, [1, 10, 100, 1000], 0, Random(6))
    assert growth_of(points, "n", 5000) is None
    assert growth_of(points, "n", 1000).exponent is None
