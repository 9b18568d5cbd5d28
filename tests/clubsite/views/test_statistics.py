import re
from datetime import date

import pytest
from django.utils.html import strip_tags

from clubsite.views import recaps
from core.models import Club
from matches import store
from matches.records import Seat
from players.models import Link
from ratings import seasons
from ratings.models import Season
from ratings.rulebook import set_system
from ratings.systems import SYSTEMS
from tests.helpers import game, play, player, record

WIN, DRAW, LOSS = ({"outcome": outcome} for outcome in ("win", "draw", "loss"))


def words(response):
    return " ".join(strip_tags(response.text).replace("&amp;", "&").split())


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
    assert [row[1:] for row in page["rivals"]["Beats most often"]] == [("C", 2, 0), ("B", 2, 1), ("D", 1, 0)]
    assert as_ann.get(player("A").get_absolute_url()).text.count("<circle") == 5


def test_head_to_head(as_ann):
    assert as_ann.get("/players/compare/", {"a": player("A").pk, "b": player("B").pk}).context["total"] == {
        "played": 7,
        "ahead": 2,
        "behind": 1,
    }


def test_a_games_page(as_ann):
    page = as_ann.get(game().get_absolute_url()).context
    assert [(feat.names, feat.score) for feat in page["feats"][:2]] == [(["B"], 80), (["A"], 70)]
    assert (page["played"], page["winning"]["median"]) == (5, 60)
    assert "won 1 of 2" in as_ann.get(game("Pandemic").get_absolute_url()).text


def test_lists_filter(as_ann):
    def count(**filters):
        return len(as_ann.get("/sessions/", filters).context["sessions"])

    assert [count(), count(game=game().pk), count(player=player("C").pk), count(kind="cooperative")] == [8, 5, 3, 2]
    assert count(first="2024-03-05", last="2024-03-06", player=player("D").pk) == 1
    assert [row[0].game.name for row in as_ann.get("/games/?kind=cooperative").context["rows"]] == ["Pandemic"]
    leader = as_ann.get("/games/").context["rows"][0][1]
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


def test_a_rival_stands_under_one_heading(as_ann):
    for rival, wins, losses in (("Bo", 3, 1), ("Cy", 1, 2), ("Dee", 1, 1)):
        for score in [2] * wins + [0] * losses:
            play({"Ann": score, rival: 1})
    rivals = as_ann.get(player("Ann").get_absolute_url()).context["rivals"]
    assert {heading: [row[1:] for row in rows] for heading, rows in rivals.items()} == {
        "Beats most often": [("Bo", 3, 1)],
        "Loses to most often": [("Cy", 1, 2)],
        "Evenly matched with": [("Dee", 1, 1)],
    }


def test_a_teams_score_counts_once_and_for_all_of_it(as_ann):
    play({"Ann": 20, "Bo": 10}, "Go", day=19)
    red, blue = {"score": 50, "team": "Red"}, {"score": 40, "team": "Blue"}
    play({"Ann": red, "Bo": red, "Cy": blue, "Dee": {"team": "Blue"}}, "Go", day=20)
    page = as_ann.get(game("Go").get_absolute_url())
    assert [feat.score for feat in page.context["feats"]] == [50, 40, 20, 10]
    assert "Record 50Ann, Bo Typical winning score 35" in words(page)
    assert "Biggest climber: Ann, Bo +8.0\nNew record: Go, 50 (Ann, Bo)" in as_ann.get("/recap/").context["text"]


def test_all_who_share_the_lead_of_a_game_are_named(as_ann):
    for _ in range(3):
        play({"Ann": {"score": 2, "team": "Red"}, "Bo": {"team": "Red"}, "Cy": 1}, "Go")
    assert "Go Ann, Bo 1022" in words(as_ann.get("/games/"))


def test_a_cooperative_session_is_won_if_anyone_won_it(as_ann):
    play({"A": LOSS, "B": WIN}, "Pandemic")
    assert "won 2 of 3" in as_ann.get(game("Pandemic").get_absolute_url()).text


def test_a_seasons_climber_comes_from_its_own_table_for_good(as_ann):
    for day, score in enumerate([2] * 12 + [0, 2], 30):
        play({"Ann": score, "Bo": 1}, day=day)
    season = Season.objects.create(name="Spring", first_day=date(2024, 4, 13), last_day=date(2024, 4, 30))
    for change in (
        lambda: set_system(None, SYSTEMS["elo"](start=1200), None),
        lambda: seasons.close(Club.objects.load(), season, None),
        lambda: set_system(game(), SYSTEMS["counter"](), None),
        lambda: play({"Ann": 0, "Bo": 1}, day=45),
        lambda: set_system(None, SYSTEMS["glicko2"](), None),
        lambda: set_system(None, SYSTEMS["counter"](), None),
        lambda: (seasons.reopen(season, None), seasons.close(Club.objects.load(), season, None, as_before=True)),
    ):
        change()
        assert ("Biggest climber", "Ann +26.7") in as_ann.get("/recap/", {"season": season.pk}).context["facts"]


def test_a_table_of_inactive_players_says_so(as_ann):
    play({"Cy": 1, "Dee": 0}, "Go", day=300)
    for address in (game().get_absolute_url(), f"/leaderboard/?game={game().pk}"):
        assert "All the players here are inactive. Show 4 inactive players" in words(as_ann.get(address))


def test_home_and_the_wall_say_so_too(as_ann):
    play({"Cy": 1, "Dee": 0}, "Go", day=300, friendly=True)
    for address in "/", Link.issue(Link.WALL).get_absolute_url():
        assert "All the players here are inactive." in as_ann.get(address).text


