"""A rating system as a predictor, so that it can be measured beside the forecast."""

from collections import defaultdict, deque
from itertools import combinations

from ratings.forecast.session import Session, Sides
from ratings.replay import Rated, replay
from ratings.systems.base import Contender, System


class LadderPredictor:
    """One rating per player across games, everyone starting alike. A system that states no chance tosses a coin."""

    def __init__(self, system: System) -> None:
        self.system = system
        self.contenders: dict[int, Contender] = defaultdict(system.newcomer)

    def pair_chances(self, game: int, sides: Sides, at: int) -> list[list[float]]:
        teams = [[self.contenders[player] for player in side] for side in sides]
        rows = [[0.5] * len(teams) for _ in teams]
        for i, j in combinations(range(len(teams)), 2):
            if (chance := self.system.chance(teams[i], teams[j], at)) is not None:
                rows[i][j], rows[j][i] = chance, 1 - chance
        return rows

    def learn(self, session: Session) -> None:
        rows = [
            Rated(0, session.at, player, number, points)
            for number, (side, points) in enumerate(zip(session.sides, session.points))
            for player in side
        ]
        deque(replay(self.system, self.contenders, rows), maxlen=0)
