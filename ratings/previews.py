"""What the ratings would be: for a session not yet saved, for other settings, or for a history not yet imported."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from django.db import connection

from core.figures import whole
from core.models import Club
from core.moments import moment
from core.queries import MAX_ID, snapshot
from core.roster import merge
from core.writes import rehearsal
from matches.models import Game
from matches.records import Record
from matches.results import WALKED_OUT, Verdict
from players.models import Player
from ratings.leaderboards import Line, active_span, board, ranked
from ratings.models import Change, Result, Season
from ratings.queries import NOW, Position, changes_before, idle_players, rated_results
from ratings.rulebook import OVERALL, Ladder, Rulebook
from ratings.systems.base import Contender, System, mean_rating


class Stake(NamedTuple):
    """One player's figures in one session on one ladder."""

    player: int
    prior: float
    rating: float
    fee: float
    earned: float
    deviation: float | None

    @property
    def paid(self) -> float:
        return -self.fee

    @property
    def change(self) -> float:
        return self.rating - self.prior


def stored_stakes(ladder: Ladder, position: Position, players: list[int]) -> list[Stake]:
    """The figures of the session at a position, for these players in this order."""
    at, session = position
    rows = Change.objects.filter(ladder=ladder.key, player__in=players, at=at, session=session)
    return sorted(map(Stake._make, rows.values_list(*Stake._fields)), key=lambda stake: players.index(stake.player))


@dataclass
class Table:
    """A rated session as a ladder's system sees it."""

    system: System
    players: list[list[int]]
    sides: list[list[Contender]]
    points: list[float]
    at: int = 0
    weight: float = 1

    @classmethod
    def of_singles(cls, system: System, states: dict[int, Contender], points: list[float], at: int = 0) -> "Table":
        return cls(system, [[player] for player in states], [[state] for state in states.values()], points, at)

    def extremes(self) -> list[tuple[float, float]]:
        """For each of a table's single players, the change if they alone win and if they alone lose."""
        seats = range(len(self.sides))
        if not self.weight:
            return [(0, 0) for _ in seats]

        def change(seat: int, sign: int) -> float:
            return replace(self, points=[sign * (other == seat) for other in seats]).stakes()[seat].change

        return [(change(seat, 1), change(seat, -1)) for seat in seats]

    def working(self, labels: list[str]) -> dict[str, list]:
        """The headings of the system's working, and for each side its label, rating, points and figures."""
        columns = self.system.working(self.sides, self.points, self.at)
        points = [None if own == WALKED_OUT else own for own in self.points]
        rows = zip(labels, map(mean_rating, self.sides), points, zip(*columns.values()))
        return {"headings": list(columns), "rows": list(rows)}

    def stakes(self) -> list[Stake]:
        seats = [seat for ids, side in zip(self.players, self.sides) for seat in zip(ids, side)]
        steps = self.system.rate(self.sides, self.points, self.at, self.weight)
        return [Stake(player, state.rating, *step[:4]) for (player, state), step in zip(seats, steps)]


def tables(record: Record, verdict: Verdict, session: int = MAX_ID) -> dict[Ladder, Table]:
    """A record on the ladders that it counts on, in place of the stored session with that id if there is one."""
    if verdict.unrated:
        return {}
    book, at = Rulebook(), moment(record.played_at)
    players = [side.players for side in verdict.rated_sides]
    points = [side.points for side in verdict.sides if side.points is not None]
    stored_at = Result.objects.filter(session=session).values_list("at", flat=True).first()
    since = at if stored_at is None else min(at, stored_at)
    found = {}
    for ladder in (OVERALL, Ladder(record.game)):
        if not (weight := record.weight * book.weight(ladder, record.game)):
            continue
        # A session that is moved later must not meet its own old effect, so what lies between is replayed without it.
        later = rated_results(ladder.game, range(since, at + 1)) if since < at else ()
        between = [row for row in later if (since, session) < (row.at, row.session) < (at, session)]
        involved = {*record.players, *(row.player for row in between)}
        states = book.contenders(ladder, involved, changes_before(ladder, (since, session), involved))
        deque(book.replay(ladder, states, between), maxlen=0)
        sides = [[states[player] for player in side] for side in players]
        found[ladder] = Table(book.system(ladder), players, sides, points, at, weight)
    return found


def board_after(
    club: Club,
    book: Rulebook,
    game: int,
    results: Iterable[Any],
    inactive: dict[int, bool],
    season: Season | None = None,
) -> list[Line]:
    """What these rated results, in playing order, would give under a rulebook. `inactive` has all their players."""
    ladder = Ladder(game, season.pk if season else 0)
    states, names = book.contenders(ladder, inactive), Player.names(inactive)
    deque(book.replay(ladder, states, results), maxlen=0)
    rated = {pk: state for pk, state in states.items() if state.sessions}
    lines = [Line.of(pk, names.get(pk, ""), state, None, inactive[pk]) for pk, state in rated.items()]
    return ranked(lines, (season or club).min_sessions)


def side_by_side(today: list[Line], then: list[Line]) -> list[tuple[str, list[Line | None]]]:
    """Each player's name with their line on two boards, in the order of the second."""
    boards = [{line.player: line for line in lines} for lines in (today, then)]
    return [(line.name, [each.get(player) for each in boards]) for player, line in (boards[1] | boards[0]).items()]


def boards_under(club: Club, game: int, book: Rulebook) -> tuple[list[Line], list[Line]]:
    """A ladder's board as it is, and as it would be under other settings."""
    with snapshot(connection):
        players = list(Player.objects.values_list("pk", flat=True))
        idle = idle_players(players, active_span(club))
        return board(club, game), board_after(club, book, game, rated_results(game), {pk: pk in idle for pk in players})


def table_today(ladder: Ladder, players: list[int], at: int, game: int = 0) -> Table:
    """These players with their present ratings, finishing a session of a game in the order given."""
    book = Rulebook()
    states = book.contenders(ladder, players, changes_before(ladder, NOW, players))
    table = Table.of_singles(book.system(ladder), states, list(range(len(players), 0, -1)), at)
    return replace(table, weight=book.weight(ladder, game))


def boards_after_merge(club: Club, old: Any, kept: Any) -> list[tuple[str, list[tuple[str, list[Line | None]]]]]:
    """For each ladder that a merge changes, its game's name or "", and the lines that differ, side by side.

    The merge is made and rolled back, so that the preview cannot differ from it.
    """
    played = Game.objects.filter(pk__in=[kept.pk] if isinstance(kept, Game) else old.scores.values("session__game"))
    games = {0: ""} | dict(played.order_by("search").values_list("pk", "name"))
    with rehearsal():
        before = {game: board(club, game) for game in games}
        merge(old, kept, None)
        compared = {name: side_by_side(before[game], board(club, game)) for game, name in games.items()}

    def differ(lines: list[Line | None]) -> bool:
        return len({line and (line.rank, whole(line.rating), line.sessions) for line in lines}) > 1

    moved = {name: [row for row in rows if differ(row[1])] for name, rows in compared.items()}
    return [
        (name, sorted(rows, key=lambda row: row[0] not in (old.name, kept.name)))
        for name, rows in moved.items()
        if rows
    ]
