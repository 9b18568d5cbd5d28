"""How the ledger hears of a change, by whichever way it was written."""

from collections.abc import Callable, Sequence
from typing import Any

from django.db.models import Model
from django.db.models.signals import post_delete, post_save, pre_save

from core.models import Club
from core.writes import bulk_changed, write_lock
from matches.models import Game, Score, Session
from players.models import Player
from ratings import odds
from ratings.ledger import mark_ladders, mark_sessions, results_changed
from ratings.models import Rules, Season, StartingRating
from ratings.rulebook import Ladder, Rulebook

Rows = Sequence[Any]


def _ladders(games: Sequence[int] | None = None, seasons: Sequence[int] | None = None) -> list[Ladder]:
    games = [0, *Game.objects.values_list("pk", flat=True)] if games is None else games
    return [Ladder(game, season) for season in seasons or [0, *Rulebook().seasons] for game in games]


def _games_changed(games: Rows) -> None:
    mark_sessions(Session.objects.filter(game__in=[game.pk for game in games]).values_list("pk", flat=True))


def _rules_changed(rules: Rows) -> None:
    games = [each.game_id for each in rules]
    mark_ladders(_ladders(games if all(games) else None))


def _juniors_changed(_: Rows) -> None:
    book = Rulebook()
    mark_ladders(ladder for ladder in _ladders() if "junior" in book.system(ladder).reads)


def _zone_changed(rows: Rows) -> None:
    _juniors_changed(rows)
    mark_ladders(ladder for ladder in _ladders() if ladder.season)


# For each model: the fields that ratings depend on (None: all, and the row's existence), and what to mark.
WATCHED: dict[type[Model], tuple[set[str] | None, Callable[[Rows], None]]] = {
    Session: (None, lambda rows: mark_sessions({row.pk for row in rows if row.pk})),
    Score: (None, lambda rows: mark_sessions({row.session_id for row in rows})),
    Game: ({"kind", "scoring", "rated"}, _games_changed),
    Player: ({"adult_on"}, _juniors_changed),
    Club: ({"time_zone"}, _zone_changed),
    Rules: (None, _rules_changed),
    StartingRating: (None, lambda rows: mark_ladders({Ladder(row.game_id or 0) for row in rows})),
    Season: (None, lambda rows: mark_ladders(_ladders(seasons=[row.pk for row in rows]))),
}


def changed(sender: type[Model], rows: Rows, fields: set[str] | None, **_: Any) -> None:
    watched, mark = WATCHED[sender]
    if rows and (watched is None or watched & (fields or set())):
        mark(rows)


def saving(sender: type[Model], instance: Any, **_: Any) -> None:
    with write_lock():  # `loaddata` skips `save()`, and so has not taken the lock yet.
        instance._stored = sender._base_manager.filter(pk=instance.pk).first() if instance.pk else None


def saved(sender: type[Model], instance: Any, **_: Any) -> None:
    if stored := instance.__dict__.pop("_stored"):
        watched = WATCHED[sender][0] or set()
        changed(
            sender, [stored, instance], {name for name in watched if getattr(stored, name) != getattr(instance, name)}
        )
    else:
        changed(sender, [instance], None)


def deleted(sender: type[Model], instance: Model, origin: object, **_: Any) -> None:
    if origin is instance:  # A queryset has sent `bulk_changed`, and a cascade is covered by its cause.
        changed(sender, [instance], None)


def connect() -> None:
    results_changed.connect(odds.forget)
    for model in WATCHED:
        pre_save.connect(saving, model)
        post_save.connect(saved, model)
        bulk_changed.connect(changed, model)
        post_delete.connect(deleted, model)
