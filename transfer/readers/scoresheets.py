"""The score sheet of a BG Stats play, into each seat's parts."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from core.messages import Refusal
from core.names import name_key, tidy
from matches import records as r
from matches.fields import Breakdown
from transfer.readers import cells
from transfer.readers.plays import told_apart

NO_POINTS = ("radioOverall", "ignoredForTotal")
"""The types of row that mark an outright winner, or count something that does not score."""


class Row(NamedTuple):
    label: str
    group: str
    sign: int
    scores: dict[str, Any]


def add_parts(record: r.Record, sheet: Any, seat_data: list[Any]) -> bool:
    """Give the seats their parts if those add up to every score. Returns False if points are left out."""
    try:
        rows = list(_rows(_unwrapped(sheet)))
        labels, keys = _labels(rows), [_unwrapped(data).get("scoreUuid") for data in seat_data]
        seats = [replace(seat, parts=_parts(labels, rows, key)) for seat, key in zip(record.seats, keys)]
        for seat in seats:
            r.FIELDS["parts"].check(seat.parts, "")
    except (Refusal, ValueError, TypeError, AttributeError, RecursionError):  # It is not as BG Stats writes it.
        return False
    scored = {seat.team for seat in seats if seat.parts} - {""}
    if not all(seat.adds_up and (seat.parts or not seat.score or seat.team in scored) for seat in seats):
        return not any(seat.parts for seat in seats)
    record.seats = seats
    return True


def _unwrapped(value: Any) -> Any:
    return json.loads(value) if value and isinstance(value, str) else value or {}


def _rows(sheet: Any) -> Iterator[Row]:
    for group in (*sheet.get("groups", ()), *sheet.get("rounds", ())):
        number = str(group.get("repetition", 1))
        title = (group.get("label") or "").replace("{group}", number).replace("{round}", number)
        for row in group.get("rows", ()):
            if row.get("type") not in NO_POINTS:
                label = (row.get("label") or "").replace("{row}", str(row.get("repetition", 1)))
                yield Row(tidy(label), tidy(title) or number, -1 if row.get("negative") else 1, row.get("scores") or {})


def _labels(rows: list[Row]) -> list[str]:
    """“3.” is round 3. A label that several groups have is told apart by its group's."""
    plain = [row.label.removesuffix(".") if row.label[:-1].isdecimal() else row.label for row in rows]
    groups = Counter(label for label, _ in {(name_key(label), row.group) for label, row in zip(plain, rows)})
    labels = [
        f"{label} ({row.group})" if label and groups[name_key(label)] > 1 else label or row.group
        for label, row in zip(plain, rows)
    ]
    return told_apart(tidy(label[: r.MAX_LABEL - 6]) for label in labels)


def _parts(labels: list[str], rows: list[Row], key: str | None) -> Breakdown:
    typed = ((label, row, str(row.scores.get(key or "") or "").strip()) for label, row in zip(labels, rows))
    points = (
        (label, row.sign, cells.score(text, cells.shown_mark([text]))) for label, row, text in typed if text != "win"
    )
    return tuple((label, sign * value + 0.0) for label, sign, value in points if value is not None)
