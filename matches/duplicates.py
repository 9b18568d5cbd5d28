"""Noticing that two members logged the same session."""

from datetime import timedelta

from matches import records as r
from matches.models import Session, records_of
from matches.results import GameRules, judge
from players.models import Member

SAME_EVENING = timedelta(hours=6)


def find_duplicate(record: r.Record, rules: GameRules, member: Member) -> int | None:
    """Someone else's session of that game and evening, with the same players and at most one side's result different.

    A cooperative table is one side.
    """
    evening = record.played_at - SAME_EVENING, record.played_at + SAME_EVENING
    near = Session.objects.filter(game=record.game, played_at__range=evening).exclude(logged_by=member)
    verdict = judge(record, rules)
    for pk, other in reversed(records_of(near.values_list("pk", flat=True)).items()):
        if set(other.players) == set(record.players):
            theirs = {player: side.merit for side in judge(other, rules).sides for player in side.players}
            if sum(any(theirs[player] != side.merit for player in side.players) for side in verdict.sides) <= 1:
                return pk
    return None
