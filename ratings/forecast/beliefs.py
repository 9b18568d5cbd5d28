"""What the forecast remembers, and its form in JSON."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(slots=True)
class Belief:
    """A normal distribution over something unknown, and the number of sessions that have shaped it."""

    mean: float
    variance: float
    sessions: int = 0

    def update(self, slope: float, information: float) -> None:
        """Take in a session, given the slope and the curvature of its log-likelihood at the mean."""
        self.variance /= 1 + self.variance * information
        self.mean += self.variance * slope
        self.sessions += 1

    def to_json(self) -> list[Any]:
        return [self.mean, self.variance, self.sessions]


@dataclass(slots=True)
class Player:
    skill: Belief
    at: int  # Their latest session.
    knacks: dict[int, Belief] = field(default_factory=dict)  # By game.

    def to_json(self) -> list[Any]:
        return [self.skill.to_json(), self.at, [[game, *knack.to_json()] for game, knack in self.knacks.items()]]

    @classmethod
    def from_json(cls, data: list[Any]) -> "Player":
        skill, at, knacks = data
        return cls(Belief(*skill), at, {game: Belief(*knack) for game, *knack in knacks})


@dataclass(slots=True)
class Game:
    relevance: Belief  # What general skill is multiplied by: 0 in a game of pure luck.
    spreads: list[float] = field(default_factory=list)  # The standard deviations of its latest sessions' scores.

    def to_json(self) -> list[Any]:
        return [self.relevance.to_json(), list(self.spreads)]

    @classmethod
    def from_json(cls, data: list[Any]) -> "Game":
        relevance, spreads = data
        return cls(Belief(*relevance), list(spreads))
