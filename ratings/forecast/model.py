"""The forecast: a Gaussian filter over skill, knack, practice and the part that skill plays in each game."""

from collections.abc import Iterable, Sequence
from math import exp, fsum, sqrt
from typing import Any

from matches.records import HIGHEST, LOWEST
from matches.results import WALKED_OUT
from ratings.forecast import residuals
from ratings.forecast.beliefs import Belief, Game, Player
from ratings.forecast.constants import Constants
from ratings.forecast.residuals import ahead
from ratings.forecast.session import Session, Sides
from ratings.systems.base import DAY

DRIFT = 0.002 / (365 * DAY)
"""The variance that a skill regains with time, so that a long history never freezes it."""
PRACTICE_FADE = 0.25
"""The power of the number of plays with which inexperience fades."""
CROWD_POWER = 0.25
"""A lead counts for more towards first place as the table grows. This power mimics normally distributed luck."""
MIN_BOLDNESS = 0.1
"""Even where luck rules, the stronger side stays the favourite, if barely."""


class Forecast:
    """Feed it sessions in playing order. Only `learn` changes it. A game of None stands for any game."""

    def __init__(self, constants: Constants | None = None) -> None:
        self.constants = c = constants or Constants()
        self.players: dict[int, Player] = {}
        self.games: dict[int, Game] = {}
        self.practice = Belief(c.practice, c.practice_variance)
        self.boldness = Belief(c.boldness, c.boldness_variance)

    def strengths(self, game: int | None, players: Iterable[int]) -> dict[int, float]:
        """For planning, never for show. The difference of two is the log-odds that one finishes ahead of the other."""
        ids = list(players)
        return dict(zip(ids, self._side_strengths(game, [[player] for player in ids])))

    def pair_chances(self, game: int | None, sides: Sides, at: int = 0) -> list[list[float]]:
        """Row i, column j: the chance that side i finishes ahead of side j, given that they do not tie.

        `at` is there for `measure.Predictor`. Time changes how fast the forecast learns, but not what it expects.
        """
        strengths = self._side_strengths(game, sides)
        return [[ahead(own - rival) for rival in strengths] for own in strengths]

    def win_chances(self, game: int | None, sides: Sides) -> list[float]:
        """Each side's chance of finishing first. They sum to 1."""
        strengths = self._side_strengths(game, sides)
        best = max(strengths, default=0)
        odds = [exp((strength - best) * (len(sides) / 2) ** CROWD_POWER) for strength in strengths]
        total = fsum(odds)
        return [own / total for own in odds]

    def learn(self, session: Session) -> None:
        # One order for every seating, so that not even rounding depends on it.
        sides, points = zip(*sorted(zip(map(sorted, session.sides), session.points)))
        game, teams = self._seat(session, sides)
        relevance = game.relevance.mean
        levels, skills, novelties, weights = [], [], [], []
        for team in teams:
            level = skill = novelty = doubt = 0.0
            for general, knack in team:
                level += self._level(relevance, general.mean, general.sessions, knack.mean, knack.sessions)
                skill += general.mean
                novelty += self._novelty(knack.sessions)
                doubt += relevance**2 * general.variance + knack.variance
            size = len(team)
            levels.append(level / size)
            skills.append(skill / size)
            novelties.append(-novelty / size)
            weights.append(1 / (1 + doubt / size**2))

        if session.scoring in (HIGHEST, LOWEST) and WALKED_OUT not in points:
            surprises = residuals.from_scores(points, levels, game.spreads)
        else:
            surprises = residuals.from_order(points, levels)
        surprises = _centred(surprises, weights)

        self._calibrate(points, levels)
        _regress(self.practice, novelties, surprises, weights)
        _regress(game.relevance, skills, surprises, weights)
        game.relevance.mean = max(game.relevance.mean, 0.0)
        total = sum(weights)
        for team, surprise, weight in zip(teams, surprises, weights):
            precision = weight * (1 - weight / total)  # Less than the weight, as the table's level is unknown.
            for general, knack in team:
                _credit(general, relevance / len(team), weight * surprise, precision)
                _credit(knack, 1 / len(team), weight * surprise, precision)

    def to_json(self) -> dict[str, Any]:
        return {
            "constants": self.constants._asdict(),
            "practice": self.practice.to_json(),
            "boldness": self.boldness.to_json(),
            "players": [[key, player.to_json()] for key, player in self.players.items()],
            "games": [[key, game.to_json()] for key, game in self.games.items()],
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Forecast":
        forecast = cls(Constants(**data["constants"]))
        forecast.practice, forecast.boldness = Belief(*data["practice"]), Belief(*data["boldness"])
        forecast.players = {key: Player.from_json(player) for key, player in data["players"]}
        forecast.games = {key: Game.from_json(game) for key, game in data["games"]}
        return forecast

    def _novelty(self, plays: float) -> float:
        """1 at a game never played, falling towards 0."""
        return (1 + plays / self.constants.practice_plays) ** -PRACTICE_FADE

    def _level(self, relevance: float, skill: float, sessions: int, knack: float, plays: float) -> float:
        """How well someone is expected to do."""
        handicap = self.practice.mean * self._novelty(plays) + self.constants.debut / sqrt(1 + sessions)
        return relevance * skill + knack - handicap

    def _newcomer_skill(self, sides: Sides) -> float:
        known = [self.players[player].skill.mean for side in sides for player in side if player in self.players]
        return self.constants.company * fsum(known) / len(known) if known else 0.0

    def _side_strengths(self, game: int | None, sides: Sides) -> list[float]:
        relevance = self.games[game].relevance.mean if game in self.games else 1.0
        newcomer = self._level(relevance, self._newcomer_skill(sides), 0, 0, 0)

        def level(player: Player | None) -> float:
            if player is None:
                return newcomer
            skill, sessions = player.skill.mean, player.skill.sessions
            if game is None:
                return self._level(relevance, skill, sessions, 0, sessions / len(player.knacks))
            knack = player.knacks.get(game) or Belief(0, 0)
            return self._level(relevance, skill, sessions, knack.mean, knack.sessions)

        return [self.boldness.mean * fsum([level(self.players.get(key)) for key in side]) / len(side) for side in sides]

    def _seat(self, session: Session, sides: Sides) -> tuple[Game, list[list[tuple[Belief, Belief]]]]:
        """The game, and the skill and knack of each side's members, made if new and brought up to date."""
        c, newcomer = self.constants, self._newcomer_skill(sides)
        if session.game not in self.games:
            self.games[session.game] = Game(Belief(1.0, c.relevance_variance))

        def beliefs(key: int) -> tuple[Belief, Belief]:
            if key not in self.players:
                self.players[key] = Player(Belief(newcomer, c.skill_variance), session.at)
            player = self.players[key]
            player.skill.variance += DRIFT * max(session.at - player.at, 0)
            player.at = session.at
            if session.game not in player.knacks:
                player.knacks[session.game] = Belief(0.0, c.knack_variance)
            return player.skill, player.knacks[session.game]

        return self.games[session.game], [[beliefs(key) for key in side] for side in sides]

    def _calibrate(self, points: Sequence[float], levels: Sequence[float]) -> None:
        """A step of logistic regression of who finished ahead on who was expected to."""
        sides = list(zip(points, levels))
        leads = [level - bar for own, level in sides for rival, bar in sides if own > rival]
        if not leads:
            return
        slope = information = 0.0
        for lead in leads:
            chance = ahead(self.boldness.mean * lead)
            slope += (1 - chance) * lead
            information += chance * (1 - chance) * lead**2
        share = (len(sides) - 1) / len(leads)  # The pairs overlap: n sides make only n - 1 free comparisons.
        self.boldness.update(share * slope, share * information)
        self.boldness.mean = max(self.boldness.mean, MIN_BOLDNESS)


def _centred(values: Sequence[float], weights: Sequence[float]) -> list[float]:
    """Only differences within a table say anything."""
    centre = sum([value * weight for value, weight in zip(values, weights)]) / sum(weights)
    return [value - centre for value in values]


def _regress(shared: Belief, factors: Sequence[float], surprises: Sequence[float], weights: Sequence[float]) -> None:
    """Update something that counts `factors` times in the sides' levels."""
    slope = information = 0.0
    for factor, surprise, weight in zip(_centred(factors, weights), surprises, weights):
        slope += weight * factor * surprise
        information += weight * factor**2
    shared.update(slope, information)


def _credit(own: Belief, factor: float, pull: float, precision: float) -> None:
    """Update something that counts `factor` times in one side's level, and whose doubt is part of that side's."""
    others = 1 - own.variance * factor**2 * precision  # The share of the doubt that lies elsewhere.
    own.update(factor * pull / others, factor**2 * precision / others)
