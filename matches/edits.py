"""Combining two people's edits of one session, by a three-way merge."""

from collections.abc import Hashable
from typing import Any, NamedTuple

from matches.records import Record, Seat, Values, counterparts
from matches.results import has_rival_starters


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

    def by_seat(*three: Values) -> dict[str, Any]:
        """A score and its parts are one value, or they might not add up."""
        score, parts = pick(*((seat["score"], seat["parts"]) for seat in three))
        return by_field(*three) | {"score": score, "parts": parts}

    versions = opened, mine, theirs
    was, own, other = (_keyed(record.seats, opened.seats) for record in versions)
    # Seats are in the order of whoever moved them. Otherwise those that I added come last.
    order = own | other if _moved(own, was) and (mine_wins or not _moved(other, was)) else other | own
    # If both have put someone in one player's place, only the winner's newcomers are seated.
    replaced = was.keys() - own.keys() - other.keys() and own.keys() - was.keys() and other.keys() - was.keys()
    seats = {}
    for key in order:
        three: list[Any] = [was.get(key), own.get(key), other.get(key)]
        kept = by_seat(*three) if all(three) else pick(*three)  # A seat is added or removed as a whole.
        if kept and (not replaced or key in was or key in (own if mine_wins else other)):
            seats[key] = kept
    merged = Record.from_json(by_field(*(record.to_json() for record in versions)) | {"seats": seats.values()})
    if has_rival_starters(merged):
        for key, seat in zip(seats, merged.seats):
            seat.first = (own if mine_wins else other).get(key, {}).get("first", False)
    return merged


def _keyed(seats: list[Seat], opened: list[Seat]) -> dict[Hashable, Values]:
    """Each seat under its player. Guests go by their order, or if one has gone, by whom they are most like."""
    values, keys, was = [seat.to_json() for seat in seats], _keys(seats), _keys(opened)
    fewer = {(player, role) for player, role, _ in set(was) - set(keys)}
    for now, then in counterparts(values, opened).items():
        if (seats[now].player, seats[now].role) in fewer:
            keys[now] = was[then]
    return dict(zip(keys, values))


def _keys(seats: list[Seat]) -> list[tuple]:
    who = [(seat.player, seat.role) for seat in seats]
    return [(*each, who[:position].count(each)) for position, each in enumerate(who)]


def _moved(seats: dict[Hashable, Values], was: dict[Hashable, Values]) -> bool:
    return list(seats) != [key for key in was | seats if key in seats]
