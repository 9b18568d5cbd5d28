"""From records to results, and from results to rating changes, in memory."""

from collections import namedtuple
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from core.moments import moment
from matches import records as r
from matches.results import GameRules, Side, Verdict, judge
from ratings.systems.base import Contender, System

Rated = namedtuple("Rated", "session at player side points weight outcome game", defaults=(1.0, "", 0))
"""What a replay reads of a result."""


ChangeRow = namedtuple(
    "ChangeRow", "ladder player session rating deviation volatility sessions wins at prior fee earned"
)
"""A row of `Change`. A player's last one, up to `prior`, is their `Standing`."""

STANDING = ChangeRow._fields[: ChangeRow._fields.index("prior")]


class ResultRow(NamedTuple):
    """A row of `Result`."""

    session: int
    at: int
    player: int
    side: int
    points: float | None
    weight: float
    outcome: str
    game: int
    scoring: str
    seat: int
    kind: str
    sides: int
    score: float | None
    beat: str
    lost_to: str


def results_of(session: int, record: r.Record, game: GameRules) -> list[ResultRow]:
    verdict, at = judge(record, game), moment(record.played_at)
    placed = [(side.place, "".join([f"{p} " for p in side.players])) for side in verdict.sides if side.place]
    rows: list[ResultRow] = []
    for number, side in enumerate(verdict.sides):
        beat = "".join([ids for place, ids in placed if side.place and place > side.place])
        lost_to = "".join([ids for place, ids in placed if side.place and place < side.place])
        for seat in side.seats:
            if seat.player is not None:
                rated = (session, at, seat.player, number, side.points, record.weight, side.outcome, record.game)
                score = comparable_score(seat, side, verdict, game)
                rows.append(
                    ResultRow(*rated, verdict.scoring, len(rows), verdict.kind, len(placed), score, beat, lost_to)
                )
    return rows


def comparable_score(seat: r.Seat, side: Side, verdict: Verdict, game: GameRules) -> float | None:
    """A score counts towards records if the session was played out, in the game's usual way."""
    usual = verdict.kind == game.kind and {verdict.scoring, game.scoring} != {r.HIGHEST, r.LOWEST}
    if not usual or seat.walked_out or verdict.unrated in r.STATUSES:
        return None
    return next((each.score for each in (seat, *side.seats) if each.score is not None and not each.walked_out), None)


def replay(
    system: System,
    states: dict[int, Contender],
    results: Iterable[Any],
    ladder: int = 0,
    weights: Mapping[int, float] = {},
) -> Iterator[Any]:
    """Rate sessions, moving `states` along. Takes `Rated` rows in playing order, and yields `ChangeRow`s.

    `weights` are those of games. A game of weight 0 is passed over.
    """
    for session, group in groupby(results, attrgetter("session")):
        rows = list(group)
        if not (weight := rows[0].weight * weights.get(rows[0].game, 1)):
            continue
        sides: list[list[Contender]] = []
        points, last_side = [], None
        for row in rows:
            if row.side == last_side:
                sides[-1].append(states[row.player])
            else:
                last_side = row.side
                sides.append([states[row.player]])
                points.append(row.points)
        at = row.at
        for row, (rating, fee, earned, deviation, volatility) in zip(rows, system.rate(sides, points, at, weight)):
            state = states[player := row.player]
            prior, state.rating, state.at = state.rating, rating, at
            state.deviation, state.volatility = deviation, volatility
            sessions = state.sessions = state.sessions + 1
            wins = state.wins = state.wins + (row.outcome == r.WIN)
            yield ChangeRow(
                ladder, player, session, rating, deviation, volatility, sessions, wins, at, prior, fee, earned
            )
