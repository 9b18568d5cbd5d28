"""Plays that the club may have already: imported before, logged by someone else, or here again with a typo fixed."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from datetime import date, tzinfo
from typing import NamedTuple

from django.db.models import Q

from core.queries import chunks
from matches import records as r
from matches.models import Session, each_record
from transfer.corrections import is_dated
from transfer.models import Import, Mark
from transfer.readers.plays import Play

FEW_DAYS = 20


class Repeat(NamedTuple):
    play: Play
    session: int  # The stored session, or 0 for a play in another of these files.


class History:
    """What earlier imports know of these plays."""

    def __init__(self, plays: list[Play], zone: tzinfo, is_another: Callable[[Play], bool]) -> None:
        """`is_another` says if a row with no date, which was imported under another day, is a play of its own."""
        dateless = [play for play in plays if not is_dated(play)]
        self.day = dateless[0].record.played_at.astimezone(zone).date() if dateless else None
        known = Mark.objects.values_list("key", "session", "fate", "batch", named=True)
        wanted = chunks([*(key for play in plays for key in play.keys), *map(self._dated_key, dateless)], 900)
        marks = {mark.key: mark for keys in wanted for mark in known.filter(key__in=keys)}
        self.keys = set(marks)
        days: dict[int, date | None] = dict(Import.objects.values_list("pk", "day")) if dateless else {}
        self.redated: list[Repeat] = []  # The rows with no date that were imported under another day.
        self.stands_apart = False  # Whether the sheet is not the one that those came from.
        for play in dateless:
            if self._dated_key(play) in marks:
                play.keys, self.stands_apart = (self._dated_key(play),), True
            elif (mark := marks.get(play.keys[0])) and days[mark.batch] not in (None, self.day):
                self.redated.append(Repeat(replace(play), mark.session))
                if is_another(play):
                    play.keys, self.stands_apart = (self._dated_key(play),), True
        # With nothing new and some rows of this very day, it is the file that was imported then.
        self.is_rerun = len(self.redated) < len(dateless) and all(play.keys[0] in marks for play in dateless)
        self.fresh: list[Play] = []
        self.known: list[Repeat] = []  # Those that became sessions before.
        self.skipped_before: dict[str, int] = {}  # By key, the session that a play was taken for.
        self.claimed: dict[str, set[int]] = defaultdict(set)  # By source, the sessions that its plays have become.
        batches = set()
        seen: dict[str, Play] = {}
        for play in plays:
            key = play.keys[0]
            if mark := marks.get(key) or marks.get(play.keys[-1]):
                self.claimed[play.source].add(mark.session)
                batches.add(mark.batch)
                if mark.fate != Mark.DUPLICATE:
                    self.known.append(Repeat(play, mark.session))
                    continue
                self.skipped_before[key] = mark.session
            elsewhere = seen.setdefault(play.keys[-1], play).source != play.source
            if seen.setdefault(key, play) is play and not elsewhere:
                self.fresh.append(play)
        self.series = {series for pk, series in Import.objects.values_list("pk", "series") if pk in batches}

    def _dated_key(self, play: Play) -> str:
        return f"{play.keys[0]}@{self.day}"

    def duplicates(self, plays: list[Play], zone: tzinfo) -> list[Repeat]:
        """The plays that match a session from another source, one play for each session."""
        plays_of: dict[str, list[Play]] = defaultdict(list)
        found = []
        for play in plays:
            if play.keys[0] in self.skipped_before:
                found.append(Repeat(play, self.skipped_before[play.keys[0]]))
            else:
                plays_of[play.source].append(play)
        days = {(play.record.game, play.record.played_at.astimezone(zone).date()) for play in plays}
        sessions = Session.objects.filter(game__in={game for game, _ in days if game > 0}).order_by("pk")
        rows = sessions.values_list("pk", "game", "played_at").iterator()
        stored: dict[Hashable, list[int]] = defaultdict(list)
        for pk, record in each_record([pk for pk, game, at in rows if (game, at.astimezone(zone).date()) in days]):
            stored[_signature(record, zone)].append(pk)
        for source, own in plays_of.items() if stored or len(plays_of) > 1 else ():
            free: dict[Hashable, Iterator[int]] = {}
            added = []
            for play in own:
                signature = _signature(play.record, zone)
                if signature in stored and signature not in free:
                    free[signature] = iter([pk for pk in stored[signature] if pk not in self.claimed[source]])
                if signature in free and (session := next(free[signature], None)) is not None:
                    found.append(Repeat(play, session))
                else:
                    added.append(signature)
            for signature in added:
                stored[signature].append(0)
        return found

    def corrections(self, plays: list[Play], taken: set[int]) -> list[Repeat]:
        """The rows that differ in one value from a row that was imported and is no longer in the sheet."""
        plays = [play for play in plays if play.content]
        days = {play.content.partition(" ")[0] for play in plays}
        taken = taken.union(*self.claimed.values())
        marks = Mark.objects.exclude(content="").exclude(fate=Mark.DUPLICATE).order_by("batch", "session")
        if self.stands_apart:
            marks = marks.exclude(Q(content__startswith="- ") & ~Q(batch__day=self.day))
        if len(days) < FEW_DAYS:  # One evening's sheet need not look through years of others.
            near_in_time = (Q(content__startswith=f"{day} ") for day in days)
            marks = marks.filter(Q(Q(batch__series__in=self.series), *near_in_time, _connector=Q.OR))
        vanished: dict[int, list[int]] = defaultdict(list)
        for session, content, series in marks.values_list("session", "content", "batch__series") if plays else ():
            # A session on another day is taken for a mistyped date only within one sheet.
            if session not in taken and (series in self.series or content.partition(" ")[0] in days):
                for variant in _blanked(content, series in self.series, "fewer", "more"):
                    vanished[variant].append(session)
        found = []
        for play in plays if vanished else ():
            variants = _blanked(play.content, True, "more", "fewer")
            near = (session for variant in variants for session in vanished.get(variant, ()) if session not in taken)
            if session := next(near, 0):
                taken.add(session)
                found.append(Repeat(play, session))
        return found


def _signature(record: r.Record, zone: tzinfo) -> Hashable:
    """The day, game, players and scores. Without scores, who won stands in for them."""
    results = frozenset(
        (seat.player, seat.score, seat.score is None and (seat.outcome == r.WIN or seat.place == 1))
        for seat in record.seats
        if seat.player is not None
    )
    return record.game, record.played_at.astimezone(zone).date(), results


def _blanked(content: str, date_too: bool, shorter: str, whole: str) -> Iterator[int]:
    """A hash of the content for each of its values left out. Two plays that differ in one value share one.

    A seat that only one of them has counts as a value: one's `shorter` label is the other's `whole`.
    """
    when, game, *words = content.split(" ")
    # A winner or a place beside a score follows from it, and so is no second value.
    seats = tuple(
        (name, re.sub(r"(?<=[0-9])(/[0-9]+)?[wld]?=", "=", result)) for name, result in zip(words[::2], words[1::2])
    )
    for index, (name, result) in enumerate(seats):
        others = seats[:index] + seats[index + 1 :]
        for kept in (name, result, shorter):
            yield hash((when, game, others, kept))
    yield hash((when, game, seats, whole))
    yield hash((when, "", seats))
    if date_too:
        yield hash(("", game, seats))
