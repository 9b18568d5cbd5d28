"""What a record means: who placed where, who won, and whether it counts. Every page and ladder asks `judge`."""

from dataclasses import dataclass
from typing import NamedTuple

from core.messages import gettext_noop
from matches import records as r

WALKED_OUT = float("-inf")
"""The points of a side that walked out: below everyone who stayed."""

UNRATED = {
    r.VOID: gettext_noop("It is void: nobody moved."),
    r.UNFINISHED: gettext_noop("It was not finished."),
    r.COOPERATIVE: gettext_noop("Cooperative sessions are not rated."),
    r.SOLO: gettext_noop("Solo sessions are not rated."),
    "game": gettext_noop("The game is marked as unrated."),
    "friendly": gettext_noop("It was a friendly session."),
    "too_few": gettext_noop("Fewer than two named players or sides took part."),
    "no_result": gettext_noop("No result was recorded, or only for some players and with no winner."),
    "all_lost": gettext_noop("All the named players lost."),
    "all_won": gettext_noop("All the named players won. A draw is entered as a draw."),
}
RESULT_FIELD = {r.HIGHEST: "score", r.LOWEST: "score", r.PLACES: "place", r.OUTCOME: "outcome"}
_WORTH = {r.WIN: 1.0, r.DRAW: 0.5, r.LOSS: 0.0}


class GameRules(NamedTuple):
    kind: str = r.COMPETITIVE
    scoring: str = r.HIGHEST
    rated: bool = True


@dataclass(slots=True)
class Side:
    """A team, or one seat playing alone."""

    seats: list[r.Seat]
    players: list[int]
    walked_out: bool
    merit: float | None = None  # The result as a number, higher being better. None if there is none.
    place: int | None = None  # Among all at the table, guests and bots included. Competitive sessions only.
    outcome: str = ""
    points: float | None = None  # What the rating systems get. None for a side that is not rated.


@dataclass(slots=True)
class Verdict:
    kind: str
    scoring: str
    sides: list[Side]
    unrated: str  # A key of UNRATED, or empty for a rated session.

    @property
    def rated_sides(self) -> list[Side]:
        return [side for side in self.sides if side.points is not None]


def judge(record: r.Record, game: GameRules) -> Verdict:
    kind = record.kind or game.kind
    if len(record.seats) == 1:
        kind = r.SOLO
    sides = sides_of(record.seats)
    scoring = record.scoring or game.scoring
    named = [side for side in sides if side.players]
    status = r.UNFINISHED if record.status == r.FINISHED and all(s.walked_out for s in named) else record.status
    if status != r.FINISHED:
        return Verdict(kind, scoring, sides, status)
    if kind != r.COMPETITIVE:
        _share_outcome(sides, kind)
        return Verdict(kind, scoring, sides, kind)

    if not _measure(sides, scoring) and any(seat.outcome for seat in record.seats):
        scoring = r.OUTCOME
        _measure(sides, scoring)
    if complete := all(side.merit is not None for side in named):
        _place(sides, scoring)

    stayed = [side.merit for side in named if not side.walked_out]
    reasons = {
        "game": not game.rated,
        "friendly": record.friendly,
        "too_few": len(named) < 2,
        "no_result": not complete,
        "all_lost": scoring == r.OUTCOME and all(merit == 0 for merit in stayed),
        "all_won": scoring == r.OUTCOME and all(side.merit == 1 for side in named),
    }
    unrated = next((reason for reason, holds in reasons.items() if holds), "")
    if not unrated:
        merits = [side.merit for side in named if side.merit is not None]
        for side, merit in zip(named, merits):
            side.points = merit
            if scoring == r.PLACES and not side.walked_out:
                side.points = sum(merit > other for other in merits) + (merits.count(merit) - 1) / 2
    return Verdict(kind, scoring, sides, unrated)


def sides_of(seats: list[r.Seat]) -> list[Side]:
    teams: dict[str | int, list[r.Seat]] = {}
    for number, seat in enumerate(seats):
        teams.setdefault(seat.team.casefold() or number, []).append(seat)
    sides = []
    for team in teams.values():
        players, stayed = [], False
        for seat in team:
            if seat.player is not None:
                players.append(seat.player)
                stayed = stayed or not seat.walked_out
        # A bot that takes over does not keep a side in the game.
        sides.append(Side(team, players, not stayed if players else all(seat.walked_out for seat in team)))
    return sides


def has_rival_starters(record: r.Record) -> bool:
    """Whether more than one side is said to have gone first."""
    starters = [seat for seat in record.seats if seat.first]
    return len(starters) > 1 and len(sides_of(starters)) > 1


def clear_rival_starters(record: r.Record) -> bool:
    """For where nobody can be asked which of them did. Returns whether there were any."""
    if rivals := has_rival_starters(record):
        for seat in record.seats:
            seat.first = False
    return rivals


def given_results(side: Side, scoring: str) -> set[float]:
    """The merits entered for a side's members. A side has one result, which may stand beside any of them."""
    if len(side.seats) == 1:
        return _merits(side.seats, scoring)
    return _merits([seat for seat in side.seats if not seat.walked_out], scoring) or _merits(side.seats, scoring)


def _merits(seats: list[r.Seat], scoring: str) -> set[float]:
    if scoring == r.OUTCOME:
        return {_WORTH[seat.outcome] for seat in seats if seat.outcome}
    if scoring == r.PLACES:
        return {-seat.place for seat in seats if seat.place is not None}
    return {seat.score if scoring == r.HIGHEST else -seat.score for seat in seats if seat.score is not None}


def _measure(sides: list[Side], scoring: str) -> bool:
    """Give each side its merit, and tell whether every named side has one."""
    for side in sides:
        given = given_results(side, scoring)
        side.merit = WALKED_OUT if side.walked_out else given.pop() if len(given) == 1 else None
    merits = [side.merit for side in sides]
    if None not in merits:
        return True
    if scoring == r.OUTCOME and (1 in merits or merits.count(0.5) > 1):
        for side in sides:
            side.merit = side.merit or 0.0
    named = [side for side in sides if side.players]
    stayed = [side for side in named if not side.walked_out]
    if len(stayed) == 1 < len(named) and stayed[0].merit is None:  # The last one left needs no result.
        for side in sides:
            side.merit = 1.0 if side is stayed[0] else side.merit if side.players else None
    return all(side.merit is not None for side in named)


def _place(sides: list[Side], scoring: str) -> None:
    """Equal results share a place. A shared first place is a win for each, unless the whole table shares it."""
    standing = [
        (side, (side.merit, any(seat.tiebreak for seat in side.seats))) for side in sides if side.merit is not None
    ]
    keys = sorted((key for _, key in standing), reverse=True)
    for side, key in standing:
        side.place = keys.index(key) + 1
        if scoring == r.OUTCOME and side.merit == 0.5 and keys[0] != (0.5, True):
            side.outcome = r.DRAW
        elif side.place > 1 or (scoring == r.OUTCOME and side.merit == 0):
            side.outcome = r.LOSS
        elif scoring == r.OUTCOME:
            side.outcome = r.WIN
        elif len(keys) > 1:
            side.outcome = r.DRAW if keys[-1] == key else r.WIN


def _share_outcome(sides: list[Side], kind: str) -> None:
    """A cooperative table wins or loses together, so one entered outcome stands for those left empty."""
    entered = [seat.outcome for side in sides for seat in side.seats if seat.outcome]
    for side in sides:
        own = [seat.outcome for seat in side.seats if seat.outcome]
        side.outcome = next(iter(own or (entered if kind == r.COOPERATIVE else [])), "")
