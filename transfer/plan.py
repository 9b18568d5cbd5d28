"""From a reading to what an import would store. It writes nothing, so the preview and the import share it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from operator import attrgetter

from django.utils.translation import gettext

from core.messages import Phrase, Refusal, gettext_noop
from core.models import Club
from core.moments import moment
from core.queries import MAX_ID
from matches import records as r
from matches.checks import check_record, check_values
from matches.models import Game, records_of
from matches.results import GameRules, judge
from matches.surprises import lost_parts
from players.models import Player
from ratings.leaderboards import Line, board
from ratings.previews import board_after
from ratings.queries import rated_results
from ratings.replay import results_of
from ratings.rulebook import Rulebook
from ratings.systems.base import DAY
from ratings.timeline import latest_moment
from transfer.choices import ADD, APPLY, ON_CORRECTIONS, ON_DATELESS, Choices
from transfer.completion import Completion, completed, edits_of
from transfer.corrections import as_imported, corrected
from transfer.matching import Matching
from transfer.readers.plays import Play, Question, Reading, Remark
from transfer.readers.scoring import propose, settle
from transfer.repeats import History, Repeat

TALLY = {
    "added": gettext_noop("Added as sessions"),
    "corrected": gettext_noop("Corrections"),
    "completed": gettext_noop("Imported before, and given details"),
    "known": gettext_noop("Imported before"),
    "duplicates": gettext_noop("Skipped as likely duplicates"),
    "left_out": gettext_noop("Left out by choice"),
    "skipped": gettext_noop("Cannot be sessions"),
}
"""What can become of a play. Each play of the files is counted under one."""


class Plan:
    """Takes the reading over: its records get the club's ids, and its problems and questions are added to."""

    def __init__(self, reading: Reading, choices: Choices, club: Club) -> None:
        self.reading, self.choices, self.club = reading, choices, club
        self.players = Matching(Player, reading.people, choices.players)
        self.games = Matching(Game, reading.titles, choices.games)
        self.history = History(reading.plays, club.zone, lambda play: self._decision(play, choices.dateless) == ADD)
        wanted = [play for play in self.history.fresh if self._belongs(play)]
        self.added = self._resolved(wanted)

        self.duplicates = self.history.duplicates(self.added, club.zone)
        self.doubles = [each for each in self.duplicates if self._decision(each.play, choices.duplicates) != ADD]
        taken = {each.session for each in self.duplicates}
        self.corrections = self.history.corrections(_without(self.added, self.duplicates), taken)
        decided = [(each, self._decision(each.play, choices.corrections)) for each in self.corrections]
        accepted = [each for each, decision in decided if decision == APPLY]
        declined = [each for each, decision in decided if decision not in (APPLY, ADD)]
        self.added = _without(self.added, [*self.doubles, *accepted, *declined])
        self.corrected = self._merged(accepted)
        incoming = self.added + [each.play for each in self.corrected]
        self.players.wanted = {player for play in incoming for player in play.record.players}
        self.games.wanted = {play.record.game for play in incoming}
        for play, _ in self.history.known if self._outsiders else ():
            self._make_guests(play.record)
        self.completion = Completion(reading, self.players, self.games, self.history.known, incoming)
        self._ask(wanted)
        self.tally = {
            "added": len(self.added),
            "corrected": len(self.corrected),
            "completed": len(self.completion.sessions),
            "known": len(reading.plays) - len(self.history.fresh) - len(self.completion.sessions),
            "duplicates": len(self.doubles),
            "left_out": len(self.history.fresh) - len(wanted) + len(declined),
            "skipped": len(reading.skipped),
        }

    @property
    def changes_something(self) -> bool:
        return bool(self.added or self.corrected or self.completion.sessions or self.completion.facts)

    @cached_property
    def unrated(self) -> dict[str, list[Play]]:
        """The added plays that will not be rated, by a key of UNRATED."""
        found = defaultdict(list)
        for play in self.added:
            if reason := judge(play.record, self.rules[play.record.game]).unrated:
                found[reason].append(play)
        return dict(found)

    def board(self) -> list[Line]:
        """The overall leaderboard as it would be."""
        today = board(self.club)
        incoming = {each.session: each.play.record for each in self.corrected}
        rows = [row for row in rated_results() if row.session not in incoming]
        incoming |= {MAX_ID + number: play.record for number, play in enumerate(self.added)}
        last_seen = {row.player: row.at for row in rows}
        for session, record in incoming.items():
            results = results_of(session, record, self.rules[record.game])
            rows += [row for row in results if row.points is not None]
            at = moment(record.played_at)
            last_seen |= {player: max(at, last_seen.get(player, at)) for player in record.players}
        rows.sort(key=attrgetter("at", "session"))
        latest = max(latest_moment(), *last_seen.values(), 0)
        inactive = {player for player, at in last_seen.items() if at < latest - self.club.inactive_days * DAY}
        if latest == latest_moment():
            inactive -= {line.player for line in today if not line.inactive}
        book = Rulebook()
        book.weights |= {pk: facts["weight"] for pk, facts in self.completion.facts.items() if "weight" in facts}
        lines = board_after(self.club, book, 0, rows, {player: player in inactive for player in last_seen})
        for line in lines:
            line.name = self.players.by_id[line.player].name
        return lines

    def describe(self, record: r.Record) -> str:
        """A session in one line, for telling it from others."""
        seats = []
        for seat in record.seats:
            name = "?" if seat.player is None else self.players.by_id[seat.player].name
            won = seat.outcome in (r.WIN, r.DRAW)
            place = f"#{seat.place}" if seat.place else f"({gettext(r.OUTCOMES[seat.outcome]).lower()})" if won else ""
            seats.append(" ".join(filter(None, (name, "" if seat.score is None else f"{seat.score:.12g}", place))))
        day = record.played_at.astimezone(self.club.zone).date()
        return f"{day} {self.games.by_id[record.game].name}: {', '.join(seats)}"

    def _decision(self, play: Play, default: str) -> str:
        return self.choices.exceptions.get(play.keys[0], default)

    def _ask(self, plays: list[Play]) -> None:
        """Add what the person has yet to decide to the reading's questions."""
        questions, choices, history = self.reading.questions, self.choices, self.history
        for position in sorted(self.players.doubts):
            name, guess = self.reading.people[position].name, self.players.used[position]
            text = gettext_noop("Who is “%(name)s” here? In another person's log it was %(other)s.")
            first = next(play for play in plays if guess.pk in play.record.players or play is plays[-1])
            questions.append(Question("player", remark_on(first, text, name=name, other=guess.name)))
        for play, _ in () if history.is_rerun else history.redated:
            if not self._decision(play, choices.dateless):
                text = gettext_noop(
                    "This row has no date, and one like it was imported under another day. "
                    "Skip such rows if this is that sheet, grown longer. Add them if they are other plays."
                )
                questions.append(Question("dateless", remark_on(play, text), tuple(ON_DATELESS)))
                return  # What could be a correction depends on the answer.
        for play, _ in self.corrections:
            if not self._decision(play, choices.corrections):
                text = gettext_noop("“%(play)s” differs in one value from a row imported before. Is it a correction?")
                remark = remark_on(play, text, play=self.describe(play.record))
                questions.append(Question("corrections", remark, tuple(ON_CORRECTIONS)))
                return

    def _merged(self, corrections: list[Repeat]) -> list[Repeat]:
        """Give each play the record that its session will have."""
        stored = records_of(each.session for each in corrections)
        imported, edited, fit = as_imported(stored), edits_of("session", stored), []
        for play, session in corrections:
            if session in stored:
                record = corrected(play, imported[session], stored[session])
                play.record = completed(record, play.record, edited[session])
                if lost := lost_parts(stored[session], play.record):
                    self.reading.notices.append(Remark(play.file, play.row, lost.phrase))
                self.rules[play.record.game] = self.games.by_id[play.record.game].rules
            with self._rejecting(play):
                check_record(play.record, self.rules[play.record.game], self._names, self.club)
                fit.append(Repeat(play, session))
        return fit

    @cached_property
    def _names(self) -> dict[int, str]:
        return {pk: row.name for pk, row in self.players.by_id.items()}

    @cached_property
    def _outsiders(self) -> set[int]:
        keys = set(self.choices.people_out)
        return {position for position, person in enumerate(self.reading.people) if person.key in keys}

    def _belongs(self, play: Play) -> bool:
        record, choices = play.record, self.choices
        if choices.first_day or choices.last_day:
            day = record.played_at.astimezone(self.club.zone).date().isoformat()
            if not choices.first_day <= day <= (choices.last_day or day):
                return False
        if self._make_guests(record) and not (choices.as_guests and record.players):
            return False
        return record.location not in choices.locations_out

    def _make_guests(self, record: r.Record) -> bool:
        """Of the people who are left out. Returns whether there were any."""
        strangers = [seat for seat in record.seats if seat.player in self._outsiders]
        for seat in strangers:
            seat.player, seat.role = None, r.GUEST
        return bool(strangers)

    def _resolved(self, plays: list[Play]) -> list[Play]:
        """Put the club's ids and rules into the records, and check each as the logging form does."""
        plays = self._matched(plays)
        stated, fit = self._stated_rules(plays), []
        self.rules = {row.pk: row.rules for row in self.games.used.values()}
        for play in plays:
            record = play.record
            own, record.game = stated[record.game], self.games.used[record.game].pk
            for seat in record.seats:
                if seat.player is not None:
                    seat.player = self.players.used[seat.player].pk
            fit_to_game(play, own, self.rules[record.game])
            with self._rejecting(play):
                if play.settled:  # It was stored once, perhaps under rules that its game has no longer.
                    check_values(record, self._names, self.club)
                else:
                    check_record(record, self.rules[record.game], self._names, self.club)
                fit.append(play)
        return fit

    def _matched(self, plays: list[Play]) -> list[Play]:
        """Find every player and game. Returns the plays that have no name which cannot be stored."""
        fit = []
        for play in plays:
            with self._rejecting(play):
                self.games.row(play.record.game)
                self.players.keep_apart(play.record.players)
                fit.append(play)
        return fit

    def _stated_rules(self, plays: list[Play]) -> dict[int, GameRules]:
        """The rules by which the plays of each title are read. A new game is given them."""
        by_title = defaultdict(list)
        for play in plays:
            by_title[play.record.game].append(play.record)
        stated, ruled = {}, set()
        for position, game in self.games.used.items():
            title = self.reading.titles[position]
            rules = title.rules
            if game.pk < 0 and game.pk not in ruled:
                ruled.add(game.pk)
                if chosen := self.choices.rules.get(title.key):
                    rules = GameRules(*chosen)
                game.kind, game.scoring, game.rated = rules or propose(by_title[position])
            stated[position] = rules or game.rules
        return stated

    @contextmanager
    def _rejecting(self, play: Play) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.reading.file = play.file
            self.reading.reject(play.row, refusal)


def fit_to_game(play: Play, stated: GameRules, game: GameRules) -> None:
    """Give a record the kind and scoring that the file bears out, where they are not its game's anyway."""
    record = play.record
    if not play.settled:
        # Files call a game competitive and scored unless their owner says otherwise, so the club may know better.
        if stated.kind == r.COMPETITIVE:
            stated = stated._replace(kind=game.kind)
        if game.scoring == r.OUTCOME and any(seat.outcome for seat in record.seats):
            stated = stated._replace(scoring=r.OUTCOME)
        stated = GameRules(record.kind or stated.kind, settle(record, stated))
        record.kind = record.scoring = ""
    if stated.kind != game.kind:
        record.kind = record.kind or stated.kind
    if stated.scoring != game.scoring:
        record.scoring = record.scoring or stated.scoring


def _without(plays: list[Play], repeats: Iterable[Repeat]) -> list[Play]:
    gone = {id(each.play) for each in repeats}
    return [play for play in plays if id(play) not in gone]


def remark_on(play: Play, text: str, /, **values: object) -> Remark:
    return Remark(play.file, play.row, Phrase(text, values))
