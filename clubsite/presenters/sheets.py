"""A sheet's rows with what becomes of each, and its first sessions in words."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from clubsite.presenters.sessions import Card
from matches import records as r
from transfer.plan import Plan
from transfer.readers.columns import Column, Table
from transfer.readers.plays import Play, Reading

ROWS, LAST_ROWS, SESSIONS = 10, 3, 6


class Row(NamedTuple):
    number: int
    cells: list[str]
    fate: str  # In words, unless it belongs to a session.
    kind: str  # For its style.
    skips: bool  # Whether rows that are not shown stand before it.


def rows_of(table: Table, shown: list[Column], reading: Reading, bad: set[tuple[str, int]]) -> list[Row]:
    """The first and the last, where footers stand."""
    filled = [number for number, row in enumerate(table.rows, 1) if any(row)]
    first = filled[: ROWS + max(0, table.header_row)]
    skipped = {(each.file, each.row) for each in reading.skipped}
    last, rows = [number for number in filled[-LAST_ROWS:] if number not in first], []
    for number in first + last:
        cells = table.rows[number - 1] + [""] * len(table.columns)
        if number == table.header_row + 1:
            fate, kind = _("The header"), "header"
        elif (table.file, number) in bad | skipped:
            fate, kind = _("It cannot be read."), "bad"
        else:
            fate = _(table.left_out[number]) if number in table.left_out else ""
            kind = "out" if fate else ""
        rows.append(
            Row(
                number,
                [cells[column.index][:60] for column in shown],
                fate,
                kind,
                [number] == last[:1] and len(filled) > len(first + last),
            )
        )
    return rows


def first_sessions(plan: Plan) -> list[tuple[Play, str, Card]]:
    """Those of the sheet's first rows that would be added, each with its sentence."""
    names = {row.pk: row.name for row in plan.players.used.values()}
    found = []
    for play in sorted(plan.added, key=lambda play: play.row)[:SESSIONS]:
        game = plan.games.by_id[play.record.game]
        card = Card(0, play.record, game.name, plan.rules[game.pk], names, {}, False)
        found.append((play, _sentence(card), card))
    return found


def _sentence(card: Card) -> str:
    sides = card.tellings
    if len(sides) != 2 or card.verdict.kind != r.COMPETITIVE or card.sides[1].outcome not in (r.LOSS, r.DRAW):
        return ", ".join(map(str, sides))
    text = _("%(first)s beat %(second)s") if sides[0].won else _("%(first)s drew with %(second)s")
    given = [side.score for side in sides]
    scores = (" : " if "-" in "".join(given) else "–").join(given) if all(given) else ""
    return f"{text % {'first': sides[0].names, 'second': sides[1].names}} {scores}".strip()
