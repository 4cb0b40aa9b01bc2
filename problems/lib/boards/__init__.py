"""What the generators share: their options, their dice, and boards that have a solution."""

from .dice import Dice
from .options import Options
from .planting import plant_loops, plant_squares

__all__ = ["Dice", "Options", "plant_loops", "plant_squares"]
