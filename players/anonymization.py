"""Taking a person's name out of the site, while their results stay so that the others' ratings stand."""

import secrets
from collections.abc import Collection

from axes.models import AccessAttempt
from django.apps import apps
from django.db.models import Q
from django.utils import translation
from django.utils.translation import gettext as _

from core.changelog import log
from core.mentions import Finder
from core.models import Alias, Club, Entry, Named
from core.names import name_key
from core.redaction import Mention, Redaction
from core.signals import anonymized, redacting
from core.writes import write_lock
from players import membership
from players.models import FORMER, Member, Player


def mentions_of(player: Player) -> list[Mention]:
    """Everywhere that a name of theirs may stand, the likely places first."""
    found = _redact(player, ()).found.values()
    return sorted(found, key=lambda each: (not each.span.likely, each.label, each.text, each.span))


def anonymize(player: Player, actor: Member | None, chosen: Collection[str]) -> None:
    """`chosen` are the keys of the mentions to take out."""
    with write_lock():
        player.refresh_from_db()
        _redact(player, set(chosen))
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


def _names(player: Player) -> set[str]:
    """Their name, and those that they had before a renaming or a merge."""
    own = Entry.objects.about("player", player.pk)
    return {player.name, *(part["name"] for entry in own for part in entry.parts())}


def _redact(player: Player, chosen: Collection[str]) -> Redaction:
    usernames = Member.objects.filter(player=player).values_list("username", flat=True)
    rosters = [model.objects.all() for model in apps.get_models() if issubclass(model, Named)]
    others = [name for rows in rosters for name in rows.values_list("name", flat=True) if name != player.name]
    redaction = Redaction(player, Finder(player.name, {*_names(player), *usernames}, others), chosen)
    redacting.send(Player, redaction=redaction)
    return redaction


def _new_name(player: Player) -> str:
    with translation.override(Club.objects.load().language):
        name = _("Former player %(number)s") % {"number": player.pk}
    while Player.objects.filter(key=name_key(name)).exclude(pk=player.pk).exists():
        name += "*"
    return name


def _close_accounts(player: Player, actor: Member | None) -> None:
    """Their account now, and any that was theirs and has not become another player's since."""
    links = Entry.objects.filter(subject="member", action__in=["linked", "removed", "restored"]).order_by("pk")
    last_player = {entry.subject_id: pk for entry in links if (pk := (entry.after or entry.before)["player"])}
    former = [member for member, pk in last_player.items() if pk == player.pk]
    for member in Member.objects.filter(Q(player=player) | Q(pk__in=former, is_active=False)):
        if member.is_active:
            membership.remove(member, actor)
        AccessAttempt.objects.filter(username=member.key).delete()
        member.username = FORMER + secrets.token_hex(4)
        member.set_unusable_password()
        member.email = member.first_name = member.last_name = member.claimed_name = ""
        member.save()
