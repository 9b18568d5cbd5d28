"""A player's mentions in the texts of sessions, of games, and of their history."""

from functools import partial
from typing import Any

from core.changelog import rewrite
from core.messages import gettext_noop
from core.models import Entry
from core.queries import chunks
from core.redaction import Redaction, distinct
from matches import records as r
from matches.models import Game, Term, columns_of, each_record
from matches.pads import PAD
from matches.store import overwrite_all
from matches.terms import sessions_using


def revise_sessions(redaction: Redaction, **_: Any) -> None:
    mentioning: set[int] = set()
    for name, field in r.TEXTS.items():
        if name == "parts":  # Hardly two are alike, so they are found by their categories.
            for game, label in Term.objects.filter(field=name).values_list("game", "name"):
                mentioning.update(sessions_using(game, name, label) if redaction.mentions(label) else ())
            continue
        columns = columns_of(name).exclude(**{name: ""}).values_list(name, flat=True).distinct()
        found = (column for column in columns if any(map(redaction.mentions, field.texts(field.load(column)))))
        for some in chunks(found, 500):
            mentioning.update(pk for pk, _ in columns_of(name).filter(**{f"{name}__in": some}))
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
        terms = Term.objects.filter(field=name)
        for text in list(terms.values_list("name", flat=True).distinct()):
            if (revised := redaction.revise(r.FIELDS[name].label, text)) != text:
                terms.filter(name=text).update(name=revised)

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
