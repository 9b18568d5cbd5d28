"""The leaderboards, the calculator, the explanation and the rating settings."""

import re
from datetime import date

import pytest

from clubsite.forms.calculator import PRESETS
from core.figures import whole
from core.models import Club
from core.translation import signed
from matches import store
from players.models import Player
from ratings.models import Rules, Season
from ratings.systems import SYSTEMS
from tests.clubsite.forms import press
from tests.helpers import MONDAY, game, play, player, record, stored_ratings

pytestmark = pytest.mark.django_db


def answer(response):
    body = re.search(r'id="answer".*?<tbody>(.*?)</tbody>', response.text, re.DOTALL)[1]
    return [re.sub("<[^>]+>", " ", row).split() for row in body.split("</tr>")[:-1]]


def table(client, address="/leaderboard/"):
    return [(line.rank, line.name) for line in client.get(address).context["page"]]


def test_figures_round_halves_up_and_have_no_negative_zero():
    assert [whole(1012.5), whole(987.5), whole(-0.5), signed(-0.04), signed(0.26)] == [1013, 988, 0, "+0.0", "+0.3"]


def test_the_calculator_opens_on_the_documented_example(client):
    assert answer(client.get("/calculator/")) == [
        ["1", "-10.7", "21.3", "+10.7", "1011"],
        ["2", "-10.7", "10.7", "+0.0", "1000"],
        ["3", "-10.7", "0.0", "-10.7", "989"],
    ]


def test_the_calculator_and_the_explanation_use_the_clubs_settings(client):
    Rules.objects.create(system="elo", parameters={"k": 60, "d": 250})
    assert answer(client.get("/calculator/"))[0][3] == "+20.0"
    assert "<mn>250</mn>" in client.get("/how-ratings-work/").text


@pytest.mark.parametrize(
    ("query", "field"),
    [("k=0", "k"), ("d=0", "d"), ("w=nan", "w"), ("k=1e999", "k"), ("k=", "k"), ("n=13", "n"), ("n=2.5", "n"),
     ("rating=1&score=1&rating=&score=2", "rating2"), ("rating=1&score=inf&rating=1&score=2", "score1")],
)  # fmt: skip
def test_a_bad_number_gets_a_message_beside_its_field(client, query, field):
    page = client.get(f"/calculator/?{query}").text
    assert re.search(rf'id="{field}-error"[^>]*>Enter a', page)
    assert "Correct the marked fields" in page


def test_the_presets_give_the_worked_examples(client):
    firsts = [answer(client.get(f"/calculator/?{query}"))[0][4] for query in PRESETS.values()]
    assert firsts == ["1011", "1397", "1605", "1415", "1515", "820", "1464"]


@pytest.mark.parametrize("system", SYSTEMS)
def test_why_this_change_and_the_calculator_give_the_stored_figures(as_ann, system):
    Rules.objects.create(system=system)
    game("Hearts", scoring="lowest")
    for day in range(32):
        play({"A": day % 3, "B": 1, "C": day % 2}, "Hearts", day=day)
    Player.objects.filter(name="A").update(adult_on=date(2030, 1, 1))
    session = play({"A": 3, "B": 7.5, "C": 20}, "Hearts", day=200)
    play({"A": 0, "B": 1}, day=201)
    stored = as_ann.get(session.get_absolute_url()).context["ladders"]
    for (_, stakes), ladder in zip(stored, as_ann.get(f"/sessions/{session.pk}/why/").context["ladders"], strict=True):
        assert ladder["stakes"] == stakes
        assert "junior=1" not in ladder["calculator"]
        calculated = as_ann.get(ladder["calculator"]).context["calculator"].stakes
        assert [stake.rating for stake in calculated] == pytest.approx([stake.rating for _, stake in stakes])


def test_the_counters_calculator_takes_a_walk_out(client):
    query = "system=counter&rating=800&score=0&walked_out=0&rating=800&score=9&walked_out=1"
    assert [row[4] for row in answer(client.get(f"/calculator/?{query}"))] == ["820", "765"]


def test_members_fill_the_calculator_with_real_ratings(as_ann):
    play({"A": 1, "B": 0})
    page = as_ann.get("/calculator/fill/", {"players": [player("A").pk, player("B").pk]}, follow=True)
    assert [stake.prior for stake in page.context["calculator"].stakes] == [1016, 984]


def test_ranks_provisional_and_inactive_players(as_ann):
    for day in range(3):
        play({"Gone": 1, "Left": 0}, day=day)
    for day in range(200, 203):
        play({"A": 1, "B": 1, "C": 0}, day=day)
    play({"New": 1, "Left": 0}, day=203, friendly=True)
    play({"New": 1, "Newer": 0}, day=203)
    active = [(1, "A"), (1, "B"), (3, "C"), (4, "Left"), (None, "New"), (None, "Newer")]
    assert table(as_ann) == active
    assert table(as_ann, "/leaderboard/?inactive=1") == [*active, (None, "Gone")]
    assert table(as_ann, "/leaderboard/?as_of=2024-03-06") == [(1, "Gone"), (2, "Left")]
    assert table(as_ann, "/leaderboard/?as_of=2024-03-05") == [(None, "Gone"), (None, "Left")]
    assert table(as_ann, "/leaderboard/?q=gÓne") == [(None, "Gone")]
    assert table(as_ann, "/leaderboard/?sort=name")[-1] == (None, "Newer")


