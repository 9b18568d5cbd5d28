from datetime import date, timedelta

import pytest
from django.core import serializers
from django.utils import timezone

from core.models import Alias, Club, Entry
from matches import store
from matches.models import Score, Session
from players.anonymization import anonymize
from players.models import Member, Player, Token
from ratings import seasons
from ratings.models import Rules, Season, StartingRating
from tests.clubsite.forms import edit, filled, log, opened
from tests.conftest import account, client_of
from tests.helpers import game, play, player, stored_ratings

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


def test_a_merge_is_previewed_and_leaves_the_history_usable(as_olga):
    gone, old = play({"Sasha": 1, "B": 0}), player("Sasha")
    store.delete_session(gone.pk, None)
    play({"Sasha": 1, "B": 0}), play({"Alex": 1, "B": 0})
    StartingRating.objects.create(player=old, system="elo", rating=1500)
    assert "1031" in as_olga.post(f"/players/{old.pk}/merge/", {"kept": "Alex"}).text
    assert "Sasha" in stored_ratings()
    as_olga.post(f"/players/{old.pk}/merge/", {"kept": "Alex", "confirm": player("Alex").pk})
    assert stored_ratings()["Alex"] == pytest.approx(1030.530498)
    assert Player.find("sasha").name == "Alex"
    store.revert(Entry.objects.get(action="deleted"), None)
    assert player("Alex").scores.count() == 3


def test_a_merge_of_two_who_sat_together_is_refused_with_the_sessions(as_olga):
    session = play({"A": 1, "B": 0})
    page = as_olga.post(f"/players/{player('A').pk}/merge/", {"kept": "B", "confirm": player("B").pk}).text
    assert "both sat in" in page
    assert session.get_absolute_url() in page
    assert stored_ratings() == {"A": 1016, "B": 984}


def test_merged_games_keep_the_scoring_that_they_were_played_under(as_olga):
    old = game("Herz", scoring="lowest")
    play({"A": 1, "B": 9}, "Herz"), play({"A": 9, "B": 1}, "Hearts", day=1)
    as_olga.post(f"/games/{old.pk}/merge/", {"kept": "Hearts", "confirm": game("Hearts").pk})
    assert stored_ratings("Hearts") == pytest.approx({"A": 1030.530498, "B": 969.469502})


def test_a_renamed_player_is_found_by_a_form_that_waited(as_olga):
    values = filled(as_olga, {"Bob": 1, "Cy": 0})
    as_olga.post(f"/players/{player('Bob').pk}/edit/", {"name": "Robert"})
    assert "already" in as_olga.post(f"/players/{player('Cy').pk}/edit/", {"name": " ROBERT"}).text
    as_olga.post("/sessions/new/", values)
    assert stored_ratings() == {"Robert": 1016, "Cy": 984}


def test_anonymizing_leaves_no_trace_of_the_name_and_keeps_the_ratings(as_olga):
    member = account("quimby")
    theirs, person = client_of(member), member.player
    Token.issue(member, "bot")
    as_olga.post(f"/players/{person.pk}/edit/", {"name": "Zelda Quimby", "adult_on": "2030-05-06"})
    session = log(
        theirs, {"Zelda Quimby": {"score": 2, "team": "Zelda's"}, "Bo": 1}, notes="zelda won", location="At Quimby's"
    )
    edit(theirs, session, notes="Well played, Zelda Quimby!")
    log(as_olga, {"Bo": 1, "Cy": 0}, notes="ZELDA QUIMBY watched")
    season = Season.objects.create(name="S", first_day=date(2020, 1, 1), last_day=date(2100, 1, 1))
    seasons.close(Club.objects.load(), season, None)
    before = sorted(stored_ratings().values())

    as_olga.post(f"/players/{person.pk}/anonymize/", {"sure": "on"})

    rows = [row for model in (Player, Member, Session, Score, Entry, Alias, Token) for row in model.objects.all()]
    stored = serializers.serialize("json", rows).lower()
    assert not [word for word in ("zelda", "quimby", "2030-05-06") if word in stored]
    assert sorted(stored_ratings().values()) == before
    assert theirs.get("/sessions/").status_code == 302
    assert Player.find("Zelda Quimby") is None
    assert opened(as_olga, session)["seats-0-player"] == f"Former player {person.pk}"


def test_anonymizing_a_junior_keeps_the_ratings_and_other_peoples_words(olga):
    Rules.objects.create(system="classic")
    for day in range(35):
        play({"Will": day % 3, "Bo": 1}, day=day)
    Player.objects.filter(name="Will").update(adult_on=date(2030, 5, 6))
    other = play({"Will Turner": 1, "Bo": 0}, day=40, notes="We will ask Will. Will Turner hosts")
    before = sorted(stored_ratings().values())
    anonymize(player("Will"), olga)
    assert sorted(stored_ratings().values()) == before
    assert Player.objects.get(anonymized=True).adult_on == date(2024, 4, 8)
    assert other.record().notes == "We will ask …. Will Turner hosts"


def test_a_merge_does_not_put_one_person_twice_in_a_final_table(as_olga):
    play({"Bob": 1, "Cy": 0}), play({"Bobby": 1, "Cy": 0})
    season = Season.objects.create(name="Spring", first_day=date(2024, 1, 1), last_day=date(2024, 6, 1))
    seasons.close(Club.objects.load(), season, None)
    page = as_olga.post(f"/players/{player('Bobby').pk}/merge/", {"kept": "Bob", "confirm": player("Bob").pk})
    assert "Reopen that season" in page.text


def test_undo_does_not_delete_what_someone_has_since_corrected(as_ann, as_bo):
    session = log(as_ann, {"Ann": 5, "Bo": 3})
    seen = store.version_of(session.record())
    edit(as_bo, session, {"Ann": 1})
    assert "Someone else" in as_ann.post(f"/sessions/{session.pk}/delete/", {"version": seen}, follow=True).text
    assert Session.objects.exists()


def test_a_change_of_scoring_that_would_unrate_sessions_is_asked_about(as_olga):
    play({"A": 1, "B": 0})
    address, values = (
        f"/games/{game().pk}/edit/",
        {"name": "Azul", "kind": "competitive", "scoring": "places", "rated": "on"},
    )
    assert "1 session has no result of that kind" in as_olga.post(address, values).text
    assert (game().scoring, stored_ratings()["A"]) == ("highest", 1016)
    as_olga.post(address, values | {"sure": ""})
    assert stored_ratings() == {}
