"""A rating system as a predictor, so that it can be measured beside the forecast."""

from collections import defaultdict

from ratings.forecast.session import Session, Sides
from ratings.systems.base import Contender, System


class LadderPredictor:
    """One rating per player across games, everyone starting alike. A system that states no chance tosses a coin."""

    def __init__(self, system: System) -> None:
        self.system = system
        self.contenders: dict[int, Contender] = defaultdict(system.newcomer)

    def pair_chances(self, game: int, sides: Sides, at: int) -> list[list[float]]:
        teams = self._teams(sides)
        rows = [[self.system.chance(own, rival, at) for rival in teams] for own in teams]
        return [[0.5 if chance is None else chance for chance in row] for row in rows]

    def learn(self, session: Session) -> None:
        teams = self._teams(session.sides)
        steps = self.system.rate(teams, session.points, session.at)
        for member, (rating, _, _, deviation, volatility) in zip([m for team in teams for m in team], steps):
            member.rating, member.deviation, member.volatility = rating, deviation, volatility
            member.sessions += 1
            member.at = session.at

    def _teams(self, sides: Sides) -> list[list[Contender]]:
        return [[self.contenders[player] for player in side] for side in sides]
