"""Statistics of players, games and spans of time. Wins and places come from the stored results, and so from `judge`."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from math import ceil
from operator import attrgetter
from statistics import quantiles
from typing import Any, NamedTuple

from django.db.models import BigIntegerField, Count, Exists, F, Max, Min, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Cast

from core.models import Entry
from matches import records as r
from matches.models import Game
from players.models import Player
from ratings.models import Change, Result, Rules, Season, Standing
from ratings.queries import career_totals, changes_before
from ratings.rulebook import OVERALL, Ladder, Rulebook
from ratings.systems import DEFAULT

LINE_POINTS, CHART_POINTS = 120, 240
"""About how many points a line of a chart has at most, and all its lines together."""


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


class Rival(NamedTuple):
    player: int
    ahead: int  # How often the career's player finished ahead of them.
    behind: int


class Feat(NamedTuple):
    """A score in a session, with all who made it. So a team's or a cooperative table's counts once."""

    score: float
    at: int
    session: int
    names: list[str]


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

    def rivals(self, count: int) -> tuple[list[Rival], list[Rival], list[Rival]]:
        """The chief rivals whom the player leads, trails and is level with."""
        met = [Rival(pk, self.beat[pk], self.lost_to[pk]) for pk in self.beat | self.lost_to]
        met.sort(key=lambda rival: (-max(rival.ahead, rival.behind), rival.ahead + rival.behind, rival.player))
        return (
            [rival for rival in met if rival.ahead > rival.behind][:count],
            [rival for rival in met if rival.ahead < rival.behind][:count],
            [rival for rival in met if rival.ahead == rival.behind][:count],
        )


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
    """Each player's `at`, `session` and `rating`: evenly thinned for a chart, the first and last kept."""
    wanted = Q(player__in=[])
    for standing in Standing.objects.filter(ladder=ladder, player__in=players):
        numbers = range(standing.sessions, 0, -ceil(standing.sessions / min(LINE_POINTS, CHART_POINTS / len(players))))
        wanted |= Q(ladder=ladder, player=standing.player, sessions__in=[1, *numbers])
    rows: list[Any] = sorted(Change.objects.filter(wanted).values_list("player", "at", "session", "rating", named=True))
    history = {player: list(points) for player, points in groupby(rows, attrgetter("player"))}
    return {player: history[player] for player in players if player in history}


def peak(ladder: int, player: int) -> Change | None:
    """The session after which the rating was highest."""
    return Change.objects.filter(ladder=ladder, player=player).order_by("-rating", "at").first()


def best_scores(game: Game, count: int) -> list[Feat]:
    """The first is the game's record."""
    scores = _best_first(game.pk, game.scoring == r.LOWEST).values_list("score", "at", "session")
    return _feats(list(dict.fromkeys(scores[: count * r.MAX_SEATS]))[:count])  # DISTINCT would sort them all.


def records_broken(span: range) -> list[tuple[str, Feat]]:
    """Each game's name and its record by the span's end, where that beat one from before the span."""
    played = Game.objects.filter(Exists(Result.objects.during(span).filter(game=OuterRef("pk"))))
    broken: dict[str, Any] = {}
    for lowest, games in ((True, played.filter(scoring=r.LOWEST)), (False, played.exclude(scoring=r.LOWEST))):
        # The cast keeps SQLite on the index of scores.
        scores = _best_first(OuterRef("pk"), lowest).alias(moment=Cast("at", BigIntegerField()))
        now, before = (scores.filter(moment__lt=at)[:1] for at in (span.stop, span.start))
        rows = games.values_list("name", before.values("score"), *map(now.values, ("score", "at", "session")))
        broken |= {name: best for name, old, *best in rows if old not in (None, best[0])}
    return sorted(zip(broken, _feats(list(broken.values()))))


def _best_first(game: int | OuterRef, lowest: bool) -> QuerySet:
    """A game's results that count towards records. Of equal scores, the earliest leads."""
    scored = Result.objects.filter(game=game, score__isnull=False)
    return scored.order_by("score" if lowest else "-score", "at", "session")


def _feats(scores: list[Any]) -> list[Feat]:
    """From rows of a score, its moment and its session."""
    seats = Result.objects.filter(session__in=[session for *_, session in scores]).order_by("seat")
    name = Player.objects.filter(pk=OuterRef("player")).values("name")
    makers = defaultdict(list)
    for session, score, maker in seats.values_list("session", "score", Subquery(name)):
        makers[session, score].append(maker)
    return [Feat(score, at, session, makers[session, score]) for score, at, session in scores]


def winning_scores(game: int) -> dict[str, float]:
    """The `low` quartile, `median` and `high` quartile of the winning scores, each once a session, if there are any."""
    won: Any = Result.objects.filter(game=game, outcome=r.WIN, score__isnull=False)
    counted = won.values_list("score").annotate(Count("session", distinct=True)).order_by("score")
    if not (scores := list(Counter(dict(counted)).elements())):
        return {}
    quartiles = quantiles(scores * 2 if len(scores) == 1 else scores, method="inclusive")
    return {name: round(value, 1) for name, value in zip(("low", "median", "high"), quartiles)}


def game_tallies(game: int) -> dict[str, Tally]:
    """The club's wins in a game's cooperative and solo sessions. A session is won if anyone in it won."""
    decided = Result.objects.filter(game=game, kind__in=[r.COOPERATIVE, r.SOLO]).exclude(outcome="")
    played, won = (Count("session", distinct=True, filter=only) for only in (None, Q(outcome=r.WIN)))
    rows = decided.values_list("kind").annotate(played=played, won=won).order_by("kind")
    return {kind: Tally("w" * won + "l" * (played - won)) for kind, played, won in rows}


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


def biggest_climbers(span: range, season: Season | None = None) -> tuple[list[str], float]:
    """Whose overall rating rose most as it is shown, and by how much. In a season, that is its own table's rating."""
    exact = _final_rises(season) if season and season.closed else _rises(Ladder(0, season.pk if season else 0), span)
    rises = {player: round(rise, 1) for player, rise in exact.items()}
    best = max(rises.values(), default=0)
    return sorted(Player.names([player for player, rise in rises.items() if rise == best > 0]).values()), best


def _rises(ladder: Ladder, span: range) -> dict[int, float]:
    players = Player.objects.values_list("pk", flat=True)
    ends = (changes_before(ladder, (at, 0), players, ("player", "rating")) for at in (span.start, span.stop))
    before, after = map(dict, ends)
    newcomers = Rulebook().contenders(ladder, after.keys() - before.keys())
    before |= {player: state.rating for player, state in newcomers.items()}
    return {player: rating - before[player] for player, rating in after.items()}


def _final_rises(season: Season) -> dict[int, float]:
    """From the start of the system that the season closed under. If the club has another by now, the log knows."""
    closing = Entry.objects.about("season", season.pk).filter(action="changed", after__closed=True).values("pk")[:1]
    system = Rulebook().system(OVERALL)
    for entry in Entry.objects.filter(subject="rules", pk__gt=closing).order_by("-pk"):
        if not (entry.before or entry.after)["game"]:
            was = entry.before
            system = Rules(system=was["system"], parameters=was["parameters"]).build() if was else DEFAULT
    start = system.newcomer().rating
    return {player: rating - start for player, rating in season.finals.filter(game=0).values_list("player", "rating")}
