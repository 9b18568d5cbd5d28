from itertools import combinations
from random import Random
from statistics import fmean

import pytest

from core.messages import Refusal
from ratings.forecast.planner import Table, plan_tables, plan_teams

LADDER = {1: {player: player / 4 for player in range(16)}}
FOURS = [Table(1, 4)] * 4


def pairs_of(seating):
    return {pair for table in seating for pair in combinations(table, 2)}


def test_similar_tables_are_neighbours_in_strength():
    assert sorted(plan_tables(range(16), FOURS, LADDER)) == [list(range(low, low + 4)) for low in range(0, 16, 4)]


def test_mixed_tables_are_equally_strong():
    assert [sum(table) for table in plan_tables(range(16), FOURS, LADDER, mixed=True)] == [30] * 4


def test_each_table_goes_by_strength_at_its_own_game():
    strengths = {1: {1: 0, 2: 0, 3: 1, 4: 2}, 2: {1: 0, 2: 1, 3: 2, 4: 2}}
    assert plan_tables([1, 2, 3, 4], [Table(1, 2), Table(2, 2)], strengths) == [[1, 2], [3, 4]]


@pytest.mark.parametrize("mixed", [False, True])
def test_recent_pairings_are_avoided(mixed):
    close = {1: {player: player / 100 for player in range(16)}}
    last_time = pairs_of(plan_tables(range(16), FOURS, close, mixed=mixed))
    pairings = {(other, one): 1 for one, other in last_time} | {(1, 99): 5}
    assert not last_time & pairs_of(plan_tables(range(16), FOURS, close, pairings, mixed=mixed))


@pytest.mark.parametrize("seed", range(8))
def test_everyone_gets_one_seat_whatever_the_order_of_arrival(seed):
    random = Random(seed)
    tables = [Table(random.choice([1, None]), random.randint(1, 5)) for _ in range(seed % 5)]
    players = random.sample(range(100), sum(table.size for table in tables))
    strengths = {game: {player: random.gauss(0, 0.5) for player in players} for game in (1, None)}
    pairings = {pair: random.randrange(3) for pair in combinations(players, 2)}
    seating = plan_tables(players, tables, strengths, pairings, mixed=seed > 3, seed=seed)
    assert [len(table) for table in seating] == [table.size for table in tables]
    assert sorted(player for table in seating for player in table) == sorted(players)
    assert plan_tables(players[::-1], tables, strengths, pairings, mixed=seed > 3, seed=seed) == seating


def test_another_seed_gives_another_plan_among_equals():
    equals = {1: dict.fromkeys(range(16), 0.0)}
    assert plan_tables(range(16), FOURS, equals, seed=1) != plan_tables(range(16), FOURS, equals, seed=2)


def test_a_crowd_too_large_to_search_fully_is_still_sorted_well():
    random = Random(0)
    strengths = {player: random.random() for player in range(200)}
    seating = plan_tables(strengths, [Table(1, 4)] * 50, {1: strengths})
    assert fmean(max(map(strengths.get, table)) - min(map(strengths.get, table)) for table in seating) < 0.05


@pytest.mark.parametrize("count", [2, 5, 8, 9])
def test_small_teams_are_as_even_as_can_be(count):
    random = Random(count)
    strengths = {player: random.gauss(0, 1) for player in range(count)}

    def gap(team):
        return abs(fmean(strengths[p] for p in team) - fmean(strengths[p] for p in strengths if p not in team))

    first, second = plan_teams(strengths)
    assert len(first) - len(second) == count % 2
    assert gap(second) == pytest.approx(min(map(gap, combinations(strengths, count // 2))))


def test_impossible_plans_are_refused():
    with pytest.raises(Refusal, match=r"seats \(16\).*came \(15\)"):
        plan_tables(range(15), FOURS, LADDER)
    with pytest.raises(Refusal, match="at least one seat"):
        plan_tables(range(16), [*FOURS, Table(1, 0)], LADDER)
    with pytest.raises(Refusal, match="at least two people"):
        plan_teams({1: 0.0})
