from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from core.models import Club, Entry
from matches import store
from matches.models import Game, Session
from matches.records import Seat
from players.models import Player
from tests.clubsite.forms import edit, filled, form_in, log, opened, press
from tests.helpers import game, play, player, record

TWO = {"Ann": 5, "Bo": 3}


@pytest.mark.parametrize(
    ("typed", "score"),
    [
        ("12+7-3", 16),
        ("21,7", 21.7),
        (" -52", -52),
        ("5--3", 8),
        ("6.+8", 14),
        ("86+84+", 170),
        ("0.1+0.2", 0.3),
        ("−4", -4),
    ],
)
def test_scores_are_read_as_people_type_them(as_ann, typed, score):
    assert log(as_ann, {"Ann": typed, "Bo": 0}).record().seats[0].score == score


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"seats-0-score": "nan"}, "is not a score"),
        ({"seats-0-score": "1e999"}, "is not a score"),
        ({"seats-0-score": "9" * 30}, "finite number"),
        ({"seats-0-score": "1,250"}, "thousands or decimals"),
        ({"seats-0-place": "0"}, "not between 1 and 100"),
        ({"seats-1-player": "ANN"}, "Ann is seated twice"),
        ({"seats-1-player": "Anne"}, "Did you mean Ann?"),
        ({"seats-1-player": "a\0b", "seats-1-new": "on"}, "control character"),
        ({"seats-0-team": "x", "seats-1-team": "x"}, "Team x has different results"),
        ({"seats-1-tiebreak": "on"}, "A tie-break is for a tie"),
        ({"game": "Azull"}, "Did you mean Azul?"),
        ({"played_at": "2199-01-01T10:00"}, "in the future"),
        ({"played_at": "9999-12-31T23:59"}, "in the future"),
        ({"played_at": "0001-01-01T00:00"}, "too long ago"),
        ({"duration": "99999999999999999999"}, "not between"),
    ],
)
def test_a_refused_form_names_the_cause_and_keeps_its_input(as_ann, fields, message):
    values = filled(as_ann, TWO, notes="A close one", **fields)
    response = as_ann.post("/sessions/new/", values)
    assert (response.status_code, Session.objects.count()) == (422, 0)
    assert message in response.text
    del values["csrfmiddlewaretoken"]
    assert {name: form_in(response)[name] for name, value in values.items() if value} == {
        n: str(v) for n, v in values.items() if v
    }


def test_new_names_are_added_with_the_session_or_not_at_all(as_ann):
    values = filled(as_ann, {"Ann": {"place": 1}, "Семён": {"new": "on", "place": "x"}}) | {
        "game": "Heat",
        "game_new": "on",
    }
    as_ann.post("/sessions/new/", values)
    assert not Player.find("семён")
    assert not Game.find("heat")
    as_ann.post("/sessions/new/", values | {"seats-1-place": 2, "game_scoring": "places"})
    assert Session.objects.get().record().players == [player("Ann").pk, Player.find("СЕМЁН").pk]
    assert Game.find("heat").scoring == "places"


def test_the_preview_shows_the_stakes_and_look_alikes_and_stores_nothing(as_ann):
    player("Gábor")
    page = as_ann.post("/sessions/new/preview/", filled(as_ann, {"Ann": 5, "Gabor": {"new": "on", "score": 1}})).text
    assert (page.count("+16.0"), page.count("-16.0")) == (2, 2)
    assert "already has “Gábor”" in page
    assert not Player.find("Gabor")
    assert not Session.objects.exists()


