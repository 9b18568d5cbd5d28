"""What the ratings would be: for a session not yet saved, for other settings, or for a history not yet imported."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from core.models import Club
from core.moments import moment
from core.sql import MAX_ID, id_list, query
from matches.records import Record
from matches.results import Verdict
from ratings.boards import Line, board, ranked
from ratings.ledger import catch_up
from ratings.queries import changes_before, rated_results, states_of
from ratings.replay import Row, replay
from ratings.rulebook import OVERALL, Ladder, Rulebook
from ratings.systems.base import Contender, System


class Stake(NamedTuple):
    """One player's figures in one session on one ladder."""

    player: int
    prior: float
    rating: float
    fee: float
    earned: float
    deviation: float | None

    @property
    def change(self) -> float:
        return self.rating - self.prior


@dataclass
class Table:
    """A rated session as a ladder's system sees it."""

    system: System
    players: list[list[int]]
    sides: list[list[Contender]]
    points: list[float]
    at: int = 0
    weight: float = 1

    def stakes(self) -> list[Stake]:
        seats = [seat for ids, side in zip(self.players, self.sides) for seat in zip(ids, side)]
        steps = self.system.rate(self.sides, self.points, self.at, self.weight)
        return [Stake(player, state.rating, *step[:4]) for (player, state), step in zip(seats, steps)]


def tables(record: Record, verdict: Verdict, session: int = MAX_ID) -> dict[Ladder, Table]:
    """A record on the overall ladder and its game's, in place of the stored session with that id if there is one."""
    if verdict.unrated:
        return {}
    catch_up()
    book, at = Rulebook(), moment(record.played_at)
    players = [side.players for side in verdict.rated_sides]
    points = [side.points for side in verdict.sides if side.points is not None]
    stored_at = query("SELECT MIN(at) FROM ratings_result WHERE session = %s", session)[0][0]
    since = at if stored_at is None else min(at, stored_at)
    found = {}
    for ladder in (OVERALL, Ladder(record.game)):
        # A session that is moved later must not meet its own old effect, so what lies between is replayed without it.
        between = rated_results(ladder.game, range(since, at + 1)) if since < at else []
        between = [row for row in between if (since, session) < (row[1], row[0]) < (at, session)]
        involved = {*record.players, *(row[2] for row in between)}
        states = book.contenders(ladder, involved, states_of(changes_before(ladder, (since, session), involved)))
        deque(replay(book.system(ladder), states, between), maxlen=0)
        sides = [[states[player] for player in side] for side in players]
        found[ladder] = Table(book.system(ladder), players, sides, points, at, record.weight)
    return found


def trial_board(club: Club, book: Rulebook, game: int, results: list[Row], inactive: Iterable[int] = ()) -> list[Line]:
    """The board that these rated results, in playing order, would give under a rulebook."""
    states, hidden = book.contenders(Ladder(game), {row[2] for row in results}, {}), set(inactive)
    deque(replay(book.system(Ladder(game)), states, results), maxlen=0)
    names = dict(query(f"SELECT id, name FROM players_player WHERE id IN {id_list(states)}"))
    lines = [
        Line(
            player,
            names.get(player, ""),
            state.rating,
            state.deviation,
            state.sessions,
            state.wins,
            None,
            player in hidden,
        )
        for player, state in states.items()
    ]
    return ranked(lines, club.min_sessions)


def boards_under(club: Club, game: int, system: System) -> tuple[list[Line], list[Line]]:
    """A ladder's board as it is, and as it would be under another system."""
    today, book = board(club, game), Rulebook()
    book.systems[game] = system
    return today, trial_board(club, book, game, rated_results(game), [line.player for line in today if line.inactive])
