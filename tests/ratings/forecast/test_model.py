import json
from random import Random

import pytest

from matches import records as r
from matches.results import WALKED_OUT
from ratings.forecast.measure import estimate, replay, session_gains
from ratings.forecast.model import Forecast
from ratings.forecast.session import Session
from tests.ratings.forecast.clubs import club, taught, wild_club

WORST_AND_BEST = [[0], [7]]


def test_strangers_have_even_chances():
    assert Forecast().win_chances(1, [[1], [2], [3, 4], [5]]) == [0.25] * 4


@pytest.mark.parametrize("scoring", r.SCORINGS)
@pytest.mark.parametrize(("sides", "team"), [(2, 1), (4, 1), (2, 2)])
def test_it_finds_the_stronger_players(scoring, sides, team):
    forecast = taught(club(400, scoring=scoring, sides=sides, team=team))
    for game in (1, None):
        strengths = forecast.strengths(game, range(8))
        assert strengths[0] < strengths[3] < strengths[7]
    assert 0.8 < forecast.pair_chances(1, WORST_AND_BEST)[1][0] < 0.99  # The truth is 0.93.


def test_the_favourite_at_a_full_table_wins_about_as_often_as_stated():
    forecast, stated, won = Forecast(), 0, 0
    for session in club(1500, sides=6):
        chances = forecast.win_chances(session.game, session.sides)
        stated += max(chances)
        won += chances.index(max(chances)) == session.points.index(max(session.points))
        forecast.learn(session)
    assert stated == pytest.approx(won, rel=0.1)


def test_where_luck_rules_it_is_about_as_good_as_a_coin():
    assert estimate(session_gains(Forecast(), club(500, step=0))).gain > -5


def test_skill_carries_to_a_new_game_but_not_to_a_game_of_luck():
    forecast = taught([*club(200), *club(200, step=0, game=2, seed=1)])
    assert forecast.win_chances(3, WORST_AND_BEST)[1] > 0.7
    assert forecast.win_chances(2, WORST_AND_BEST)[1] == pytest.approx(0.5, abs=0.12)


def test_a_newcomer_is_the_underdog_among_regulars():
    assert taught(club(100)).win_chances(1, [[4], [99]])[1] < 0.4


def test_walking_out_is_losing():
    forecast = taught([Session(1, 0, r.HIGHEST, [[1], [2], [3]], [WALKED_OUT, -50, -20])])
    quitter, second, first = forecast.win_chances(1, [[1], [2], [3]])
    assert quitter < second < first


def test_the_unit_and_origin_of_scores_do_not_matter():
    history = list(club(50))
    rescaled = [session._replace(points=[1000 * own - 7 for own in session.points]) for session in history]
    assert taught(rescaled).strengths(1, range(8)) == pytest.approx(taught(history).strengths(1, range(8)))


@pytest.mark.parametrize("position", [0, 30])
def test_a_mistyped_score_does_little_harm(position):
    history = list(club(60))
    expected = taught(history).win_chances(1, WORST_AND_BEST)
    history.insert(position, Session(1, history[position].at, r.HIGHEST, WORST_AND_BEST, [1e12, 0]))
    assert taught(history).win_chances(1, WORST_AND_BEST) == pytest.approx(expected, abs=0.1)


@pytest.mark.parametrize("cut", [0, 1, 25])
def test_no_result_reaches_its_own_or_an_earlier_prediction(cut):
    history = list(club(40, sides=2))
    turned = history[:cut] + [
        session._replace(points=[-9 * own for own in session.points]) for session in history[cut:]
    ]
    before, after = list(replay(Forecast(), history)), list(replay(Forecast(), turned))
    assert after[:cut] == before[:cut]
    assert after[cut][0] == pytest.approx(1 - before[cut][0])
    assert after[-1][0] != pytest.approx(1 - before[-1][0])


def test_asking_changes_nothing():
    forecast = taught(club(20))
    saved = forecast.to_json()
    forecast.pair_chances(9, [[1], [99]])
    forecast.win_chances(1, [[98], [2]])
    forecast.strengths(None, [1, 97])
    assert forecast.to_json() == saved


@pytest.mark.parametrize("seed", range(3))
def test_chances_are_coherent_on_any_input(seed):
    forecast = Forecast()
    for session in wild_club(120, seed):
        forecast.learn(session)
        wins = forecast.win_chances(session.game, session.sides)
        pairs = forecast.pair_chances(session.game, session.sides)
        assert sum(wins) == pytest.approx(1)
        assert min(wins) > 0
        assert pairs[0][1] + pairs[1][0] == pytest.approx(1)
        assert (pairs[0][1] - 0.5) * (wins[0] - wins[1]) >= 0
        assert len(wins) > 2 or wins[0] == pytest.approx(pairs[0][1])
    assert "Infinity" not in json.dumps(forecast.to_json())


def test_seat_order_does_not_matter():
    random, forecast, reseated = Random(0), Forecast(), Forecast()
    for session in wild_club(100, 0):
        order = random.sample(range(len(session.sides)), len(session.sides))
        sides = [session.sides[i][::-1] for i in order]
        chances = forecast.win_chances(session.game, session.sides)
        assert reseated.win_chances(session.game, sides) == [chances[i] for i in order]
        forecast.learn(session)
        reseated.learn(session._replace(sides=sides, points=[session.points[i] for i in order]))


def test_a_checkpoint_resumes_exactly():
    history = list(wild_club(80, 1))
    resumed = Forecast.from_json(json.loads(json.dumps(taught(history[:40]).to_json(), allow_nan=False)))
    for session in history[40:]:
        resumed.learn(session)
    assert resumed.to_json() == taught(history).to_json()
