"""Made-up histories whose true skills are known."""

from random import Random

from matches.records import HIGHEST, OUTCOME, PLACES
from matches.results import WALKED_OUT
from ratings.forecast.model import Forecast
from ratings.forecast.session import Session
from ratings.systems.base import DAY


def club(count, step=0.3, scoring=HIGHEST, sides=4, team=1, game=1, seed=0):
    """Eight players, each `step` better than the one before."""
    random = Random(seed)
    for day in range(count):
        players = random.sample(range(8), sides * team)
        teams = [players[i::sides] for i in range(sides)]
        points = [random.gauss(step * sum(members) / team, 1) for members in teams]
        if scoring == OUTCOME:
            points = [float(own == max(points)) for own in points]
        yield Session(game, day * DAY, scoring, teams, points)


def wild_club(count, seed):
    """Every scoring, uneven teams, walk-outs, ties, full tables, and the largest and smallest scores."""
    random = Random(seed)
    for _ in range(count):
        players = random.sample(range(120), random.choice([2, 2, 3, 4, 7, 100]))
        sides = random.randint(2, len(players))
        values = random.choice([[0.1], [0, 5e-324], [-1e12, 1e12, 0], [1, 2, 3, 4.5], [WALKED_OUT, 3, 7]])
        yield Session(
            random.randrange(3),
            random.randrange(-30_000, 30_000) * DAY,
            random.choice([HIGHEST, HIGHEST, PLACES, OUTCOME]),
            [players[i::sides] for i in range(sides)],
            random.choices(values, k=sides),
        )


def taught(sessions):
    forecast = Forecast()
    for session in sessions:
        forecast.learn(session)
    return forecast
