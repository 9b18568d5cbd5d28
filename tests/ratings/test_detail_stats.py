"""What details tell, against figures worked out on paper."""

import random

import pytest

from matches import store
from matches.records import Seat
from ratings.audit import differences
from ratings.detail_stats import add_records, category_lines, own_category_lines, pick_lines
from ratings.models import Pick
from tests.helpers import game, play, player, record


def picks(player=None):
    return {line.name: (line.plays, line.wins, line.expected, line.verdict) for line in pick_lines(game().pk, player)}


def cats(score, **more):
    return {"score": score, "played_as": "Cats", **more}


def test_wins_stand_beside_what_chance_gives_at_those_tables(db):
    play({"Ann": cats(2, first=True), "Bo": 1})
    play({"Ann": 9, "Bo": cats(1), "Cy": 2, "Dee": 3}, friendly=True)
    play({"Ann": cats(1), "Bo": 1})  # A draw is nobody's win, by chance either.
    play({"Ann": cats(5, team="A"), "Bo": cats(5, team="A", first=True), "Cy": 1})
    guest = record({"Ann": 1, "Bo": 2, "Cy": 3})
    guest.seats.append(Seat(None, "guest", 9, played_as="Cats／Owl"))
    store.add_session(guest, None)
    play({"Ann": cats(2), "Bo": 1}, status="unfinished")
    play({"Ann": cats(2, outcome="win")})
    assert picks() == {"": (2, 2, 1, "few"), "Cats": (5, 3, 1.5, "few"), "Owl": (1, 1, 0.25, "few")}
    assert picks(player("Bo").pk) == {"": (1, 1, 0.5, ""), "Cats": (2, 1, 0.75, "")}


@pytest.mark.parametrize(
    ("wins", "losses", "verdict"), [(9, 0, "few"), (7, 3, "even"), (10, 0, "above"), (2, 18, "below")]
)
def test_a_verdict_needs_enough_plays_and_a_clear_gap(db, wins, losses, verdict):
    store.add_sessions([record({"Ann": cats(score), "Bo": 1}) for score in [2] * wins + [0] * losses])
    assert picks()["Cats"][3] == verdict


def test_luck_alone_seldom_gets_a_verdict(db):
    dice, names, ids = random.Random(1), "ABCDEFGH", [player(name).pk for name in "WXYZ"]
    games, base = [game(f"Game {number}").pk for number in range(40)], record({})
    for pk in games:
        tables = (zip(ids, dice.sample(range(9), 4), dice.sample(names, 4)) for _ in range(40))
        seats = ([Seat(who, score=score, played_as=name) for who, score, name in table] for table in tables)
        store.add_sessions([type(base)(pk, base.played_at, each) for each in seats])
    assert sum(any(line.verdict in ("above", "below") for line in pick_lines(pk)) for pk in games) <= 2


def test_a_cooperative_game_has_wins_and_no_chance(as_ann):
    game(kind="cooperative")
    play({"Ann": {"outcome": "win"}, "Bo": {"played_as": "Medic", "first": True}})
    assert picks() == {"Medic": (1, 1, None, "")}
    assert "By chance" not in as_ann.get(game().get_absolute_url()).text


def scored(**parts):
    return {"score": sum(parts.values()), "parts": tuple(parts.items())}


def test_each_category_has_its_mean_record_and_share_of_the_winners_lead(as_ann, ann):
    first = play({"Ann": scored(Birds=30, Eggs=10), "Bo": scored(Birds=20, Eggs=12, Rot=-4), "Cy": scored(Birds=10)})
    play({"Ann": scored(Birds=10, Eggs=2), "Bo": scored(Birds=30, Eggs=6)}, day=1)
    play({"Ann": scored(Birds=99), "Bo": 1}, status="void")
    add_records(game(), lines := category_lines(game()))
    assert [(line.name, line.mean, line.best, line.lead, line.sessions) for line in lines] == [
        ("Birds", 20, 30, 17.5, 2),
        ("Eggs", 6, 12, 4, 2),
        ("Rot", pytest.approx(-4 / 3), -4, 1, 1),
    ]
    assert (lines[0].record.session, lines[0].record.names) == (first.pk, ["Ann"])
    own = own_category_lines(game(), ann.player.pk)
    assert [(mine.mean, club.mean, mine.best) for mine, club in own[:2]] == [(20, 20, 30), (6, 6, 10)]
    assert "+17.5" in as_ann.get(game().get_absolute_url()).text
    assert "Azul in detail" in as_ann.get(ann.player.get_absolute_url()).text


def test_rounds_are_one_line_and_where_the_lowest_wins_so_does_the_record(db):
    game(scoring="lowest")
    play({"Ann": scored(**{"1": 5, "2": 1, "Bonus": 2}), "Bo": scored(**{"1": 9, "Bonus": 3})})
    assert [(line.name, line.mean, line.best, line.lead) for line in category_lines(game())] == [
        ("", 5, 1, 3),
        ("Bonus", 2.5, 2, 1),
    ]


def test_they_follow_an_edit_and_the_audit_sees_a_wrong_row(db):
    session = play({"Ann": cats(2), "Bo": 1})
    store.change_session(session.pk, record({"Ann": cats(0), "Bo": 1}), None)
    assert (picks()["Cats"][:2], differences()) == ((1, 0), [])
    Pick.objects.update(won=True)
    assert "Pick rows" in differences()[0]
    store.delete_session(session.pk, None)
    assert picks() == {}


def test_a_players_record_is_their_best_in_a_category_that_can_go_either_way(db):
    for points in -5, -20:
        play({"Ann": scored(Tickets=20), "Bo": scored(Tickets=points)})
    assert own_category_lines(game(), player("Bo").pk)[0][0].best == -5
