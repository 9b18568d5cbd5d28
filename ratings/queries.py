"""Reading the ledger's tables as they are. Callers outside the ledger catch up first."""

from collections.abc import Iterable, Iterator

from django.db import connection

from core.moments import BEGINNING, END
from core.queries import MAX_ID, id_list, query, stream
from ratings.replay import CHANGE_COLUMNS, RATING_INPUTS, ResultRow, Row
from ratings.rulebook import Ladder
from ratings.systems.base import Contender

Position = tuple[int, int]
"""A place in the order of sessions: a moment, then a session's id."""

NOW: Position = (END, MAX_ID)


def changes_before(
    ladder: Ladder, position: Position, players: Iterable[int] | None = None, count: int = 1, columns: str = ""
) -> list[Row]:
    """Each player's last `count` changes before a position, by one index seek a player, in no order."""
    last = f"""FROM ratings_change x WHERE x.ladder = s.ladder AND x.player = s.player
               AND (x.at, x.session) < (%s, %s) ORDER BY x.at DESC, x.session DESC LIMIT {count:d}"""
    if connection.vendor == "sqlite":
        keys = f"(c.ladder, c.player, c.at, c.session) {'IN' if count > 1 else '='}"
        join = f"ratings_change c ON {keys} (SELECT x.ladder, x.player, x.at, x.session {last})"
    else:
        join = f"LATERAL (SELECT * {last}) c"
    selected = ", ".join(f"c.{name}" for name in columns.split() or CHANGE_COLUMNS)
    only = "" if players is None else f"AND s.player IN {id_list(players)}"
    return query(
        f"SELECT {selected} FROM ratings_standing s CROSS JOIN {join} WHERE s.ladder = %s {only}", *position, ladder.key
    )


def states_of(changes: Iterable[Row]) -> dict[int, Contender]:
    return {row[1]: Contender(*row[3:9]) for row in changes}


def rated_results(game: int = 0, span: range = range(BEGINNING, END), columns: int = RATING_INPUTS) -> list[Row]:
    """The first `columns` of the rated results of a game (0: of all) in a span of moments, in playing order."""
    return list(each_rated_result(game, span, columns))


def each_rated_result(game: int, span: range, columns: int = RATING_INPUTS) -> Iterator[Row]:
    return stream(f"SELECT {', '.join(ResultRow._fields[:columns])} {_rated(game, span)} ORDER BY at, session, seat")


def rated_players(game: int, span: range) -> set[int]:
    return {player for (player,) in query(f"SELECT DISTINCT player + 0 {_rated(game, span)}")}


def _rated(game: int, span: range) -> str:
    only = f"game = {game:d} AND" if game else ""
    return f"FROM ratings_result WHERE {only} at >= {span.start:d} AND at < {span.stop:d} AND points IS NOT NULL"
