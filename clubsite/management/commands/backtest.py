import csv
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from core import commands
from matches.models import Session
from players.models import Player
from ratings.backtest import backtest
from ratings.forecast.model import Forecast
from ratings.odds import rated_sessions
from transfer import export


class Command(commands.Command):
    help = "Score the forecast and the rating systems on the club's own history, and suggest K and W."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--predictions", type=Path, metavar="FILE", help="write the forecast for every pair as CSV")

    def handle(self, predictions: Path | None, **options: Any) -> None:
        report = backtest()
        self.stdout.write(f"Gain on {report.lead.sessions} sessions (0 is a coin toss), with its standard error:")
        for label, score in report.scores if report.lead.sessions > 1 else ():
            self.stdout.write(f"  {label:<18}{score.gain:8.1f} ± {score.error:.1f}")
        self.stdout.write(report.advice)
        if predictions:
            with predictions.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(map(export.csv_cells, _predictions()))


def _predictions() -> Iterator[list[Any]]:
    """Before each rated session, the chance that each player finishes ahead of each rival."""
    in_order = Session.objects.order_by("played_at", "pk").values_list("pk", flat=True)
    numbers = {pk: number for number, pk in enumerate(in_order, 1)}
    names, forecast = dict(Player.objects.values_list("pk", "name")), Forecast()
    yield ["session", "player", "rival", "chance"]
    for pk, session in rated_sessions():
        chances = forecast.pair_chances(session.game, session.sides)
        for (i, side), (j, rivals) in permutations(enumerate(session.sides), 2):
            yield from ([numbers[pk], names[one], names[rival], chances[i][j]] for one in side for rival in rivals)
        forecast.learn(session)
