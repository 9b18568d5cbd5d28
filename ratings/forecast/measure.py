"""Gain: how much better than a coin toss a predictor foretells who finishes ahead of whom."""

from collections.abc import Iterable, Iterator, Sequence
from math import inf, log2, sqrt
from statistics import fmean, stdev
from typing import NamedTuple, Protocol

from ratings.forecast.session import Session, Sides

LEAST_CHANCE = 1e-9
"""A smaller chance counts as this, so that one false certainty costs much but not everything."""
MIN_SESSIONS = 30
"""With fewer, the standard error is itself too unsure to go by."""
CLEAR_ERRORS = 2
"""Luck alone puts a gain this many standard errors from 0 about one time in twenty."""


class Predictor(Protocol):
    def pair_chances(self, game: int, sides: Sides, at: int) -> list[list[float]]:
        """Row i, column j: the chance that side i finishes ahead of side j."""

    def learn(self, session: Session) -> None: ...


class Estimate(NamedTuple):
    gain: float
    error: float  # The standard error. Infinite with fewer than two sessions.
    sessions: int

    @property
    def clear(self) -> bool:
        """Whether the history is long enough to tell this from 0."""
        return self.sessions >= MIN_SESSIONS and abs(self.gain) > CLEAR_ERRORS * self.error


def replay(predictor: Predictor, sessions: Iterable[Session]) -> Iterator[list[float]]:
    """For each session that was not an all-round tie, the chance given beforehand to each pair's actual order."""
    for session in sessions:
        points = list(enumerate(session.points))
        if pairs := [(i, j) for i, own in points for j, rival in points if own > rival]:
            chances = predictor.pair_chances(session.game, session.sides, session.at)
            yield [max(chances[i][j], LEAST_CHANCE) for i, j in pairs]
        predictor.learn(session)


def session_gains(predictor: Predictor, sessions: Iterable[Session]) -> list[float]:
    """1000 × (1 − mean log2 loss) for each session that `replay` scores: 0 is a coin toss, and 1000 is perfect."""
    return [1000 * (1 + fmean(map(log2, chances))) for chances in replay(predictor, sessions)]


def estimate(gains: Sequence[float]) -> Estimate:
    count = len(gains)
    return Estimate(fmean(gains) if count else 0.0, stdev(gains) / sqrt(count) if count > 1 else inf, count)


def difference(gains: Sequence[float], rival_gains: Sequence[float]) -> Estimate:
    """One predictor's lead over another on the same sessions. Pairing them cancels the luck that they share."""
    return estimate([own - rival for own, rival in zip(gains, rival_gains, strict=True)])
