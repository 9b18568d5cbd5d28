"""Which of the columns that are left hold details, such as factions or a variant. None of them can change a result."""

import re
from operator import attrgetter

from core.messages import Refusal
from core.names import MAX_NAME, is_storable, name_key
from matches import records as r
from transfer.readers import cells, headers
from transfer.readers.columns import Column, Table

_WORDS = {
    "first": "went first|start player|starting player|первый ход",
    "parts": "parts",
    "variant": "variant|map|scenario|вариант|карта|сценарий",
    "expansions": "expansions?|дополнени[ея]",
}
_FACTION = re.compile(
    r"(.*?)\b(?:played as|faction|character|corporation|corp|deck|race|civ|civilization|wonder|hero|"
    r"фракция|персонаж|корпорация|колода|раса|герой) ?[0-9]*"
)


def propose(table: Table, width: int) -> None:
    """Only where it is plain whose they are: one for the session, one for each seat, or one under a player's name."""
    left = {column.index: _header(column) for column in table.columns[:width] if column.texts and _is_free(column)}
    # First alone may mean the winner, but not beside the export's own name for a faction.
    words = _WORDS | ({"first": f"first|{_WORDS['first']}"} if "played as" in left.values() else {})
    for role in ("variant", "expansions", *(("first", "parts") if table.layout == "players" else ())):
        found = [table.columns[index] for index, header in left.items() if re.fullmatch(words[role], header)]
        if len(found) == 1 and _suits(found[0], role) and not table.having(role):
            found[0].role = role
    if not table.having("played_as"):
        factions = [table.columns[index] for index, header in left.items() if _FACTION.fullmatch(header)]
        _propose_factions(table, [column for column in factions if _suits(column, "played_as")])


def _propose_factions(table: Table, found: list[Column]) -> None:
    if table.layout == "columns":
        for player in table.having("results"):
            own = [column for column in found if _whose(column) == headers.words_of(player.owner or player.header)]
            if len(own) == 1:
                own[0].role = "played_as"
    elif table.layout in ("players", "seats") and len(found) == len(seats := table.having("player")):
        # Each stands between its player's column and the next player's, and no two players share a side.
        in_turn = [column for pair in zip(seats, found) for column in pair]
        alone = len({each.seat or -each.index for each in seats}) == len(seats)
        theirs = all({*_whose(own)} <= {"player", *headers.words_of(seat.header)} for seat, own in zip(seats, found))
        if theirs and (len(seats) == 1 or (alone and in_turn == sorted(in_turn, key=attrgetter("index")))):
            for column in found:
                column.role, column.seat = "played_as", 0


def _header(column: Column) -> str:
    return name_key(headers.spaced(column.header))


def _whose(faction: Column) -> list[str]:
    """The words before the one for a faction, such as a name, or “winning”."""
    return headers.words_of(_FACTION.sub(r"\1", _header(faction)))


def _is_free(column: Column) -> bool:
    return column.role in ("", "ignore") and not (column.chosen or column.doubt)


def _suits(column: Column, role: str) -> bool:
    if role == "parts":
        try:
            return all(map(r.FIELDS["parts"].parse, column.texts))
        except Refusal:
            return False
    if {text.casefold() for text in column.texts} <= cells.YES | cells.NO:
        return role == "first"
    fits = all(len(text) <= MAX_NAME and is_storable(text) for text in column.texts)
    return role != "first" and fits and cells.mostly(cells.is_name, column.texts)