@pytest.mark.parametrize(
    ("seats", "fields", "reason"),
    [
        (TWO, {"friendly": "on"}, "friendly session"),
        (TWO, {"status": "unfinished"}, "not finished"),
        (TWO, {"status": "void"}, "void"),
        ({"Ann": {"outcome": "win"}, "Bo": {}}, {"kind": "cooperative"}, "Cooperative sessions"),
        ({"Ann": 5}, {}, "Solo sessions"),
        ({"Ann": 5, "Bo": ""}, {}, "only for some players"),
        ({"Ann": 5, "guest": {"role": "guest", "score": 9}}, {}, "Fewer than two"),
        ({"Ann": {"walked_out": "on"}, "Bo": {"walked_out": "on"}}, {}, "not finished"),
        ({"Ann": {}, "Bo": {}, "guest": {"role": "guest", "outcome": "win"}}, {"scoring": "outcome"}, "players lost"),
        ({"Ann": {"outcome": "win"}, "Bo": {"outcome": "win"}}, {"scoring": "outcome"}, "players won"),
    ],
)
def test_an_unrated_session_says_why(as_ann, seats, fields, reason):
    response = as_ann.post("/sessions/new/", filled(as_ann, seats, **fields))
    if not fields.keys() - {"scoring"}:  # Nobody asked for it to be unrated.
        assert ("will not be rated" in response.context["warning"], Session.objects.exists()) == (True, False)
        response = as_ann.post("/sessions/new/", form_in(response))
    assert reason in as_ann.get(response.url).text
    assert not as_ann.get("/leaderboard/").context["page"]


def test_a_resend_does_not_bring_back_what_was_undone(as_ann):
    values = filled(as_ann, TWO)
    as_ann.post("/sessions/new/", values)
    as_ann.post(f"/sessions/{Session.objects.get().pk}/delete/")
    as_ann.post("/sessions/new/", values)
    assert not Session.objects.exists()


def test_a_used_form_with_another_result_is_asked_about(as_ann):
    values = filled(as_ann, TWO)
    as_ann.post("/sessions/new/", values)
    asked = as_ann.post("/sessions/new/", values | {"seats-1-score": 9})
    assert (asked.status_code, Session.objects.count()) == (409, 1)
    assert as_ann.post("/sessions/new/", form_in(asked)).status_code == 409
    for _ in range(2):
        press(as_ann, asked, "Save it as a rematch")
    assert Session.objects.count() == 2


def test_a_result_that_is_sent_again_corrected_can_correct_the_stored_one(as_ann):
    values = filled(as_ann, TWO)
    as_ann.post("/sessions/new/", values)
    played_at, asked = Session.objects.get().played_at, as_ann.post("/sessions/new/", values | {"seats-1-score": 9})
    for _ in range(2):
        press(as_ann, asked, "Correct the saved session")
    assert [seat.score for seat in Session.objects.get(played_at=played_at).record().seats] == [5, 9]
    assert (Session.objects.count(), Entry.objects.filter(action="changed").count()) == (1, 1)


@pytest.mark.parametrize(
    ("scoring", "seats", "warning", "hint"),
    [
        ("outcome", {"Ann": 1, "Bo": 0}, "Choose the winner", "without a winner"),
        ("outcome", {"Ann": {}, "Bo": {}, "Cy": {"outcome": "loss"}}, "will not be rated", "without a winner"),
        ("places", {"Ann": 10, "Bo": 8}, "goes by places", "without a place"),
        ("highest", {"Ann": 10, "Bo": 8, "Cy": ""}, "Not every player has a score", "without a score"),
        ("highest", {"Ann": 10, "Bo": {"outcome": "win"}}, "by win, draw and loss alone", "overall"),
        ("highest", {"Ann": {"score": 9, "place": 2}, "Bo": {"score": 1, "place": 1}}, "different winners", "overall"),
    ],
)
def test_what_counts_otherwise_than_it_looks_is_told_before_it_is_stored(as_ann, scoring, seats, warning, hint):
    values = filled(as_ann, seats, game(scoring=scoring).name)
    assert hint in as_ann.post("/sessions/new/preview/", values).text
    warned = as_ann.post("/sessions/new/", values)
    assert (warning in warned.text, Session.objects.count()) == (True, 0)
    assert as_ann.post("/sessions/new/", form_in(warned)).status_code == 302


