"""Plays logged in BG Stats and on BoardGameGeek, from the file to the club."""

import json

import pytest
from django.core.management import CommandError

from core.roster import merge
from matches.models import Game, Session
from tests.helpers import anonymize, game, player
from tests.transfer.clubs import ratings, sessions
from tests.transfer.files import bgg, bgg_play, bgstats, seat

ANN_WINS = ("Ann", "", 10, 1), ("Bo", "", 8, 0)
EXPANSION = '<subtypes><subtype value="boardgame"/><subtype value="boardgameexpansion"/></subtypes>'


def play_of(number, title, objectid, *seats, inside="", **more):
    item = f'<item name="{title}" objectid="{objectid}">{inside}</item>'
    return bgg_play(number, *seats, **more).replace('<item name="Azul"/>', item)


def backup_of(owner, name="Me", day=1):
    """`owner` is the uuid of the one who calls themselves `name`, and who beats Cy."""
    play = {"playerScores": [seat(5, "9"), seat(3, "5")], "uuid": f"{owner}{day}", "playDate": f"2024-03-{day:02}"}
    return bgstats(play, players=[{"id": 5, "name": name, "uuid": owner}])


def winners():
    return [each.seats[0].player for each in sessions()]


@pytest.mark.parametrize("name", ["Me", "Mum"])
def test_a_nickname_in_another_persons_log_is_asked_about(load, name):
    load(backup_of("a", name), options=f"--player {name}=Ann")
    with pytest.raises(CommandError, match=f"Who is “{name}” here.*Ann.*--player"):
        load(backup_of("b", name, 2))
    load(backup_of("b", name, 2), options=f"--player {name}=Bo")
    load(backup_of("a", name, 3)), load(backup_of("b", name, 4))
    load(backup_of("c", name, 5), options=f"--player {name}={name}")
    assert winners() == ["Ann", "Bo", "Ann", "Bo", name]


def test_two_people_who_call_themselves_me_are_not_one(load):
    with pytest.raises(CommandError, match="Who is “Me”"):
        load(backup_of("a"), backup_of("b", day=2))
    load(backup_of("a"))
    with pytest.raises(CommandError, match="Who is “Me”"):
        load(backup_of("b", day=2))


def test_a_real_name_in_another_persons_log_is_not_asked_about(load):
    load(backup_of("a", "Eve")), load(backup_of("b", "Eve", 2))
    eve = anonymize("Eve")
    load(backup_of("c", "Eve", 3))
    assert winners() == [eve.name] * 3


@pytest.mark.parametrize(
    ("title", "base", "extra"),
    [
        ("Mosaic", ANN_WINS, ANN_WINS),
        ("Azul: Mosaic", ANN_WINS, [("Bo", "", "", 0), ("Ann", "", "", 1)]),
        ("Azul: Mosaic", [("Ann", "", "", 0), ("Bo", "", "", 0)], ANN_WINS),
    ],
)
def test_a_play_logged_again_under_its_expansion_counts_once(load, title, base, extra):
    for _ in range(2):
        report = load(bgg(play_of(2, title, 2, *extra, inside=EXPANSION), play_of(1, "Azul", 1, *base)))
        assert f"row 1: It logs the expansion “{title}”" in report
    [session] = sessions()
    assert (session.game[0], session.expansions, session.seats[0].score) == ("Azul", (title,), 10)
    assert ratings()["Ann"] == 1016


def test_an_expansion_with_a_result_of_its_own_is_a_session(load):
    tables = [ANN_WINS, ANN_WINS, [("Ann", "", 3, 0), ("Bo", "", 8, 1)]]
    extras = [play_of(number, "Azul: Mosaic", 2, *seats, inside=EXPANSION) for number, seats in enumerate(tables, 2)]
    load(bgg(*extras, play_of(1, "Azul", 1, *ANN_WINS)))
    assert Session.objects.count() == 3


