"""What merging and anonymizing mean for sessions and games, and what a score that is written alone means."""

from dataclasses import replace
from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from core.changelog import rewrite
from core.messages import Phrase, gettext_noop
from core.models import Entry
from core.signals import anonymized, bulk_changed, merge_previewed, merge_proposed, merged, redacting
from matches import terms
from matches.facts import lacking_facts, stated_facts
from matches.games import change_game
from matches.mentions import revise_games, revise_sessions
from matches.models import Game, Score, each_record, shared_sessions
from matches.store import overwrite_all
from players.models import Player


@receiver(merge_proposed, sender=Player)
def check_merge(old: Player, kept: Player, **_: Any) -> Phrase | None:
    text = gettext_noop("They cannot be one person: both sat in the sessions below. Correct those first.")
    return Phrase(text) if shared_sessions(old, kept).exists() else None


@receiver(merge_previewed, sender=Game)
def preview_merge(old: Game, kept: Game, **_: Any) -> list[Phrase]:
    effects = {
        gettext_noop("Its sessions keep the kind and scoring that they were played under."): _differing(old, kept),
        gettext_noop("Its sessions are unrated now, and will be rated."): kept.rated and not old.rated,
        gettext_noop("Its sessions will stop counting, since “%(name)s” is unrated."): old.rated and not kept.rated,
        gettext_noop("Its sessions get the weight of “%(name)s” on the overall table."): old.weight != kept.weight,
        gettext_noop("“%(name)s” gets what it lacks of this game's shelf details and score pad."): _lacking(old, kept),
    }
    return [Phrase(text, {"name": kept.name}) for text, holds in effects.items() if holds]


def _differing(old: Game, kept: Game) -> dict[str, str]:
    return {name: getattr(old, name) for name in ("kind", "scoring") if getattr(old, name) != getattr(kept, name)}


def _lacking(old: Game, kept: Game) -> dict[str, Any]:
    return lacking_facts(kept, stated_facts(old) | {"brought_by": old.brought_by}, ["weight"])


@receiver(merged, sender=Player)
def move_seats(old: Player, kept: Player, **_: Any) -> None:
    old.scores.update(player=kept)
    _hand_over_games(old, kept)


@receiver(anonymized)
def forget_who_brings(player: Player, **_: Any) -> None:
    _hand_over_games(player, None)


def _hand_over_games(old: Player, kept: Player | None) -> None:
    def repoint(state: dict[str, Any]) -> None:
        if state.get("brought_by") == old.pk:
            state["brought_by"] = kept and kept.pk

    Game.objects.filter(brought_by=old).update(brought_by=kept)
    rewrite(Entry.objects.filter(subject="game"), repoint)


@receiver(merged, sender=Game)
def move_sessions(old: Game, kept: Game, **_: Any) -> None:
    """Sessions keep the kind and scoring that they were played under."""
    differing = _differing(old, kept)

    def pin(state: dict[str, Any]) -> None:
        if state["game"] == old.pk:
            state.update({name: state[name] or value for name, value in differing.items()})

    for name, value in differing.items():
        old.sessions.filter(**{name: ""}).update(**{name: value})
    moved = list(old.sessions.values_list("pk", flat=True)) if old.terms.exists() else []
    old.sessions.update(game=kept)
    rewrite(Entry.objects.filter(subject="session"), pin)
    change_game(kept.pk, None, **_lacking(old, kept))
    respelled = {pk: (record.copy(), record) for pk, record in each_record(moved)}
    terms.adopt([record for _, record in respelled.values()])
    overwrite_all({pk: both for pk, both in respelled.items() if both[0] != both[1]})
    terms.hand_over(old.pk, kept.pk)


@receiver([post_save, bulk_changed], sender=Score)
def drop_parts_that_miss(instance: Score | None = None, rows: Any = (), **_: Any) -> None:
    """A score that is written without a record, as in a shell, takes its parts with it too."""
    sessions = {row.session_id for row in ([instance] if instance else rows) if row.parts}
    for pk, record in each_record(sessions):
        if not all(seat.adds_up for seat in record.seats):
            seats = [seat if seat.adds_up else replace(seat, parts=()) for seat in record.seats]
            overwrite_all({pk: (record, replace(record, seats=seats))})


redacting.connect(revise_sessions)
redacting.connect(revise_games)
