"""What imports have changed in sessions, told apart from what people have."""

from core.queries import chunks
from matches import records as r
from matches.edits import combine
from transfer.models import entries_about
from transfer.readers.plays import Play

RESULT = {"player", "role", "score", "place", "outcome", "team", "tiebreak"}
"""What every row says of a seat. Its other fields are the row's only if the sheet has a column for them."""


def as_imported(stored: dict[int, r.Record]) -> dict[int, r.Record]:
    """These sessions as they would be if only imports had changed them."""
    found: dict[int, r.Record] = {}
    changes = entries_about("session").filter(before__isnull=False).order_by("pk")
    for entry in (entry for ids in chunks(stored, 900) for entry in changes.filter(subject_id__in=ids)):
        before = r.Record.from_json(entry.before)
        was = found.setdefault(entry.subject_id, before)
        if entry.batch:
            after = _reseated(r.Record.from_json(entry.after), before, was)
            found[entry.subject_id] = combine(_reseated(before, before, was), after, was).record
    return stored | found


def corrected(play: Play, imported: r.Record, stored: r.Record) -> r.Record:
    """The stored session with what has changed in its row, so that edits made on the site stay. Details aside."""
    values = {name: getattr(play.record, name) for name in ("game", "scoring", *["played_at"] * is_dated(play))}
    known = RESULT | (r.SEAT_FIELDS.keys() - r.DETAILS).intersection(play.columns)
    seats = [{name: getattr(seat, name) for name in known} for seat in play.record.seats]
    row = r.build(values | {"seats": seats}, imported)
    return combine(_reseated(imported, imported, stored), _reseated(row, imported, stored), stored).record


def is_dated(play: Play) -> bool:
    return not play.content.startswith("- ")


def _reseated(record: r.Record, was: r.Record, now: r.Record) -> r.Record:
    """A copy in which whoever has taken another's seat between `was` and `now` has it too."""
    gone = [player for player in was.players if player not in now.players]
    come = [player for player in now.players if player not in was.players]
    swaps = {old: new for old, new in zip(gone, come) if len(gone) == len(come) and new not in record.players}
    return record.copy().renumber({}, swaps)
