"""The one set of constants that serves every club. `python -m benchmarks.forecast FOLDER --fit` refits them."""

from typing import NamedTuple


class Constants(NamedTuple):
    """Skill is measured in units of one session's luck. The larger a variance, the faster results move its belief."""

    skill_variance: float = 0.085
    """How much players differ in all games."""
    knack_variance: float = 0.013
    """How much better or worse a player may be at one game than at the rest."""
    relevance_variance: float = 1.1
    """How much games differ in the part that general skill plays."""
    practice: float = 1.6
    """The lead of endless practice at a game over none, until the club's results show otherwise."""
    practice_variance: float = 0.29
    """How much clubs differ in that lead."""
    practice_plays: float = 4.7
    """The number of plays of a game after which improvement slows."""
    debut: float = 0.3
    """The further handicap of someone's first session in the club. It fades over the next few."""
    company: float = 0.6
    """The share of the other players' mean skill that a newcomer at their table is assumed to have."""
    boldness: float = 1.07
    """The log-odds that a lead of one unit is worth, until the club's results show otherwise."""
    boldness_variance: float = 0.072
    """How much clubs differ in that worth."""