def test_the_points_of_a_chart_of_several_players_lead_to_their_sessions(as_ann):
    last = play({"A": 1, "B": 0}, day=7).get_absolute_url()
    for address in (f"/players/compare/?a={player('A').pk}&b={player('B').pk}", game().get_absolute_url()):
        lines = dict(as_ann.get(address).context["chart"].lines)
        assert all(point.url for points in lines.values() for point in points)
        for name in "AB":
            assert (lines[name][-1].url, lines[name][-1].label[:13]) == (last, f"{name}, 2024-03-11")


def test_head_to_head_reaches_every_game(as_ann):
    store.add_sessions([record({"Ann": 1, "Bo": 0}, f"G{number}") for number in range(21)])
    first = as_ann.get("/players/compare/", {"a": player("Ann").pk, "b": player("Bo").pk})
    second = as_ann.get("/players/compare/" + re.findall(r'href="(.*?)">Next', first.text)[0].replace("&amp;", "&"))
    assert len({name for page in (first, second) for name, _ in page.context["meetings"]}) == 21
    assert "21 sessions together" in second.text


@pytest.mark.parametrize(("query", "period"), [("as_of=2024-03-05", "5 March 2024"), ("season={}", "Spring")])
def test_pages_reached_from_another_periods_table_say_that_they_are_todays(as_ann, query, period):
    season = Season.objects.create(name="Spring", first_day=date(2024, 3, 1), last_day=date(2024, 3, 5))
    address = f"/leaderboard/?game={game().pk}&{query.format(season.pk)}"
    links = re.findall(r'href="(/(?:players|games)/\d+/.*?)"', as_ann.get(address).text)
    assert len(links) == 5
    for link in links:
        page = as_ann.get(link.replace("&amp;", "&"))
        assert f"today's figures, for all time. The table that you came from: {period}" in words(page)
        assert address in page.text.replace("&amp;", "&")
        assert "today's figures" not in as_ann.get(link.partition("?")[0], {"as_of": "never"}).text


@pytest.mark.parametrize(
    ("seats", "details", "tags", "told"),
    [
        ({"A": LOSS, "B": {}}, {"kind": "cooperative"}, "Cooperative, Loss", "A, B"),
        ({"A": LOSS, "B": WIN}, {"kind": "cooperative"}, "Cooperative", "A (loss), 🏆 B (win)"),
        ({"A": DRAW, "B": DRAW}, {"scoring": "outcome"}, "Draw", "A, B"),
        ({"A": 7, "B": 7}, {}, "Draw", "A 7, B 7"),
        ({"A": LOSS, "B": DRAW, "C": DRAW}, {"scoring": "outcome"}, "", "B (draw), C (draw), A (loss)"),
        ({"A": {}, "B": WIN}, {"scoring": "outcome"}, "", "🏆 B, A"),
        ({"A": {"place": 2}, "B": {"place": 1}, "C": {"place": 2}}, {"scoring": "places"}, "", "1. 🏆 B, 2. A, 2. C"),
        ({"A": {"place": 1}, "B": {"place": 2}}, {"scoring": "places", "status": "void"}, "Void", "1. A, 2. B"),
        ({"A": 5, "B": {"score": 5, "tiebreak": True}}, {}, "", "🏆 B 5 (won the tie-break), A 5"),
        ({"A": {"score": 9, "walked_out": True}, "B": 0}, {}, "", "🏆 B 0, A 9 (walked out)"),
        (
            {"A": {"team": "Red"}, "C": 4, "B": {"team": "red", "score": 5}, "D": {"team": "Red", "walked_out": True}},
            {},
            "",
            "🏆 A & B & D (walked out) 5 (team Red), C 4",
        ),
        (
            {"A": WIN | {"team": "1", "score": 3}, "B": {"team": "1", "score": 2}, "C": {}},
            {"scoring": "outcome"},
            "",
            "🏆 A 3 & B 2 (team 1), C",
        ),
    ],
)
def test_cards_the_wall_and_the_recaps_text_tell_a_result_alike(as_ann, seats, details, tags, told):
    play(seats, "Go", day=20, **details)
    assert as_ann.get("/recap/").context["text"].endswith(f"Go ({tags}): {told}" if tags else f"Go: {told}")
    card = f"Go {tags.replace(',', '')} 24 March 2024, 19:00 {told.replace(',', '').replace('🏆', 'Win:')} "
    for address in ("/sessions/", "/recap/", Link.issue(Link.WALL).get_absolute_url()):
        assert card.replace("  ", " ") in re.sub(r" [+-]\d+\.\d", "", words(as_ann.get(address)))


def test_a_bot_in_the_first_seat_does_not_speak_for_a_solo_player(as_ann):
    solo = record({"A": WIN}, "Go", day=20, kind="solo")
    solo.seats.insert(0, Seat(None, "bot", outcome="loss"))
    store.add_session(solo, None)
    assert as_ann.get("/recap/").context["text"].endswith("Go (Solo): Bot (loss), 🏆 A (win)")


def test_a_recap_says_when_it_leaves_sessions_out(as_ann, monkeypatch):
    monkeypatch.setattr(recaps, "LISTED", 2)
    for sessions in (2, 3):
        play({"A": 1, "B": 0}, day=6)
        page = as_ann.get("/recap/")
        assert page.text.count("Only the last 2 sessions are listed.") == (2 if sessions > 2 else 0)
