"""Sending a session to BG Stats, and logging a play from its file."""

import json
from urllib.parse import unquote

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from core.models import Club
from matches.models import Session
from tests.clubsite.forms import form_in
from tests.helpers import anonymize, game, play, player
from tests.transfer.files import bgstats, seat


def test_the_link_has_the_play_and_is_for_members(as_ann, client):
    Club.objects.create(pk=1, public=True, time_zone="Asia/Tokyo", address="https://localhost")
    game("Q & A", bgg_id=13, scoring="lowest")
    seats = {"Ann": {"score": 1.5, "played_as": "Коты + Co", "first": True}, "Bo": 7}
    session = play(seats, "Q & A", location="Back room", duration=45)
    address, _, data = as_ann.get(session.get_absolute_url()).context["bgstats"].partition("?data=")
    assert (address, set(data) & set("+& ")) == ("https://app.bgstatsapp.com/createPlay.html", set())
    ann, bo = ({"name": name, "sourcePlayerId": f"localhost/{player(name).pk}"} for name in seats)
    assert json.loads(unquote(data)) == {
        "sourceName": "Clubsite",
        "sourcePlayId": f"localhost/{session.pk}",
        "playDate": "2024-03-04 19:00:00",
        "location": "Back room",
        "durationMin": 45,
        "game": {
            "name": "Q & A",
            "sourceGameId": f"localhost/{session.game_id}",
            "bggId": 13,
            "highestWins": False,
            "noPoints": False,
        },
        "players": [
            ann | {"score": 1.5, "rank": 1, "role": "Коты + Co", "winner": True, "startPlayer": True},
            bo | {"score": 7, "rank": 2, "winner": False, "startPlayer": False},
        ],
    }
    assert "bgstats" not in client.get(session.get_absolute_url()).text


def upload(client, data):
    return client.post("/sessions/new/file/", {"file": SimpleUploadedFile("play.bgsplay", data)}, follow=True)


def test_a_file_fills_in_the_form_and_stores_nothing_and_is_known_the_second_time(as_ann, bo):
    game()
    file = bgstats({"playerScores": [seat(1, "5+4", True, role="Cats"), seat(2, "3"), seat(9, "1")], "board": "Winter"})
    values = form_in(upload(as_ann, file))
    assert not Session.objects.exists()
    as_ann.post("/sessions/new/", values)
    record = Session.objects.get().record()
    assert [(each.role, each.score, each.played_as) for each in record.seats] == [
        ("player", 9, "Cats"),
        ("player", 3, ""),
        ("guest", 1, ""),
    ]
    assert (str(record.played_at), record.variant) == ("2024-03-01 19:00:00+00:00", "Winter")
    assert "have this one already" in upload(as_ann, file).text


def test_names_that_the_club_lacks_are_asked_about_and_an_anonymized_one_is_not_given_away(as_ann):
    play({"Ann": 1, "Cy": 2})
    anonymize("Cy")
    page = upload(as_ann, bgstats([seat(1, "5", True), seat(3, "3"), seat(4, "2")]))
    typed = page.context["form"].seats
    assert [(each.values["player"], each.unknown) for each in typed] == [("Ann", False), ("Cy", True), ("Dee", True)]


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b"Date,Game\n", "not a play file"),
        (b'{"plays": [', "cut short"),
        (b"{}", "not a BG Stats backup"),
        (bgstats(), "no plays"),
        (bgstats([seat(1), seat(1)]), "Ann is in this session twice"),
        (b"", "empty"),
    ],
)
def test_a_bad_file_gets_its_cause(as_ann, data, said):
    assert said in str(upload(as_ann, data).context["form"].errors)