def test_recent_change_movement_and_form(as_ann):
    for day in range(3):
        play({"A": 1, "B": 0}, day=day)
    for day in range(50, 54):
        play({"A": 0, "B": 1}, day=day)
    top = as_ann.get("/leaderboard/").context["page"][0]
    assert (top.name, top.moved, top.wins, len(top.trail)) == ("B", 1, 4, 8)
    assert top.change == pytest.approx(top.trail[-1] - top.trail[3])


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("title", [None, "Azul"])
def test_a_change_of_system_is_previewed_logged_and_reverted(as_olga, title):
    play({"A": 1, "B": 0})
    values = {"system": "counter", "step": 25, "game": game(title).pk if title else ""}
    [(name, (today, then)), _] = as_olga.get("/manage/ratings/", values | {"preview": ""}).context["comparison"]
    assert (name, today.rating, then.rating, stored_ratings(title)["A"]) == ("A", 1016, 825, 1016)
    assert as_olga.post("/manage/ratings/", values | {"step": 0}).status_code == 200
    as_olga.post("/manage/ratings/", values)
    assert (stored_ratings("Azul")["A"], stored_ratings()["A"]) == (825, 1016 if title else 825)
    back = as_olga.get("/manage/changes/").context["history"][0].old_settings_url
    press(as_olga, back, "Apply the change")
    assert stored_ratings("Azul")["A"] == stored_ratings()["A"] == 1016


@pytest.mark.django_db(transaction=True)
def test_a_starting_rating_is_set_and_taken_back(as_olga):
    play({"A": 1, "B": 1})
    as_olga.post(f"/players/{player('A').pk}/starting-ratings/", {"rating": "1200"})
    assert stored_ratings()["A"] == pytest.approx(1191.688098)
    as_olga.post(f"/players/{player('A').pk}/starting-ratings/", {"rating": ""})
    assert stored_ratings()["A"] == 1000


def test_a_closed_season_changes_only_when_reopened(as_olga):
    Club.objects.create(pk=1, inactive_days=1)
    play({"A": 0, "B": 1}, day=-1), play({"C": 1, "D": 0}, day=300)
    session = play({"A": 1, "B": 0})
    as_olga.post(
        "/seasons/new/", {"name": "Spring", "first_day": "2024-03-04", "last_day": "2024-06-01", "min_sessions": 1}
    )
    address = Season.objects.get().get_absolute_url()
    assert [line.rating for line in as_olga.get(address).context["page"]] == [1016, 984]
    as_olga.post(f"{address}change/", {"action": "close"})
    store.change_session(session.pk, record({"A": 0, "B": 1}), None)
    assert table(as_olga, address) == table(as_olga, f"{address}?game={game().pk}") == [(1, "A"), (2, "B")]
    assert "Champion: Spring" in as_olga.get(player("A").get_absolute_url()).text
    as_olga.post(f"{address}change/", {"action": "reopen"})
    assert table(as_olga, address) == [(1, "B"), (2, "A")]


def test_reopening_names_the_champions_at_stake_and_can_be_undone(as_olga):
    session = play({"Ann": 1, "Bo": 0})
    season = Season.objects.create(name="Spring", first_day=MONDAY.date(), last_day=MONDAY.date(), min_sessions=1)
    press(as_olga, season.get_absolute_url(), "Close the season")
    store.change_session(session.pk, record({"Ann": 0, "Bo": 1}), None)
    question = as_olga.get(f"/seasons/{season.pk}/change/")
    assert question.context["titles"] == [("", ["Ann"], ["Bo"]), ("Azul", ["Ann"], ["Bo"])]
    assert "Champion:" not in press(as_olga, question, "Reopen the season").text
    assert ("Champions", "Ann", "") in as_olga.get("/manage/changes/").context["history"][0].differences
    press(as_olga, f"/seasons/{season.pk}/edit/", "Save", last_day="2025-01-01")
    press(as_olga, f"/seasons/{season.pk}/change/", "Undo the reopening")
    assert Season.objects.get().last_day == MONDAY.date()
    assert table(as_olga, season.get_absolute_url()) == [(1, "Ann"), (2, "Bo")]
    press(as_olga, f"/seasons/{season.pk}/change/", "Reopen the season")
    stale = as_olga.get(f"/seasons/{season.pk}/change/")
    press(as_olga, f"/games/{game().pk}/edit/", "Save", name="Azul 2")
    assert "Nothing was done" in press(as_olga, stale, "Close it with today's tables").text
    press(as_olga, f"/seasons/{season.pk}/change/", "Close it with today's tables")
    assert table(as_olga, season.get_absolute_url()) == [(1, "Bo"), (2, "Ann")]


def test_settings_that_were_changed_after_the_preview_get_a_new_one(as_olga):
    page = press(as_olga, "/manage/ratings/?system=elo&d=400&preview", "Apply the change", d=200)
    assert (page.context["proposed"].d, Rules.objects.exists()) == (200, False)
    press(as_olga, page, "Apply the change")
    assert Rules.objects.get().build().d == 200


def test_no_page_tells_a_member_that_age_is_the_reason_for_a_change(as_ann, as_olga):
    Rules.objects.create(system="classic")
    jo = Player.objects.create(name="Jo", adult_on=date(2031, 5, 6))
    *_, session = (play({"Jo": day % 2, "Bo": 0.5}, day=day) for day in range(32))
    for address in f"/sessions/{session.pk}/why/", session.get_absolute_url(), jo.get_absolute_url():
        assert not re.search("2031|junior(?!=0)", as_ann.get(address).text)
    assert "can reveal that they are a junior" in as_olga.get(f"/players/{jo.pk}/edit/").text
