"""What a file has of sessions and games that the club has already, and they lack. No edit of a person's is undone."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from core.queries import chunks
from matches import records as r
from matches.facts import lacking_facts
from matches.models import Game, each_record
from matches.results import has_one_starter
from transfer.corrections import entries_about

DETAILS = ("played_as", "first", "parts", "variant", "expansions")

Completed = dict[int, tuple[r.Record, r.Record]]
"""By id, each session as it is and as it will be."""


def has_details(record: r.Record) -> bool:
    return any(getattr(holder, name) for name in DETAILS for holder in r.holders(record, name))


def completed_sessions(offered: dict[int, r.Record]) -> Completed:
    """`offered` is what the files say of each stored session, with the club's ids."""
    edited, found = _edited("session", offered), {}
    for pk, stored in each_record(offered):
        record = stored.copy()
        if record.game == offered[pk].game:
            _fill(record, offered[pk], edited[pk])
        if record != stored:
            found[pk] = stored, record
    return found


def _fill(record: r.Record, offered: r.Record, edited: set[Any]) -> None:
    if not record.expansions and (None, "notes") not in edited and (None, "expansions") not in edited:
        noted = {f"+ {name}" for name in offered.expansions}  # Where release 0.1.0 put them.
        record.notes = "\n".join(line for line in record.notes.split("\n") if line not in noted)
    for name in "variant", "expansions":
        if not getattr(record, name) and (None, name) not in edited:
            setattr(record, name, getattr(offered, name))
    has_starter = any(seat.first for seat in record.seats)
    results = [{"player": seat.player, "role": seat.role, "score": seat.score} for seat in offered.seats]
    for theirs, own in r.counterparts(results, record.seats).items():
        seat = record.seats[own]
        for name in ("played_as", "parts") if has_starter else ("played_as", "parts", "first"):
            if not getattr(seat, name) and (seat.player, name) not in edited:
                setattr(seat, name, getattr(offered.seats[theirs], name))
        if not seat.adds_up:  # Its score has been corrected.
            seat.parts = ()
    if not has_starter and not has_one_starter(record):  # A team has been split up.
        for seat in record.seats:
            seat.first = False


def completed_games(offered: dict[int, dict[str, Any]], games: dict[int, Game]) -> dict[int, dict[str, Any]]:
    """By id, the facts that each gets. A game that the club has keeps its weight, as it does its rules."""
    edited, found = _edited("game", [pk for pk in offered if pk > 0]), {}
    for pk, facts in offered.items():
        kept = {name for _, name in edited[pk]} | ({"weight"} if pk > 0 else set())
        if lacking := lacking_facts(games[pk], facts, kept):
            found[pk] = lacking
    return found


def _edited(subject: str, ids: Iterable[int]) -> dict[int, set[tuple[int | None, str]]]:
    """For each, the fields that people have changed or removed, with the player whose seat had it, or None."""
    found: dict[int, set[tuple[int | None, str]]] = defaultdict(set)
    edits = entries_about(subject).filter(batch=None, before__isnull=False, after__isnull=False)
    for entry in (entry for some in chunks(ids, 900) for entry in edits.filter(subject_id__in=some)):
        before, after = map(_values, (entry.before, entry.after))
        found[entry.subject_id] |= {key for key, value in before if (key, value) not in after}
    return found


def _values(state: dict[str, Any]) -> list[tuple[tuple[int | None, str], Any]]:
    parts = [(None, state), *((seat["player"], seat) for seat in state.get("seats", ()))]
    return [((player, name), value) for player, part in parts for name, value in part.items() if value]
