"""The ledger's SQL. Each of these is on a path where the ORM would miss the speed budget."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.db import connection

from core.moments import ALL_TIME, END
from core.queries import MAX_ID, id_list, query, stream
from matches import records as r
from ratings.replay import ChangeRow, Rated
from ratings.rulebook import Ladder

Position = tuple[int, int]
"""A place in the order of sessions: a moment, then a session's id."""

NOW: Position = (END, MAX_ID)
_ACTIVE = "EXISTS (SELECT 1 FROM ratings_result r WHERE r.player = p.id AND r.at >= %s AND r.at < %s)"

# Where a column has `+ 0`, that keeps SQLite from choosing a worse index.


def changes_before(
    ladder: Ladder,
    position: Position,
    players: Iterable[int],
    columns: Sequence[str] = ChangeRow._fields,
    count: int = 1,
) -> list[Any]:
    """Each player's last `count` changes before a position, by one index seek a player, in no order."""
    last = f"""FROM ratings_change x WHERE x.ladder = s.ladder AND x.player = s.player
               AND (x.at, x.session) < (%s, %s) ORDER BY x.at DESC, x.session DESC LIMIT {count:d}"""
    if connection.vendor == "sqlite":
        keys = f"(c.ladder, c.player, c.at, c.session) {'IN' if count > 1 else '='}"
        join = f"ratings_change c ON {keys} (SELECT x.ladder, x.player, x.at, x.session {last})"
    else:
        join = f"LATERAL (SELECT * {last}) c"
    selected = ", ".join(f"c.{name}" for name in columns)
    theirs = f"s.ladder = {ladder.key:d} AND s.player IN {id_list(players)}"
    return query(f"SELECT {selected} FROM ratings_standing s CROSS JOIN {join} WHERE {theirs}", *position)


def named_standings(ladder: Ladder, columns: Sequence[str]) -> list[Any]:
    joined = "ratings_standing JOIN players_player p ON p.id = player"
    return query(f"SELECT name, {', '.join(columns)} FROM {joined} WHERE ladder = %s", ladder.key)


def idle_players(players: list[int], span: range) -> set[int]:
    """Those of them who played nothing at all in a span."""
    sql = f"SELECT id FROM players_player p WHERE id IN {id_list(players)} AND NOT {_ACTIVE}"
    return {row.id for row in query(sql, span.start, span.stop)}


def rated_results(game: int = 0, span: range = ALL_TIME, *more: str) -> Iterator[Any]:
    """The rated results of a game (0: of all) in a span, in playing order: the columns of `Rated`, and any `more`."""
    return stream(f"SELECT {', '.join(Rated._fields + more)} {_rated(game, span)} ORDER BY at, session, seat")


def players_since(ladder: Ladder, since: int, span: range) -> set[int]:
    """Those whose stored ratings reach a moment, and those with results to rate in a span."""
    sql = f"""SELECT player FROM ratings_standing WHERE ladder = %s AND at >= %s
              UNION SELECT player + 0 {_rated(ladder.game, span)}"""
    return {row.player for row in query(sql, ladder.key, since)}


def _rated(game: int, span: range) -> str:
    only = f"game = {game:d} AND" if game else ""
    return f"FROM ratings_result WHERE {only} at >= {span.start:d} AND at < {span.stop:d} AND points IS NOT NULL"


def delete_ratings(ladder: Ladder, players: Iterable[int], since: int) -> None:
    """Delete these players' standings, and their changes from a moment on."""
    theirs = f"WHERE ladder = {ladder.key:d} AND player IN {id_list(players)}"
    query(f"DELETE FROM ratings_change {theirs} AND at >= %s", since)
    query(f"DELETE FROM ratings_standing {theirs}")


def recount_rows() -> None:
    """Until PostgreSQL has counted a mass of new rows, it plans queries as if there were none."""
    if connection.vendor == "postgresql":
        query("ANALYZE")


def ranked_standings(player: int, games: list[int], needed: int, active: range) -> list[Any]:
    """A player's all-time standings in these games, each with `active` and `rank`."""
    return query(
        f"""WITH active AS (SELECT p.id FROM players_player p WHERE {_ACTIVE})
            SELECT s.*, s.player IN (SELECT id FROM active) AS active,
                   CASE WHEN s.sessions >= %s THEN (
                       SELECT 1 + COUNT(*) FROM ratings_standing o
                       WHERE o.ladder = s.ladder AND o.rating >= FLOOR(s.rating + 0.5) + 0.5 AND o.sessions >= %s
                         AND o.player + 0 IN (SELECT id FROM active)) END AS rank
            FROM ratings_standing s WHERE s.ladder IN {id_list(games)} AND s.player = %s""",
        *(active.start, active.stop, needed, needed, player),
    )


def leading_standings(games: list[int], needed: int, active: range) -> list[Any]:
    """The all-time standings that have rank 1 in these games, each with its player's `name`."""
    ranked = f"s.ladder = g.id AND s.sessions >= %s AND p.id = s.player AND {_ACTIVE}"
    # Without the GROUP BY, a planner may look the best rating up again for every standing.
    return query(
        f"""SELECT s.*, p.name FROM (
                SELECT g.id, (SELECT s.rating FROM ratings_standing s CROSS JOIN players_player p
                              WHERE {ranked} ORDER BY s.rating DESC LIMIT 1) AS best
                FROM matches_game g WHERE g.id IN {id_list(games)} GROUP BY g.id) g
            CROSS JOIN ratings_standing s CROSS JOIN players_player p
            WHERE {ranked} AND s.rating >= FLOOR(best + 0.5) - 0.5""",
        *(needed, active.start, active.stop) * 2,
    )


def career_totals(player: int) -> Any:
    """One row: for each kind the first letters of the outcomes in order, `expected_wins`, `beat` and `lost_to`."""

    def joined(text: str, name: str) -> str:
        return f"COALESCE({'GROUP_CONCAT' if connection.vendor == 'sqlite' else 'STRING_AGG'}({text}, ''), '') {name}"

    counted = {kind: f"kind = '{kind}'" for kind in r.KINDS} | {r.COMPETITIVE: "points IS NOT NULL"}
    letters = [joined(f"CASE WHEN {test} THEN SUBSTR(outcome, 1, 1) END", kind) for kind, test in counted.items()]
    [totals] = query(
        f"""SELECT {", ".join(letters)}, {joined("beat", "beat")}, {joined("lost_to", "lost_to")},
                   SUM(CASE WHEN points IS NOT NULL THEN 1.0 / sides END) AS expected_wins
            FROM (SELECT kind, points, outcome, sides, beat, lost_to FROM ratings_result
                  WHERE player = %s ORDER BY at, session) AS own""",
        player,
    )
    return totals
