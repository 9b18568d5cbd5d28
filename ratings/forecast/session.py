"""A rated session, reduced to what a forecast reads."""

from collections.abc import Sequence
from typing import NamedTuple

from matches.results import Verdict

Sides = Sequence[Sequence[int]]
"""The player ids of each side. No side is empty, and no player is there twice."""


class Session(NamedTuple):
    game: int
    at: int  # Microseconds since 1970.
    scoring: str
    sides: Sides
    points: Sequence[float]  # One per side. Higher is better, and minus infinity walked out.

    @classmethod
    def from_verdict(cls, game: int, at: int, verdict: Verdict) -> "Session":
        """An unrated verdict gives a session without sides, from which nothing is learned."""
        rated = [(side.players, side.points) for side in verdict.sides if side.points is not None]
        return cls(game, at, verdict.scoring, [players for players, _ in rated], [points for _, points in rated])
