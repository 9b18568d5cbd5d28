"""Score the forecast and its peers on a folder of club logs. See docs/forecast.md.

A log is a CSV file in playing order with the columns session, played_at, game, player and score (higher is better).
"""

import argparse
import csv
import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import cache
from itertools import combinations, groupby
from math import exp, hypot, log, sqrt
from operator import mul
from pathlib import Path
from random import Random
from statistics import NormalDist, fmean
from time import process_time
from typing import Any

import trueskill  # type: ignore[import-untyped]
from openskill.models import PlackettLuce

from matches.records import HIGHEST, PLACES
from ratings.forecast.constants import Constants
from ratings.forecast.ladder import LadderPredictor
from ratings.forecast.measure import Estimate, Predictor, difference, estimate, replay, session_gains
from ratings.forecast.model import Forecast
from ratings.forecast.planner import Table, plan_tables, plan_teams
from ratings.forecast.residuals import ahead
from ratings.forecast.session import Session, Sides
from ratings.systems import DEFAULT
from ratings.systems.base import DAY

Log = tuple[Session, ...]

FIT_START = Constants(0.1, 0.02, 1.0, 1.0, 0.3, 3.0, 0.3, 0.5, 1.0, 0.1)
"""Round values. Starting from the shipped constants would carry what the left-out log taught them into its fit."""
FIT_STEPS = 3
FIT_STRIDE = 0.7
"""No step changes a constant's logarithm by more, so that a fit on little data cannot leap to absurd values."""
FIT_RESTRAINT = 0.2
"""Moving a constant from its start by a factor of e must earn half this much gain."""
NUDGE = 0.01
"""The change in a constant's logarithm over which its effect is measured."""


class OpenSkill:
    def __init__(self) -> None:
        self.model = PlackettLuce()
        self.ratings: dict[int, Any] = defaultdict(self.model.rating)

    def pair_chances(self, game: int, sides: Sides, at: int) -> list[list[float]]:
        teams = [[self.ratings[player] for player in side] for side in sides]
        return [[self.model.predict_win([own, rival])[0] for rival in teams] for own in teams]

    def learn(self, session: Session) -> None:
        teams = [[self.ratings[player] for player in side] for side in session.sides]
        for side, team in zip(session.sides, self.model.rate(teams, ranks=ranks(session))):
            self.ratings.update(zip(side, team))


class TrueSkill:
    def __init__(self, **settings: float) -> None:
        self.model = trueskill.TrueSkill(**settings)
        self.ratings: dict[int, Any] = defaultdict(self.model.create_rating)

    def pair_chances(self, game: int, sides: Sides, at: int) -> list[list[float]]:
        teams = [[self.ratings[player] for player in side] for side in sides]
        luck, nobody = self.model.beta, NormalDist(0, 0)
        shows = [sum((NormalDist(one.mu, hypot(one.sigma, luck)) for one in team), nobody) for team in teams]
        return [[(rival - own).cdf(0) for rival in shows] for own in shows]

    def learn(self, session: Session) -> None:
        teams = [{player: self.ratings[player] for player in side} for side in session.sides]
        for team in self.model.rate(teams, ranks=ranks(session)):
            self.ratings.update(team)


PEERS: dict[str, Callable[[], Predictor]] = {
    "openskill": OpenSkill,
    "trueskill": TrueSkill,
    "Elo": lambda: LadderPredictor(DEFAULT),
    "tuned trueskill": lambda: TrueSkill(sigma=2.2, tau=0.02, draw_probability=0.02),
}


def ranks(session: Session) -> list[float]:
    return [sum(rival > own for rival in session.points) for own in session.points]


def read_log(path: Path) -> Log:
    ids: dict[str, int] = defaultdict(lambda: len(ids))
    sessions = []
    with path.open(encoding="utf-8-sig", newline="") as file:
        for _, group in groupby(csv.DictReader(file), lambda row: row["session"]):
            rows = list(group)
            at = round(datetime.fromisoformat(rows[0]["played_at"]).replace(tzinfo=UTC).timestamp() * 1e6)
            sides, scores = tuple((ids[row["player"]],) for row in rows), tuple(float(row["score"]) for row in rows)
            sessions.append(Session(ids[rows[0]["game"]], at, HIGHEST, sides, scores))
    return tuple(sessions)


def constants_at(point: Sequence[float]) -> Constants:
    return Constants(*[start * exp(move) for start, move in zip(FIT_START, point)])


