"""What can we play? The games page and the planner."""

import pytest
from django.http import QueryDict

from clubsite.forms.planner import PlanForm
from tests.clubsite.forms import press
from tests.helpers import anonymize, game, play, player


@pytest.fixture
def shelf(db):
    game("Azul", min_players=2, max_players=4, minutes=45, owned=True)
    game("Heat", min_players=1, max_players=6, minutes=60, brought_by=player("Zelda"))
    game("Dune", min_players=3, max_players=6, minutes=180)
    game("Skull", min_players=3, minutes=20)
    game("Gone", min_players=2, max_players=8, minutes=5, archived=True)
    for day, title in enumerate(["Heat", "Heat", "Dune", "Mystery", "Azul", "Azul", "Azul"]):
        play({"Ann": 1, "Bo": 2}, title, day)


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("", "Azul Heat Dune Mystery Skull Gone"),
        ("sort=unplayed", "Skull Heat Dune Mystery Azul Gone"),
        ("players=5&minutes=60", "Heat Skull Mystery?"),
        ("players=2", "Azul Heat Mystery?"),
        ("at_hand=on", "Azul Heat"),
        ("players=five&q=u", "Azul Dune Skull"),
    ],
)
def test_the_games_page_answers(shelf, as_ann, query, names):
    rows = as_ann.get(f"/games/?{query}").context["rows"]
    assert " ".join(each.game.name + "?" * (not each.sure) for each, _ in rows) == names


def test_an_organizer_fills_in_the_shelf(as_olga):
    path, link = f"/games/{game().pk}/edit/", "https://boardgamegeek.com/boardgame/230802/azul"
    assert "cannot be fewer" in press(as_olga, path, "Save", min_players=4, max_players=2).text
    page = press(as_olga, path, "Save", min_players=2, max_players=4, bgg_id=link, brought_by=player("Bo").pk)
    assert all(text in page.text for text in ("2–4", "Bo brings it", 'boardgamegeek.com/boardgame/230802"'))
    assert ("Brought by", "", "Bo") in as_olga.get("/manage/changes/").context["history"][0].differences


def test_someone_who_is_anonymized_no_longer_brings_a_game(shelf):
    anonymize("Zelda")
    assert game("Heat").brought_by is None


@pytest.mark.parametrize(
    ("people", "asked", "planned"),
    [
        (10, "game=Azul&size=", [("Azul", 4), (None, 3), (None, 3)]),
        (9, "game=Azul&size=&game=Heat&size=", [("Azul", 4), ("Heat", 5)]),
        (5, "game=Azul&size=&game=Dune&size=", [("Azul", 2), ("Dune", 3)]),
        (5, "game=Azul&size=5", "for Azul is 2–4"),
        (5, "game=Azul&size=&mode=teams", "for Azul is 2–4"),
        (5, "game=Dune&size=&game=Skull&size=", "do not fit"),
    ],
)
def test_the_planner_keeps_to_each_games_range(shelf, people, asked, planned):
    players = "&".join(f"players={player(f'P{number}').pk}" for number in range(people))
    form = PlanForm(QueryDict(f"mode=similar&{players}&{asked}"))
    if isinstance(planned, str):
        assert planned in form.errors["__all__"][0]
    else:
        assert form.is_valid()
        assert [(game and game.name, size) for game, size in form.tables] == planned
