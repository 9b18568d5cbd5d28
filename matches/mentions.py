"""Taking a player's names out of the text of sessions, and of their history."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from core.changelog import rewrite
from core.models import Entry
from matches import records as r
from matches.fields import Text
from matches.models import Session, each_record
from matches.store import overwrite
from players.models import Player

TEXTS = [name for name, field in r.FIELDS.items() if isinstance(field, Text)]


def scrub_names(player: Player, names: set[str], **_: Any) -> None:
    """In their own sessions, any part of a name goes. Elsewhere only whole names do, and “Will” but not “will”."""
    parts = {part for name in names for part in name.split() if len(part) > 2}
    others = Player.objects.exclude(pk=player.pk).values_list("name", flat=True)
    spared = [name for name in others if " " in name and any(word in name for word in names | parts)]
    in_theirs = _scrubber([f"(?i:{_any_of(names | parts)})"], spared)
    whole = [f"(?{'i' * (' ' in name)}:{re.escape(name)})" for name in sorted(names, key=len, reverse=True)]
    anywhere = _scrubber(whole, spared)

    def scrub(state: dict[str, Any]) -> None:
        seats = state["seats"]
        scrubbed = in_theirs if any(seat["player"] == player.pk for seat in seats) else anywhere
        teams = [seat["team"].casefold() for seat in seats]
        for seat, team in zip(seats, teams):
            if scrubbed(seat["team"]) != seat["team"]:  # Numbered, so that two teams named after them stay two.
                seat["team"] = f"…{teams.index(team) + 1}"
        for holder in state, *seats:
            holder.update({name: scrubbed(holder[name]) for name in TEXTS if holder.get(name)})

    for pk, record in each_record(Session.objects.values_list("pk", flat=True)):
        scrub(state := record.to_json())
        if state != record.to_json():
            overwrite(Session.objects.get(pk=pk), r.Record.from_json(state))
    rewrite(Entry.objects.filter(subject="session"), scrub)


def _scrubber(words: Iterable[str], spared: list[str]) -> Callable[[str], str]:
    """Replaces whole words, except inside the names of other players."""
    choices = [f"(?P<spared>{_any_of(spared)})"] if spared else []
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join([*choices, *words])})(?!\w)")
    return partial(pattern.sub, lambda match: match[0] if match.lastgroup == "spared" else "…")


def _any_of(names: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
