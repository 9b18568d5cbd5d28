"""Taking a person's name out of the site, while their results stay so that the others' ratings stand."""

import re
import secrets
from collections.abc import Iterable
from typing import Any

from axes.models import AccessAttempt
from django.db.models import Q
from django.utils import translation
from django.utils.translation import gettext as _

from core.changelog import log, rewrite
from core.models import Alias, Club, Entry
from core.names import name_key
from core.naming import anonymized
from core.sql import chunks
from core.writes import write_lock
from matches.models import Session, records_of
from matches.records import Record
from matches.store import overwrite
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
        anonymized.send(Player, player=player, names=list(names))
        player.name, player.adult_on, player.anonymized, player.archived = _new_name(player), None, True, True
        player.save()
        own.update(before=None, after=None)
        _scrub_text(player, names)
        log(actor, "player", player.pk, "anonymized")


def _new_name(player: Player) -> str:
    with translation.override(Club.objects.load().language):
        name = _("Former player %(number)s") % {"number": player.pk}
    while Player.objects.filter(key=name_key(name)).exclude(pk=player.pk).exists():
        name += "*"
    return name


def _close_accounts(player: Player, actor: Member | None) -> None:
    removed = Entry.objects.filter(subject="member", action="removed", before__player=player.pk).values("subject_id")
    for member in Member.objects.filter(Q(player=player) | Q(pk__in=removed)):
        if member.is_active:
            membership.remove(member, actor)
        AccessAttempt.objects.filter(username=member.key).delete()
        member.username = f"former-{secrets.token_hex(4)}"
        member.email = member.first_name = member.last_name = ""
        member.save()


def _pattern(words: Iterable[str]) -> re.Pattern[str]:
    choices = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    return re.compile(rf"(?<!\w)(?:{choices})(?!\w)", re.IGNORECASE)


def _scrub_text(player: Player, names: set[str]) -> None:
    """Their whole names go from all free text, and the parts of their names from their own sessions too."""
    parts = {part for name in names for part in name.split() if len(part) > 2}
    anywhere, in_theirs = _pattern(names), _pattern(names | parts)

    def scrub(state: dict[str, Any]) -> None:
        seats = state["seats"]
        pattern = in_theirs if any(seat["player"] == player.pk for seat in seats) else anywhere
        state.update({field: pattern.sub("…", state[field]) for field in ("notes", "location")})
        teams = [seat["team"].casefold() for seat in seats]
        for seat, team in zip(seats, teams):
            if pattern.search(seat["team"]):  # Numbered, so that two teams named after them stay two.
                seat["team"] = f"…{teams.index(team) + 1}"

    for chunk in chunks(list(Session.objects.values_list("pk", flat=True)), 2000):
        for pk, record in records_of(chunk).items():
            if in_theirs.search("\n".join([record.notes, record.location, *(seat.team for seat in record.seats)])):
                state = record.to_json()
                scrub(state)
                overwrite(Session.objects.get(pk=pk), Record.from_json(state))
    rewrite(Entry.objects.filter(subject="session"), scrub)