@pytest.mark.parametrize("together", [True, False])
def test_games_of_one_title_are_told_apart_by_their_ids(load, together):
    low = ("Ann", "", 5, 1), ("Bo", "", 90, 0)
    plays = [play_of(1, "Twin", 11, *ANN_WINS), play_of(2, "Twin", 22, *low, day="2024-03-05")]
    for page in [plays] if together else [plays[:1], plays[1:]]:
        report = load(bgg(*page))
    assert "“Twin (2)” and “Twin”" in report
    load(bgg(play_of(3, "Twin", 22, *low, day="2024-03-06")))
    assert dict(Game.objects.values_list("name", "scoring")) == {"Twin": "highest", "Twin (2)": "lowest"}
    assert [each.game[0] for each in sessions()] == ["Twin", "Twin (2)", "Twin (2)"]
    merge(game("Twin (2)"), game("Twin"), None)
    load(bgg(play_of(4, "Twin", 22, *low, day="2024-03-07")))
    assert Game.objects.count() == 1


def test_bgstats_games_of_one_title_are_told_apart_too(load):
    data = json.loads(bgstats(*({"playerScores": [seat(1, "9"), seat(2, "5")], "gameRefId": n} for n in (1, 2, 3))))
    data["games"] = [{"id": number, "name": "Twin", "bggId": bgg_id} for number, bgg_id in enumerate((11, 22, 0), 1)]
    load(json.dumps(data))
    assert [each.game[0] for each in sessions()] == ["Twin", "Twin (2)", "Twin"]


def test_one_play_that_two_people_logged_on_a_games_page(load):
    plays = [bgg_play(number, *ANN_WINS, more=f'userid="{user}"') for number, user in enumerate((7, 8), 1)]
    for _ in range(2):
        assert "likely duplicates: 1" in load(bgg(*plays).replace(b'username="ann" ', b""))
    assert ratings()["Ann"] == 1016


@pytest.mark.parametrize(
    ("texts", "scores", "notes"),
    [
        (("52-47", "47-52"), [52, 47], ""),
        (("6:3", "3:6"), [6, 3], ""),
        (("52-47", "52-47"), [None, None], "52-47 / 52-47"),
        (("52-47", ""), [None, None], "52-47 / –"),
        (("52-2", "47-5"), [50, 42], ""),
        (("2,500,000", "900,000"), [2_500_000, 900_000], ""),
        (("2.500.000", "1.500"), [2_500_000, 1500], ""),
    ],
)
def test_scores_as_people_type_them(load, texts, scores, notes):
    load(bgg(bgg_play(1, ("Ann", "", texts[0], 1), ("Bo", "", texts[1], 0))))
    assert [([seat.score for seat in each.seats], each.notes) for each in sessions()] == [(scores, notes)]


def test_a_quantity_counts_once_and_the_report_says_so(load):
    assert "quantity 3 but has one result" in load(bgg(bgg_play(1, *ANN_WINS, more='quantity="3"')))
    assert Session.objects.count() == 1


def test_pages_pasted_into_one_file(load):
    pages = (bgg(bgg_play(page, *ANN_WINS), total=2, page=page) for page in (1, 2))
    report = load(b"\n".join(b'<?xml version="1.0" encoding="utf-8"?>' + page for page in pages))
    assert "Added as sessions: 2" in report
    assert "missing" not in report


GOOD = [seat(1, "9"), seat(2, "5")]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (bgg(bgg_play(1, *ANN_WINS), '<play id="2" date="2024-03-04"/>'), "Its game is missing"),
        (bgstats(GOOD, {"playerScores": GOOD, "gameRefId": 77}), "Its game is missing"),
        (bgstats(GOOD, [seat(77)]), "One of its players is missing"),
        (bgstats(GOOD, [seat(9)] * 101), "A session can have at most 100"),
        (bgstats(GOOD, {"playerScores": 5}), "“playerScores” is not as BG Stats writes it"),
    ],
    ids=range(5),
)
def test_a_bad_play_is_listed_and_does_not_stop_the_rest(load, data, reason):
    assert f"row 2: {reason}" in load(data)
    assert player("Ann").scores.count() == 1
