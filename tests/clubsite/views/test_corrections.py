from datetime import timedelta
from unittest import mock

import pytest
from django.utils import timezone

from core.models import Club, Entry
from matches import store
from matches.models import Session
from ratings.systems import DEFAULT
from tests.clubsite.forms import edit, filled, forms_of, log, opened, press, told
from tests.conftest import account, client_of
from tests.helpers import game, play, player, record, stored_ratings

pytestmark = pytest.mark.django_db(transaction=True)


def revert_latest(client):
    return client.post(f"/changes/{Entry.objects.filter(subject='session').latest('pk').pk}/revert/")


def test_members_correct_their_own_sessions_for_a_week_unless_locked(as_ann, as_bo, as_olga):
    session = log(as_ann, {"Bo": 1, "Zed": 0})
    address, outsider = f"/sessions/{session.pk}/edit/", client_of(account("cy"))

    def allowed():
        return [client.get(address).status_code == 200 for client in (as_ann, as_bo, outsider, as_olga)]

    assert allowed() == [True, True, False, True]
    as_olga.post(f"/sessions/{session.pk}/lock/")
    assert allowed() == [False, False, False, True]
    assert as_ann.post(f"/sessions/{session.pk}/delete/").status_code == 403
    as_olga.post(f"/sessions/{session.pk}/lock/", {"unlock": ""})
    assert allowed() == [True, True, False, True]
    Session.objects.update(entered_at=timezone.now() - timedelta(days=7, minutes=1))
    assert allowed() == [False, False, False, True]


def test_an_edit_is_told_to_the_others_and_can_be_reverted(as_ann, as_bo, as_olga):
    session = log(as_ann, {"Ann": 5, "Bo": 3})
    edit(as_ann, session, {"Ann": 1})
    assert "<del>Ann 5, Bo 3</del> → Ann 1, Bo 3" in as_bo.get("/").text
    assert "Ann 1, Bo 3" in as_olga.get("/manage/changes/").text
    assert not as_ann.get("/").context["notices"]
    as_bo.post("/notices/dismiss/", {"entry": Entry.objects.latest("pk").pk})
    assert not as_bo.get("/").context["notices"]
    revert_latest(as_bo)
    assert stored_ratings() == {"Ann": 1016, "Bo": 984}


def test_a_restored_session_keeps_its_place_among_equal_times(as_ann):
    first = log(as_ann, {"A": 1, "B": 0}, played_at="2024-03-04T19:00")
    log(as_ann, {"A": 0, "B": 1}, played_at="2024-03-04T19:00")
    before = stored_ratings()
    assert as_ann.post(f"/sessions/{first.pk}/delete/", follow=True).status_code == 410
    assert revert_latest(client_of(account("cy"))).status_code == 403
    revert_latest(as_ann)
    assert stored_ratings() == before


def test_a_renamed_player_is_found_by_a_form_that_waited(as_olga):
    values = filled(as_olga, {"Bob": 1, "Cy": 0})
    as_olga.post(f"/players/{player('Bob').pk}/edit/", {"name": "Robert"})
    assert "already" in as_olga.post(f"/players/{player('Cy').pk}/edit/", {"name": " ROBERT"}).text
    as_olga.post("/sessions/new/", values)
    assert stored_ratings() == {"Robert": 1016, "Cy": 984}


def test_undo_does_not_delete_what_someone_has_since_corrected(as_ann, as_bo):
    session = log(as_ann, {"Ann": 5, "Bo": 3})
    saved = as_ann.get(f"/sessions/{session.pk}/?saved")
    edit(as_bo, session, {"Ann": 1})
    assert "Ann 5, Bo 3 → Ann 1, Bo 3" in told(press(as_ann, saved, "Undo"))
    assert Session.objects.exists()


def test_the_feed_does_not_go_back_over_an_edit_that_it_did_not_show(as_olga, as_bo):
    session = log(as_bo, {"Ann": 5, "Bo": 3})
    edit(as_bo, session, {"Ann": 6})
    feed = as_olga.get("/manage/changes/")
    edit(as_bo, session, {"Ann": 7})
    assert "Someone else has changed this session" in told(press(as_olga, feed, "Go back to before this"))
    assert session.record().seats[0].score == 7


def test_undo_after_locking_undoes_the_edit(as_olga):
    session = play({"Ann": 5, "Bo": 3})
    saved = edit(as_olga, session, {"Ann": 6}).url
    press(as_olga, saved, "Lock")
    press(as_olga, saved, "Undo")
    assert session.record().seats[0].score == 5


