"""What plays logged in BG Stats and on BoardGameGeek have in common.

Their owner cannot mend such a file by hand, so a play that cannot be a session is listed and does not stop the rest.
"""

import re

from core.messages import Refusal, gettext_noop
from matches import records as r
from transfer.readers import cells
from transfer.readers.dates import parse_date
from transfer.readers.plays import Options, Reading, check_seats, in_zone

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")


def record_of(
    reading: Reading, row: int, game: int, when: str, seats: list[tuple[r.Seat, str]], options: Options
) -> r.Record | None:
    """A record from seats and their scores as typed, or None with the reason listed."""
    check_seats(len(seats))
    players = [seat.player for seat, _ in seats if seat.player is not None]
    if len(set(players)) < len(players):
        name = reading.people[max(players, key=players.count)].name
        reading.skipped.append(reading.remark(row, gettext_noop("%(name)s is in this session twice."), name=name))
        return None
    moment = parse_date(when, "dmy") if when[:4].isdigit() else None  # Both write the year first.
    if not (moment := moment or parse_date(options.date, options.date_order or "dmy")):
        text = gettext_noop("“%(text)s” is not a date. Write it like 2024-03-18.")
        reading.skipped.append(reading.remark(row, text, text=when[:40]))
        return None
    record = r.Record(game, in_zone(moment, options.zone), [seat for seat, _ in seats])
    try:
        for seat, text in seats:
            seat.score = float(text) if text.isascii() and text.isdigit() and len(text) < 9 else cells.score(text)
    except Refusal:
        # Notes name nobody, so that anonymizing a player leaves no trace. The texts are in the order of the seats.
        record.notes = " / ".join(text[:80] or "–" for _, text in seats)
        for seat in record.seats:
            seat.score = None
    return record


def describe(record: r.Record, location: str, minutes: str, *notes: str) -> None:
    record.location = " ".join(_CONTROL.sub(" ", location).split())[: r.MAX_LOCATION]
    if minutes.isdecimal() and len(minutes) < 9 and 0 < int(minutes) <= r.MAX_MINUTES:
        record.duration = int(minutes)
    record.notes = _CONTROL.sub(" ", "\n".join(filter(None, (record.notes, *notes))))[: r.MAX_NOTES].strip()
