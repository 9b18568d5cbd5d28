"""The plays of a file that a member brings to the logging form. Nothing is stored until they save it there."""

from typing import NamedTuple

from core.messages import Phrase, Refusal, gettext_noop
from core.models import Club
from core.queries import MAX_ID
from matches import records as r
from matches.models import Game
from matches.terms import Speller
from players.models import Player
from transfer.matching import Matching
from transfer.plan import fit_to_game
from transfer.readers import bgstats, tables
from transfer.readers.plays import Options, Reading
from transfer.readers.scoring import propose
from transfer.repeats import History, Repeat

MOST = 20


class SharedPlay(NamedTuple):
    record: r.Record  # Its game and players have ids below 0 if the club lacks them.
    game: Game
    names: dict[int, str]
    stored: int | None  # The session that seems to be this play.

    @property
    def players(self) -> list[str]:
        return [self.names[player] for player in self.record.players]


def read_shared(data: bytes, club: Club) -> tuple[list[SharedPlay], list[Phrase]]:
    """The latest plays, newest first, and what is to be said of the file."""
    reading, text = Reading(), tables.decode(data, "")
    if not text.lstrip().startswith("{"):
        raise Refusal(gettext_noop("This is not a play file from BG Stats."))
    bgstats.read(reading, text, Options(zone=club.zone, comments=True))
    if not reading.plays:
        reasons = [remark.phrase for remark in reading.skipped[:3]]
        raise Refusal.of_all(reasons or [Phrase(gettext_noop("There are no plays in it."))])
    plays = sorted(reading.plays, key=lambda play: play.record.played_at)[-MOST:]
    players, games = Matching(Player, reading.people, {}), Matching(Game, reading.titles, {})
    names = {}
    for play in plays:
        record = play.record
        game, stated = games.row(record.game), reading.titles[record.game].rules
        if game.pk < 0:
            game.kind, game.scoring, game.rated = stated or propose([record])
        for seat in record.seats:
            if seat.player is not None:
                position, row = seat.player, players.row(seat.player)
                # A member must not learn who an anonymized player was.
                sure = not row.anonymized and position not in players.doubts
                seat.player = row.pk if sure else -MAX_ID + position
                names[seat.player] = row.name if sure else reading.people[position].name
        record.game = game.pk
        fit_to_game(play, stated or game.rules, game.rules)
        Speller([game.pk], from_before=True).respell(record)
    history = History(plays, club.zone, lambda play: False)
    repeats: list[Repeat] = [*history.known, *history.duplicates(history.fresh, club.zone)]
    stored = {id(play): session for play, session in repeats}
    shared = [SharedPlay(each.record, games.by_id[each.record.game], names, stored.get(id(each))) for each in plays]
    return shared[::-1], [remark.phrase for remark in reading.notices]
