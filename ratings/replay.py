"""From records to results, and from results to rating changes, in memory."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from core.moments import moment
from matches import records as r
from matches.results import GameRules, Side, Verdict, judge
from ratings.systems.base import Contender, System

STATE_COLUMNS = ("ladder", "player", "session", "rating", "deviation", "volatility", "sessions", "wins", "at")
CHANGE_COLUMNS = (*STATE_COLUMNS, "prior", "fee", "earned")
Row = tuple[Any, ...]


class ResultRow(NamedTuple):
    """A row of `Result`. The first RATING_INPUTS columns are all that a replay reads."""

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


RATING_INPUTS = 7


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
                score = _comparable_score(seat, side, verdict, game)
                rows.append(
                    ResultRow(*rated, verdict.scoring, len(rows), verdict.kind, len(placed), score, beat, lost_to)
                )
    return rows


def _comparable_score(seat: r.Seat, side: Side, verdict: Verdict, game: GameRules) -> float | None:
    """A score counts towards records if the session was played out, in the game's usual way."""
    usual = verdict.kind == game.kind and {verdict.scoring, game.scoring} != {r.HIGHEST, r.LOWEST}
    if not usual or seat.walked_out or verdict.unrated in r.STATUSES:
        return None
    return next((each.score for each in (seat, *side.seats) if each.score is not None and not each.walked_out), None)


def replay(system: System, states: dict[int, Contender], results: Iterable[Row], ladder: int = 0) -> Iterator[Row]:
    """Rate sessions in order, moving `states` along. Takes rated results in order, and yields CHANGE_COLUMNS."""
    rate = system.rate
    for session, group in groupby(results, itemgetter(0)):
        rows = list(group)
        sides: list[list[Contender]] = []
        points, last_side = [], None
        for row in rows:
            if row[3] == last_side:
                sides[-1].append(states[row[2]])
            else:
                last_side = row[3]
                sides.append([states[row[2]]])
                points.append(row[4])
        at = row[1]
        for row, (rating, fee, earned, deviation, volatility) in zip(rows, rate(sides, points, at, rows[0][5])):
            state = states[row[2]]
            prior, state.rating, state.at = state.rating, rating, at
            state.deviation, state.volatility = deviation, volatility
            state.sessions += 1
            state.wins += row[6] == r.WIN
            yield (
                ladder,
                row[2],
                session,
                rating,
                deviation,
                volatility,
                state.sessions,
                state.wins,
                at,
                prior,
                fee,
                earned,
            )
