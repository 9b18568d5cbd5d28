"""Leaderboards."""

from dataclasses import dataclass, field

from core.figures import whole
from core.models import Club
from core.moments import END
from core.sql import id_list, query
from ratings.ledger import catch_up
from ratings.models import Season
from ratings.queries import NOW, Position, changes_before
from ratings.rulebook import Ladder, Rulebook
from ratings.systems.base import DAY

RECENT_DAYS = 30
"""Recent change and movement in rank span this many days, up to the club's latest session."""

TRAIL = 12
"""How many sessions a sparkline shows."""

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
    catch_up()
    if season and season.closed:
        finals = season.finals.filter(game=game).order_by("pk")
        columns = ("player", "player__name", "rating", "deviation", "sessions", "wins", "rank")
        return [Line(*row) for row in finals.values_list(*columns)]
    ladder = Ladder(game, season.pk if season else 0)
    if until == NOW:
        rows = query(
            "SELECT player, rating, deviation, sessions, wins FROM ratings_standing WHERE ladder = %s", ladder.key
        )
    else:
        rows = changes_before(ladder, until, columns="player rating deviation sessions wins")
    players = query(
        f"""SELECT p.id, p.name, {ACTIVE} FROM ratings_standing s JOIN players_player p ON p.id = s.player
            WHERE s.ladder = %s""",
        *active_span(club, until[0]),
        ladder.key,
    )
    known = {player: (name, not (active or season)) for player, name, active in players}
    lines = [
        Line(player, known[player][0], rating, deviation, sessions, wins, None, known[player][1])
        for player, rating, deviation, sessions, wins in rows
        if player in known
    ]
    return ranked(lines, (season or club).min_sessions)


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
    lines = board(club, game, season, until)
    if not lines or (season and season.closed):
        return lines
    book, ladder = Rulebook(), Ladder(game, season.pk if season else 0)
    last = min(until[0], book.seasons[season.pk].stop - 1) if season and season.pk in book.seasons else until[0]
    earlier = {line.player: line for line in board(club, game, season, (latest_moment(last) - RECENT_DAYS * DAY, 0))}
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
    before = {line.player: line.rank for line in board(club, game, until=position) if line.rank}
    after = [
        line for line in board(club, game, until=(position[0], position[1] + 1)) if line.rank and line.player in before
    ]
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