def test_an_edit_that_would_unrate_a_session_is_warned_of_once(as_ann):
    session = log(as_ann, TWO)
    warned = edit(as_ann, session, TWO | {"Cy": ""})
    assert ("will not be rated" in warned.text, len(session.record().seats)) == (True, 2)
    as_ann.post(f"/sessions/{session.pk}/edit/", form_in(warned))
    assert edit(as_ann, session, notes="Cy's score is lost").status_code == 302
    assert len(session.record().seats) == 3


RED, BLUE, WON = {"team": "Red"}, {"team": "Blue"}, {"outcome": "win"}


@pytest.mark.parametrize(
    ("kind", "first", "second"),
    [
        (
            "competitive",
            {"Ann": RED | {"score": 10}, "Bo": RED, "Cy": BLUE | {"score": 8}, "Di": BLUE},
            {"Ann": RED, "Bo": RED | {"score": 10}, "Cy": BLUE, "Di": BLUE | {"score": 8}},
        ),
        ("cooperative", {"Ann": WON, "Bo": WON, "Cy": WON}, {"Ann": {}, "Bo": WON, "Cy": {}}),
    ],
)
def test_the_same_result_entered_beside_other_seats_is_asked_about(as_ann, as_bo, kind, first, second):
    log(as_ann, first, game(kind=kind).name)
    assert "Is this a rematch?" in as_bo.post("/sessions/new/", filled(as_bo, second)).text


def test_a_second_member_is_asked_whether_it_is_a_rematch(as_ann, as_bo):
    log(as_ann, TWO)
    asked = as_bo.post("/sessions/new/", filled(as_bo, {"Bo": 4, "Ann": 5}))
    assert "Is this a rematch?" in asked.text
    assert Session.objects.count() == 1
    as_bo.post("/sessions/new/", form_in(asked) | {"rematch": 1})
    log(as_bo, {"Ann": 1, "Bo": 9})
    assert Session.objects.count() == 3


@pytest.mark.parametrize("editor", ["as_olga", "as_ann"])
def test_saving_an_untouched_form_changes_nothing(request, editor):
    client = request.getfixturevalue(editor)
    Club.objects.create(pk=1, time_zone="Europe/Berlin")
    odd = record(
        {
            "Ann": {"score": 1 / 3, "place": 2, "team": "x"},
            "Bo": {"score": 1e-7, "outcome": "win", "walked_out": True},
            "Cy": 0.0,
        },
        weight=2.5,
        notes=" two\nlines ",
        location="A\npub",
        duration=0,
    )
    odd.seats += [Seat(None, "guest", -3.0), Seat(None, "bot")]
    odd.played_at = datetime(2024, 10, 27, 1, 30, 12, 345, UTC)  # The second 02:30 of that night.
    session = store.add_session(odd, None)
    assert edit(client, session, location="Apub").url == session.get_absolute_url()
    assert session.record() == odd
    assert Entry.objects.count() == 1


@pytest.mark.parametrize(
    ("zone", "day"),
    [("Europe/Berlin", "2024-03-31"), ("America/Santiago", "2024-09-08"), ("Pacific/Auckland", "2024-04-07")],
)
def test_half_past_midnight_stays_on_its_day(as_ann, zone, day):
    Club.objects.create(pk=1, time_zone=zone)
    session = log(as_ann, TWO, played_at=f"{day}T00:30")
    assert opened(as_ann, session)["played_at"].startswith(day)
    assert len(as_ann.get(f"/sessions/?first={day}&last={day}").context["sessions"]) == 1


def test_a_result_that_waited_keeps_its_time_but_a_fast_clock_cannot_date_it_ahead(as_ann):
    assert log(as_ann, TWO, now="2024-03-04T19:00:00.000Z").played_at == datetime(2024, 3, 4, 19, tzinfo=UTC)
    assert log(as_ann, TWO, now=(timezone.now() + timedelta(days=3)).isoformat()).played_at <= timezone.now()


YEAR = 365 * 24


