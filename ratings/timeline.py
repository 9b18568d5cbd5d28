"""Finding sessions, and who has played what lately."""

from collections.abc import Iterable

from core.moments import BEGINNING, END
from core.queries import id_list, query
from ratings.ledger import catch_up
from ratings.previews import Stake
from ratings.queries import Position
from ratings.rulebook import Ladder

RECENT_SEATS = 400


def find_sessions(
    limit: int, offset: int = 0, game: int = 0, player: int = 0, kind: str = "", span: range = range(BEGINNING, END)
) -> list[int]:
    """The ids of the sessions that match, latest first."""
    catch_up()
    filters = {name: value for name, value in (("game", game), ("player", player), ("kind", kind)) if value}
    # Every session has a seat 0, and a player has one seat in it.
    where = "".join(f" AND {name} = %s" for name in filters) + ("" if player else " AND seat = 0")
    sql = f"SELECT session FROM ratings_result WHERE at >= %s AND at < %s{where} ORDER BY at DESC, session DESC"
    return [pk for (pk,) in query(f"{sql} LIMIT %s OFFSET %s", span.start, span.stop, *filters.values(), limit, offset)]


def recent(player: int | None = None) -> tuple[list[int], list[int]]:
    """The ids of recent games and players, latest first, except that the given player leads."""
    catch_up()
    rows = query(
        "SELECT game, player FROM ratings_result ORDER BY at DESC, session DESC, seat DESC LIMIT %s", RECENT_SEATS
    )
    return _unique(row[0] for row in rows), _unique([player, *(row[1] for row in rows)])


def roster(table: str, first: list[int], columns: str = "") -> list[tuple]:
    """The id, name and further columns of each player or game that is not archived: `first`, then alphabetically."""
    rows = {row[0]: row for row in query(f"SELECT id, name{columns} FROM {table} WHERE NOT archived ORDER BY search")}
    return [rows.pop(pk) for pk in first if pk in rows] + list(rows.values())


def _unique(ids: Iterable[int | None]) -> list[int]:
    return [pk for pk in dict.fromkeys(ids) if pk]


def stored_stakes(ladder: Ladder, position: Position, players: list[int]) -> list[Stake]:
    """The figures of the session at a position, for these players in this order."""
    rows = query(
        f"""SELECT {", ".join(Stake._fields)} FROM ratings_change
            WHERE ladder = %s AND player IN {id_list(players)} AND at = %s AND session = %s""",
        ladder.key,
        *position,
    )
    return sorted((Stake(*row) for row in rows), key=lambda stake: players.index(stake.player))
