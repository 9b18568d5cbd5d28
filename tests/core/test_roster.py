"""No app is forgotten by a merge, an anonymizing or a backup. These tests go by Django's registry of models."""

import re
from datetime import timedelta

import pytest
from django.apps import apps
from django.test import modify_settings

from core.changelog import save_logged
from core.messages import Refusal
from core.models import Club, Entry
from core.roster import merge
from matches.games import change_game
from players.anonymization import anonymize, mentions_of
from players.models import Member, Player, Token
from ratings import seasons
from ratings.models import Rules, Season, StartingRating
from tests.columns import club_models, free_text
from tests.conftest import account
from tests.helpers import MONDAY, game, play, player
from transfer.models import Draft, DraftFile, Import

OUTLIVE_A_MERGE = {
    "ratings.FinalStanding.game",  # A closed season keeps a table for each game that it had, with its name.
    "transfer.Import.players",  # What an import added. Undoing it passes over ids that are gone.
    "transfer.Import.games",
}


@pytest.fixture
def club(olga):
    """Has a row for each way in which a model can refer to the player Old, or to the game Old."""
    old = account("old").player
    play({"Old": 1, "Bo": 0}, "Old", actor=olga, variant="Winter")
    change_game(game("Old").pk, olga, brought_by=old)
    Rules.objects.create(game=game("Old"), system="classic")
    save_logged(StartingRating(player=old, game=game("Old"), system="elo", rating=900), olga)
    season = Season.objects.create(name="Spring", first_day=MONDAY.date(), last_day=MONDAY.date())
    seasons.close(Club.objects.load(), season, olga)
    Import.objects.create(title="plays.csv", players=[old.pk], games=[game("Old").pk])
    DraftFile.objects.create(draft=Draft.objects.create(title="plays.csv"), name="plays.csv", data=b"")
    Token.issue(old.member, "Bot")


def references(row):
    """For each column that can hold the id of a player or game, by relation or by its name: whether it holds this."""
    kind, found = row._meta.model_name, {}
    for model in club_models():
        for field in model._meta.fields:
            if field.related_model is type(row) or field.name in (kind, f"{kind}s"):
                values = model._base_manager.values_list(field.attname, flat=True)
                found[str(field)] = row.pk in values or [row.pk] in values
    found["the change log"] = bool(
        re.search(rf"'({kind}{'|brought_by' * (kind == 'player')})': {row.pk}\b", str(list(Entry.objects.values())))
    )
    return found


@pytest.mark.parametrize("find", [player, game])
def test_a_merge_leaves_no_row_behind(club, find):
    old = find("Old")
    assert [name for name, holds in references(old).items() if not holds] == [], "Give the fixture such a row."
    merge(old, find("Kept"), None)
    assert {name for name, holds in references(old).items() if holds} <= OUTLIVE_A_MERGE


def test_anonymizing_looks_through_every_text(club, olga):
    old = player("Old")
    for field in free_text():
        own = {Player: {"pk": old.pk}, Member: {"player": old}, Token: {"member__player": old}}.get(field.model, {})
        assert field.model._base_manager.filter(**own).update(**{field.name: "Zelda"}), f"Give the fixture a {field}."
    old.refresh_from_db()
    anonymize(old, olga, {mention.key: True for mention in mentions_of(old)})
    assert [str(field) for field in free_text() if field.model._base_manager.filter(**{field.name: "Zelda"})] == []


def test_a_merge_gives_every_reason_against_it(club, bo):
    with pytest.raises(Refusal, match=r"final tables of “Spring”.*both sat in.*Both have an account"):
        merge(player("Old"), bo.player, None)


@pytest.fixture
def trophies(transactional_db, run):
    """The model of a new app, whose author has thought of nothing."""
    with modify_settings(INSTALLED_APPS={"append": "tests.core.trophies"}):
        apps.clear_cache()
        run("migrate")
        yield apps.get_model("trophies.Trophy").objects
        run("migrate", "trophies", "zero")


def test_a_new_app_is_backed_up(trophies, run, tmp_path):
    trophy = trophies.create(winner=player("Ann"), picture=b"\xff\0", held_for=timedelta(days=2, seconds=5))
    trophy.games.add(game())
    run("backup", tmp_path / "club.zip")
    trophies.create(winner=player("Bo"))
    run("restore", tmp_path / "club.zip", "--overwrite")
    assert list(trophies.values_list("winner__name", "games__name")) == [("Ann", "Azul")]
    restored = trophies.get(pk=trophy.pk)
    assert (bytes(restored.picture), restored.held_for) == (trophy.picture, trophy.held_for)


@pytest.mark.parametrize("find", [player, game])
def test_a_new_app_that_does_not_follow_a_merge_stops_it(trophies, find):
    trophies.create(winner=player("Old")).games.add(game("Old"))
    assert any(name.startswith("trophies.") for name in references(find("Old")))
    with pytest.raises(RuntimeError, match="no receiver"):
        merge(find("Old"), find("Kept"), None)
    assert list(trophies.values_list("winner__name", "games__name")) == [("Old", "Old")]
