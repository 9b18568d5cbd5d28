"""A player's mentions in the texts of sessions, and of their history."""

from typing import Any

from core.changelog import rewrite
from core.messages import gettext_noop
from core.models import Entry
from core.queries import chunks
from core.redaction import Redaction, distinct
from matches import records as r
from matches.fields import Text
from matches.models import Game, Score, Session, each_record
from matches.store import overwrite

TEXTS = [name for name, field in r.FIELDS.items() if isinstance(field, Text)]


def revise_sessions(redaction: Redaction, **_: Any) -> None:
    mentioning: set[int] = set()
    for name in TEXTS:
        rows, session = (Score.objects, "session") if name in r.SEAT_FIELDS else (Session.objects, "pk")
        texts = rows.exclude(**{name: ""}).values_list(name, flat=True).distinct()
        for some in chunks(filter(redaction.mentions, texts), 500):
            mentioning.update(rows.filter(**{f"{name}__in": some}).values_list(session, flat=True))
    for pk, record in each_record(sorted(mentioning)):
        _revise(redaction, state := record.to_json(), pk)
        if state != record.to_json():
            overwrite(Session.objects.get(pk=pk), r.Record.from_json(state))
    rewrite(Entry.objects.filter(subject="session"), lambda state: _revise(redaction, state))
    redaction.revise_column(gettext_noop("Game"), Game.objects.all(), "name")


def _revise(redaction: Redaction, state: dict[str, Any], pk: int | None = None) -> None:
    seats = state["seats"]
    for holder in state, *seats:
        for name in TEXTS:
            if holder.get(name) and name != "team":
                holder[name] = redaction.revise(r.FIELDS[name].label, holder[name], pk)
    # A team is revised as one, however its members spell it, and stays apart from the others: sides decide ratings.
    teams = {seat["team"].casefold(): seat["team"] for seat in reversed(seats) if seat["team"]}
    taken = set(teams)
    for key, team in sorted(teams.items()):
        if (revised := redaction.revise(r.FIELDS["team"].label, team, pk)) != team:
            revised = distinct(revised, lambda each: each.casefold() in taken)
            taken.add(revised.casefold())
            for seat in seats:
                if seat["team"].casefold() == key:
                    seat["team"] = revised
