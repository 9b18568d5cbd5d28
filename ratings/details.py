"""From a record to what its details tell: its rows of `Pick` and `Category`."""

from collections import defaultdict, namedtuple
from collections.abc import Iterator
from statistics import fmean

from core.moments import moment
from matches import records as r
from matches.pads import is_round
from matches.results import GameRules, Verdict, judge
from ratings.replay import comparable_score

PickRow = namedtuple("PickRow", "game session at number name player share won chance")
CategoryRow = namedtuple("CategoryRow", "game session at number name cells total low high lead points")

WENT_FIRST = ROUNDS = ""


def details_of(session: int, record: r.Record, game: GameRules) -> tuple[list[PickRow], list[CategoryRow]]:
    """Only a session of its game's usual kind counts."""
    if not any(seat.played_as or seat.first or seat.parts for seat in record.seats):
        return [], []
    verdict, own = judge(record, game), (record.game, session, moment(record.played_at))
    if verdict.kind != game.kind:
        return [], []
    return (
        [PickRow(*own, number, *row) for number, row in enumerate(_picks(verdict))],
        [CategoryRow(*own, number, *row) for number, row in enumerate(_categories(record, verdict, game))],
    )


def _picks(verdict: Verdict) -> Iterator[tuple]:
    """Chance is the share of the sides that won: 1 ÷ sides, but for draws and shared wins."""
    decided = [side for side in verdict.sides if side.outcome]
    rivals = verdict.kind == r.COMPETITIVE
    if rivals and len(decided) < 2:
        return
    chance = sum(side.outcome == r.WIN for side in decided) / len(decided) if rivals else None
    for side in decided:
        pickers = defaultdict(list)
        for seat in side.seats:
            for name in r.TEXTS["played_as"].texts(seat.played_as) if seat.played_as else ():
                pickers[name].append(seat.player)
        if rivals and any(seat.first for seat in side.seats):
            pickers[WENT_FIRST] = [seat.player for seat in side.seats]
        for name, players in pickers.items():
            yield from ((name, player, 1 / len(players), side.outcome == r.WIN, chance) for player in players)


def _categories(record: r.Record, verdict: Verdict, game: GameRules) -> Iterator[tuple]:
    """Of the named players whose scores count towards records. An empty cell of a category is 0."""
    seats = [
        (seat.player, dict(seat.parts), side.outcome)
        for side in verdict.sides
        for seat in side.seats
        if seat.parts and seat.player and comparable_score(seat, side, verdict, game) is not None
    ]
    lines = defaultdict(list)
    for label in r.labels_of(record.seats) if seats else ():
        lines[ROUNDS if is_round(label) else label].append(label)
    for name, labels in lines.items():
        cells, sums = [], defaultdict(list)
        for player, parts, outcome in seats:
            own = [parts[label] for label in labels if label in parts] or ([] if name == ROUNDS else [0.0])
            cells += [(player, points) for points in own]
            if outcome:
                sums[outcome == r.WIN].append(sum(own))
        if values := [points for _, points in cells]:
            lead = fmean(sums[True]) - fmean(sums[False]) if len(sums) == 2 else None
            written = "".join([f" {player}:{points!r}" for player, points in cells])
            yield name, len(values), sum(values), min(values), max(values), lead, written
