"""Combining two people's edits of one session."""

from dataclasses import fields, replace
from typing import TypeVar

from matches.records import Record, Seat

T = TypeVar("T", Record, Seat)


def combine(base: Record, mine: Record, theirs: Record) -> Record:
    """Their version, with whatever I changed from the one that we both began with."""
    combined = _by_field(base, mine, theirs)
    if len({tuple(seat.player for seat in record.seats) for record in (base, mine, theirs)}) == 1:
        combined.seats = [_by_field(*seats) for seats in zip(base.seats, mine.seats, theirs.seats)]
    return combined


def _by_field(base: T, mine: T, theirs: T) -> T:
    values = {field.name: getattr(mine, field.name) for field in fields(mine)}
    return replace(theirs, **{name: value for name, value in values.items() if value != getattr(base, name)})
