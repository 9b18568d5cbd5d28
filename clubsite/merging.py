"""Merging two players, or two games, into one."""

from typing import Any

from django.db.models import QuerySet

from core.changelog import log, rewrite
from core.messages import Refusal, gettext_noop
from core.models import Alias, Entry
from core.writes import write_lock
from matches.models import Game, Session
from players.models import Member, Player
from ratings.models import FinalStanding, Season


def shared_sessions(old: Any, kept: Any) -> QuerySet[Session]:
    """The sessions that both players sat in, which prove that they are two people."""
    if not isinstance(old, Player) or old == kept:
        return Session.objects.none()
    return Session.objects.filter(scores__player=old).filter(scores__player=kept).order_by("-played_at")


def merge(old: Any, kept: Any, actor: Member | None) -> None:
    """Give everything of `old` to `kept`, and delete `old`. Its name keeps leading to `kept`."""
    model, subject = type(old), old._meta.model_name
    with write_lock():
        if model.objects.filter(pk__in=[old.pk, kept.pk]).count() < 2:
            raise Refusal(gettext_noop("Choose two different ones to merge."))
        (_merge_players if model is Player else _merge_games)(old, kept)
        Alias.of(model).filter(target=old.pk).update(target=kept.pk)
        kept.add_alias(old.name)
        _rewrite_log(subject, old.pk, kept.pk)
        log(actor, subject, kept.pk, "merged", {"name": old.name}, {"name": kept.name})
        model.objects.filter(pk=old.pk).delete()


def _merge_players(old: Player, kept: Player) -> None:
    if old.anonymized or kept.anonymized:
        raise Refusal(gettext_noop("An anonymized player cannot be merged."))
    if shared_sessions(old, kept).exists():
        raise Refusal(gettext_noop("They cannot be one person: both sat in the sessions below. Correct those first."))
    if Member.objects.filter(player__in=[old, kept]).count() > 1:
        raise Refusal(gettext_noop("Both have an account. Remove one of the accounts first."))
    if season := Season.objects.filter(finals__player=old).filter(finals__player=kept).first():
        message = gettext_noop(
            "Both are in the final tables of “%(season)s”. Reopen that season, merge, and close it again."
        )
        raise Refusal(message, season=season.name)
    Member.objects.filter(player=old).update(player=kept)
    FinalStanding.objects.filter(player=old).update(player=kept)
    old.scores.update(player=kept)
    if old.adult_on and not kept.adult_on:
        Player.objects.filter(pk=kept.pk).update(adult_on=old.adult_on)


def _merge_games(old: Game, kept: Game) -> None:
    """Sessions keep the kind and scoring that they were played under."""
    differing = {name: getattr(old, name) for name in ("kind", "scoring") if getattr(old, name) != getattr(kept, name)}
    for name, value in differing.items():
        old.sessions.filter(**{name: ""}).update(**{name: value})

    def pin(state: dict[str, Any]) -> None:
        if state["game"] == old.pk:
            state.update({name: state[name] or value for name, value in differing.items()})

    rewrite(Entry.objects.filter(subject="session"), pin)
    old.sessions.update(game=kept)


def _rewrite_log(subject: str, old: int, kept: int) -> None:
    """Point the change log at the kept one, so that earlier versions of sessions can still be restored."""
    Entry.objects.filter(subject=subject, subject_id=old).update(subject_id=kept)

    def repoint(state: dict[str, Any]) -> None:
        for holder in (state, *state.get("seats", ())):
            if holder.get(subject) == old:
                holder[subject] = kept

    rewrite(Entry.objects.exclude(subject="rules"), repoint)
