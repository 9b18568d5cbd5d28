"""Taking a person's name out of the site, while their results stay so that the others' ratings stand."""

import re
import secrets
from collections.abc import Callable, Iterable
from datetime import date, timedelta
from functools import partial
from typing import Any

from axes.models import AccessAttempt
from django.db.models import Q
from django.utils import translation
from django.utils.translation import gettext as _

from core.changelog import log, rewrite
from core.models import Alias, Club, Entry
from core.moments import day_start, when
from core.names import name_key
from core.roster import anonymized
from core.writes import write_lock
from matches.models import Session, each_record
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
        player.name, player.adult_on = _new_name(player), _end_of_junior_play(player)
        player.anonymized = player.archived = True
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


def _end_of_junior_play(player: Player) -> date | None:
    """In place of their birthday, a date that rates their sessions the same."""
    zone = Club.objects.load().zone
    before = player.adult_on and when(day_start(player.adult_on, zone))
    last = before and Session.objects.filter(scores__player=player, played_at__lt=before).order_by("played_at").last()
    return last.played_at.astimezone(zone).date() + timedelta(days=1) if last else None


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
        member.email = member.first_name = member.last_name = ""
        member.save()


def _scrubber(words: Iterable[str], spared: list[str]) -> Callable[[str], str]:
    """Replaces whole words, except inside the names of other players."""
    choices = [f"(?P<spared>{_any_of(spared)})"] if spared else []
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join([*choices, *words])})(?!\w)")
    return partial(pattern.sub, lambda match: match[0] if match.lastgroup == "spared" else "…")


def _any_of(names: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))


def _scrub_text(player: Player, names: set[str]) -> None:
    """In their own sessions, any part of a name goes. Elsewhere only whole names do, and “Will” but not “will”."""
    parts = {part for name in names for part in name.split() if len(part) > 2}
    others = Player.objects.exclude(pk=player.pk).values_list("name", flat=True)
    spared = [name for name in others if " " in name and any(word in name for word in names | parts)]
    in_theirs = _scrubber([f"(?i:{_any_of(names | parts)})"], spared)
    anywhere = _scrubber(
        [f"(?{'i' if ' ' in name else ''}:{re.escape(name)})" for name in sorted(names, key=len, reverse=True)], spared
    )

    def scrub(state: dict[str, Any]) -> None:
        seats = state["seats"]
        scrubbed = in_theirs if any(seat["player"] == player.pk for seat in seats) else anywhere
        state.update({field: scrubbed(state[field]) for field in ("notes", "location")})
        teams = [seat["team"].casefold() for seat in seats]
        for seat, team in zip(seats, teams):
            if scrubbed(seat["team"]) != seat["team"]:  # Numbered, so that two teams named after them stay two.
                seat["team"] = f"…{teams.index(team) + 1}"

    for pk, record in each_record(list(Session.objects.values_list("pk", flat=True))):
        text = "\n".join([record.notes, record.location, *(seat.team for seat in record.seats)])
        if in_theirs(text) != text:
            state = record.to_json()
            scrub(state)
            overwrite(Session.objects.get(pk=pk), Record.from_json(state))
    rewrite(Entry.objects.filter(subject="session"), scrub)
