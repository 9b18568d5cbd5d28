"""What merging and anonymizing mean for sessions."""

from typing import Any

from django.dispatch import receiver

from core.changelog import rewrite
from core.messages import Phrase, gettext_noop
from core.models import Entry
from core.signals import merge_previewed, merge_proposed, merged, redacting
from matches.mentions import revise_sessions
from matches.models import Game, shared_sessions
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
    }
    return [Phrase(text, {"name": kept.name}) for text, holds in effects.items() if holds]


def _differing(old: Game, kept: Game) -> dict[str, str]:
    return {name: getattr(old, name) for name in ("kind", "scoring") if getattr(old, name) != getattr(kept, name)}


@receiver(merged, sender=Player)
def move_seats(old: Player, kept: Player, **_: Any) -> None:
    old.scores.update(player=kept)


@receiver(merged, sender=Game)
def move_sessions(old: Game, kept: Game, **_: Any) -> None:
    """Sessions keep the kind and scoring that they were played under."""
    differing = _differing(old, kept)

    def pin(state: dict[str, Any]) -> None:
        if state["game"] == old.pk:
            state.update({name: state[name] or value for name, value in differing.items()})

    for name, value in differing.items():
        old.sessions.filter(**{name: ""}).update(**{name: value})
    old.sessions.update(game=kept)
    rewrite(Entry.objects.filter(subject="session"), pin)


redacting.connect(revise_sessions)
