"""What stood out in a span of moments."""

from core.queries import query
from matches.records import LOWEST
from ratings.models import Odds
from ratings.queries import changes_before
from ratings.rulebook import OVERALL, Rulebook

OUTSIDERS = 0.8
"""Winners with more than this much of an even share of the chances surprised nobody."""


def counts(span: range) -> tuple[int, int]:
    """How many sessions there were, and how many people played."""
    during = "FROM ratings_result WHERE at >= %s AND at < %s"
    sql = f"""SELECT (SELECT COUNT(*) {during} AND seat = 0),
                     (SELECT COUNT(*) FROM players_player p WHERE EXISTS (SELECT 1 {during} AND player = p.id))"""
    return query(sql, *[span.start, span.stop] * 2)[0]


def biggest_climber(span: range) -> tuple[int, float] | None:
    """The player whose overall rating rose most, and by how much."""
    before, after = ({row[1]: row[3] for row in changes_before(OVERALL, (at, 0))} for at in (span.start, span.stop))
    newcomers = Rulebook().contenders(OVERALL, after.keys() - before.keys(), {})
    before |= {player: state.rating for player, state in newcomers.items()}
    rises = [(player, rating - before[player]) for player, rating in sorted(after.items()) if rating > before[player]]
    return max(rises, key=lambda rise: rise[1], default=None)


def biggest_upset(span: range) -> Odds | None:
    """Of the sessions whose odds are stored, the one whose winners were least likely, if they were outsiders."""
    return (
        Odds.objects.filter(at__gte=span.start, at__lt=span.stop, surprise__lte=OUTSIDERS).order_by("surprise").first()
    )


def records_broken(span: range) -> list[tuple[str, int, float]]:
    """The game's name, the player and the score, wherever the best score by the span's end beat an earlier one."""

    def best(column: str, order: str) -> str:
        return f"""(SELECT {column} FROM ratings_result WHERE game = g.id AND score IS NOT NULL AND at + 0 < %s
                    ORDER BY {order}, at LIMIT 1)"""

    rows = []
    for order, games in (("score", "="), ("score DESC", "<>")):
        rows += query(
            f"""SELECT name, {best("player", order)}, {best("score", order)}, {best("score", order)} FROM matches_game g
                WHERE scoring {games} %s
                AND EXISTS (SELECT 1 FROM ratings_result WHERE game = g.id AND at >= %s AND at < %s)""",
            *(span.stop, span.stop, span.start, LOWEST, span.start, span.stop),
        )
    return sorted((game, player, new) for game, player, new, old in rows if old is not None and new != old)
