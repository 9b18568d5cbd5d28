"""How the ledger hears of a change, by whichever way it was written, and what merging and anonymizing mean here."""

from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import Any

from django.apps import apps
from django.db.models import Model, QuerySet
from django.db.models.signals import post_delete, post_migrate, post_save, pre_save
from django.dispatch import receiver

from core.commands import unapplied_migrations
from core.messages import Phrase, gettext_noop
from core.models import Club, Named
from core.moments import day_start, when
from core.redaction import Redaction
from core.signals import anonymized, bulk_changed, merge_previewed, merge_proposed, merged, redacting
from core.translation import number
from matches.models import Game, Score, Session
from players.models import Player
from ratings.ledger import mark, rebuild
from ratings.models import FinalStanding, Result, Rules, Season, StartingRating
from ratings.rulebook import Ladder, Rulebook

Rows = Sequence[Any]


def _ladders(games: Sequence[int] | None = None, seasons: Sequence[int] | None = None) -> list[Ladder]:
    games = [0, *Game.objects.values_list("pk", flat=True)] if games is None else games
    return [Ladder(game, season) for season in seasons or [0, *Rulebook().seasons] for game in games]


def _games_changed(games: Rows) -> None:
    mark(Session.objects.filter(game__in=[game.pk for game in games]).values_list("pk", flat=True))


def _weights_changed(games: Rows) -> None:
    if Session.objects.filter(game__in=[game.pk for game in games]).exists():  # A new game's weight changes nothing.
        mark(ladders=_ladders([0]))


def _rules_changed(rules: Rows) -> None:
    games = [each.game_id for each in rules]
    mark(ladders=_ladders(games if all(games) else None))


def _ages_changed(players: Rows) -> None:
    if Score.objects.filter(player__in=[player.pk for player in players]).exists():  # A newcomer's age changes nothing.
        book = Rulebook()
        mark(ladders=[ladder for ladder in _ladders() if "junior" in book.system(ladder).reads])


def _zone_changed(_: Rows) -> None:
    book = Rulebook()
    mark(ladders=[ladder for ladder in _ladders() if ladder.season or "junior" in book.system(ladder).reads])


# For each model: what to mark, with the fields that call for it (None: all).
WATCHED: dict[type[Model], dict[Callable[[Rows], None], set[str] | None]] = {
    Session: {lambda rows: mark({row.pk for row in rows if row.pk}): None},
    Score: {lambda rows: mark({row.session_id for row in rows}): None},
    Game: {_games_changed: {"kind", "scoring", "rated"}, _weights_changed: {"weight"}},
    Player: {_ages_changed: {"adult_on"}},
    Club: {_zone_changed: {"time_zone"}},
    Rules: {_rules_changed: None},
    StartingRating: {lambda rows: mark(ladders={Ladder(row.game_id or 0) for row in rows}): None},
    Season: {lambda rows: mark(ladders=_ladders(seasons=[row.pk for row in rows])): None},
}


def changed(sender: type[Model], rows: Rows, fields: set[str] | None = None, **_: Any) -> None:
    for outdate, watched in WATCHED[sender].items():
        if rows and (watched is None or fields is None or watched & fields):
            outdate(rows)


def saving(sender: type[Model], instance: Any, **_: Any) -> None:
    instance._stored = sender._base_manager.filter(pk=instance.pk).first() if instance.pk else None


def saved(sender: type[Model], instance: Any, **_: Any) -> None:
    if stored := instance.__dict__.pop("_stored"):
        watched = (name for fields in WATCHED[sender].values() for name in fields or ())
        differing = {name for name in watched if getattr(stored, name) != getattr(instance, name)}
        changed(sender, [stored, instance], differing)
    else:
        changed(sender, [instance])


def deleted(sender: type[Model], instance: Model, **_: Any) -> None:
    changed(sender, [instance])


@receiver(post_migrate, sender=apps.get_app_config("ratings"))
def migrated(**_: Any) -> None:
    """A migration that changes what the ledger holds only has to delete the results."""
    if not unapplied_migrations() and not Result.objects.exists():
        rebuild()


for model in WATCHED:
    pre_save.connect(saving, model)
    post_save.connect(saved, model)
    bulk_changed.connect(changed, model)
    post_delete.connect(deleted, model)


@receiver(merge_proposed, sender=Player)
def check_merge(old: Player, kept: Player, **_: Any) -> Phrase | None:
    season = _final_for_both(old, kept).filter(closed=True).first()
    text = gettext_noop("Both are in the final tables of “%(season)s”. Reopen that season, merge, and close it again.")
    return Phrase(text, {"season": season.name}) if season else None


def _final_for_both(old: Named, kept: Named) -> QuerySet[Season]:
    return Season.objects.filter(finals__player=old.pk).filter(finals__player=kept.pk).distinct()


@receiver(merge_previewed)
def preview_merge(old: Named, kept: Named, **_: Any) -> list[Phrase]:
    effects, text = [], gettext_noop("The starting rating of %(rating)s for %(player)s goes (%(ladder)s).")
    for start in StartingRating.objects.filter(**{str(old._meta.model_name): old}).select_related("player", "game"):
        ladder = start.game or Phrase(gettext_noop("Overall"))
        effects.append(Phrase(text, {"rating": number(start.rating), "player": start.player, "ladder": ladder}))
    if isinstance(old, Player):
        text = gettext_noop("The reopening of “%(season)s” can no longer be undone.")
        return effects + [Phrase(text, {"season": season}) for season in _final_for_both(old, kept)]
    text = gettext_noop("Its own rating system, %(system)s, goes.")
    return effects + [
        Phrase(text, {"system": Phrase(each.build().label)}) for each in Rules.objects.filter(game=old.pk)
    ]


@receiver(merged)
def keep_the_settings_of_the_kept(old: Named, kept: Named, **_: Any) -> None:
    if isinstance(old, Player):
        FinalStanding.objects.filter(season__in=list(_final_for_both(old, kept))).delete()  # Only reopened ones.
        FinalStanding.objects.filter(player=old).update(player=kept)
        old.starting_ratings.all().delete()
    else:
        for model in Rules, StartingRating:
            model.objects.filter(game=old.pk).delete()


@receiver(redacting)
def revise_names(redaction: Redaction, **_: Any) -> None:
    redaction.revise_column(gettext_noop("Season"), Season.objects.all(), "name")
    redaction.revise_column(gettext_noop("Game"), FinalStanding.objects.all(), "game_name")


@receiver(anonymized)
def hide_birthday(player: Player, **_: Any) -> None:
    """In its place goes the day after their last session as a junior, which rates their sessions the same."""
    if player.adult_on:
        zone = Club.objects.load().zone
        early = Session.objects.filter(scores__player=player, played_at__lt=when(day_start(player.adult_on, zone)))
        last = early.order_by("played_at").last()
        player.adult_on = last.played_at.astimezone(zone).date() + timedelta(days=1) if last else None
        player.save()
