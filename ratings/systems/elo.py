"""Generalized Elo: everyone pays into a pot of K points by their strength, and takes from it by their score."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.messages import gettext_noop
from matches.results import WALKED_OUT
from ratings.systems import base
from ratings.systems.base import Contender, Parameter, Points, Sides, Step


@dataclass(frozen=True)
class GeneralizedElo(base.System):
    name = "elo"
    label = gettext_noop("Generalized Elo")
    summary = gettext_noop(
        "Made for tables of any size. The margin counts with three or more players, and the changes sum to zero."
    )
    formula = gettext_noop(
        "The entry fee is K × E and the earnings are K × S. A weight multiplies K, and a team splits both equally."
    )
    parameters = (
        Parameter("k", gettext_noop("Pot, K"), gettext_noop("The points at stake in each session."), 1, 100),
        base.D,
        Parameter(
            "w",
            gettext_noop("Win reward, W"),
            gettext_noop("Above 1 the winner takes more of the pot; below 1 it is shared more evenly."),
            0.1,
            5,
            0.1,
        ),
        base.START,
    )
    takes_weights = True

    k: float = 32
    d: float = 400
    w: float = 1

    def rate(self, sides: Sides, points: Points, at: int = 0, weight: float = 1) -> list[Step]:
        pot = self.k * weight
        steps: list[Step] = []
        for side, expected, share in zip(sides, self._expected(sides), self._shares(points)):
            stake = pot / len(side)
            fee, earned = stake * expected, stake * share
            for member in side:
                steps.append((member.rating + (earned - fee), fee, earned, None, None))
        return steps

    def working(self, sides: Sides, points: Points, at: int = 0) -> dict[str, list[float]]:
        return {
            gettext_noop("Expected share, E"): self._expected(sides),
            gettext_noop("Actual share, S"): self._shares(points),
        }

    def chance(self, one: Sequence[Contender], rival: Sequence[Contender], at: int = 0) -> float:
        return base.expectations([one, rival], self.d)[0]

    def _expected(self, sides: Sides) -> list[float]:
        return base.expectations(sides, self.d, 2 / (len(sides) * (len(sides) - 1)))

    def _shares(self, points: Points) -> list[float]:
        low, high = min(points), max(points)
        if low == WALKED_OUT:
            stayed = iter(self._shares([own for own in points if own != WALKED_OUT]))
            return [0.0 if own == WALKED_OUT else next(stayed) for own in points]
        if low == high:
            return [1 / len(points)] * len(points)
        # Scaled to at most 1 first, so that no power overflows or vanishes.
        spread, w = high - low, self.w
        margins = [((own - low) / spread) ** w for own in points]
        total = sum(margins)
        return [margin / total for margin in margins]
