"""What stood out in a span of moments."""

from operator import itemgetter
from typing import Any

from django.db.models import Exists, OuterRef

from players.models import Player
from ratings.models import Odds, Result
from ratings.queries import best_scores_around, changes_before
from ratings.rulebook import OVERALL, Rulebook

OUTSIDERS = 0.8
"""Winners with more than this much of an even share of the chances surprised nobody."""


def counts(span: range) -> tuple[int, int]:
    """How many sessions there were, and how many people played."""
    results = Result.objects.during(span)
    return results.filter(seat=0).count(), Player.objects.filter(Exists(results.filter(player=OuterRef("pk")))).count()


def biggest_climber(span: range) -> tuple[int, float] | None:
    """The player whose overall rating rose most, and by how much."""
    before, after = (
        {row.player: row.rating for row in changes_before(OVERALL, (at, 0))} for at in (span.start, span.stop)
    )
    newcomers = Rulebook().contenders(OVERALL, after.keys() - before.keys())
    before |= {player: state.rating for player, state in newcomers.items()}
    rises = {player: rating - before[player] for player, rating in sorted(after.items()) if rating > before[player]}
    return max(rises.items(), key=itemgetter(1), default=None)


def biggest_upset(span: range) -> Odds | None:
    """Of the sessions whose odds are stored, the one whose winners were least likely, if they were outsiders."""
    return Odds.objects.during(span).filter(surprise__lte=OUTSIDERS).order_by("surprise").first()


def records_broken(span: range) -> list[Any]:
    """The `game`'s name, the `player` and the `score`, wherever the best by the span's end beat an earlier one."""
    return sorted(row for row in best_scores_around(span) if row.before not in (None, row.score))
