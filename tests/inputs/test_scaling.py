"""Inputs of a chosen size are valid, whatever the description."""

import pytest
from inputs.descriptions import FORMATS, SPECS, describe, describe_format

from judge.inputs.generate.extremes import Habit
from judge.inputs.generate.scaling import Scaling


@pytest.mark.parametrize("name", [*SPECS, *FORMATS])
def test_scaled_inputs_are_valid(name):
    description = describe(SPECS[name]) if name in SPECS else describe_format(name, "200")
    scaling = Scaling(description.items)
    made = [scaling.generate(min(size, scaling.largest), Habit.UNIFORM) for size in (1, 8, 30)]
    assert any(made)
    for _, data in filter(None, made):
        description.validate(data)
