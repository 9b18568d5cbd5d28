"""Leaderboards."""

from dataclasses import dataclass, field

from core.figures import whole
from core.models import Club
from core.moments import END
from core.queries import id_list, query
from ratings.ledger import catch_up
from ratings.models import Season
from ratings.queries import NOW, Position, changes_before
from ratings.replay import Row
from ratings.rulebook import Ladder, Rulebook
from ratings.systems.base import DAY

RECENT_DAYS = 30
"""Recent change and movement in rank span this many days, up to the club's latest session."""

TRAIL = 12
"""How many sessions a sparkline shows."""

FIGURES = ("rating", "deviation", "sessions", "wins")
ACTIVE = "EXISTS (SELECT 1 FROM ratings_result r WHERE r.player = p.id AND r.at >= %s AND r.at <= %s)"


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

    @property
    def provisional(self) -> bool:
        return self.rank is None and not self.inactive


def latest_moment(until: int = END) -> int:
    """When the club's latest session was played, of those up to a moment."""
    return query("SELECT MAX(at) FROM ratings_result WHERE at <= %s", until)[0][0] or 0


def active_span(club: Club, until: int = END) -> tuple[int, int]:
    """The moments in which someone must have played to count as active, as parameters for ACTIVE."""
    latest = latest_moment(until)
    return latest - club.inactive_days * DAY, latest


def board(club: Club, game: int = 0, season: Season | None = None, until: Position = NOW) -> list[Line]:
    """Everyone rated on a ladder before a position: the ranked, then the provisional, then the inactive."""
    return boards(club, game, season, until)[0]


def boards(club: Club, game: int, season: Season | None, *positions: Position) -> list[list[Line]]:
    """One ladder's board at each of several positions."""
    catch_up()
    if season and season.closed:
        finals = season.finals.filter(game=game).order_by("pk").values_list("player", "player__name", *FIGURES, "rank")
        return [[Line(*row) for row in finals]] * len(positions)
    ladder = Ladder(game, season.pk if season else 0)
    columns = ("player", *FIGURES, "at", "session")
    standings = query(
        f"""SELECT {", ".join(columns)}, p.name FROM ratings_standing s JOIN players_player p ON p.id = s.player
            WHERE s.ladder = %s""",
        ladder.key,
    )
    names, found = {row[0]: row[7] for row in standings}, []
    for until in positions:
        # Only those who have played since need looking up.
        rows = [row for row in standings if row[5:7] < until]
        if len(rows) < len(standings):
            rows += changes_before(ladder, until, names.keys() - {row[0] for row in rows}, columns=" ".join(columns))
        inactive = set() if season else _inactive(club, until, rows)
        lines = [Line(row[0], names[row[0]], row[1], row[2], row[3], row[4], None, row[0] in inactive) for row in rows]
        found.append(ranked(lines, (season or club).min_sessions))
    return found


def _inactive(club: Club, until: Position, rows: list[Row]) -> set[int]:
    """Of those with no recent session on this ladder, the ones who have played nothing else either."""
    first, last = active_span(club, until[0])
    doubtful = id_list(row[0] for row in rows if row[5] < first)
    return {
        pk for (pk,) in query(f"SELECT id FROM players_player p WHERE id IN {doubtful} AND NOT {ACTIVE}", first, last)
    }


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
    catch_up()
    book, ladder = Rulebook(), Ladder(game, season.pk if season else 0)
    last = min(until[0], book.seasons[season.pk].stop - 1) if season and season.pk in book.seasons else until[0]
    lines, before = boards(club, game, season, until, (latest_moment(last) - RECENT_DAYS * DAY, 0))
    if season and season.closed:
        return lines
    earlier = {line.player: line for line in before}
    starts = book.contenders(ladder, [line.player for line in lines if line.player not in earlier], {})
    for line in lines:
        was = earlier.get(line.player)
        line.change = line.rating - (was or starts[line.player]).rating
        if was and was.rank and line.rank:
            line.moved = was.rank - line.rank
    return lines


def add_trails(lines: list[Line], ladder: Ladder, until: Position = NOW) -> None:
    by_player = {line.player: line for line in lines}
    for player, _, prior, rating in sorted(
        changes_before(ladder, until, by_player, TRAIL, "player sessions prior rating")
    ):
        trail = by_player[player].trail
        trail += [rating] if trail else [prior, rating]


def ranks_of(club: Club, player: int, games: list[int]) -> dict[int, Line]:
    """One player's line on these all-time ladders, by game: the same as `board` gives, without listing the others."""
    catch_up()
    span = active_span(club)
    rows = query(
        f"""WITH active AS (SELECT p.id FROM players_player p WHERE {ACTIVE})
            SELECT s.ladder, s.rating, s.deviation, s.sessions, s.wins, s.player IN (SELECT id FROM active),
                   CASE WHEN s.sessions >= %s THEN (
                       SELECT 1 + COUNT(*) FROM ratings_standing o
                       WHERE o.ladder = s.ladder AND o.rating >= FLOOR(s.rating + 0.5) + 0.5 AND o.sessions >= %s
                         AND o.player + 0 IN (SELECT id FROM active)) END
            FROM ratings_standing s WHERE s.ladder IN {id_list(games)} AND s.player = %s""",
        *span,
        club.min_sessions,
        club.min_sessions,
        player,
    )
    return {
        game: Line(player, "", rating, deviation, sessions, wins, rank if active else None, not active)
        for game, rating, deviation, sessions, wins, active, rank in rows
    }


def leaders(club: Club, games: list[int]) -> dict[int, tuple[int, str, float]]:
    """The id, name and rating of the first player on each game's board, where anyone is ranked."""
    catch_up()
    rows = query(
        f"""SELECT t.ladder, t.player, n.name, t.rating FROM matches_game g
            JOIN ratings_standing t ON t.ladder = g.id AND t.player = (
                SELECT s.player FROM ratings_standing s CROSS JOIN players_player p
                WHERE s.ladder = g.id AND s.sessions >= %s AND p.id = s.player AND {ACTIVE}
                ORDER BY s.rating DESC, p.name LIMIT 1)
            JOIN players_player n ON n.id = t.player WHERE g.id IN {id_list(games)}""",
        club.min_sessions,
        *active_span(club),
    )
    return {row[0]: row[1:] for row in rows}


def overtakes(club: Club, game: int, position: Position, players: list[int]) -> list[tuple[Line, list[Line]]]:
    """Who passed whom by the session at a position: each of its players who did, with those they passed."""
    earlier, later = boards(club, game, None, position, (position[0], position[1] + 1))
    before = {line.player: line.rank for line in earlier if line.rank}
    after = [line for line in later if line.rank and line.player in before]
    passes = [
        (
            line,
            [
                other
                for other in after
                if before[other.player] <= before[line.player] and (other.rank or 0) > (line.rank or 0)
            ],
        )
        for line in after
        if line.player in players
    ]
    return [(line, passed) for line, passed in passes if passed]
