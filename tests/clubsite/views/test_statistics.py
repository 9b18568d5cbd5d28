import pytest

from players.models import Link
from tests.helpers import game, play, player


@pytest.fixture(autouse=True)
def history(db):
    game("Pandemic", kind="cooperative", scoring="outcome"), game("Hearts", scoring="lowest")
    play({"A": 50, "B": 40}, day=0)
    play({"A": 60, "B": 60, "C": 10, "D": 5}, day=1)
    play({"A": 30, "B": 30}, day=2)
    play({"A": 999, "B": 1}, day=3, status="unfinished")
    play({"A": 20, "B": 90, "C": 30}, "Hearts", day=4)
    play({"A": {"outcome": "win"}, "B": {}}, "Pandemic", day=4)
    play({"A": {"outcome": "loss"}, "C": {}}, "Pandemic", day=5)
    play({"A": 70, "B": 80}, day=6)


def test_a_players_page(as_ann):
    page = as_ann.get(player("A").get_absolute_url()).context
    career, rated = page["career"], page["career"].tallies["competitive"]
    assert (career.sessions, rated.letters, rated.streaks[-1], rated.longest_streak) == (8, "wwdwl", 0, 2)
    assert rated.wins == page["overall"].wins == 3
    assert career.expected_wins == pytest.approx(1 / 2 + 1 / 4 + 1 / 2 + 1 / 3 + 1 / 2)
    assert career.tallies["cooperative"].rate == 0.5
    assert {game.name: best for game, *_, best in page["games"]} == {"Azul": 70, "Hearts": 20, "Pandemic": None}
    assert [row[1:] for row in page["rivals"]["Loses to most often"]] == [("B", 2, 1)]
    assert as_ann.get(player("A").get_absolute_url()).text.count("<circle") == 5


def test_head_to_head(as_ann):
    assert as_ann.get("/players/compare/", {"a": player("A").pk, "b": player("B").pk}).context["total"] == {
        "played": 7,
        "ahead": 2,
        "behind": 1,
    }


def test_a_games_page(as_ann):
    page = as_ann.get(game().get_absolute_url()).context
    assert [(feat.name, feat.score) for feat in page["feats"][:2]] == [("B", 80), ("A", 70)]
    assert (page["played"], page["winning"]["median"]) == (5, 60)
    assert "won 1 of 2" in as_ann.get(game("Pandemic").get_absolute_url()).text


def test_lists_filter(as_ann):
    def count(**filters):
        return len(as_ann.get("/sessions/", filters).context["sessions"])

    assert [count(), count(game=game().pk), count(player=player("C").pk), count(kind="cooperative")] == [8, 5, 3, 2]
    assert count(first="2024-03-05", last="2024-03-06", player=player("D").pk) == 1
    assert [row[0].name for row in as_ann.get("/games/?kind=cooperative").context["rows"]] == ["Pandemic"]
    leader = as_ann.get("/games/").context["rows"][0][2]
    assert leader.name == as_ann.get(f"/leaderboard/?game={game().pk}").context["page"][0].name


def test_the_recap_of_the_latest_evening_runs_past_midnight(as_ann):
    play({"C": 1, "D": 2}, day=6.25)
    text = as_ann.get("/recap/").context["text"]
    assert "10 March 2024\nSessions: 2\nPlayers: 4\nBiggest climber: B +" in text
    assert "New record: Azul, 80 (B)" in text
    assert text.endswith("Azul: 🏆 B 80, A 70\nAzul: 🏆 D 2, C 1")


def test_the_wall_cycles_with_no_login_until_revoked(client, as_olga):
    as_olga.post("/manage/display/")
    address = Link.objects.get().get_absolute_url()
    assert [client.get(address, {"turn": turn}).context["table"] for turn in range(4)] == [
        "Overall",
        "Azul",
        "Hearts",
        "Overall",
    ]
    as_olga.post("/manage/display/", {"revoke": ""})
    assert client.get(address).status_code == 404
    assert client.get(address, headers={"HX-Request": "true"})["HX-Refresh"] == "true"
