"""What a merge of players means for them and their accounts."""

from typing import Any

from django.dispatch import receiver

from core.messages import Phrase, gettext_noop
from core.signals import merge_proposed, merged
from players.models import Member, Player


@receiver(merge_proposed, sender=Player)
def check_merge(old: Player, kept: Player, **_: Any) -> Phrase | None:
    if old.anonymized or kept.anonymized:
        return Phrase(gettext_noop("An anonymized player cannot be merged."))
    if Member.objects.filter(player__in=[old, kept]).count() > 1:
        return Phrase(gettext_noop("Both have an account. Remove one of the accounts first."))
    return None


@receiver(merged, sender=Player)
def move_account(old: Player, kept: Player, **_: Any) -> None:
    Member.objects.filter(player=old).update(player=kept)
    if old.adult_on and not kept.adult_on:
        kept.adult_on = old.adult_on
        kept.save()
