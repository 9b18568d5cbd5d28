import csv
import io
import random
from importlib import import_module

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection

from matches import store
from matches.models import Session
from matches.records import Seat
from ratings import odds
from ratings.forecast.model import Forecast
from ratings.models import Checkpoint, Odds
from tests.clubsite.forms import form_in
from tests.helpers import game, play, player, record, stored_ratings

pytestmark = pytest.mark.django_db(transaction=True)
HTMX = {"HX-Request": "true"}


@pytest.fixture
def club():
    """Eight players, each much stronger than the next."""
    chance = random.Random(3)
    tables = [chance.sample(range(8), 3) for _ in range(80)]
    store.add_sessions(
        [record({f"P{n}": chance.gauss(-n, 1) for n in table}, day=day) for day, table in enumerate(tables)]
    )
    return [player(f"P{n}").pk for n in range(8)]


def assert_equals_a_fresh_forecast():
    with odds.current() as kept:
        fresh, stored = Forecast(), dict(Odds.objects.values_list("session", "chances"))
        for pk, session in odds.rated_sessions():
            assert [float(text) for text in stored.pop(pk).split()] == pytest.approx(
                fresh.win_chances(session.game, session.sides), abs=1e-3
            )
            fresh.learn(session)
        assert (kept.to_json(), stored) == (fresh.to_json(), {})


def test_the_forecast_is_right_after_corrections_and_restarts(club, monkeypatch):
    monkeypatch.setattr(odds, "SAVE_EVERY", 20)
    monkeypatch.setattr(odds, "SAVE_BEHIND", 10)
    ids = list(Session.objects.order_by("played_at").values_list("pk", flat=True))
    for change in (
        lambda: None,
        lambda: play({"P0": 0, "P7": 1}, day=79),
        lambda: store.delete_session(ids[-3], None),
        lambda: monkeypatch.setattr(odds, "_memory", odds._Memory()),
        lambda: store.change_session(ids[0], record({"P0": 0, "P7": 1}), None),
    ):
        change()
        assert_equals_a_fresh_forecast()
        assert Checkpoint.objects.exclude(state="").exists()


def test_a_correction_during_catching_up_stores_no_wrong_odds(club, monkeypatch):
    first, read = Session.objects.earliest("played_at").pk, odds.rated_sessions

    def read_then_correct(span):
        sessions = list(read(span))
        store.delete_session(first, None)
        return sessions

    with monkeypatch.context() as patch:
        patch.setattr(odds, "rated_sessions", read_then_correct)
        with odds.current():
            assert not Odds.objects.exists()
    assert_equals_a_fresh_forecast()


def test_chances_come_after_the_first_paint_and_change_no_rating(as_ann, club):
    before, query = stored_ratings(), {"game": game().pk, "players": [club[7], club[0]]}
    assert "Working it out" in as_ann.get("/odds/", query).text
    assert not Odds.objects.exists()
    (favourite, chance, stakes), _ = as_ann.get("/odds/", query | {"wait": 1}).context["rows"]
    assert (favourite.name, chance > 0.8) == ("P0", True)
    assert stakes[0][0] - stakes[0][1] == pytest.approx(32)
    assert stored_ratings() == before


def test_an_upset_is_marked(as_ann, club):
    usual, upset = play({"P0": 1, "P7": 0}, day=90), play({"P0": 0, "P7": 1}, day=90)
    marks = as_ann.get("/odds/upsets/", {"session": [usual.pk, upset.pk]}).text
    assert (f"upset-{upset.pk}" in marks, f"upset-{usual.pk}" in marks) == (True, False)
    assert "Upset" in as_ann.get(f"/sessions/{upset.pk}/odds/", headers=HTMX).text
    assert "Biggest upset: P7 at Azul" in as_ann.get("/recap/").context["text"]


def marked_as_upset(client, session):
    """Whether the list of sessions, the session's page and the recap each call it one."""
    asked = {
        f"/odds/upsets/?session={session.pk}": "Upset",
        f"/sessions/{session.pk}/odds/": "Upset",
        "/recap/": "upset:",
    }
    return [mark in client.get(address, headers=HTMX).text for address, mark in asked.items()]


