"""What a game's details tell: wins by faction and by going first, and the figures of its score pad."""

import re
from collections import defaultdict
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist, fmean
from typing import Any

from django.db.models import Count, Exists, F, Max, Min, OuterRef, Q, Sum, Value

from matches import records as r
from matches.models import Game
from matches.pads import PAD
from players.models import Player
from ratings.details import ROUNDS, WENT_FIRST
from ratings.models import Category, Pick, Result
from ratings.stats import Feat

FEWEST_PLAYS = 10
"""Below this, there is no verdict."""

FALSE_ALARMS = 0.05
"""How often luck alone may give any line of a table a verdict."""

MOST_LINES = 50
_CELL = re.compile(r" ([0-9]+):(\S+)")


@dataclass
class PickLine:
    name: str
    plays: int
    wins: int
    expected: float | None  # By chance.
    variance: float
    verdict: str = ""  # "few", "even", "above" or "below". Empty where nobody competes.


@dataclass
class CategoryLine:
    name: str
    mean: float
    best: float
    lowest: bool = False  # Whether that is the best.
    sessions: int = 0  # In which anyone scored it.
    lead: float | None = None  # Its part in the winners' mean lead.
    record: Feat | None = None
    lead_share: float = 0  # Of the largest, for a bar.


def pick_lines(game: int, player: int | None = None) -> list[PickLine]:
    """Going first, then the most played. A player's own get no verdict, since their skill is in every line."""
    picks = Pick.objects.filter(game=game)
    share: Any = F("share")
    if player:
        picks, share = picks.filter(player=player), Value(1.0)
    rows = picks.values_list("name").annotate(
        plays=Sum(share),
        wins=Sum(share, filter=Q(won=True), default=0),
        expected=Sum(share * F("chance")),
        variance=Sum(share * F("chance") * (1 - F("chance")), default=0),
    )
    lines = [PickLine(name, round(plays), round(wins), *chance) for name, plays, wins, *chance in rows]
    lines.sort(key=lambda line: (line.name != WENT_FIRST, -line.plays, line.name))
    judged = [line for line in lines if line.plays >= FEWEST_PLAYS]
    bar = NormalDist().inv_cdf(1 - FALSE_ALARMS / 2 / max(len(judged), 1))
    for line in lines:
        if line.expected is not None and not player:
            gap = line.wins - line.expected
            clear = abs(gap) - 0.5 > bar * sqrt(line.variance)  # Wins come in whole numbers.
            line.verdict = (
                "few" if line.plays < FEWEST_PLAYS else "even" if not clear else "above" if gap > 0 else "below"
            )
    return lines[:MOST_LINES]


def category_lines(game: Game) -> list[CategoryLine]:
    """In the order of the game's pad, and then those that it no longer has."""
    figures = {"mean": Sum("total") / Sum("cells"), "least": Min("low"), "most": Max("high"), "sessions": Count("*")}
    leads = {"gained": Sum("lead", default=0), "decided": Count("lead", filter=Q(number=0))}  # Each session has a 0.
    grouped = Category.objects.filter(game=game.pk).values("name").annotate(**figures, **leads)
    rows: list[Any] = list(grouped.values_list("name", *figures, *leads, named=True))
    decided = len(rows) > 1 and sum(row.decided for row in rows)
    order = {label.casefold(): number for number, label in enumerate([ROUNDS, *PAD.texts(game.pad)])}
    rows.sort(key=lambda row: (order.get(row.name.casefold(), len(order)), -row.sessions, row.name))
    lines = []
    for row in rows:
        lowest = game.scoring == r.LOWEST or row.most <= 0  # Of a category that only subtracts, the most that it took.
        lines.append(CategoryLine(row.name, row.mean, row.least if lowest else row.most, lowest, row.sessions))
    sign = -1 if game.scoring == r.LOWEST else 1
    largest = max((sign * row.gained for row in rows), default=0)
    for line, row in zip(lines, rows) if decided else ():
        line.lead = sign * row.gained / decided
        line.lead_share = max(sign * row.gained, 0) / largest if largest > 0 else 0
    return lines[:MOST_LINES]


def add_records(game: Game, lines: list[CategoryLine]) -> None:
    """Of equal ones, the earliest."""
    wanted = Q(game__in=[])
    for line in lines:
        wanted |= Q(game=game.pk, name=line.name) & (Q(low=line.best) | Q(high=line.best))
    moments = [at for _, at in Category.objects.filter(wanted).values_list("name").annotate(Min("at"))]
    sessions = Result.objects.filter(at__in=moments).values_list("session", flat=True)
    rows = Category.objects.filter(wanted, session__in=set(sessions))
    first = {row.name: (row.at, row.session, _CELL.findall(row.points)) for row in rows.latest_first()}
    names = Player.names({int(player) for *_, cells in first.values() for player, _ in cells})
    for line in lines:
        if line.name in first:
            at, session, cells = first[line.name]
            makers = dict.fromkeys(names.get(int(player), "") for player, points in cells if float(points) == line.best)
            line.record = Feat(line.best, at, session, list(makers))


def own_category_lines(game: Game, player: int) -> list[tuple[CategoryLine, CategoryLine]]:
    """A player's line beside the club's, for each category that they have scored in."""
    rows, cells = Category.objects.filter(game=game.pk, points__contains=f" {player}:"), defaultdict(list)
    for name, points in rows.values_list("name", "points"):
        cells[name].append(points)
    own = {name: list(map(float, re.findall(rf" {player}:(\S+)", "".join(each)))) for name, each in cells.items()}
    return [
        (CategoryLine(line.name, fmean(values), (min if line.lowest else max)(values)), line)
        for line in (category_lines(game) if own else ())
        if (values := own.get(line.name))
    ]


def games_in_detail(player: int) -> set[int]:
    """Those in which the player has played as something, gone first, or been scored on a pad."""
    picked = set(Pick.objects.filter(player=player).values_list("game", flat=True).distinct())
    padded = Game.objects.filter(Exists(Category.objects.filter(game=OuterRef("pk")))).exclude(pk__in=picked)
    cells = Category.objects.filter(session=OuterRef("session"), points__contains=f" {player}:")
    others = Result.objects.filter(Exists(cells), player=player, game__in=list(padded.values_list("pk", flat=True)))
    return picked | set(others.values_list("game", flat=True).distinct())


def games_with_starters() -> set[int]:
    """Those whose sessions have said who went first."""
    said = Pick.objects.filter(game=OuterRef("pk"), name=WENT_FIRST)
    return set(Game.objects.filter(Exists(said)).values_list("pk", flat=True))
