"""Which of the columns that are left hold details, such as factions or a variant. None of them can change a result."""

import re
from operator import attrgetter

from core.names import MAX_NAME, name_key
from transfer.readers import cells, headers
from transfer.readers.columns import Column, Table

_WORDS = {
    "played_as": "played as|faction|character|corporation|corp|deck|race|civ|civilization|wonder|hero|"
    "фракция|персонаж|корпорация|колода|раса|герой",
    "first": "first|went first|start player|starting player|первый ход",
    "parts": "parts",
    "variant": "variant|map|scenario|вариант|карта|сценарий",
    "expansions": "expansions?|дополнени[ея]",
}
_FACTION = re.compile(rf"\b(?:{_WORDS['played_as']}) ?[0-9]*$")


def propose(table: Table, width: int) -> None:
    """Only where it is plain whose they are: one for the session, one for each seat, or one under a player's name."""
    left = [column for column in table.columns[:width] if column.texts and _is_free(column)]
    for role in ("variant", "expansions", *(("first", "parts") if table.layout == "players" else ())):
        found = [column for column in left if re.fullmatch(_WORDS[role], _header(column)) and _suits(column, role)]
        if len(found) == 1 and not table.having(role):
            found[0].role = role
    if not table.having("played_as"):
        _propose_factions(table, [column for column in left if _FACTION.search(_header(column)) and _suits(column)])


def _propose_factions(table: Table, found: list[Column]) -> None:
    if table.layout == "columns":
        for player in table.having("results"):
            own = [column for column in found if headers.begins_with(column.header, player.owner or player.header)]
            if len(own) == 1:
                own[0].role = "played_as"
    elif table.layout in ("players", "seats") and len(found) == len(seats := table.having("player")):
        # Each stands between its player's column and the next player's, and no two players share a side.
        order = [each.role == "player" for each in sorted([*seats, *found], key=attrgetter("index"))]
        alone = len({each.seat or -each.index for each in seats}) == len(seats)
        in_order = seats == sorted(seats, key=attrgetter("index"))
        if len(seats) == 1 or (alone and in_order and order == [True, False] * len(seats)):
            for column in found:
                column.role, column.seat = "played_as", 0


def _header(column: Column) -> str:
    return name_key(headers.spaced(column.header))


def _is_free(column: Column) -> bool:
    return column.role in ("", "ignore") and not (column.chosen or column.doubt)


def _suits(column: Column, role: str = "") -> bool:
    if role == "first":
        return {text.casefold() for text in column.texts} <= cells.YES | cells.NO
    if role == "parts":
        return all(text.startswith("{") for text in column.texts)
    return all(len(text) <= MAX_NAME for text in column.texts) and cells.mostly(cells.is_name, column.texts)
