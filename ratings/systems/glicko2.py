"""Glicko-2 (Mark Glickman), with one session as one rating period for those in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, log, pi, sqrt, tanh

from core.messages import gettext_noop
from ratings.systems import base
from ratings.systems.base import Contender, Parameter, Points, Sides, Step

SCALE = 173.7178
IDLE_PERIOD = 30 * base.DAY
# Without these three limits, random results at a large table overflow within a few hundred sessions.
MAX_DEVIATION = 350
MAX_VOLATILITY = 0.1
MIN_CHANCE = 1e-6
TOLERANCE = 1e-6


@dataclass(frozen=True)
class Glicko2(base.System):
    name = "glicko2"
    label = gettext_noop("Glicko-2")
    summary = gettext_noop(
        "Each rating has a deviation that says how sure it is. Newcomers and those back from a break move fast, "
        "regulars slowly. Only who beat whom counts."
    )
    formula = gettext_noop(
        "The entry fee is the expected result, and the earnings are the actual result, each × the player's new "
        "deviation² ÷ 173.7. Results against rivals with unsure ratings count for less."
    )
    parameters = (
        Parameter(
            "tau", gettext_noop("Tau"), gettext_noop("How fast surprising results raise volatility."), 0.2, 1.2, 0.1
        ),
        base.START,
    )
    reads = ("deviation", "volatility")

    start: float = 1500
    tau: float = 0.5

    def newcomer(self, rating: float | None = None) -> Contender:
        return Contender(super().newcomer(rating).rating, MAX_DEVIATION, 0.06)

    def deviation(self, player: Contender, at: int) -> float:
        return min(SCALE * sqrt(_variance(player, at)), MAX_DEVIATION)

    def rate(self, sides: Sides, points: Points, at: int = 0, weight: float = 1) -> list[Step]:
        steps: list[Step] = []
        for side, (expected, actual, information) in zip(sides, _sums(sides, points, at)):
            for member in side:
                variance = _variance(member, at)
                volatility = self._volatility(member.volatility or 0, variance, 1 / information, actual - expected)
                variance = min(1 / (1 / (variance + volatility**2) + information), (MAX_DEVIATION / SCALE) ** 2)
                fee, earned = SCALE * variance * expected, SCALE * variance * actual
                steps.append((member.rating + (earned - fee), fee, earned, SCALE * sqrt(variance), volatility))
        return steps

    def working(self, sides: Sides, points: Points, at: int = 0) -> dict[str, list[float]]:
        expected, actual, _information = zip(*_sums(sides, points, at))
        return {
            gettext_noop("Deviation before"): [SCALE * sqrt(_side_variance(side, at)) for side in sides],
            gettext_noop("Expected result"): list(expected),
            gettext_noop("Actual result"): list(actual),
        }

    def chance(self, one: Sequence[Contender], rival: Sequence[Contender], at: int = 0) -> float:
        trust = _trust(_side_variance(one, at) + _side_variance(rival, at))
        return _expectation(base.mean_rating(one) - base.mean_rating(rival), trust)

    def _volatility(self, volatility: float, variance: float, v: float, surprise: float) -> float:
        """Step 5 of the paper: find the root of f by the Illinois method."""
        origin, excess = log(volatility**2), (v * surprise) ** 2 - variance - v

        def f(x: float) -> float:
            e = exp(x)
            return e * (excess - e) / (2 * (variance + v + e) ** 2) - (x - origin) / self.tau**2

        a, b = origin, log(excess) if excess > 0 else origin - self.tau
        while excess <= 0 and f(b) < 0:
            b -= self.tau
        fa, fb = f(a), f(b)
        while abs(b - a) > TOLERANCE:
            c = a + (a - b) * fa / (fb - fa)
            fc = f(c)
            a, fa = (b, fb) if fc * fb <= 0 else (a, fa / 2)
            b, fb = c, fc
        return min(exp(a / 2), MAX_VOLATILITY)


def _variance(player: Contender, at: int) -> float:
    """The squared deviation on the paper's scale, grown by the time since the player's last session."""
    idle = 0 if player.at is None else max(0, at - player.at) // IDLE_PERIOD
    grown = ((player.deviation or 0) / SCALE) ** 2 + idle * (player.volatility or 0) ** 2
    return min(grown, (MAX_DEVIATION / SCALE) ** 2)


def _side_variance(side: Sequence[Contender], at: int) -> float:
    return sum([_variance(member, at) for member in side]) / len(side)


def _trust(variance: float) -> float:
    return 1 / sqrt(1 + 3 * variance / pi**2)


def _expectation(lead: float, trust: float) -> float:
    return min(max(0.5 + 0.5 * tanh(trust * lead / SCALE / 2), MIN_CHANCE), 1 - MIN_CHANCE)


def _sums(sides: Sides, points: Points, at: int) -> list[tuple[float, float, float]]:
    """For each side, summed over its rivals: the expected result, the actual result, and 1 / v."""
    table = [(base.mean_rating(side), _trust(_side_variance(side, at)), own) for side, own in zip(sides, points)]
    sums = []
    for i, (rating, _, own) in enumerate(table):
        expected = actual = information = 0.0
        for rival_rating, trust, rival_points in table[:i] + table[i + 1 :]:
            chance = _expectation(rating - rival_rating, trust)
            expected += trust * chance
            actual += trust * base.result(own, rival_points)
            information += trust**2 * chance * (1 - chance)
        sums.append((expected, actual, information))
    return sums
