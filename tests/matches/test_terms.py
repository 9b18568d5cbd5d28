"""A game's factions, variants, expansions and categories: one spelling each, renamed and merged by organizers."""

from dataclasses import replace

import pytest

from core.messages import Refusal
from core.models import Entry
from core.roster import merge
from matches import store
from matches.edits import combine
from matches.models import Game, Session, Term
from matches.records import Record, Seat
from matches.renames import rename
from ratings.audit import differences
from tests.clubsite.forms import form_with, press
from tests.conftest import api_of
from tests.helpers import MONDAY, anonymize, game, play, record


def as_(faction, title="Azul", **details):
    return play({"Ann": {"score": 2, "played_as": faction}, "Bo": 1}, title, **details)


def factions():
    return [session.record().seats[0].played_as for session in Session.objects.order_by("pk")]


def offered(client, title="Azul"):
    return client.get("/sessions/new/").context["details"].get(title, {})


def test_spellings_that_differ_in_case_are_one_value_within_a_game(as_ann):
    as_("Кошки／Owl", variant="Winter", expansions=("Frost",))
    second = as_("кошки／Fox", variant="WINTER", expansions=("frost", "Thaw"))
    as_("кошки", "Root")
    assert factions() == ["Кошки／Owl", "Кошки／Fox", "кошки"]
    assert (second.record().variant, second.record().expansions) == ("Winter", ("Frost", "Thaw"))
    assert offered(as_ann) == {
        "played_as": ["Fox", "Owl", "Кошки"],
        "variant": ["Winter"],
        "expansions": ["Frost", "Thaw"],
    }


def test_what_no_session_uses_is_no_longer_offered_and_its_spelling_is_free(as_ann):
    first, second = as_("cats"), as_("Bobcats", expansions=('A "b"',))
    store.change_session(first.pk, record({"Ann": {"score": 2, "played_as": "Cats"}, "Bo": 1}), None)
    store.delete_session(second.pk, None)
    assert (factions(), offered(as_ann)) == (["Cats"], {"played_as": ["Cats"]})
    store.revert(Entry.objects.get(action="deleted"), None)
    assert offered(as_ann) == {"played_as": ["Bobcats", "Cats"], "expansions": ['A "b"']}


def test_an_organizer_renames_and_merges_after_a_question(as_olga):
    for faction in "Cat", "Cats", "Cat／Cats", "Bobcat":
        as_(faction)
    page = f"/games/details/{Term.objects.get(name='Cat').pk}/"
    asked = press(as_olga, page, "Save", name="cats")
    assert ("Sessions that would change: 2" in asked.text, factions()[0]) == (True, "Cat")
    form_with(asked, "Merge").send(as_olga, "Merge")
    assert factions() == ["Cats", "Cats", "Cats", "Bobcat"]
    press(as_olga, page, "Save", name="Marquise")
    assert (factions()[:3], offered(as_olga)["played_as"]) == (["Marquise"] * 3, ["Bobcat", "Marquise"])
    assert as_olga.get("/manage/changes/").context["history"][0].differences == [("Played as", "Cats", "Marquise")]
    assert differences() == []


def test_files_and_old_versions_follow_a_rename_and_what_is_typed_does_not(load):
    session = as_("Cat")
    store.change_session(session.pk, replace(session.record(), notes="Edited"), None)
    rename(Term.objects.get(), "Marquise", None)
    store.revert(Entry.objects.get(subject="session", action="changed"), None)
    load("Date,Game,Player,Score,Faction\n2024-03-09,Azul,Ann,61,cat\n2024-03-09,Azul,Bo,40,")
    as_("Cat")
    assert factions() == ["Marquise", "Marquise", "Cat"]


def test_merged_categories_add_up_and_the_pad_follows(db):
    session = play({"Ann": {"score": 6, "parts": (("Egs", 1), ("Birds", 2), ("Eggs", 3))}, "Bo": 1})
    for name, reason in {"3": "a round", "-Eggs": "sign", "A／B": "two names", "x" * 81: "too long"}.items():
        with pytest.raises(Refusal, match=reason):
            rename(Term.objects.get(name="Egs"), name, None)
    rename(Term.objects.get(name="Egs"), "Eggs", None)
    assert (session.record().seats[0].parts, game().pad) == ((("Eggs", 4), ("Birds", 2)), "Eggs\nBirds")


def test_merged_games_share_their_spellings_and_shelf(as_ann):
    as_("Cats"), as_("cats／Owl", "Old")
    Game.objects.filter(name="Old").update(minutes=30, min_players=5, pad="Birds", weight=2)
    Game.objects.filter(name="Azul").update(max_players=4)
    merge(game("Old"), game(), None)
    assert (factions(), offered(as_ann)["played_as"]) == (["Cats", "Cats／Owl"], ["Cats", "Owl"])
    assert (game().minutes, game().range_text, game().pad, game().weight) == (30, "1–4", "Birds", 1)
    assert differences() == []


def test_anonymizing_reaches_terms_pads_and_renames(as_olga, olga):
    play({"Ann": {"score": 2, "played_as": "Zelda's deck", "parts": (("Zelda's bonus", 2),)}, "Zelda": 1})
    rename(Term.objects.get(field="played_as"), "Zelda's old deck", olga)
    anonymize("Zelda", olga)
    assert "Zelda" not in str([*Term.objects.values(), *Game.objects.values(), *Entry.objects.values(), factions()])
    assert offered(as_olga) == {"played_as": factions(), "pad": "…'s bonus", "rounds": False}
    assert differences() == []


def test_only_one_side_goes_first(db):
    first = {"score": 1, "first": True}
    with pytest.raises(Refusal, match="Only one player or team"):
        play({"Ann": first, "Bo": first})
    assert play({"Ann": first | {"team": "A"}, "Bo": first | {"team": "a"}, "Cy": 2}).pk


def test_a_name_can_go_back_and_forth(db):
    for name in "Marquise", "Marquise", "Cats":
        if name != "Cats":
            as_("Cats")
        rename(Term.objects.latest("pk"), name, None)
    assert factions() == ["Cats", "Cats"]


def test_two_editors_who_name_different_starters_are_in_conflict():
    opened, mine, theirs = (Record(1, MONDAY, [Seat(1, first=n == 1), Seat(2, first=n == 2)]) for n in range(3))
    assert combine(opened, mine, theirs) == (mine, theirs)


def test_a_script_can_split_the_team_that_went_first(olga):
    own = {"score": 1, "first": True, "team": "A"}
    session = play({"Ann": own, "Bo": own, "Cy": 2})
    scores = [{"player": name, "score": 1} for name in ("Ann", "Bo", "Cy")]
    answer = api_of(olga)("put", f"sessions/{session.pk}", {"game": "Azul", "scores": scores}).json()
    assert [seat["first"] for seat in answer["scores"]] == [False] * 3