def test_deleting_asks_first_and_whoever_did_it_can_find_and_restore_it(as_ann):
    session, outsider = log(as_ann, {"Ann": 5, "Bo": 3}), client_of(account("cy"))
    question = as_ann.get(f"/sessions/{session.pk}/delete/")
    assert ("Delete this session?" in question.text, Session.objects.count()) == (True, 1)
    press(as_ann, question, "Delete")
    assert "/sessions/deleted/" in as_ann.get("/sessions/").text
    assert "Restore the session" not in outsider.get("/sessions/deleted/").text
    with mock.patch("matches.store.CORRECTION_TIME", timedelta()):
        press(as_ann, "/sessions/deleted/", "Restore the session")
    assert stored_ratings() == {"Ann": 1016, "Bo": 984}
    assert "There are none." in as_ann.get("/sessions/deleted/").text


def test_an_edit_of_a_session_that_was_deleted_meanwhile_can_restore_it(as_ann, bo):
    session = log(as_ann, {"Ann": 5, "Bo": 3})
    values = opened(as_ann, session) | {"seats-1-score": 9}
    store.delete_session(session.pk, bo)
    offer = as_ann.post(f"/sessions/{session.pk}/edit/", values)
    assert "will not be rated" in press(as_ann, offer, "Restore it with my changes", **{"seats-1-score": ""}).text
    assert not Session.objects.exists()
    press(as_ann, offer, "Restore it with my changes")
    assert [seat.score for seat in session.record().seats] == [5, 9]


def test_an_edit_that_meets_a_lock_says_so_and_keeps_what_was_typed(as_ann, olga):
    session = log(as_ann, {"Ann": 5, "Bo": 3})
    values = opened(as_ann, session) | {"notes": "A long story"}
    store.lock_session(session.pk, True, olga)
    page = as_ann.post(f"/sessions/{session.pk}/edit/", values).text
    assert ("it is locked" in page, "A long story" in page, session.record().notes) == (True, True, "")


def test_a_long_history_is_paged_back_to_the_first_version(as_olga):
    session = play({"Ann": 0, "Bo": 3})
    for score in range(1, 53):
        store.change_session(session.pk, record({"Ann": score, "Bo": 3}), None)
    assert "?page=2" in as_olga.get(session.get_absolute_url()).text
    [*_, first_edit] = [
        form
        for form in forms_of(as_olga.get(f"/sessions/{session.pk}/?page=2"))
        if "Go back to before this" in form.buttons
    ]
    first_edit.send(as_olga)
    assert session.record().seats[0].score == 0


def test_the_feed_shows_values_as_other_pages_do(as_olga):
    press(as_olga, "/seasons/new/", "Save", name="Spring", first_day="2024-03-01", last_day="2024-06-01")
    press(as_olga, f"/players/{player('Ann').pk}/starting-ratings/", "Save", rating=1300)
    press(as_olga, "/manage/club/", "Save", language="ru")
    as_olga.cookies["django_language"] = "en"
    shown = {each for change in as_olga.get("/manage/changes/").context["history"] for each in change.differences}
    assert shown >= {("Default language", "English", "Русский"), ("First day", "", "1 March 2024")}
    assert ("Rating system", "", DEFAULT.label) in shown


def test_a_stale_edit_of_a_row_comes_back_with_both_changes(as_olga):
    Club.objects.load()
    stale = as_olga.get("/manage/club/")
    press(as_olga, "/manage/club/", "Save", public="on", min_sessions=5)
    refused = press(as_olga, stale, "Save", name="Meeples")
    assert ("3 → 5" in told(refused), Club.objects.get().name) == (True, "Clubsite")
    press(as_olga, refused, "Save")
    assert list(Club.objects.values_list("name", "public", "min_sessions")) == [("Meeples", True, 5)]


@pytest.mark.parametrize("change", [{"scoring": "places"}, {"kind": "cooperative"}, {"rated": ""}])
def test_a_change_of_a_games_rules_that_would_unrate_sessions_is_asked_about(as_olga, change):
    play({"A": 1, "B": 0})
    asked = press(as_olga, f"/games/{game().pk}/edit/", "Save", **change)
    assert "1 session would stop counting" in asked.text
    press(as_olga, asked, "Save anyway", scoring="outcome")  # Not what was asked about.
    assert stored_ratings()["A"] == 1016
    press(as_olga, asked, "Save anyway")
    assert stored_ratings() == {}
