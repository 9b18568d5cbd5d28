"""How a result is read: by how much each side did better than expected, in units of one session's luck."""

from collections.abc import Sequence
from math import hypot, sqrt, tanh
from statistics import median_high

from ratings.systems.base import result

SPREADS_KEPT = 8
"""A game's usual margin follows this many of its latest sessions, so it adapts to expansions and house rules."""
OUTLIER = 4
"""No session's spread counts as more than this many usual ones, so a mistyped score does little harm."""
ORDER_WORTH = 3.0
"""How far a place or an outcome moves beliefs. At 3, about as far as a typical score in that place."""


def ahead(log_odds: float) -> float:
    """Log-odds as a chance, in a form that cannot overflow."""
    return 0.5 + 0.5 * tanh(log_odds / 2)


def from_scores(scores: Sequence[float], expected: Sequence[float], spreads: list[float]) -> list[float]:
    """Measure the margins against the game's latest `spreads`, to which this session's is added."""
    centre = sum(scores) / len(scores)
    margins = [score - centre for score in scores]
    spread = hypot(*margins) / sqrt(len(scores) - 1)
    if not spread or min(scores) == max(scores):
        return [-level for level in expected]
    spreads[:] = [*spreads, spread][-SPREADS_KEPT:]
    ceiling = OUTLIER * median_high(spreads)
    usual = sum([min(past, ceiling) for past in spreads]) / len(spreads)
    scale = max(usual, spread / OUTLIER)
    return [margin / scale - level for margin, level in zip(margins, expected)]


def from_order(points: Sequence[float], expected: Sequence[float]) -> list[float]:
    """Compare the rivals beaten with the number expected, so that a win never counts against a heavy favourite."""
    sides = list(zip(points, expected))
    steepness = 4 / ORDER_WORTH  # Near even odds, a unit more of expected lead is then a unit less of surprise.
    return [
        ORDER_WORTH / len(sides) * sum([result(own, rival) - ahead(steepness * (level - bar)) for rival, bar in sides])
        for own, level in sides
    ]
