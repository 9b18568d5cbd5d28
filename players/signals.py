"""What merging and anonymizing mean for players and their accounts."""

from typing import Any

from django.dispatch import receiver

from core.messages import Phrase, gettext_noop
from core.models import Club
from core.redaction import Redaction
from core.signals import merge_previewed, merge_proposed, merged, redacting
from players.models import Member, Player, Token


@receiver(merge_proposed, sender=Player)
def check_merge(old: Player, kept: Player, **_: Any) -> Phrase | None:
    if old.anonymized or kept.anonymized:
        return Phrase(gettext_noop("An anonymized player cannot be merged."))
    if Member.objects.filter(player__in=[old, kept]).count() > 1:
        return Phrase(gettext_noop("Both have an account. Remove one of the accounts first."))
    return None


@receiver(merge_previewed, sender=Player)
def preview_merge(old: Player, kept: Player, **_: Any) -> list[Phrase]:
    account = Member.objects.filter(player=old).values_list("username", flat=True).first()
    effects = {
        gettext_noop("The account “%(account)s” will play as “%(name)s”."): account,
        gettext_noop("“%(name)s” gets their date of turning 18."): old.adult_on and not kept.adult_on,
        gettext_noop("Their date of turning 18 goes, and that of “%(name)s” holds."): (
            old.adult_on and kept.adult_on not in (None, old.adult_on)
        ),
    }
    return [Phrase(text, {"name": kept.name, "account": account}) for text, holds in effects.items() if holds]


@receiver(merged, sender=Player)
def move_account(old: Player, kept: Player, **_: Any) -> None:
    Member.objects.filter(player=old).update(player=kept)
    if old.adult_on and not kept.adult_on:
        kept.adult_on = old.adult_on
        kept.save()


@receiver(redacting)
def revise_names(redaction: Redaction, **_: Any) -> None:
    player = redaction.player
    redaction.revise_column(gettext_noop("Club name"), Club.objects.all(), "name")
    redaction.revise_column(gettext_noop("Player"), Player.objects.exclude(pk=player.pk), "name")
    redaction.revise_column(gettext_noop("API token"), Token.objects.exclude(member__player=player), "label")
    redaction.revise_column(gettext_noop("Request to join"), Member.objects.exclude(claimed_name=""), "claimed_name")
    for declined in Member.objects.filter(is_active=False, approved=False):
        if redaction.revise(gettext_noop("Request to join"), declined.username) != declined.username:
            declined.delete()
