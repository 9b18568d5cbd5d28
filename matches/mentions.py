"""A player's mentions in the texts of sessions, of games, and of their history."""

from functools import partial
from typing import Any

from core.changelog import rewrite
from core.messages import gettext_noop
from core.models import Entry
from core.redaction import Redaction, distinct
from matches import records as r
from matches.models import Game, Term, columns_of, each_record
from matches.pads import PAD
from matches.store import overwrite_all


def revise_sessions(redaction: Redaction, **_: Any) -> None:
    mentioning: set[int] = set()
    for name, field in r.TEXTS.items():
        for pk, column in columns_of(name).exclude(**{name: ""}).iterator():
            if any(map(redaction.mentions, field.texts(field.load(column)))):
                mentioning.add(pk)
    changes = {}
    for pk, record in each_record(sorted(mentioning)):
        _revise(redaction, state := record.to_json(), pk)
        if state != record.to_json():
            changes[pk] = record, r.Record.from_json(state)
    overwrite_all(changes)
    rewrite(Entry.objects.filter(subject="session"), lambda state: _revise(redaction, state))


def revise_games(redaction: Redaction, **_: Any) -> None:
    """A term has the label of its field, so that one tick settles it in the sessions and here."""
    redaction.revise_column(gettext_noop("Game"), Game.objects.all(), "name")
    redaction.revise_column(r.FIELDS["parts"].label, Game.objects.all(), "pad", PAD.reworded)
    for name in r.TERM_FIELDS:
        for term in Term.objects.filter(field=name):
            if (revised := redaction.revise(r.FIELDS[name].label, term.name)) != term.name:
                Term.objects.filter(pk=term.pk).update(name=revised)

    def revise_rename(state: dict[str, Any]) -> None:
        state["name"] = redaction.revise(r.FIELDS[state["field"]].label, state["name"])

    rewrite(Entry.objects.filter(subject="term"), revise_rename)


def _revise(redaction: Redaction, state: dict[str, Any], pk: int | None = None) -> None:
    seats = state["seats"]
    for holder in state, *seats:
        for name, field in r.TEXTS.items():
            if holder.get(name) and name != "team" and any(map(redaction.mentions, field.texts(holder[name]))):
                revised = field.reworded(holder[name], partial(redaction.revise, field.label, session=pk))
                if field.texts(revised) != field.texts(holder[name]):
                    holder[name] = revised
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
