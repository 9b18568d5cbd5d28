from math import inf, log2

import pytest

from matches.records import HIGHEST
from ratings.forecast.ladder import LadderPredictor
from ratings.forecast.measure import difference, estimate, session_gains
from ratings.forecast.session import Session
from ratings.systems import DEFAULT, SYSTEMS
from tests.ratings.forecast.clubs import club


class FavoursEarlierSeats:
    def __init__(self, chance):
        self.chance, self.learned = chance, 0

    def pair_chances(self, game, sides, at):
        return [[self.chance if i < j else 1 - self.chance for j in range(len(sides))] for i in range(len(sides))]

    def learn(self, session):
        self.learned += 1


def session(*points):
    return Session(1, 0, HIGHEST, [[player] for player in range(len(points))], points)


def test_gain_is_the_mean_over_pairs_with_unequal_results():
    gains = session_gains(FavoursEarlierSeats(0.75), [session(2, 1), session(1, 2), session(1, 2, 1)])
    right, wrong = 1000 * (1 + log2(0.75)), -1000
    assert gains == pytest.approx([right, wrong, (right + wrong) / 2])


def test_an_all_round_tie_is_learned_but_not_scored():
    predictor = FavoursEarlierSeats(0.5)
    assert session_gains(predictor, [session(1, 1), session(1, 2)]) == [0]
    assert predictor.learned == 2


def test_a_false_certainty_has_a_finite_cost():
    assert -inf < session_gains(FavoursEarlierSeats(1), [session(1, 2)])[0] < -10_000


def test_standard_error():
    assert estimate([10, 30]) == pytest.approx((20, 10, 2))
    assert estimate([5]) == (5, inf, 1)
    assert estimate([]) == (0, inf, 0)


def test_short_or_noisy_histories_are_not_clear():
    assert not estimate([100, 101] * 5).clear
    assert not estimate([100, -90] * 50).clear
    assert not estimate([0] * 100).clear
    assert estimate([-100, 10] * 50).clear


def test_a_difference_cancels_shared_luck():
    assert difference([505, -495, 5], [500, -500, 0]) == (5, 0, 3)


def test_elo_is_scored_on_the_ratings_before_each_session():
    gains = session_gains(LadderPredictor(DEFAULT), [session(2, 1)] * 2)
    assert gains == pytest.approx([0, 1000 * (1 - log2(1 + 10 ** (-32 / 400)))])


@pytest.mark.parametrize("name", SYSTEMS)
def test_systems_that_state_a_chance_beat_a_coin_where_skill_rules(name):
    system = SYSTEMS[name]()
    states_one = system.chance([system.newcomer()], [system.newcomer()]) is not None
    gain = estimate(session_gains(LadderPredictor(system), club(200, step=0.6, sides=2, team=2))).gain
    assert gain > 30 if states_one else gain == 0