@cache
def gain_shape(sessions: Log, point: tuple[float, ...]) -> tuple[list[float], list[list[float]]]:
    """The slope of a log's gain in the logarithms of the constants, and its Gauss-Newton curvature."""

    def log_odds(nudged: int | None) -> list[list[float]]:
        forecast = Forecast(constants_at([move + NUDGE * (i == nudged) for i, move in enumerate(point)]))
        return [[log(chance / (1 - chance)) for chance in chances] for chances in replay(forecast, sessions)]

    base = log_odds(None)
    pairs = [(ahead(odds), 1000 / log(2) / len(base) / len(row)) for row in base for odds in row]
    effects = [
        [(new - old) / NUDGE for rows in zip(log_odds(i), base) for new, old in zip(*rows)] for i in range(len(point))
    ]
    slopes = [sum(e * weight * (1 - p) for e, (p, weight) in zip(effect, pairs)) for effect in effects]
    weighted = [[e * weight * p * (1 - p) for e, (p, weight) in zip(effect, pairs)] for effect in effects]
    return slopes, [[sum(map(mul, row, effect)) for effect in effects] for row in weighted]


def fit(logs: Sequence[Log]) -> Constants:
    """Maximize the mean gain, less the restraint, by Gauss-Newton steps."""
    point = (0.0,) * len(FIT_START)
    for _ in range(FIT_STEPS):
        slopes, curvatures = zip(*[gain_shape(sessions, point) for sessions in logs])
        slope = [fmean(values) - FIT_RESTRAINT * move for values, move in zip(zip(*slopes), point)]
        curvature = [[fmean(values) for values in zip(*rows)] for rows in zip(*curvatures)]
        step = [0.0] * len(point)
        for i in list(range(len(point))) * 1000:  # Gauss-Seidel sweeps solve for the step.
            rest = slope[i] - sum(map(mul, curvature[i], step)) - FIT_RESTRAINT * step[i]
            step[i] += rest / (curvature[i][i] + FIT_RESTRAINT)
        point = tuple(move + min(max(more, -FIT_STRIDE), FIT_STRIDE) for move, more in zip(point, step))
    return constants_at(point)


def mean_of(estimates: Sequence[Estimate]) -> str:
    error = sqrt(sum(one.error**2 for one in estimates)) / len(estimates)
    return f"{fmean(one.gain for one in estimates):.1f} ± {error:.1f}"


def print_gains(logs: dict[str, Log], refit: bool) -> None:
    gains = {name: [session_gains(make(), one) for one in logs.values()] for name, make in PEERS.items()}
    gains["forecast, places only"] = [
        session_gains(Forecast(), [session._replace(scoring=PLACES) for session in one]) for one in logs.values()
    ]
    gains["forecast"] = [session_gains(Forecast(), one) for one in logs.values()]
    if refit:
        print("Fitted on all logs:", *[f"{k}={v:.3g}" for k, v in fit(list(logs.values()))._asdict().items()], "\n")
        gains["forecast, log left out"] = [
            session_gains(Forecast(fit([logs[other] for other in logs if other != name])), logs[name]) for name in logs
        ]
    rows = [["Log", *gains], ["---"] * (len(gains) + 1)]
    rows += [[name, *[f"{estimate(each[i]).gain:.1f}" for each in gains.values()]] for i, name in enumerate(logs)]
    rows.append(["Mean", *[mean_of([estimate(one) for one in each]) for each in gains.values()]])
    rows.append(["Forecast's lead", *[mean_of(list(map(difference, gains["forecast"], g))) for g in gains.values()]])
    for row in rows:
        print("|", " | ".join(row), "|")


def print_speed() -> None:
    random, forecast = Random(0), Forecast()
    skills = [random.gauss(0, 0.4) for _ in range(1000)]
    sessions = []
    for number in range(100_000):
        players = random.sample(range(len(skills)), random.randint(2, 6))
        scores = [random.gauss(skills[player], 1) for player in players]
        sessions.append(Session(random.randrange(300), number * DAY // 30, HIGHEST, [[p] for p in players], scores))
    start = process_time()
    for session in sessions:
        forecast.learn(session)
    print(f"Learning 100,000 sessions, 1,000 players, 300 games: {process_time() - start:.1f} s")
    print(f"Its checkpoint: {len(json.dumps(forecast.to_json())) / 1e6:.0f} MB")
    for people in (40, 200):
        crowd = range(people)
        pairings = {pair: random.randrange(3) for pair in combinations(crowd, 2)}
        tables = [Table(game, 4) for game in range(people // 4)]
        start = process_time()
        plan_tables(crowd, tables, {game: forecast.strengths(game, crowd) for game, _ in tables}, pairings)
        between = process_time()
        plan_teams(forecast.strengths(None, crowd))
        print(f"{people} people: tables of four {between - start:.2f} s, two teams {process_time() - between:.2f} s")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", help="the folder of logs")
    parser.add_argument("--fit", action="store_true", help="refit the constants, also leaving each log out in turn")
    parser.add_argument("--speed", action="store_true", help="time the forecast and the planner on a made-up club")
    options = parser.parse_args(arguments)
    if options.speed:
        print_speed()
        if not options.folder:
            return
    logs = {path.stem: read_log(path) for path in sorted(options.folder.glob("*.csv"))} if options.folder else {}
    if len(logs) < 1 + options.fit:
        parser.error("give a folder with at least one .csv log, or two for --fit")
    print_gains(logs, options.fit)


if __name__ == "__main__":
    main()
