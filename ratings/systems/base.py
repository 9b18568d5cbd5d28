"""The interface that every rating system has, and the arithmetic that they share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from math import log, tanh
from typing import ClassVar, NamedTuple

from core.messages import gettext_noop

DAY = 86_400_000_000
"""Moments are whole microseconds since 1970."""

MAX_RATING = 10_000
"""How far from zero a rating that someone types may be."""

HALF_LN_10 = log(10) / 2


@dataclass(slots=True)
class Contender:
    """All that a ladder knows of one player at one moment."""

    rating: float
    deviation: float | None = None
    volatility: float | None = None
    sessions: int = 0
    wins: int = 0
    at: int | None = None  # Their latest session.
    adult_at: int | None = None  # When a junior turns 18.

    def is_junior(self, at: int) -> bool:
        return self.adult_at is not None and at < self.adult_at


Sides = Sequence[Sequence[Contender]]
Points = Sequence[float]
"""One per side. Higher is better, and minus infinity walked out."""

Step = tuple[float, float, float, float | None, float | None]
"""What a session does to one player: new rating, entry fee, earned, new deviation, new volatility."""


class Parameter(NamedTuple):
    """A setting of a system. Its default is that of the system's field with the same name."""

    name: str
    label: str
    help: str
    low: float
    high: float
    step: float = 1


START = Parameter("start", gettext_noop("Starting rating"), gettext_noop("Where every newcomer begins."), 0, 5000)
D = Parameter(
    "d",
    gettext_noop("Spread, D"),
    gettext_noop("The lead that makes someone ten times as likely to finish ahead as behind."),
    100,
    1200,
    10,
)


@dataclass(frozen=True)
class System(ABC):
    name: ClassVar[str]
    label: ClassVar[str]
    summary: ClassVar[str]
    formula: ClassVar[str]
    """How the columns of `working` become the entry fee and the earnings."""
    parameters: ClassVar[tuple[Parameter, ...]]
    reads: ClassVar[tuple[str, ...]] = ()
    """What the calculator asks besides a rating: `sessions`, `junior`, `deviation`, `volatility`, `walked_out`."""
    takes_weights: ClassVar[bool] = False

    start: float = 1000

    def settings(self) -> list[tuple[str, float]]:
        """The label and value of each parameter that is set."""
        return [(each.label, value) for each in self.parameters if (value := getattr(self, each.name)) is not None]

    def newcomer(self, rating: float | None = None) -> Contender:
        return Contender(self.start if rating is None else rating)

    def deviation(self, player: Contender, at: int) -> float | None:
        """The deviation with which a player enters a session."""
        return player.deviation

    @abstractmethod
    def rate(self, sides: Sides, points: Points, at: int = 0, weight: float = 1) -> list[Step]:
        """A step for each member of each side, in order. The contenders are left as they are."""

    @abstractmethod
    def working(self, sides: Sides, points: Points, at: int = 0) -> dict[str, list[float]]:
        """The figures on the way to `rate`'s answer: labelled columns with a value for each side."""

    def chance(self, one: Sequence[Contender], rival: Sequence[Contender], at: int = 0) -> float | None:
        """The chance that one side finishes ahead of another, or None if the system states none."""
        return None


def mean_rating(side: Sequence[Contender]) -> float:
    return side[0].rating if len(side) == 1 else sum(member.rating for member in side) / len(side)


def expectations(sides: Sides, d: float, unit: float = 1) -> list[float]:
    """For each side, how many of its rivals it is expected to finish ahead of, times `unit`.

    The chance 1 / (1 + 10^(-lead / d)) is written as (1 + tanh) / 2, which no lead can overflow.
    """
    scale, half = HALF_LN_10 / d, unit / 2
    even = half * (len(sides) - 1)
    levels: list[float] = []
    totals: list[float] = []
    for side in sides:
        level, total = mean_rating(side) * scale, even
        for rival, other in enumerate(levels):
            edge = half * tanh(level - other)
            total += edge
            totals[rival] -= edge
        levels.append(level)
        totals.append(total)
    return totals


def result(own: float, rival: float) -> float:
    return 1.0 if own > rival else 0.5 if own == rival else 0.0


def mean_results(points: Points) -> list[float]:
    """For each side, the mean over its rivals of 1 for more points, 0.5 for equal and 0 for fewer."""
    return [(sum([result(own, rival) for rival in points]) - 0.5) / (len(points) - 1) for own in points]
