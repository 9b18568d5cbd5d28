"""Statistics of players, games and spans of time. Wins and places come from the stored results, and so from `judge`."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from math import ceil
from operator import attrgetter
from statistics import quantiles
from typing import Any

from django.db.models import Count, Exists, F, Max, Min, OuterRef, Q, QuerySet

from matches import records as r
from matches.models import Game
from players.models import Player
from ratings.models import Change, Odds, Result, Standing
from ratings.queries import best_scores_around, career_totals, changes_before
from ratings.rulebook import OVERALL, Rulebook

OUTSIDERS = 0.8
"""Winners with more than this much of an even share of the chances surprised nobody."""
CHART_POINTS = 120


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
    games: list[Any]  # Each `game`, with how often it was `played` and its `low` and `high` score, most played first.
    tallies: dict[str, Tally]  # By kind. Competitive sessions count if they are rated.
    expected_wins: float
    beat: Counter[int]
    lost_to: Counter[int]

    @property
    def sessions(self) -> int:
        return sum(game.played for game in self.games)


def career(player: int) -> Career:
    totals = career_totals(player)
    games = _by_game(Result.objects.filter(player=player), low=Min("score"), high=Max("score"))
    tallies = {kind: Tally(getattr(totals, kind)) for kind in r.KINDS}
    beat, lost_to = (Counter(map(int, ids.split())) for ids in (totals.beat, totals.lost_to))
    return Career(games, tallies, float(totals.expected_wins or 0), beat, lost_to)


def _by_game(results: QuerySet, **figures: Any) -> list[Any]:
    rows = results.values("game").annotate(played=Count("*"), **figures).order_by("-played", "game")
    return list(rows.values_list("game", "played", *figures, named=True))


def head_to_head(one: int, other: int) -> list[Any]:
    """Each `game`, most `played` first, with how often one player finished `ahead` of the other, and `behind`."""

    def naming_other(ids: str) -> Count:
        return Count("game", filter=Q(**{f"{ids}__startswith": f"{other} "}) | Q(**{f"{ids}__contains": f" {other} "}))

    met = Result.objects.filter(player=one, session__in=Result.objects.filter(player=other).values("session"))
    return _by_game(met, ahead=naming_other("beat"), behind=naming_other("lost_to"))


def rating_history(ladder: int, players: list[int]) -> dict[int, list[Any]]:
    """Each player's `at`, `session` and `rating`: evenly thinned to about CHART_POINTS, the first and last kept."""
    wanted = Q(player__in=[])
    for standing in Standing.objects.filter(ladder=ladder, player__in=players):
        numbers = range(standing.sessions, 0, -ceil(standing.sessions / CHART_POINTS))
        wanted |= Q(ladder=ladder, player=standing.player, sessions__in=[1, *numbers])
    rows: list[Any] = sorted(Change.objects.filter(wanted).values_list("player", "at", "session", "rating", named=True))
    history = {player: list(points) for player, points in groupby(rows, attrgetter("player"))}
    return {player: history[player] for player in players if player in history}


def peak(ladder: int, player: int) -> Change | None:
    """The session after which the rating was highest."""
    return Change.objects.filter(ladder=ladder, player=player).order_by("-rating", "at").first()


def best_scores(game: Game, count: int) -> list[Result]:
    """Each with its player's `name`. Of equal scores, the earliest leads."""
    name = Player.objects.filter(pk=OuterRef("player")).values("name")
    scored = Result.objects.filter(game=game.pk, score__isnull=False).annotate(name=name)
    return list(scored.order_by("score" if game.scoring == r.LOWEST else "-score", "at")[:count])


def winning_scores(game: int) -> dict[str, float]:
    """The `low` quartile, `median` and `high` quartile of the winners' scores, or nothing if there are none."""
    won: Any = Result.objects.filter(game=game, outcome=r.WIN, score__isnull=False).order_by("score")
    if not (scores := list(won.values_list("score", flat=True))):
        return {}
    quartiles = quantiles(scores * 2 if len(scores) == 1 else scores, method="inclusive")
    return {name: round(value, 1) for name, value in zip(("low", "median", "high"), quartiles)}


def game_tallies(game: int) -> dict[str, Tally]:
    """The club's outcomes in a game's cooperative and solo sessions."""
    sessions = Result.objects.filter(game=game, seat=0).exclude(kind=r.COMPETITIVE)
    letters = {r.COOPERATIVE: "", r.SOLO: ""}
    for kind, outcome, count in sessions.values_list("kind", "outcome").annotate(Count("game")):
        letters[kind] += outcome[:1] * count
    return {kind: Tally(text) for kind, text in letters.items() if text}


def overall_changes(sessions: Iterable[int]) -> dict[int, dict[int, float]]:
    """What each session did to each of its players' overall ratings."""
    change = Change.objects.filter(ladder=0, **{name: OuterRef(name) for name in ("player", "at", "session")})
    rows = Result.objects.filter(session__in=sessions).annotate(change=change.values_list(F("rating") - F("prior")))
    changes: dict[int, dict[int, float]] = defaultdict(dict)
    for session, player, value in rows.values_list("session", "player", "change"):
        changes[session][player] = value
    return changes


def counts(span: range) -> tuple[int, int]:
    """How many sessions there were, and how many people played."""
    results = Result.objects.during(span)
    return results.filter(seat=0).count(), Player.objects.filter(Exists(results.filter(player=OuterRef("pk")))).count()


def biggest_climber(span: range) -> tuple[str, float] | None:
    """The name of the player whose overall rating rose most, and by how much."""
    players = Player.objects.values_list("pk", flat=True)
    ends = (changes_before(OVERALL, (at, 0), players, ("player", "rating")) for at in (span.start, span.stop))
    before, after = map(dict, ends)
    newcomers = Rulebook().contenders(OVERALL, after.keys() - before.keys())
    before |= {player: state.rating for player, state in newcomers.items()}
    rises = {player: rating - before[player] for player, rating in sorted(after.items()) if rating > before[player]}
    best = max(rises, key=rises.__getitem__, default=0)
    return next(((name, rises[best]) for name in Player.names([best]).values()), None)


def biggest_upset(span: range) -> Odds | None:
    """Of the sessions whose odds are stored, the one whose winners were least likely, if they were outsiders."""
    return Odds.objects.during(span).filter(surprise__lte=OUTSIDERS).order_by("surprise").first()


def records_broken(span: range) -> list[Any]:
    """The `game`'s name, the `player` and the `score`, wherever the best by the span's end beat an earlier one."""
    return sorted(row for row in best_scores_around(span) if row.before not in (None, row.score))
