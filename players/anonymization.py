"""Taking a person's name out of the site, while their results stay so that the others' ratings stand."""

import secrets

from axes.models import AccessAttempt
from django.db.models import Q
from django.utils import translation
from django.utils.translation import gettext as _

from core.changelog import log
from core.models import Alias, Club, Entry
from core.names import name_key
from core.signals import anonymized
from core.writes import write_lock
from players import membership
from players.models import Member, Player


def anonymize(player: Player, actor: Member | None) -> None:
    with write_lock():
        player.refresh_from_db()
        own = Entry.objects.filter(subject="player", subject_id=player.pk)
        names = {player.name, *(state["name"] for entry in own for state in (entry.before, entry.after) if state)}
        _close_accounts(player, actor)
        for name in names:
            player.add_alias(name)
        Alias.of(Player).filter(target=player.pk).update(imports_only=True)
        anonymized.send(Player, player=player, names=names)
        player.name = _new_name(player)
        player.anonymized = player.archived = True
        player.save()
        own.update(before=None, after=None)
        log(actor, "player", player.pk, "anonymized")


def _new_name(player: Player) -> str:
    with translation.override(Club.objects.load().language):
        name = _("Former player %(number)s") % {"number": player.pk}
    while Player.objects.filter(key=name_key(name)).exclude(pk=player.pk).exists():
        name += "*"
    return name


def _close_accounts(player: Player, actor: Member | None) -> None:
    """Their account now, and any that was theirs and has not become another player's since."""
    links = Entry.objects.filter(subject="member", action__in=["linked", "removed"]).order_by("pk")
    last_player = {entry.subject_id: pk for entry in links if (pk := (entry.after or entry.before)["player"])}
    former = [member for member, pk in last_player.items() if pk == player.pk]
    for member in Member.objects.filter(Q(player=player) | Q(pk__in=former, is_active=False)):
        if member.is_active:
            membership.remove(member, actor)
        AccessAttempt.objects.filter(username=member.key).delete()
        member.username = f"former-{secrets.token_hex(4)}"
        member.email = member.first_name = member.last_name = member.claimed_name = ""
        member.save()
