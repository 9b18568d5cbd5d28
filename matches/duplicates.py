"""Noticing that two members logged the same session."""

from datetime import timedelta

from matches.models import Session, records_of
from matches.records import Record
from players.models import Member

SAME_EVENING = timedelta(hours=6)


def find_duplicate(record: Record, member: Member) -> int | None:
    """Someone else's session of that game and evening, with the same players and at most one result different."""
    evening = record.played_at - SAME_EVENING, record.played_at + SAME_EVENING
    near = Session.objects.filter(game=record.game, played_at__range=evening).exclude(logged_by=member)
    for pk, other in reversed(records_of(near.values_list("pk", flat=True)).items()):
        if set(other.players) == set(record.players) and len(_results(record) - _results(other)) <= 1:
            return pk
    return None


def _results(record: Record) -> set[tuple]:
    return {(seat.player, seat.score, seat.place, seat.outcome) for seat in record.seats if seat.player}
