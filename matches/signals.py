"""What merging and anonymizing mean for sessions."""

from typing import Any

from django.dispatch import receiver

from core.changelog import rewrite
from core.messages import Phrase, gettext_noop
from core.models import Entry
from core.signals import anonymized, merge_proposed, merged
from matches.mentions import scrub_names
from matches.models import Game, shared_sessions
from players.models import Player


@receiver(merge_proposed, sender=Player)
def check_merge(old: Player, kept: Player, **_: Any) -> Phrase | None:
    text = gettext_noop("They cannot be one person: both sat in the sessions below. Correct those first.")
    return Phrase(text) if shared_sessions(old, kept).exists() else None


@receiver(merged, sender=Player)
def move_seats(old: Player, kept: Player, **_: Any) -> None:
    old.scores.update(player=kept)


@receiver(merged, sender=Game)
def move_sessions(old: Game, kept: Game, **_: Any) -> None:
    """Sessions keep the kind and scoring that they were played under."""
    differing = {name: getattr(old, name) for name in ("kind", "scoring") if getattr(old, name) != getattr(kept, name)}

    def pin(state: dict[str, Any]) -> None:
        if state["game"] == old.pk:
            state.update({name: state[name] or value for name, value in differing.items()})

    for name, value in differing.items():
        old.sessions.filter(**{name: ""}).update(**{name: value})
    old.sessions.update(game=kept)
    rewrite(Entry.objects.filter(subject="session"), pin)


anonymized.connect(scrub_names)
