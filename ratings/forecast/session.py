"""A rated session, reduced to what a forecast reads."""

from collections.abc import Sequence
from typing import NamedTuple

Sides = Sequence[Sequence[int]]
"""The player ids of each side. No side is empty, and no player is there twice."""


class Session(NamedTuple):
    game: int
    at: int  # Microseconds since 1970.
    scoring: str
    sides: Sides
    points: Sequence[float]  # One per side. Higher is better, and minus infinity walked out.
    won: Sequence[bool] = ()  # One per side. Points cannot tell it: they know of no tie-break, guest or bot.
