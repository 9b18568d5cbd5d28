import math
import random

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from matches.results import WALKED_OUT
from ratings.systems import SYSTEMS
from ratings.systems.base import DAY, Contender
from ratings.systems.classic import ClassicElo
from ratings.systems.counter import Counter
from ratings.systems.elo import GeneralizedElo
from ratings.systems.glicko2 import Glicko2
from tests.helpers import CASES

every_system = pytest.mark.parametrize("system", [system() for system in SYSTEMS.values()], ids=list(SYSTEMS))
contenders = st.builds(Contender, st.floats(0, 3000), st.floats(20, 350), st.floats(0.03, 0.1), st.integers(0, 60))
points = st.one_of(st.integers(-3, 9).map(float), st.floats(-1e12, 1e12), st.just(WALKED_OUT))
tables = st.lists(st.tuples(st.lists(contenders, min_size=1, max_size=3), points), min_size=2, max_size=7).filter(
    lambda table: any(own != WALKED_OUT for _, own in table)
)


def after(system, table):
    """The new ratings, side by side."""
    steps = iter(system.rate([side for side, _ in table], [own for _, own in table]))
    return [[next(steps)[0] for _ in side] for side, _ in table]


@pytest.mark.parametrize("case", CASES["sessions"], ids=lambda case: case["name"])
def test_worked_sessions(case):
    system = GeneralizedElo(k=case["k"], d=case["d"], w=case["w"])
    steps = system.rate([[Contender(rating)] for rating in case["ratings"]], case["points"])
    for column, name in enumerate(("after", "fee", "earned")):
        assert [step[column] for step in steps] == pytest.approx(case[name], abs=1e-6)


@pytest.mark.parametrize("case", CASES["other_systems"], ids=lambda case: f"{case['system']}: {case['name']}")
def test_worked_sessions_of_other_systems(case):
    sides = [[Contender(rating)] for rating in case["ratings"]]
    for (player,), sessions, junior in zip(sides, case.get("sessions_before", []), case.get("under_18", [])):
        player.sessions, player.adult_at = sessions, 1 if junior else None
    given_points = [WALKED_OUT if n in case.get("walked_out", []) else own for n, own in enumerate(case["points"])]
    steps = SYSTEMS[case["system"]]().rate(sides, given_points)
    assert [step[0] for step in steps] == pytest.approx(case["after"], abs=1e-6)


def test_glickmans_example():
    sides = [[Contender(*state, 0.06)] for state in ((1500, 200), (1400, 30), (1550, 100), (1700, 300))]
    rating, _, _, deviation, volatility = Glicko2().rate(sides, [1, 0, 2, 2])[0]
    assert (rating, deviation) == pytest.approx((1464.06, 151.52), abs=0.02)
    assert volatility == pytest.approx(0.05999, abs=1e-5)


@pytest.mark.parametrize(("days", "periods"), [(29, 0), (30, 1), (95, 3)])
def test_glicko_deviation_grows_with_each_full_idle_period(days, periods):
    sides = [[Contender(1500, 50, 0.06, at=0)], [Contender(1500, 350, 0.06, at=0)]]
    grown = Glicko2().working(sides, [1, 0], days * DAY)["Deviation before"]
    assert grown == pytest.approx([math.sqrt(50**2 + periods * (0.06 * 173.7178) ** 2), 350])


@pytest.mark.parametrize(("system", "gain"), [(GeneralizedElo(), 32), (ClassicElo(k=20), 20), (Counter(), 20)])
def test_weight_multiplies_k_in_the_elo_systems_only(system, gain):
    assert system.rate([[Contender(1000)], [Contender(1000)]], [1, 0], weight=2)[0][0] == 1000 + gain


def test_classic_team_members_share_the_expectation_and_keep_their_own_k():
    team = [Contender(1700, sessions=5), Contender(1300, sessions=50)]
    assert after(ClassicElo(), [(team, 1), ([Contender(1500, sessions=50)], 0)]) == [[1720, 1310], [1490]]


@every_system
@given(tables, st.randoms(use_true_random=False))
def test_seat_order_is_irrelevant(system, table, chance):
    order = chance.sample(range(len(table)), len(table))
    straight = after(system, table)
    for index, ratings in zip(order, after(system, [table[index] for index in order])):
        assert ratings == pytest.approx(straight[index], abs=1e-4)


@every_system
@given(tables, points)
def test_a_better_result_never_pays_less(system, table, better):
    side, own = table[0]
    assume(better > own)
    for worse_off, better_off in zip(after(system, table)[0], after(system, [(side, better), *table[1:]])[0]):
        assert better_off >= worse_off - 1e-6


@given(tables, st.floats(1, 100), st.floats(100, 1200), st.floats(0.1, 5))
def test_generalized_elo_sums_to_zero(table, k, d, w):
    total = sum(member.rating for side, _ in table for member in side)
    assert sum(map(sum, after(GeneralizedElo(k=k, d=d, w=w), table))) == pytest.approx(total, abs=1e-7)


@pytest.mark.parametrize("system", [ClassicElo(k=24), Counter()])
@given(st.lists(st.tuples(st.floats(100, 3000), st.integers(0, 4)), min_size=2, max_size=8))
def test_single_players_with_one_k_or_step_sum_to_zero(system, seats):
    table = [([Contender(rating)], own) for rating, own in seats]
    assert sum(map(sum, after(system, table))) == pytest.approx(sum(rating for rating, _ in seats), abs=1e-7)


@pytest.mark.parametrize("name", SYSTEMS)
@pytest.mark.parametrize("one_always_wins", [False, True])
def test_ratings_stay_finite_over_thousands_of_sessions(name, one_always_wins):
    extremes = {"k": 100, "d": 100, "w": 5, "tau": 1.2}
    system = SYSTEMS[name](**{p.name: extremes[p.name] for p in SYSTEMS[name].parameters if p.name in extremes})
    chance, players = random.Random(1), [system.newcomer() for _ in range(12)]
    for _ in range(2000):
        results = [1e12 if one_always_wins and seat == 0 else chance.random() for seat in range(12)]
        for player, step in zip(players, system.rate([[player] for player in players], results, weight=4)):
            player.rating, _, _, player.deviation, player.volatility = step
    assert all(math.isfinite(player.rating) for player in players)
