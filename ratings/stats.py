"""Statistics of players and games. Wins, places and ties come from the stored results, and so from `judge`."""

from collections import Counter
from dataclasses import dataclass, field
from statistics import quantiles
from typing import NamedTuple

from django.db import connection

from core.queries import query
from matches import records as r
from matches.models import Game
from ratings.ledger import catch_up
from ratings.models import Standing

CHART_POINTS = 120


def _joined(column: str) -> str:
    return f"COALESCE({'GROUP_CONCAT' if connection.vendor == 'sqlite' else 'STRING_AGG'}({column}, ''), '')"


@dataclass
class Tally:
    """Outcomes in order, a letter each: w, d or l."""

    letters: str = ""

    @property
    def played(self) -> int:
        return len(self.letters)

    @property
    def wins(self) -> int:
        return self.letters.count("w")

    @property
    def rate(self) -> float:
        return self.wins / self.played if self.played else 0

    @property
    def streaks(self) -> list[int]:
        """The lengths of the runs of wins. The last is the present one."""
        return [len(run) for run in self.letters.replace("d", "l").split("l")]

    @property
    def longest_streak(self) -> int:
        return max(self.streaks)


@dataclass
class Career:
    sessions: int = 0
    tallies: dict[str, Tally] = field(default_factory=dict)  # By kind. Competitive sessions count if they are rated.
    expected_wins: float = 0
    beat: Counter[int] = field(default_factory=Counter)
    lost_to: Counter[int] = field(default_factory=Counter)
    played: Counter[int] = field(default_factory=Counter)  # By game.
    scores: dict[int, tuple[float, float]] = field(default_factory=dict)  # The lowest and highest, by game.


def career(player: int) -> Career:
    catch_up()
    found, mine = Career(), "FROM ratings_result WHERE player = %s"
    for game, count, low, high in query(f"SELECT game, COUNT(*), MIN(score), MAX(score) {mine} GROUP BY game", player):
        found.played[game] = count
        if low is not None:
            found.scores[game] = low, high
    found.sessions = found.played.total()
    counted = "points IS NOT NULL", f"kind = '{r.COOPERATIVE}'", f"kind = '{r.SOLO}'"
    letters = [_joined(f"CASE WHEN {condition} THEN SUBSTR(outcome, 1, 1) END") for condition in counted]
    [(*tallies, expected, beat, lost_to)] = query(
        f"""SELECT {", ".join(letters)}, SUM(CASE WHEN points IS NOT NULL THEN 1.0 / sides END),
                   {_joined("beat")}, {_joined("lost_to")}
            FROM (SELECT kind, points, outcome, sides, beat, lost_to {mine} ORDER BY at, session) AS own""",
        player,
    )
    found.tallies = {kind: Tally(text) for kind, text in zip(r.KINDS, tallies)}
    found.expected_wins = float(expected or 0)
    found.beat, found.lost_to = (
        Counter({int(pk): n for pk, n in Counter(ids.split()).items()}) for ids in (beat, lost_to)
    )
    return found


class Meeting(NamedTuple):
    game: int
    played: int
    ahead: int
    behind: int


def head_to_head(one: int, other: int) -> list[Meeting]:
    """By game, most played first: how often two players finished ahead of each other."""
    catch_up()
    rows = query(
        """SELECT game, COUNT(*), SUM(CASE WHEN ' ' || beat LIKE %s THEN 1 ELSE 0 END),
                  SUM(CASE WHEN ' ' || lost_to LIKE %s THEN 1 ELSE 0 END)
           FROM ratings_result WHERE player = %s AND session IN (SELECT session FROM ratings_result WHERE player = %s)
           GROUP BY game ORDER BY 2 DESC, game""",
        *[f"% {other} %"] * 2,
        one,
        other,
    )
    return [Meeting(*row) for row in rows]


def rating_history(ladder: int, players: list[int]) -> dict[int, list[tuple[int, int, float]]]:
    """Each player's moments, sessions and ratings: evenly thinned to about CHART_POINTS, the first and last kept."""
    history: dict[int, list] = {}
    counts = dict(Standing.objects.filter(ladder=ladder, player__in=players).values_list("player", "sessions"))
    selects = [
        f"""SELECT player, at, session, rating FROM ratings_change WHERE ladder = {ladder:d} AND player = {player:d}
            AND (sessions = 1 OR ({count:d} - sessions) %% {-(-count // CHART_POINTS):d} = 0)"""
        for player, count in counts.items()
    ]
    for player, *point in sorted(query(" UNION ALL ".join(selects))) if selects else ():
        history.setdefault(player, []).append(tuple(point))
    return {player: history[player] for player in players if player in history}


def peak(ladder: int, player: int) -> tuple[float, int, int] | None:
    """The highest rating after a session, with its moment and session."""
    sql = """SELECT rating, at, session FROM ratings_change WHERE ladder = %s AND player = %s
             ORDER BY rating DESC, at LIMIT 1"""
    return next(iter(query(sql, ladder, player)), None)


class Feat(NamedTuple):
    score: float
    player: int
    session: int
    at: int


def best_scores(game: Game, count: int) -> list[Feat]:
    """Of equal scores, the earliest leads."""
    order = "score" if game.scoring == r.LOWEST else "score DESC"
    rows = query(
        f"""SELECT score, player, session, at FROM ratings_result WHERE game = %s AND score IS NOT NULL
            ORDER BY {order}, at LIMIT %s""",
        game.pk,
        count,
    )
    return [Feat(*row) for row in rows]


def winning_scores(game: int) -> list[float]:
    """The lower quartile, median and upper quartile of the winners' scores, or nothing if there are none."""
    sql = "SELECT score FROM ratings_result WHERE game = %s AND outcome = %s AND score IS NOT NULL ORDER BY score"
    scores = [score for (score,) in query(sql, game, r.WIN)]
    return (
        [round(value, 1) for value in quantiles(scores * 2 if len(scores) == 1 else scores, method="inclusive")]
        if scores
        else []
    )


def game_tallies(game: int) -> dict[str, Tally]:
    """The club's outcomes in a game's cooperative and solo sessions."""
    sql = """SELECT kind, outcome, COUNT(*) FROM ratings_result WHERE game = %s AND seat = 0 AND kind <> %s
             GROUP BY kind, outcome"""
    rows = query(sql, game, r.COMPETITIVE)
    tallies = {
        kind: Tally("".join(outcome[:1] * count for each, outcome, count in rows if each == kind))
        for kind in (r.COOPERATIVE, r.SOLO)
    }
    return {kind: tally for kind, tally in tallies.items() if tally.played}
