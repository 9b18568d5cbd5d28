"""Someone saves a session while another has its form open."""

from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from django.db import connection

from core.models import Entry
from core.roster import merge
from matches import store
from matches.models import Score, Session
from players.models import Player
from tests.clubsite.forms import edit, form_in, log, opened, seat_values
from tests.helpers import anonymize, player

TWO = {"Ann": 5, "Bo": 3}


def test_the_second_editor_sees_the_first_ones_change(as_ann, as_bo):
    session = log(as_ann, TWO)
    late = opened(as_bo, session) | {"notes": "Mine", "seats-1-score": 4}
    edit(as_ann, session, {"Ann": 77})
    stopped = as_bo.post(f"/sessions/{session.pk}/edit/", late)
    assert stopped.status_code == 409
    assert "<del>Ann 5</del> → Ann 77" in stopped.text
    assert session.record().seats[0].score == 77
    as_bo.post(f"/sessions/{session.pk}/edit/", form_in(stopped))
    assert (session.record().notes, [seat.score for seat in session.record().seats]) == ("Mine", [77, 4])


def test_an_edit_that_races_a_deletion_keeps_its_input(as_ann):
    session = log(as_ann, TWO)
    values = opened(as_ann, session) | {"notes": "Mine"}
    store.delete_session(session.pk, None)
    response = as_ann.post(f"/sessions/{session.pk}/edit/", values)
    assert (response.status_code, form_in(response)["notes"]) == (409, "Mine")


@pytest.fixture
def session(as_ann):
    return log(as_ann, TWO)


def send(client, session, values):
    return client.post(f"/sessions/{session.pk}/edit/", values)


def scores(session):
    return {Player.objects.get(pk=seat.player).name: seat.score for seat in session.record().seats}


@pytest.mark.parametrize("added", [{"Cy": 4}, {"Cy": {"new": "on", "score": 4}}])
def test_a_fixed_score_and_an_added_player_both_stay(as_ann, as_bo, session, added):
    late = opened(as_bo, session) | seat_values(TWO | added)
    edit(as_ann, session, {"Ann": 77}, notes="Hers")
    stopped = send(as_bo, session, late)
    assert (stopped.status_code, stopped.context["clash"].conflicts) == (409, [])
    send(as_bo, session, form_in(stopped))
    assert (scores(session), session.record().notes) == ({"Ann": 77, "Bo": 3, "Cy": 4}, "Hers")


def test_a_new_game_survives_the_combining(as_ann, as_bo, session):
    late = opened(as_bo, session) | {"game": "Hearts", "game_new": "on", "game_scoring": "lowest"}
    edit(as_ann, session, notes="Hers")
    send(as_bo, session, form_in(send(as_bo, session, late)))
    assert (Session.objects.get().game.scoring, session.record().notes) == ("lowest", "Hers")


def test_a_true_conflict_shows_both_values(as_ann, as_bo, session):
    late = opened(as_bo, session) | {"seats-1-score": 9, "notes": "His", "location": "Pub"}
    edit(as_ann, session, {"Ann": 6, "Bo": 12}, notes="Hers")
    stopped = send(as_bo, session, late)
    assert stopped.context["clash"].conflicts == [("Result", "Bo 12", "Bo 9"), ("Notes", "Hers", "His")]
    assert (scores(session), form_in(stopped)["seats-0-score"]) == ({"Ann": 6, "Bo": 12}, "6")


def test_removing_a_player_whose_score_was_fixed_is_a_conflict(as_ann, as_bo, session):
    late = {name: value for name, value in opened(as_bo, session).items() if "seats-0" not in name}
    edit(as_ann, session, {"Ann": 6})
    assert send(as_bo, session, late).context["clash"].conflicts == [("Result", "Ann 6", "")]


def test_the_base_is_what_was_opened_whatever_the_change_log_holds(as_ann, as_bo, session):
    late = opened(as_bo, session) | {"location": "Pub"}
    Score.objects.filter(score=3).update(score=4)
    for number in range(12):
        edit(as_ann, session, notes=f"Note {number}")
    send(as_bo, session, form_in(send(as_bo, session, late)))
    assert (scores(session)["Bo"], session.record().notes, session.record().location) == (4, "Note 11", "Pub")


def test_an_open_form_follows_a_merge(as_bo, session):
    late = opened(as_bo, session) | {"seats-0-score": 8}
    merge(player("Ann"), player("Anna"), None)
    assert send(as_bo, session, late).status_code == 302
    assert scores(session) == {"Anna": 8, "Bo": 3}


def test_an_edit_sent_twice_is_made_once_and_lands_alike(as_ann, session):
    values = opened(as_ann, session) | seat_values(TWO | {"Cy": {"new": "on", "score": 4}})
    assert send(as_ann, session, values).url == send(as_ann, session, values).url
    assert Entry.objects.filter(action="changed").count() == 1


@pytest.mark.parametrize("whose", ["none", "garbled", "another session's"])
def test_a_form_that_does_not_say_what_it_opened_overwrites_nothing(as_ann, session, whose):
    signed = {"none": "", "garbled": "a:b", "another session's": opened(as_ann, log(as_ann, TWO))["opened"]}[whose]
    stopped = edit(as_ann, session, {"Ann": 6}, opened=signed)
    assert (stopped.context["clash"].conflicts, scores(session)) == ([("Result", "Ann 5", "Ann 6")], TWO)


def test_nobody_writes_between_the_comparing_and_the_saving(transactional_db, as_ann, as_bo, session, monkeypatch):
    late, save = opened(as_bo, session) | {"notes": "His"}, store.change_session

    def race(*arguments):
        monkeypatch.setattr(store, "change_session", save)
        rival.append(pool.submit(lambda: (send(as_bo, session, late).status_code, connection.close())))
        wait(rival, timeout=0.3)
        return save(*arguments)

    monkeypatch.setattr(store, "change_session", race)
    with ThreadPoolExecutor() as pool:
        rival = []
        edit(as_ann, session, {"Ann": 6})
    assert (rival[0].result(), scores(session)["Ann"]) == ((409, None), 6)


def test_taking_back_an_edit_whose_answer_was_lost_is_not_passed_off_as_saved(as_ann, session):
    values = opened(as_ann, session) | {"seats-0-score": 6}
    send(as_ann, session, values | {"seats-1-score": 30})
    assert send(as_ann, session, values).context["clash"].changes == [("Result", "Ann 5, Bo 3", "Ann 6, Bo 30")]


def test_an_open_form_follows_an_anonymizing(as_bo, session, olga):
    late = opened(as_bo, session) | {"seats-1-score": 8}
    ann = anonymize("Ann", olga)
    assert send(as_bo, session, late).status_code == 302
    assert scores(session) == {f"Former player {ann.pk}": 5, "Bo": 8}