def test_an_upset_belongs_to_the_winner_of_the_tie_break(as_ann):
    store.add_sessions([record({"Cy": 30, "Ann": 20, "Bo": 10}) for _ in range(12)])
    session = play({"Ann": 10, "Bo": {"score": 10, "tiebreak": True}, "Cy": 5}, day=1)
    assert marked_as_upset(as_ann, session) == [True] * 3
    assert "Biggest upset: Bo at Azul" in as_ann.get("/recap/").context["text"]


def test_second_place_behind_a_guest_is_no_upset(as_ann):
    store.add_sessions([record({"Ann": 1, "Bo": 0}) for _ in range(12)])
    result = record({"Bo": 10, "Ann": 5}, day=1)
    result.seats.append(Seat(None, "guest", 30))
    session = store.add_session(result, None)
    assert marked_as_upset(as_ann, session) == [False] * 3
    result.seats[-1].score = 0
    store.change_session(session.pk, result, None)
    assert marked_as_upset(as_ann, session) == [True] * 3


def test_odds_stored_by_the_first_release_are_worked_out_again(club):
    with odds.current():
        Odds.objects.update(surprise=-1)
    import_module("ratings.migrations.0003_upsets_by_winners").forget_odds(apps, connection.schema_editor())
    with odds.current():
        assert Odds.objects.filter(surprise__gt=0).count() == 80


@pytest.mark.parametrize(
    ("rules", "chances", "stakes"),
    [({}, 2, 4), ({"rated": False}, 2, 0), ({"kind": "cooperative"}, 0, 0), ({"kind": "solo"}, 0, 0)],
)
def test_only_rivals_have_chances_and_only_a_rated_game_has_stakes(as_ann, rules, chances, stakes):
    players = [player(name).pk for name in ("Ann", "Bo")]
    page = as_ann.get("/odds/", {"game": game(**rules).pk, "players": players}, headers=HTMX).text
    assert (page.count("<b>50%"), page.count("+16.0"), "No rating is at stake" in page) == (chances, stakes, not stakes)
    assert f"player={players[0]}&amp;player={players[1]}" in page


def planned(client, club, **query):
    return client.get("/plan/", {"players": club, "wait": 1, **query}).context["tables"]


def test_a_planned_cooperative_table_has_no_chances(as_ann, club):
    [table] = planned(as_ann, club, mode="similar", game=game("Pandemic", kind="cooperative").name, size=8)
    assert {chance for _, chance in table["sides"]} == {None}


def test_planned_tables_open_the_form_filled_in(as_ann, club):
    tables = planned(as_ann, club, mode="similar", game=["azul", ""], size=["3", "5"])
    values = form_in(as_ann.get(tables[0]["url"]))
    assert values["game"] == "Azul"
    assert [values[f"seats-{n}-player"] for n in range(3)] == [name for name, _ in tables[0]["sides"]]
    play({name: 1 for name, _ in tables[0]["sides"]}, day=80)
    assert [table["url"] for table in as_ann.get("/plan/?wait").context["tables"]] == [table["url"] for table in tables]
    assert [len(table["sides"]) for table in planned(as_ann, club[:7], mode="mixed")] == [4, 3]
    assert "do not fit" in as_ann.get("/plan/", {"players": club, "mode": "mixed", "game": "", "size": 9}).text


def test_two_teams_are_balanced(as_ann, club):
    [table] = planned(as_ann, club, mode="teams")
    assert table["sides"][0][1] == pytest.approx(0.5, abs=0.05)
    assert [form_in(as_ann.get(table["url"]))[f"seats-{n}-team"] for n in range(8)] == list("11112222")


def test_backtest_writes_every_pair(club, tmp_path):
    out = io.StringIO()
    call_command("backtest", predictions=tmp_path / "pairs.csv", stdout=out)
    assert "The forecast" in out.getvalue()
    assert "Fixed-step" not in out.getvalue()
    rows = list(csv.DictReader((tmp_path / "pairs.csv").read_text().splitlines()))
    assert (len(rows), rows[0]["session"], rows[0]["chance"], rows[-1]["session"]) == (480, "1", "0.5", "80")


def test_a_short_history_is_called_too_short(as_olga):
    play({"A": 1, "B": 0})
    assert "too short to tell" in as_olga.get("/manage/backtest/", headers=HTMX).text
