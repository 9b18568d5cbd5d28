"""What `judge` makes of the results that the rules leave most room for."""

import pytest

from matches.records import Record, Seat
from matches.results import WALKED_OUT, GameRules, judge
from tests.helpers import MONDAY

OUT = {"walked_out": True}
BOT = {"role": "bot"}


@pytest.mark.parametrize(
    ("scoring", "seats", "expected"),
    [
        ("highest", [{"score": 5}, {"score": 5}], [(1, "draw", 5), (1, "draw", 5)]),
        ("highest", [{"score": 5}, {"score": 5, "tiebreak": True}], [(2, "loss", 5), (1, "win", 5)]),
        ("highest", [{"score": 3}, BOT | {"score": 9}, {"score": 2}], [(2, "loss", 3), (3, "loss", 2)]),
        ("highest", [{"score": 3}, {"outcome": "win"}], [(2, "loss", 0), (1, "win", 1)]),
        ("highest", [{}, OUT], [(1, "win", 1), (2, "loss", WALKED_OUT)]),
        ("highest", [{}, OUT, BOT], [(1, "win", 1), (2, "loss", WALKED_OUT)]),
        (
            "highest",
            [OUT | {"team": "x"}, BOT | {"team": "x", "score": 9}, {"score": 1}],
            [(2, "loss", WALKED_OUT), (1, "win", 1)],
        ),
        ("highest", [OUT | {"team": "x", "score": 9}, {"team": "x"}, {"score": 1}], [(1, "win", 9), (2, "loss", 1)]),
        (
            "places",
            [{"place": 1}, BOT | {"place": 2}, {"place": 3}, {"place": 3}],
            [(1, "win", 2), (3, "loss", 0.5), (3, "loss", 0.5)],
        ),
        ("outcome", [{"outcome": "win"}, {"outcome": "draw"}, {}], [(1, "win", 1), (2, "draw", 0.5), (3, "loss", 0)]),
        ("outcome", [{"outcome": "draw"}, {"outcome": "draw", "tiebreak": True}], [(2, "loss", 0.5), (1, "win", 0.5)]),
        (
            "outcome",
            [{"outcome": "win"}, {"outcome": "win"}, OUT],
            [(1, "win", 1), (1, "win", 1), (3, "loss", WALKED_OUT)],
        ),
    ],
)
def test_places_outcomes_and_points(scoring, seats, expected):
    table = [Seat(None if "role" in values else number, **values) for number, values in enumerate(seats, 1)]
    verdict = judge(Record(1, MONDAY, table), GameRules(scoring=scoring))
    assert [(side.place, side.outcome, side.points) for side in verdict.rated_sides] == expected
