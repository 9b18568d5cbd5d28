"""Leaderboards."""

from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from core.figures import whole
from core.models import Club
from core.moments import ALL_TIME, END
from ratings.models import Season
from ratings.queries import (
    NOW,
    Position,
    changes_before,
    idle_players,
    leading_standings,
    named_standings,
    ranked_standings,
)
from ratings.rulebook import Ladder, Rulebook
from ratings.systems.base import DAY
from ratings.timeline import latest_moment

RECENT_DAYS = 30
"""Recent change and movement in rank span this many days, up to the club's latest session."""

TRAIL = 12
"""How many sessions a sparkline shows."""

FIGURES = ("rating", "deviation", "sessions", "wins")


@dataclass(slots=True)
class Line:
    player: int
    name: str
    rating: float
    deviation: float | None
    sessions: int
    wins: int
    rank: int | None = None  # None for provisional and inactive players.
    inactive: bool = False
    change: float | None = None
    moved: int | None = None  # Places gained. None if they had no rank before.
    trail: list[float] = field(default_factory=list)
    peers: list["Line"] = field(default_factory=list)  # From `leaders`: the others who share the rank.

    @classmethod
    def of(cls, player: int, name: str, state: Any, rank: int | None = None, inactive: bool = False) -> "Line":
        return cls(player, name, state.rating, state.deviation, state.sessions, state.wins, rank, inactive)

    @property
    def provisional(self) -> bool:
        return self.rank is None and not self.inactive


def active_span(club: Club, until: int = END) -> range:
    """The moments in which someone must have played to count as active."""
    latest = latest_moment(until)
    return range(latest - club.inactive_days * DAY, latest + 1)


def board(club: Club, game: int = 0, season: Season | None = None, until: Position = NOW) -> list[Line]:
    """Everyone rated on a ladder before a position: the ranked, then the provisional, then the inactive."""
    return boards(club, game, season, until)[0]


def boards(club: Club, game: int, season: Season | None, *positions: Position) -> list[list[Line]]:
    """One ladder's board at each of several positions."""
    if season and season.closed:
        finals = season.finals.filter(game=game).order_by("pk").values_list("player", "player__name", *FIGURES, "rank")
        return [[Line(*row) for row in finals]] * len(positions)
    ladder = Ladder(game, season.pk if season else 0)
    columns = "player", "at", "session", *FIGURES
    standings = named_standings(ladder, columns)
    names, found = {row.player: row.name for row in standings}, []
    for until in positions:
        # Only those who have played since need looking up.
        rows = [row for row in standings if (row.at, row.session) < until]
        if len(rows) < len(standings):
            rows += changes_before(ladder, until, names.keys() - {row.player for row in rows}, columns)
        active = ALL_TIME if season else active_span(club, until[0])
        inactive = idle_players([row.player for row in rows if row.at < active.start], active)
        lines = [Line.of(row.player, names[row.player], row, None, row.player in inactive) for row in rows]
        found.append(ranked(lines, (season or club).min_sessions))
    return found


def ranked(lines: list[Line], min_sessions: int) -> list[Line]:
    """Put lines in order and rank them. Equal shown ratings share a rank."""
    lines.sort(key=lambda line: (line.inactive, line.sessions < min_sessions, -line.rating, line.name))
    rank, shown = 0, None
    for position, line in enumerate(lines, 1):
        if line.inactive or line.sessions < min_sessions:
            break
        if whole(line.rating) != shown:
            rank, shown = position, whole(line.rating)
        line.rank = rank
    return lines


def board_with_trends(club: Club, game: int = 0, season: Season | None = None, until: Position = NOW) -> list[Line]:
    """A board with each player's recent change and movement in rank."""
    book, ladder = Rulebook(), Ladder(game, season.pk if season else 0)
    last = min(until[0], book.seasons[season.pk].stop - 1) if season and season.pk in book.seasons else until[0]
    lines, before = boards(club, game, season, until, (latest_moment(last) - RECENT_DAYS * DAY, 0))
    if season and season.closed:
        return lines
    earlier = {line.player: line for line in before}
    starts = book.contenders(ladder, [line.player for line in lines if line.player not in earlier])
    for line in lines:
        was = earlier.get(line.player)
        line.change = line.rating - (was or starts[line.player]).rating
        if was and was.rank and line.rank:
            line.moved = was.rank - line.rank
    return lines


def add_trails(lines: list[Line], ladder: Ladder, until: Position = NOW) -> None:
    trails = {line.player: line.trail for line in lines}
    changes = changes_before(ladder, until, trails, ("player", "sessions", "prior", "rating"), TRAIL)
    for change in sorted(changes, key=attrgetter("sessions")):
        trails[change.player] += [change.rating] if trails[change.player] else [change.prior, change.rating]


def ranks_of(club: Club, player: int, games: list[int]) -> dict[int, Line]:
    """One player's line on these all-time ladders, by game: the same as `board` gives, without listing the others."""
    rows = ranked_standings(player, games, club.min_sessions, active_span(club))
    return {row.ladder: Line.of(player, "", row, row.rank if row.active else None, not row.active) for row in rows}


def leaders(club: Club, games: list[int]) -> dict[int, Line]:
    """The first line of each game's board with its peers, where anyone is ranked."""
    first: dict[int, Line] = {}
    rows = leading_standings(games, club.min_sessions, active_span(club))
    for row in sorted(rows, key=lambda row: (-row.rating, row.name)):
        line = Line.of(row.player, row.name, row, 1)
        if first.setdefault(row.ladder, line) is not line:
            first[row.ladder].peers.append(line)
    return first


def overtakes(club: Club, game: int, position: Position, players: list[int]) -> list[tuple[Line, list[Line]]]:
    """Who passed whom by the session at a position: each of its players who did, with those they passed."""
    at, session = position
    earlier, later = boards(club, game, None, position, (at, session + 1))
    before, after = ({line.player: line.rank for line in lines if line.rank} for lines in (earlier, later))
    both = [line for line in later if line.player in before and line.player in after]

    def passed(player: int) -> list[Line]:
        return [line for line in both if before[line.player] <= before[player] and after[line.player] > after[player]]

    return [(line, others) for line in both if line.player in players and (others := passed(line.player))]