@pytest.mark.parametrize(
    ("errors", "hours_ago"),
    [
        ((0, 0, 0), 2),
        ((-YEAR,) * 3, 2),
        ((5, 5, 5), 2),
        ((-YEAR, -YEAR, 0), 2),
        ((0, -YEAR, -YEAR), 2),
        ((-YEAR,) * 3, 0),
    ],
)
def test_a_result_has_the_right_time_on_a_phone_whose_clock_is_wrong(as_ann, errors, hours_ago):
    """`errors` are the clock's in hours: at the last page load, at Save, and at the sending."""
    played = timezone.now() - timedelta(hours=hours_ago)
    session = log(as_ann, TWO, **clocks(errors, hours_ago))
    assert abs(session.played_at - played) < timedelta(minutes=1)


def test_a_clock_that_was_changed_twice_is_asked_about(as_ann):
    refused = as_ann.post("/sessions/new/", filled(as_ann, TWO, **clocks((0, -YEAR, 0), 2)))
    assert ("Enter the time of play" in refused.text, Session.objects.count()) == (True, 0)


def clocks(errors, hours_ago):
    def at(hours):
        return (timezone.now() + timedelta(hours=hours)).isoformat()

    at_contact, at_save, at_sending = errors
    return {
        "contact": at(-3),
        "phone_at_contact": at(at_contact - 3),
        "now": at(at_save - hours_ago),
        "sent": at(at_sending),
    }


def test_after_saving_come_the_overtakes(as_ann):
    for _ in range(3):
        play({"Ann": 1, "Bo": 1})
    session = log(as_ann, {"Ann": 0, "Bo": 1})
    assert "Bo passed Ann and took rank 1." in as_ann.get(f"/sessions/{session.pk}/?saved").text


def test_archived_names_are_not_offered_and_recent_ones_come_first(as_ann):
    play({"Zoe": 1, "Old": 0}, "Yinsh")
    game("Azul"), player("Al")
    Player.objects.filter(name="Old").update(archived=True)
    roster = as_ann.get("/sessions/new/").context["roster"]
    assert roster["players"] == ["Ann", "Zoe", "Al"]
    assert [row[0] for row in roster["games"]] == ["Yinsh", "Azul"]


@pytest.mark.parametrize("name", ["Kim 👩\u200d🚀", "علی\u200cرضا", "\u200ePasted"])
def test_a_name_with_invisible_characters_can_be_seated_again(as_ann, name):
    first = log(as_ann, {"Ann": 1, name: {"new": "on", "score": 2}})
    assert log(as_ann, {"Ann": 3, name: 2}).record().players == first.record().players


def test_such_a_correction_keeps_what_others_have_added_since(as_ann, as_bo):
    values = filled(as_ann, TWO)
    as_ann.post("/sessions/new/", values)
    edit(as_bo, session := Session.objects.get(), notes="A close one")
    asked = as_ann.post("/sessions/new/", values | {"seats-1-score": 9})
    assert asked.context["differences"] == [("Result", "Bo 3", "Bo 9")]
    press(as_ann, asked, "Correct the saved session")
    assert (session.record().notes, session.record().seats[1].score) == ("A close one", 9)


def test_a_result_that_waited_is_not_taken_from_another_member(ann, as_bo):
    assert as_bo.post("/sessions/new/", filled(as_bo, TWO, member=ann.pk)).status_code == 403
    assert not Session.objects.exists()


def test_a_form_from_before_a_change_of_rules_or_of_whom_a_name_means_is_warned(as_ann, as_olga):
    values = filled(as_ann, {"Ann": 5, "Sam": 3, "Cy": ""})
    press(as_olga, f"/players/{player('Sam').pk}/edit/", "Save", name="Samuel")
    press(as_olga, "/players/new/", "Save", name="Sam")
    press(as_olga, f"/games/{game().pk}/edit/", "Save", scoring="lowest")
    first = as_ann.post("/sessions/new/", values)
    second = as_ann.post("/sessions/new/", form_in(first))
    for change in "Sam → Samuel", "Highest score wins → Lowest score wins":
        assert change in second.context["warning"]
    assert as_ann.post("/sessions/new/", form_in(second)).status_code == 302
