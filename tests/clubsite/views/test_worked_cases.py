"""The worked histories of the rating rules, each played out through the pages."""

import pytest

from tests.clubsite.forms import edit, filled, log, opened
from tests.helpers import CASES, game, player, stored_ratings

A_BEATS_B, B_BEATS_A, B_BEATS_C = {"A": 1, "B": 0}, {"A": 0, "B": 1}, {"B": 1, "C": 0}


def correct_an_old_result(site):
    first = log(site, A_BEATS_B)
    log(site, B_BEATS_C)
    edit(site, first, B_BEATS_A)


def delete_an_old_result(site):
    first = log(site, A_BEATS_B)
    log(site, B_BEATS_C)
    site.post(f"/sessions/{first.pk}/delete/")


def enter_a_session_late(site):
    log(site, B_BEATS_A, played_at="2024-03-05T19:00")
    log(site, A_BEATS_B, played_at="2024-03-04T19:00")


def same_time_keeps_entry_order(site):
    first = log(site, A_BEATS_B, played_at="2024-03-04T19:00")
    log(site, B_BEATS_A, played_at="2024-03-04T19:00")
    assert site.post(f"/sessions/{first.pk}/edit/", opened(site, first)).status_code == 302


def one_form_sent_twice(site):
    values = filled(site, A_BEATS_B)
    assert site.post("/sessions/new/", values).url == site.post("/sessions/new/", values).url


def a_real_rematch(site):
    log(site, A_BEATS_B)
    log(site, A_BEATS_B)


def ladders_are_independent(site):
    log(site, A_BEATS_B, "Chess")
    log(site, B_BEATS_A, "Go")


def move_a_session_to_another_game(site):
    first = log(site, A_BEATS_B, "Chess")
    log(site, A_BEATS_B, "Chess")
    edit(site, first, game=game("Go").name)


def lowest_score_wins(site):
    log(site, {"A": 10, "B": 25, "C": 40}, "Hearts")
    values = {"name": "Hearts", "kind": "competitive", "scoring": "lowest", "rated": "on"}
    site.post(f"/games/{game('Hearts').pk}/edit/", values)


def places_with_a_tie(site):
    log(site, {name: {"place": place} for name, place in zip("ABCD", (1, 2, 2, 4))}, scoring="places")


def tie_break(site):
    session = log(site, {"A": 10, "B": {"score": 10, "tiebreak": "on"}, "C": 4})
    rows = site.get(session.get_absolute_url()).context["card"].rows
    assert [(row.name, row.side.place, row.won) for row in rows] == [("B", 1, True), ("A", 2, False), ("C", 3, False)]


def special_win_outranks_the_score(site):
    results = {"A": (5, "win"), "B": (30, "loss"), "C": (20, "loss")}
    log(
        site,
        {name: {"score": score, "outcome": outcome} for name, (score, outcome) in results.items()},
        scoring="outcome",
    )


def two_against_two(site):
    log(
        site,
        {
            "A": {"team": "x", "score": 9},
            "B": {"team": "X"},
            "C": {"team": "y", "score": 2},
            "D": {"team": "y", "score": 2},
        },
    )


def one_against_three(site):
    log(site, {"A": {"outcome": "win"}, **{name: {"team": "rest"} for name in "BCD"}}, scoring="outcome")


def a_bot_is_left_out(site):
    log(site, {"A": 30, "bot": {"role": "bot", "score": 50}, "B": 20})


def merge_two_names(site):
    log(site, {"Sasha": 1, "B": 0})
    log(site, {"Alexander": 1, "B": 0})
    site.post(f"/players/{player('Sasha').pk}/merge/", {"kept": "alexander", "confirm": player("Alexander").pk})


def walking_out_while_ahead(site):
    log(site, {"A": 40, "B": 30, "C": {"score": 90, "walked_out": "on"}})


@pytest.mark.parametrize("case", CASES["histories"], ids=lambda case: case["name"])
def test_history(case, as_olga, transactional_db):
    globals()[case["name"].replace(" ", "_").replace("-", "_")](as_olga)
    for ladder, ratings in case["ratings"].items():
        assert stored_ratings(None if ladder == "overall" else ladder) == pytest.approx(ratings, abs=1e-6)
