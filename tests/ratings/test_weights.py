"""A game's weight on the overall ladder."""

import pytest

from core.models import Club
from matches.games import change_game
from ratings import ledger
from ratings.audit import differences
from ratings.leaderboards import board
from ratings.models import Season
from ratings.rulebook import set_system
from ratings.systems import SYSTEMS
from tests.clubsite.forms import filled, form_with, told
from tests.conftest import api_of
from tests.helpers import MONDAY, game, play, stored_ratings


def weigh(weight, title="Azul"):
    change_game(game(title).pk, None, weight=weight)


def test_it_multiplies_k_overall_and_in_open_seasons_but_not_on_the_games_own_ladder(db):
    season = Season.objects.create(name="Spring", first_day=MONDAY.date(), last_day=MONDAY.date())
    play({"Ann": 2, "Bo": 1}, weight=2)
    weigh(0.25)
    assert (stored_ratings(), stored_ratings("Azul")) == ({"Ann": 1008, "Bo": 992}, {"Ann": 1032, "Bo": 968})
    assert [line.rating for line in board(Club.objects.load(), 0, season)] == [1008, 992]
    weigh(1)
    assert stored_ratings() == stored_ratings("Azul")


@pytest.mark.parametrize("system", SYSTEMS.values())
def test_at_0_its_sessions_are_not_there_under_any_system(db, system):
    set_system(None, system(), None)
    play({"Ann": 2, "Bo": 1}, "Go"), play({"Ann": 0, "Bo": 1}, "Go", 99)
    without = board(Club.objects.load())
    play({"Ann": 1, "Cy": 2}, day=50)
    weigh(0)
    play({"Bo": 1, "Dee": 2}, day=40)
    assert board(Club.objects.load()) == without
    assert len(stored_ratings("Azul")) == 4
    assert differences() == []


def test_a_new_game_or_a_new_pad_replays_nothing(db, monkeypatch):
    play({"Ann": 2, "Bo": 1})
    monkeypatch.setattr(ledger, "_replay", lambda *_: pytest.fail("A ladder was replayed."))
    weigh(2, "Go")
    assert change_game(game().pk, None, pad="Birds", minutes=30).pad == "Birds"


@pytest.mark.parametrize(("was", "weight"), [(1, "0"), (0, "2,5")])
def test_the_preview_is_what_is_applied(as_olga, was, weight):
    play({"Ann": 2, "Bo": 1}, "Go"), play({"Ann": 1, "Cy": 2}, day=1)
    weigh(was)
    page = as_olga.get(f"/games/{game().pk}/weight/", {"weight": weight})
    previewed = {name: after.rating for name, (_, after) in page.context["comparison"] if after}
    form = form_with(page, "Apply the change")
    assert "Not applied yet" in told(form.send(as_olga, "Apply the change", follow=True, weight="3"))
    assert game().weight == was
    form.send(as_olga, "Apply the change")
    assert (game().weight, stored_ratings()) == (float(weight.replace(",", ".")), previewed)


@pytest.mark.parametrize(("weight", "overall"), [(0.5, ["+8.0"]), (0, [])])
def test_every_page_that_shows_a_change_agrees(as_ann, ann, bo, weight, overall):
    weigh(weight)
    stakes = as_ann.post("/sessions/new/preview/", filled(as_ann, {"Ann": 2, "Bo": 1})).context["stakes"]
    assert [f"{stake.change:+.1f}" for stake in (*stakes[0][1], stakes[0][2])] == [*overall, "+16.0"]
    odds = as_ann.get(f"/odds/?game={game().pk}&players={ann.player.pk}&players={bo.player.pk}&wait")
    assert odds.context["rows"][0][2] == [(16 * weight, -16 * weight), (16, -16)]
    path = play({"Ann": 2, "Bo": 1}).get_absolute_url()
    shown = as_ann.get(f"{path}?saved")
    assert [f"{stakes[0][1].change:+.1f}" for _, stakes in shown.context["ladders"]] == [*overall, "+16.0"]
    assert "overall table" in shown.text
    why = as_ann.get(f"{path}why/").context["ladders"]
    assert [f"{ladder['stakes'][0][1].change:+.1f}" for ladder in why] == [*overall, "+16.0"]


def test_only_an_organizer_sets_it_by_the_api_and_what_is_left_out_stays(olga, ann):
    path = f"games/{game('Hearts', scoring='lowest').pk}"
    assert api_of(ann)("put", path, {"minutes": 5}).status_code == 403
    assert api_of(ann)("post", "games", {"name": "Go", "weight": 2}).json()["field"] == "weight"
    api = api_of(olga)
    changed = api("put", path, {"weight": 0.5, "min_players": 3, "brought_by": "Ann"}).json()
    assert (changed["scoring"], changed["weight"], changed["brought_by"]) == ("lowest", 0.5, ann.player.pk)
    assert api("put", path, changed).json() == changed == api("get", "games").json()["items"][0]
    for field, bad in (
        ("weight", 4.5),
        ("max_players", 2),
        ("minutes", 0),
        ("bgg_id", 10**30),
        ("name", ""),
        ("pad", "\0"),
        ("pad", "Birds\n2"),
    ):
        assert api("put", path, {field: bad}).json()["field"] == field
