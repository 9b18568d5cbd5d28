"""A rating system as a predictor, so that it can be measured beside the forecast."""

from collections import defaultdict, deque

from ratings.forecast.session import Session, Sides
from ratings.replay import replay
from ratings.systems.base import Contender, System


class LadderPredictor:
    """One rating per player across games, everyone starting alike. A system that states no chance tosses a coin."""

    def __init__(self, system: System) -> None:
        self.system = system
        self.contenders: dict[int, Contender] = defaultdict(system.newcomer)

    def pair_chances(self, game: int, sides: Sides, at: int) -> list[list[float]]:
        teams = [[self.contenders[player] for player in side] for side in sides]
        rows = [[self.system.chance(own, rival, at) for rival in teams] for own in teams]
        return [[0.5 if chance is None else chance for chance in row] for row in rows]

    def learn(self, session: Session) -> None:
        rows = [
            (0, session.at, player, number, points, 1.0, "")  # The first columns of a `ResultRow`.
            for number, (side, points) in enumerate(zip(session.sides, session.points))
            for player in side
        ]
        deque(replay(self.system, self.contenders, rows), maxlen=0)
