"""Taking a person's name out of the site, while their results stay so that the others' ratings stand."""

import re
import secrets
from collections.abc import Callable, Collection, Mapping

from axes.models import AccessAttempt
from django.apps import apps
from django.db.models import Q, QuerySet
from django.utils import translation
from django.utils.translation import gettext as _

from core.changelog import log
from core.mentions import Finder
from core.messages import Refusal, gettext_noop
from core.models import Alias, Club, Entry, Named
from core.names import name_key
from core.redaction import BLANK, Mention, Redaction
from core.signals import anonymized, redacting
from core.writes import write_lock
from players import membership
from players.models import FORMER, Member, Player


def mentions_of(player: Player) -> list[Mention]:
    """Everywhere that a name of theirs may stand, the likely places first."""
    found = _redact(player, ()).found.values()
    return sorted(found, key=lambda each: (not each.span.likely, each.label, each.text, each.span))


def anonymize(player: Player, actor: Member | None, ticks: Mapping[str, bool]) -> None:
    """`ticks` says of each mention, by its key, whether to take it out. One that it lacks stops the whole."""
    with write_lock():
        player.refresh_from_db()
        if _redact(player, {key for key, ticked in ticks.items() if ticked}).found.keys() - ticks.keys():
            raise Refusal(gettext_noop("Nothing was done: the name stands in new places. Check the list again."))
        for name in _names(player):
            player.add_alias(name)
        _close_accounts(player, actor)
        Alias.of(Player).filter(target=player.pk).update(imports_only=True)
        anonymized.send(Player, player=player)
        player.name = _new_name(player)
        player.anonymized = player.archived = True
        player.save()
        Entry.objects.about("player", player.pk).update(before=None, after=None)
        log(actor, "player", player.pk, "anonymized")


def blanker() -> Callable[[str], str]:
    """A function that takes anonymized players' names out of a short text. Only whole ones have a digest."""
    gone = set(
        Alias.of(Player).filter(target__in=Player.objects.filter(anonymized=True)).values_list("digest", flat=True)
    )

    def blanked(text: str) -> str:
        words = list(re.finditer(r"\w+", text)) if gone else []
        spans = [(first.start(), last.end()) for n, first in enumerate(words) for last in words[n : n + 5][::-1]]
        for start, end in spans:
            name = text[start:end]
            if Alias.digest_of(name) in gone and not Player.find(name):  # A newcomer may have it now.
                return text[:start] + BLANK + blanked(text[end:])
        return text

    return blanked


def _names(player: Player) -> set[str]:
    """Their name, and those that they had before a renaming or a merge."""
    own = Entry.objects.about("player", player.pk)
    return {player.name, *(part["name"] for entry in own for part in entry.parts())}


def _redact(player: Player, chosen: Collection[str]) -> Redaction:
    usernames = _accounts(player).values_list("username", flat=True)
    rosters = [model.objects.only("name") for model in apps.get_models() if issubclass(model, Named)]
    others = [row.name for rows in rosters for row in rows if row != player]
    redaction = Redaction(player, Finder(player.name, {*_names(player), *usernames}, others), chosen)
    redacting.send(Player, redaction=redaction)
    return redaction


def _new_name(player: Player) -> str:
    with translation.override(Club.objects.load().language):
        name = _("Former player %(number)s") % {"number": player.pk}
    while Player.objects.filter(key=name_key(name)).exclude(pk=player.pk).exists():
        name += "*"
    return name


def _accounts(player: Player) -> QuerySet[Member]:
    """Their account now, and any that was theirs and has not become another player's since."""
    links = Entry.objects.filter(subject="member", action__in=["linked", "removed", "restored"]).order_by("pk")
    last_player = {entry.subject_id: pk for entry in links if (pk := (entry.after or entry.before)["player"])}
    former = [member for member, pk in last_player.items() if pk == player.pk]
    return Member.objects.filter(Q(player=player) | Q(pk__in=former, is_active=False))


def _close_accounts(player: Player, actor: Member | None) -> None:
    for member in _accounts(player):
        if member.is_active:
            membership.remove(member, actor)
        AccessAttempt.objects.filter(username=member.key).delete()
        member.username = FORMER + secrets.token_hex(4)
        member.set_unusable_password()
        member.email = member.first_name = member.last_name = member.claimed_name = ""
        member.save()
