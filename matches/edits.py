"""Combining two people's edits of one session, by a three-way merge."""

from collections import Counter
from collections.abc import Hashable
from typing import Any, NamedTuple

from matches.records import Record, Seat, Values, counterparts


class Combined(NamedTuple):
    """Both people's changes. Where they changed one thing differently, `record` has mine and `rival` has theirs."""

    record: Record
    rival: Record


def combine(opened: Record | None, mine: Record, theirs: Record) -> Combined:
    """`opened` is what I began with, and `theirs` what is stored now. With no beginning, any difference conflicts."""
    if opened is None:
        return Combined(mine, theirs)
    return Combined(_merge(opened, mine, theirs, mine_wins=True), _merge(opened, mine, theirs, mine_wins=False))


def _merge(opened: Record, mine: Record, theirs: Record, mine_wins: bool) -> Record:
    def pick(was: Any, own: Any, other: Any) -> Any:
        return other if own == was else own if other == was or mine_wins else other

    def by_field(was: Values, own: Values, other: Values) -> dict[str, Any]:
        return {name: pick(was[name], own[name], other[name]) for name in was}

    versions = opened, mine, theirs
    was, own, other = (_keyed(record.seats, opened.seats) for record in versions)
    # Seats are in the order of whoever moved them. Otherwise those that I added come last.
    order = own | other if _moved(own, was) and (mine_wins or not _moved(other, was)) else other | own
    seats = []
    for key in order:
        three: list[Any] = [was.get(key), own.get(key), other.get(key)]
        seats.append(by_field(*three) if all(three) else pick(*three))  # A seat is added or removed as a whole.
    return Record.from_json(by_field(*(record.to_json() for record in versions)) | {"seats": filter(None, seats)})


def _keyed(seats: list[Seat], opened: list[Seat]) -> dict[Hashable, Values]:
    """Each seat under a key that is the same in every version: the opened seat that it continues, or who sits in it."""
    values = [seat.to_json() for seat in seats]
    earlier, added = counterparts(values, opened), Counter[Hashable]()
    keyed: dict[Hashable, Values] = {}
    for number, seat in enumerate(seats):
        if number in earlier:
            keyed[id(earlier[number])] = values[number]
        else:
            added[seat.player, seat.role] += 1
            keyed[seat.player, seat.role, added[seat.player, seat.role]] = values[number]
    return keyed


def _moved(seats: dict[Hashable, Values], was: dict[Hashable, Values]) -> bool:
    return list(seats) != [key for key in was | seats if key in seats]
