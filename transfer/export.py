"""Sessions and leaderboards as spreadsheets."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from datetime import tzinfo
from typing import IO, Any

from django.db import connections

from core.figures import digits
from core.messages import Refusal, gettext_noop
from core.queries import snapshot
from matches import records as r
from matches.facts import FACTS, stated_facts
from matches.fields import Field
from matches.models import Game, Session, each_record
from players.models import Player
from ratings.leaderboards import Line
from transfer.readers.cells import FORMULA_START
from transfer.readers.columns import FACT_ROLES
from transfer.readers.plays import MAX_ROWS

Row = Sequence[Any]

FORMATS = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
_FIRST_HEADERS = (
    *("session", "played_at", "game", "player", "score", "place", "outcome", "team", "role", "tiebreak", "walked_out"),
    *("kind", "scoring", "status", "friendly", "weight", "location", "duration", "notes"),
    *("game_kind", "game_scoring", "game_rated"),
)
SESSION_HEADERS = tuple(
    dict.fromkeys([*_FIRST_HEADERS, *r.FIELDS, *FACT_ROLES, "brought_by"])
)  # A new field moves no column.
BOARD_HEADERS = ("rank", "player", "rating", "deviation", "sessions", "wins", "status")


def write_sessions(zone: tzinfo, fmt: str, file: IO[bytes]) -> None:
    with snapshot(connections["default"]):
        write(_session_rows(zone), fmt, file)


def _session_rows(zone: tzinfo) -> Iterator[Row]:
    """A header, then a row for each seat in playing order. A session's details stand in its first row.

    So do its game's rules and weight. The rest of a game stands in the first row of its first session.
    """
    yield SESSION_HEADERS
    players, games = dict(Player.objects.values_list("pk", "name")), Game.objects.in_bulk()
    shelf = {pk: _facts(game) | {"brought_by": players.get(game.brought_by_id or 0)} for pk, game in games.items()}
    for pk, record in each_record(Session.objects.order_by("played_at", "pk").values_list("pk", flat=True)):
        game = games[record.game]
        session = {"session": pk, "played_at": record.played_at.astimezone(zone).isoformat(" "), "game": game.name}
        details = {"status": record.status, "weight": record.weight, **_cells(r.stated(record)), "game_kind": game.kind}
        details |= {"game_scoring": game.scoring, "game_rated": "yes" if game.rated else "no"}
        details |= shelf.pop(game.pk, {}) | {"game_weight": game.weight}
        for seat in record.seats:
            cells = {**session, "player": seat.player and players[seat.player], **_cells(r.stated(seat)), **details}
            yield list(map(cells.get, SESSION_HEADERS))
            details = {}


def _cells(values: dict[str, Any], fields: dict[str, Field] = r.FIELDS) -> dict[str, Any]:
    return {
        name: value if type(value) in (int, float) else fields[name].format(value) for name, value in values.items()
    }


def _facts(game: Game) -> dict[str, Any]:
    cells = _cells(stated_facts(game), FACTS)
    return {role: cells.get(name) for role, name in FACT_ROLES.items()}


def board_rows(lines: list[Line]) -> Iterator[Row]:
    yield BOARD_HEADERS
    for line in lines:
        status = "inactive" if line.inactive else "provisional" if line.provisional else "ranked"
        yield line.rank, line.name, line.rating, line.deviation, line.sessions, line.wins, status


def write(rows: Iterable[Row], fmt: str, file: IO[bytes]) -> None:
    if fmt == "xlsx":
        _write_workbook(rows, file)
        return
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")  # Without the byte-order mark, Excel garbles accents.
    csv.writer(text).writerows(map(csv_cells, rows))
    text.detach()


def csv_cells(row: Row) -> list[Any]:
    """Numbers in full, and an apostrophe before text that a spreadsheet would run."""
    return [digits(cell) if isinstance(cell, float) else f"'{cell}" if cell and _runs(cell) else cell for cell in row]


def _runs(cell: object) -> bool:
    return isinstance(cell, str) and bool(FORMULA_START.match(cell))


def _write_workbook(rows: Iterable[Row], file: IO[bytes]) -> None:
    from openpyxl import Workbook  # Slow to load, and most processes never need it.
    from openpyxl.cell import WriteOnlyCell

    def cell_of(value: Any) -> Any:
        if not isinstance(value, str) or value[:1] not in "='#":
            return value
        # Import takes one apostrophe off such text, whichever format it came in.
        cell = WriteOnlyCell(sheet, f"'{value}" if value[:1] == "'" and _runs(value) else value)
        cell.data_type = "s"
        return cell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Clubsite")
    sheet.freeze_panes = "A2"
    for letter in "BCD":
        sheet.column_dimensions[letter].width = 26
    for number, row in enumerate(rows):
        if number >= MAX_ROWS:
            raise Refusal(gettext_noop("There are more rows than a workbook can hold. Export as CSV."))
        sheet.append([None if value in ("", None) else cell_of(value) for value in row])
    book.save(file)
