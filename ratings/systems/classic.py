"""Classic Elo, with each player's K taken from the chess tiers."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.messages import gettext_noop
from ratings.systems import base
from ratings.systems.base import Contender, Parameter, Points, Sides, Step

NEW_UNTIL_SESSIONS = 30
JUNIOR_UNTIL_RATING = 2300
MASTER_FROM_RATING = 2400


@dataclass(frozen=True)
class ClassicElo(base.System):
    name = "classic"
    label = gettext_noop("Classic Elo")
    summary = gettext_noop(
        "As in chess: only who beat whom counts. K is 40 for the first 30 sessions and for juniors below 2300, "
        "then 20, and 10 from 2400."
    )
    formula = gettext_noop(
        "The entry fee is the player's K × the expected result, and the earnings are K × the actual result. "
        "A weight multiplies K."
    )
    parameters = (
        Parameter("k", gettext_noop("Fixed K"), gettext_noop("Leave it empty to use the chess tiers."), 1, 100),
        base.D,
        base.START,
    )
    reads = ("sessions", "junior")
    takes_weights = True

    k: float | None = None
    d: float = 400

    def rate(self, sides: Sides, points: Points, at: int = 0, weight: float = 1) -> list[Step]:
        steps: list[Step] = []
        for side, expected, actual in zip(sides, self._expected(sides), base.mean_results(points)):
            for member in side:
                k = self._k(member, at) * weight
                steps.append((member.rating + k * (actual - expected), k * expected, k * actual, None, None))
        return steps

    def working(self, sides: Sides, points: Points, at: int = 0) -> dict[str, list[float]]:
        return {
            gettext_noop("K (a team's mean)"): [sum(self._k(one, at) for one in side) / len(side) for side in sides],
            gettext_noop("Expected result"): self._expected(sides),
            gettext_noop("Actual result"): base.mean_results(points),
        }

    def chance(self, one: Sequence[Contender], rival: Sequence[Contender], at: int = 0) -> float:
        return self._expected([one, rival])[0]

    def _expected(self, sides: Sides) -> list[float]:
        return base.expectations(sides, self.d, 1 / (len(sides) - 1))

    def _k(self, player: Contender, at: int) -> float:
        if self.k is not None:
            return self.k
        if player.sessions < NEW_UNTIL_SESSIONS or (player.is_junior(at) and player.rating < JUNIOR_UNTIL_RATING):
            return 40
        return 20 if player.rating < MASTER_FROM_RATING else 10
