from datetime import date

import pytest

from core.models import Club, Entry
from matches import store
from players.models import Player
from ratings import seasons
from ratings.models import Rules, Season, StartingRating
from tests.clubsite.forms import press, told
from tests.helpers import MONDAY, game, play, player, stored_ratings

pytestmark = pytest.mark.django_db(transaction=True)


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


def test_a_merge_does_not_put_one_person_twice_in_a_final_table(as_olga):
    play({"Bob": 1, "Cy": 0}), play({"Bobby": 1, "Cy": 0})
    season = Season.objects.create(name="Spring", first_day=date(2024, 1, 1), last_day=date(2024, 6, 1))
    seasons.close(Club.objects.load(), season, None)
    page = as_olga.post(f"/players/{player('Bobby').pk}/merge/", {"kept": "Bob", "confirm": player("Bob").pk})
    assert "Reopen that season" in page.text


def preview(client, old, kept):
    return press(client, f"{old.get_absolute_url()}merge/", "Preview the change", kept=kept)


def test_the_preview_of_a_game_shows_the_overall_ratings_and_the_settings_that_go(as_olga):
    old = game("Azul2", rated=False)
    play({"Ann": 1, "Bo": 0}), play({"Ann": 1, "Bo": 0}, "Azul2", day=1)
    Rules.objects.create(game=old, system="classic")
    StartingRating.objects.create(player=player("Ann"), game=old, system="classic", rating=1300)
    page = preview(as_olga, old, "Azul")
    shown = {game: {name: then.rating for name, (_, then) in lines} for game, lines, _ in page.context["ladders"]}
    for effect in "Classic Elo, goes", "rating of 1300 for Ann goes (Azul2)", "will be rated":
        assert effect in page.text
    press(as_olga, page, "Merge")
    assert shown == {"": stored_ratings(), "Azul": stored_ratings("Azul")}


def test_the_preview_of_a_player_shows_each_game_and_the_account(as_olga, ann):
    play({"Ann": 1, "Bo": 0}), play({"Anna": 1, "Bo": 0}, day=1), play({"Cy": 1, "Bo": 0}, "Go", day=-1)
    page = preview(as_olga, ann.player, "Anna")
    assert [game for game, *_ in page.context["ladders"]] == ["", "Azul"]
    assert "The account “ann” will play as “Anna”." in page.text


def test_a_merge_is_previewed_anew_if_either_has_played_since(as_olga):
    play({"Bob": 1, "Cy": 0}), player("Bobby")
    page = preview(as_olga, player("Bobby"), "Bob")
    play({"Bobby": 1, "Cy": 0})
    page = press(as_olga, page, "Merge")
    assert ("Nothing was done" in told(page), page.context["moved"]) == (True, 1)
    play({"Dee": 1, "Cy": 0})
    assert told(press(as_olga, page, "Merge")) == "Merged."


def test_a_form_about_someone_who_has_been_merged_says_so(as_olga):
    stale = as_olga.get(f"/players/{player('Bobby').pk}/edit/")
    press(as_olga, preview(as_olga, player("Bobby"), player("Bob").name), "Merge")
    assert "Bobby → Bob" in told(press(as_olga, stale, "Save", name="Robert"))


def test_a_merge_drops_the_kept_tables_of_a_reopened_season_that_has_both(as_olga):
    play({"Bob": 1, "Cy": 0}), play({"Bobby": 1, "Cy": 0})
    season = Season.objects.create(name="Spring", first_day=MONDAY.date(), last_day=MONDAY.date())
    seasons.close(Club.objects.load(), season, None)
    seasons.reopen(season, None)
    page = preview(as_olga, player("Bobby"), "Bob")
    assert "The reopening of “Spring” can no longer be undone." in page.text
    press(as_olga, page, "Merge")
    assert not season.finals.exists()
