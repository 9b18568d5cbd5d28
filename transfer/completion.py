"""What a file has of sessions and games that the club has already, and they lack. No edit of a person's is undone."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import Any

from core.messages import Phrase, Refusal, gettext_noop
from core.names import name_key
from core.queries import chunks
from matches import records as r
from matches.checks import check_fields
from matches.facts import lacking_facts
from matches.models import Game, each_record
from matches.pads import pad_of
from matches.results import clear_rival_starters
from players.models import Player
from transfer.matching import Matching
from transfer.models import entries_about
from transfer.readers.plays import Play, Reading, Remark
from transfer.repeats import Repeat

Edited = set[tuple[int | None, str]]
"""The fields that people have changed or cleared, each with the player whose seat had it, or None."""


class Completion:
    """`known` are the plays that were imported before, and `incoming` those stored now, with the club's ids."""

    def __init__(
        self,
        reading: Reading,
        players: Matching[Player],
        games: Matching[Game],
        known: list[Repeat],
        incoming: list[Play],
    ) -> None:
        self.reading, self.players, self.games = reading, players, games
        self.sessions: dict[int, tuple[r.Record, r.Record]] = {}  # Each as it is, and as it will be.
        self.facts: dict[int, dict[str, Any]] = {}  # What each game gets, a new one too.
        offered = self._offered(known)
        edited = edits_of("session", offered)
        for pk, stored in each_record(offered):
            if (record := completed(stored, offered[pk], edited[pk])) != stored:
                self.sessions[pk] = stored, record
        # The site's own export says what the pad is, if there is one.
        scored = [self.sessions[pk][1] for play, pk in known if pk in self.sessions and not play.settled]
        stated = self._stated(known, scored + [play.record for play in incoming if not play.settled])
        edited = edits_of("game", stated)
        for pk, facts in stated.items():
            kept = {name for _, name in edited[pk]} | ({"weight"} if pk in games.stored else set())  # Like its rules.
            if lacking := self._with_known_bringer(lacking_facts(games.by_id[pk], facts, kept)):
                self.facts[pk] = lacking

    @property
    def game_names(self) -> list[str]:
        """Of the club's games that get shelf details or a score pad."""
        return sorted(self.games.by_id[pk].name for pk in self.facts if pk in self.games.stored)

    def _offered(self, known: list[Repeat]) -> dict[int, r.Record]:
        """By session, what the files say of it, if that has details."""
        game_id, player_id, offered = cache(self.games.stored_id), cache(self.players.stored_id), {}
        for play, session in known:
            if any(getattr(holder, name) for name in r.DETAILS for holder in r.holders(play.record, name)):
                people = {position: player_id(position) for position in play.record.players}
                with suppress(Refusal):  # It is stored already, so a detail that cannot be does not stop the import.
                    check_fields(play.record)
                    offered[session] = play.record.copy().renumber(
                        {play.record.game: game_id(play.record.game)}, people
                    )
        return offered

    def _stated(self, known: list[Repeat], scored: list[r.Record]) -> dict[int, dict[str, Any]]:
        """By game, what the files say of it. If that is no pad, it has the one that these were scored on."""
        by_game = defaultdict(list)
        for record in scored:
            by_game[record.game].append(record)
        found = {game: pad_of(own) for game, own in by_game.items()}
        ids = {position: self.games.stored_id(position) for position in {play.record.game for play, _ in known}}
        ids |= {position: row.pk for position, row in self.games.used.items() if row.pk in self.games.wanted}
        for position, facts in self.reading.facts.items():
            if pk := ids.get(position):
                found[pk] = facts if facts.keys() & {"pad", "pad_rounds"} else found.get(pk, {}) | facts
        return found

    def _with_known_bringer(self, facts: dict[str, Any]) -> dict[str, Any]:
        row = self.players.by_key.get(name_key(name := facts.get("brought_by", "")))
        if name and not (row and row.pk in self.players.stored | self.players.wanted):
            text = gettext_noop("“%(name)s” is no player here, so it is not kept that they bring a game.")
            self.reading.notices.append(Remark("", 0, Phrase(text, {"name": name})))
            del facts["brought_by"]
        return facts


def completed(stored: r.Record, offered: r.Record, edited: Edited) -> r.Record:
    record = stored.copy()
    if record.game != offered.game:
        return record
    if not record.expansions and not edited & {(None, "notes"), (None, "expansions")}:
        noted = {f"+ {name}" for name in offered.expansions}  # Where release 0.1.0 put them.
        record.notes = "\n".join(line for line in record.notes.split("\n") if line not in noted)
    has_starter = any(seat.first for seat in record.seats)
    results = [{"player": seat.player, "role": seat.role, "score": seat.score} for seat in offered.seats]
    seats = [
        (record.seats[own], offered.seats[theirs]) for theirs, own in r.counterparts(results, record.seats).items()
    ]
    for name in r.DETAILS:
        for own, theirs in seats if name in r.SEAT_FIELDS else [(record, offered)]:
            taken = getattr(own, name) or (name == "first" and has_starter)
            if not taken and (getattr(own, "player", None), name) not in edited:
                setattr(own, name, getattr(theirs, name))
    for seat in record.seats:
        if not seat.adds_up:  # Its score has been corrected.
            seat.parts = ()
    if not has_starter:
        clear_rival_starters(record)  # A team may have been split up.
    return record


def edits_of(subject: str, ids: Iterable[int]) -> dict[int, Edited]:
    found: dict[int, Edited] = defaultdict(set)
    edits = entries_about(subject).filter(batch=None, before__isnull=False, after__isnull=False)
    for entry in (entry for some in chunks(ids, 900) for entry in edits.filter(subject_id__in=some)):
        before, after = map(_values, (entry.before, entry.after))
        found[entry.subject_id] |= {key for key, value in before if (key, value) not in after}
    return found


def _values(state: dict[str, Any]) -> list[tuple[tuple[int | None, str], Any]]:
    parts = [(None, state), *((seat["player"], seat) for seat in state.get("seats", ()))]
    return [((player, name), value) for player, part in parts for name, value in part.items() if value]
