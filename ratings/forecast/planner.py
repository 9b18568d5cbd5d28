"""Seat the people who came at fair tables, or split them into two fair teams."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from random import Random
from statistics import fmean
from typing import NamedTuple

from core.messages import Refusal, gettext_noop

REPEAT_COST = 0.05
"""What seating a pair together costs for each recent time they were, in squared log-odds of strength."""
TRIALS = 100_000
"""The search looks at this many swaps at most, which bounds its time whatever the crowd."""
STARTS = 30
"""A small crowd is searched from this many random seatings."""
LEAST_SAVING = 1e-9
"""A swap that saves less may be mere rounding."""

Strengths = Mapping[int | None, Mapping[int, float]]
"""By game, then by player, as `Forecast.strengths` gives them."""
Pairings = Mapping[tuple[int, int], float]
"""How often two players, in either order, shared a table lately."""


class Table(NamedTuple):
    game: int | None
    size: int


def plan_tables(
    players: Iterable[int],
    tables: Sequence[Table],
    strengths: Strengths,
    pairings: Pairings | None = None,
    *,
    mixed: bool = False,
    seed: int = 0,
) -> list[list[int]]:
    """The players of each table, by id: of similar strength, or if `mixed`, each table as strong as the crowd."""
    crowd = sorted(set(players))
    if any(table.size < 1 for table in tables):
        raise Refusal(gettext_noop("Every table needs at least one seat."), "tables")
    if (seats := sum(table.size for table in tables)) != len(crowd):
        text = gettext_noop("The number of seats (%(seats)s) is not the number of people who came (%(people)s).")
        raise Refusal(text, "tables", seats=seats, people=len(crowd))
    if len(tables) < 2:
        return [crowd for _ in tables]

    search = _Search(crowd, tables, strengths, pairings or {}, mixed)
    random = Random(seed)
    found: list[list[list[int]]] = []
    while search.trials < TRIALS and len(found) < STARTS:
        found.append(search.descend(random))
    return [sorted(crowd[person] for person in table) for table in min(found, key=search.cost)]


def plan_teams(strengths: Mapping[int, float], seed: int = 0) -> list[list[int]]:
    """Two teams of near-equal mean strength. With an odd number of players, the first has one more."""
    if len(strengths) < 2:
        raise Refusal(gettext_noop("Two teams need at least two people."), "players")
    half = len(strengths) // 2
    teams = [Table(None, len(strengths) - half), Table(None, half)]
    return plan_tables(strengths, teams, {None: strengths}, mixed=True, seed=seed)


class _Search:
    """Swap people between tables while that lowers the cost. People are positions in the crowd.

    With strengths measured from the crowd's mean, a table's squares split into the part from its own mean,
    sum² / size, and the spread around that. Mixed tables pay for the first part, and similar ones for the rest.
    """

    def __init__(
        self, crowd: list[int], tables: Sequence[Table], strengths: Strengths, pairings: Pairings, mixed: bool
    ) -> None:
        self.sizes = [table.size for table in tables]
        self.squares_weight, self.mean_weight = (0, 1) if mixed else (1, -1)
        self.strengths = []
        for table in tables:
            at_game = [strengths[table.game][player] for player in crowd]
            centre = fmean(at_game)
            self.strengths.append([strength - centre for strength in at_game])
        position = {player: number for number, player in enumerate(crowd)}
        self.repeats = [[0.0] * len(crowd) for _ in crowd]
        for (one, other), count in pairings.items():
            if one != other and one in position and other in position:
                self.repeats[position[one]][position[other]] += REPEAT_COST * count
                self.repeats[position[other]][position[one]] += REPEAT_COST * count
        self.trials = 0

    def cost(self, seating: list[list[int]]) -> float:
        return sum(
            self.squares_weight * sum(strengths[person] ** 2 for person in table)
            + self.mean_weight * sum(strengths[person] for person in table) ** 2 / len(table)
            + sum(self.repeats[one][other] for one, other in combinations(table, 2))
            for table, strengths in zip(seating, self.strengths)
        )

    def descend(self, random: Random) -> list[list[int]]:
        people = iter(random.sample(range(len(self.repeats)), len(self.repeats)))
        seating = [[next(people) for _ in range(size)] for size in self.sizes]
        seats = [(table, seat) for table, size in enumerate(self.sizes) for seat in range(size)]
        improved = True
        while improved:
            improved = False
            for (a, i), (b, j) in combinations(seats, 2):
                if a == b:
                    continue
                if self.trials >= TRIALS:
                    return seating
                self.trials += 1
                one, other = seating[a][i], seating[b][j]
                if self._change(a, seating[a], one, other) + self._change(b, seating[b], other, one) < -LEAST_SAVING:
                    seating[a][i], seating[b][j] = other, one
                    improved = True
        return seating

    def _change(self, number: int, table: list[int], leaver: int, joiner: int) -> float:
        """What `cost` gains at one table when the joiner takes the leaver's seat."""
        strengths, old, new = self.strengths[number], self.repeats[leaver], self.repeats[joiner]
        total, repeats = 0.0, -new[leaver]
        for person in table:
            total += strengths[person]
            repeats += new[person] - old[person]
        step = strengths[joiner] - strengths[leaver]
        squares = step * (strengths[joiner] + strengths[leaver])
        return self.squares_weight * squares + self.mean_weight * step * (2 * total + step) / len(table) + repeats
