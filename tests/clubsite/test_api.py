import pytest

from core.models import Club
from matches.models import Session
from tests.conftest import api_of
from tests.helpers import game, play, player

SCORES = [{"player": "Ann", "score": 61}, {"player": "Bo", "score": 47.5}]
BODY = {"game": "Azul", "played_at": "2024-03-04T19:30:00Z", "scores": SCORES}


@pytest.fixture
def api(ann, bo):
    game()
    return api_of(ann)


def test_a_session_is_created_read_sent_back_changed_and_deleted(api):
    created = api("post", "sessions", BODY)
    assert (created.status_code, created.json()["results"][0]["change"]) == (201, 16)
    path = f"sessions/{created.json()['id']}"
    read = api("get", path).json()
    assert api("put", path, read).json() == read
    read["scores"][1]["score"] = "50+20"
    assert api("put", path, read).status_code == 200
    assert [(line["player"], line["rating"]) for line in api("get", "leaderboard?game=azul").json()["items"]] == [
        ("Bo", 1016),
        ("Ann", 984),
    ]
    assert api("put", path, read | {"notes": "From a stale copy"}).status_code == 409
    assert [api("delete", path).status_code, api("delete", path).status_code, api("get", path).status_code] == [
        204,
        404,
        404,
    ]


def test_creation_is_idempotent_for_each_member(api, bo):
    key = {"Idempotency-Key": "message-1"}
    first, again = (api("post", "sessions", BODY, **key) for _ in range(2))
    assert (again.status_code, again.json()) == (201, first.json())
    assert api("post", "sessions", BODY | {"notes": "Other"}, **key).status_code == 409
    assert Session.objects.count() == 1
    assert api_of(bo)("post", "sessions", BODY, **key).json()["id"] != first.json()["id"]


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"played_at": "2199-01-01T00:00:00Z"}, "played_at"),
        ({"scores": [SCORES[0], SCORES[0]]}, "scores.1.player"),
        ({"scores": [{"player": "Ann", "score": float("nan")}]}, "scores.0.score"),
        ({"scores": [{"player": "Ann", "score": "lots"}]}, "scores.0.score"),
        ({"scores": [{"player": "Anne"}]}, "scores.0.player"),
        ({"scores": [{"player": "Ann", "points": 3}]}, "scores.0.points"),
        ({"game": 999}, "game"),
        ({"weight": 2}, "weight"),
        ({"notes": "\0"}, "notes"),
    ],
)
def test_a_refusal_names_its_field(api, change, field):
    response = api("post", "sessions", BODY | change)
    assert (response.status_code, response.json()["field"], Session.objects.count()) == (422, field, 0)


def test_permissions_are_those_of_the_pages(api, olga):
    path, visitor = f"sessions/{play({'X': 1, 'Y': 0}, notes='Private', location='Home').pk}", api_of(None)
    assert [api("put", path, BODY).status_code, api("delete", path).status_code] == [403, 403]
    assert visitor("get", path).status_code == 401
    Club.objects.update(public=True)
    assert (visitor("get", path).json()["notes"], visitor("get", path).json()["location"]) == ("", "")
    assert visitor("get", path, Authorization="Bearer revoked").status_code == 401
    assert visitor("delete", path).status_code == 401
    assert api_of(olga)("put", path, BODY | {"weight": 2}).json()["weight"] == 2


def test_players_and_games_are_added_found_and_paged(api):
    assert api("post", "players", {"name": "Гáбор"}).status_code == 201
    assert api("post", "players", {"name": "ann"}).status_code == 422
    new = api("post", "games", {"name": "1830", "scoring": "lowest"}).json()
    body = {"game": new["id"], "scores": [{"player": player("Ann").pk, "score": 1}, {"player": "Bo", "score": 2}]}
    assert api("post", "sessions", body).json()["results"][0]["player"] == "Ann"
    assert len(api("get", "sessions?game=1830").json()["items"]) == 1
    pages = [api("get", f"players?limit=2&offset={offset}").json() for offset in (0, 2)]
    assert [(len(page["items"]), page["next_offset"]) for page in pages] == [(2, 2), (1, None)]
    assert [each["name"] for each in api("get", "players?q=гaб").json()["items"]] == ["Гáбор"]


def test_the_calculation_is_public(db):
    players = [{"rating": 1600, "score": 1}, {"rating": 1400, "score": 0}]
    steps = api_of(None)("post", "calculate", {"parameters": {"k": 20}, "players": players}).json()
    assert steps[0]["rating"] == pytest.approx(1604.805061)
    for wrong in ({"parameters": {"k": 0}}, {"parameters": {"kk": 1}}, {"system": "other"}):
        assert api_of(None)("post", "calculate", {"players": players} | wrong).status_code == 422


@pytest.mark.parametrize("field", ["", "parameters", "players.0"])
def test_a_flood_of_keys_is_refused_as_one_error(db, field):
    flood, players = dict.fromkeys(map(str, range(1000)), "x"), [{"rating": 1000, "score": 1}] * 2
    body = {"": flood, "parameters": {"parameters": flood}, "players.0": {"players": [flood, *players]}}[field]
    response = api_of(None)("post", "calculate", {"players": players} | body)
    assert (response.status_code, response.json()["field"]) == (422, field)
    assert "at most 50 keys" in response.json()["detail"]
