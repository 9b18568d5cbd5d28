"""Factions, first players, variants, expansions, score sheets and the shelf, on their way in and out."""

import json
import re
from dataclasses import replace

import pytest

from core.models import Entry
from matches import store
from matches.facts import stated_facts
from matches.games import change_game
from matches.models import Game, Notice, Session, Term
from players.models import Player
from ratings.audit import differences
from tests.helpers import anonymize, game, play, player, stored_ratings
from tests.transfer.clubs import sessions
from tests.transfer.files import CASES, bgg, bgg_play, bgstats, seat
from transfer.models import Import
from transfer.undo import undo

DETAILS = (CASES / "details.json").read_bytes()


def club():
    shelf = {each.name: (stated_facts(each), str(each.brought_by)) for each in Game.objects.all()}
    return sessions(), shelf, stored_ratings(), set(Term.objects.values_list("game__name", "field", "name"))


def details(record):
    return record.variant, record.expansions, [(each.played_as, each.first, dict(each.parts)) for each in record.seats]


def test_a_backup_keeps_its_details(load):
    assert "only the scores are kept: 1 (row 3)" in load(DETAILS)
    assert list(map(details, sessions())) == [
        (
            "Winter",
            ("Orchard Wars: Frost",),
            [("Cats", True, {"Trees": 31, "Fruit": 12, "Rot": -3}), ("Birds／Owl", False, {"Trees": 25, "Fruit": 10})],
        ),
        ("", (), [("", False, {"1": 5, "2": 4, "3": 1}), ("", True, {"1": 3, "3": 11})]),
        ("", (), [("Birds／Owl", False, {}), ("Cats", False, {})]),
    ]
    assert {each.name: stated_facts(each) for each in Game.objects.all()} == {
        "Orchard Wars": {"min_players": 2, "max_players": 4, "minutes": 60, "pad": "Trees\nFruit\n-Rot"},
        "Rummy": {"pad_rounds": True},
    }


@pytest.mark.parametrize("file", ["plays.csv", "plays.xlsx"])
def test_they_survive_an_export_into_an_empty_club(load, run, tmp_path, file):
    load(DETAILS)
    change_game(game("Rummy").pk, None, weight=0, owned=True, brought_by=player("Bo"), bgg_id=13, pad="-Left\nOut")
    before = club()
    run("export_plays", tmp_path / file)
    for model in Session, Game, Player, Import:
        model.objects.all().delete()
    run("import_plays", tmp_path / file)
    assert club() == before


@pytest.fixture
def released(load):
    """As release 0.1.0 imported the file."""
    dropped = re.compile("role|startPlayer|board|scoresheet|expansionPlays|m..Play(erCount|Time)")
    data = json.loads(DETAILS, object_hook=lambda each: {key: each[key] for key in each if not dropped.fullmatch(key)})
    load(json.dumps(data))
    Session.objects.filter(pk=Session.objects.earliest("played_at").pk).update(notes="+ Orchard Wars: Frost")
    return list(Session.objects.order_by("played_at"))


def test_importing_again_fills_them_in_once_and_can_be_undone(released, load, ann):
    before = club()
    assert "given details: 3" in load(DETAILS)
    filled = club()
    assert ("given details" in load(DETAILS), Import.objects.count(), Notice.objects.count()) == (False, 2, 0)
    assert differences() == []
    undo(Import.objects.latest("pk"), None)
    assert club() == before
    load(DETAILS)
    undo(Import.objects.earliest("pk"), None)
    assert (Session.objects.count(), Term.objects.count()) == (0, 0)
    load(DETAILS)
    assert club() == filled


def test_it_touches_no_edit_and_brings_nothing_back(released, load):
    record = released[0].record()
    record.seats[0].score, record.seats[1].played_as, record.seats[1].first = 41, "Moles", True
    store.change_session(released[0].pk, replace(record, notes=f"{record.notes}\nClose!"), None)
    store.delete_session(released[1].pk, None)
    change_game(game("Orchard Wars").pk, None, max_players=6)
    load(DETAILS)
    assert details(sessions()[0])[2] == [("Cats", False, {}), ("Moles", True, {"Trees": 25, "Fruit": 10})]
    assert (sessions()[0].notes, sessions()[0].seats[0].score) == ("+ Orchard Wars: Frost\nClose!", 41)
    assert (Session.objects.count(), game("Orchard Wars").range_text) == (2, "1–6")
    record = released[0].record()
    record.variant = record.seats[0].played_as = ""
    store.change_session(released[0].pk, record, None)
    change_game(game("Orchard Wars").pk, None, minutes=None)
    before, entries = club(), Entry.objects.count()
    load(DETAILS)
    assert (club(), Entry.objects.count()) == (before, entries)


def test_a_game_that_the_club_has_keeps_its_weight(load, run, tmp_path):
    play({"Ann": 1, "Bo": 2})
    Game.objects.update(weight=3)
    run("export_plays", tmp_path / "plays.csv")
    Session.objects.all().delete()
    Game.objects.update(weight=1)
    run("import_plays", tmp_path / "plays.csv")
    assert (game().weight, Session.objects.count()) == (1, 1)


def sheet_of(*groups, score="9"):
    metadata = json.dumps({"scoreUuid": "a"})
    return bgstats(
        {
            "playerScores": [seat(1, score, metaData=metadata), seat(2, "0")],
            "scoresheet": json.dumps({"groups": groups}),
        }
    )


def row(label, text, **more):
    return {"label": label, "scores": {"a": text}, **more}


@pytest.mark.parametrize(
    ("groups", "parts"),
    [
        (
            [{"label": "Ice", "rows": [row("Gold", "4")]}, {"label": "Sun", "rows": [row("Gold", "5")]}],
            {"Gold (Ice)": 4, "Gold (Sun)": 5},
        ),
        ([{"repetition": n, "rows": [row("Goal", text)]} for n, text in ((1, ""), (2, "9"))], {"Goal (2)": 9}),
        ([{"rows": [row("Card", "4"), row("Card", "5"), row("Science", "win")]}], {"Card": 4, "Card (2)": 5}),
        ([{"rows": [row("Coins", "30", type="ignoredForTotal"), row("", "8,5+0,5")]}], {"1": 9}),
        ([{"rows": [row("Gold", "nine")]}], {}),
        ([{"rows": [row("Gold", "8")]}], {}),
        ([{"rows": [{"label": 3, "scores": ["a"]}]}, "rubbish"], {}),
    ],
)
def test_a_score_sheet_gives_parts_only_if_they_add_up(load, groups, parts):
    report = load(sheet_of(*groups))
    assert (dict(sessions()[0].seats[0].parts), sessions()[0].seats[0].score) == (parts, 9)
    assert ("only the scores are kept" in report) == (not parts)


def test_boardgamegeek_has_colours_and_a_first_player_unless_it_has_two(load):
    def played(number, second):
        text = bgg_play(number, ("Ann", "", number, 1), ("Bo", "", 0, 0)).replace("<item ", '<item objectid="230802" ')
        return text.replace('name="Ann"', 'name="Ann" color="Red" startposition="1"').replace(
            'name="Bo"', f'name="Bo" startposition="{second}"'
        )

    load(bgg(played(2, 1), played(1, 2)))
    assert [[(each.played_as, each.first) for each in record.seats] for record in sessions()] == [
        [("Red", True), ("", False)],
        [("Red", False), ("", False)],
    ]
    assert game().bgg_id == 230802


@pytest.mark.parametrize(
    ("sheet", "options"),
    [
        (
            "Date,Game,Player,Score,Faction,Map\n2024-03-04,Root,Ann,30,Cats,Winter\n2024-03-04,Root,Bo,21,Birds,Winter",
            "",
        ),
        (
            "Date,Game,Player 1,Faction 1,Score 1,Player 2,Faction 2,Score 2,Map\n"
            "2024-03-04,Root,Ann,Cats,30,Bo,Birds,21,Winter",
            "",
        ),
        (",,Ann,,Bo,,\nDate,Game,Score,Faction,Score,Faction,Map\n2024-03-04,Root,30,Cats,21,Birds,Winter", ""),
        (
            "Date,Game,Player,Score,Volk,Plan\n2024-03-04,Root,Ann,30,Cats,Winter\n2024-03-04,Root,Bo,21,Birds,",
            "--column played_as=Volk --column variant=Plan",
        ),
    ],
)
def test_a_clubs_sheet_has_them_too_and_is_filled_in_later(load, sheet, options):
    load(sheet, options="--column ignore=#5" if "Volk" in sheet else "")
    load(sheet, options=options)
    assert list(map(details, sessions())) == [("Winter", (), [("Cats", False, {}), ("Birds", False, {})])]


def test_parts_in_a_sheet_give_the_score_or_must_match_it(load):
    sheet = "Date,Game,Player,Score,Parts,Turn\n"
    sheet += '2024-03-04,Go,Ann,,"{""A"": 3, ""B"": 4}",2\n2024-03-04,Go,Bo,%s,"{""A"": 5}",1'
    assert "add up to 5, but the score is 6" in load(sheet % 6, options="--skip-bad-rows")
    load(sheet % 5, options="--column first=Turn")
    assert [(each.score, each.first) for each in sessions()[0].seats] == [(7, False), (5, True)]


ROOT = "Date,Game,Player,Score,%s\n2024-03-04,Root,Ann,30,%s\n2024-03-04,Root,Bo,21,%s"


@pytest.mark.parametrize(
    ("header", "ann", "bo"),
    [
        ("First", "1", "0"),
        ("Went first", "yes", "yes"),
        ("Winning faction", "Cats", "Cats"),
        ("Opponent deck", "Cats", "Birds"),
        ("Expansion", "Yes", "Yes"),
        ("Parts", "{a}", "-"),
    ],
)
def test_a_column_that_only_looks_like_a_detail_is_none_and_stops_nothing(load, header, ann, bo):
    load(ROOT % (header, ann, bo))
    assert list(map(details, sessions())) == [("", (), [("", False, {})] * 2)]


def test_a_dash_or_a_misshapen_value_is_no_detail(load):
    load(ROOT % ("Map,Parts", "n/a,-", 'Lake,"{""A"": 21}"'))
    odd = {"playerScores": [seat(1, "1", role=["a"], startPlayer="x")], "board": "\uffff", "scoresheet": 5}
    load(bgstats(odd, game={"minPlayerCount": {}}))
    assert [details(each)[:2] for each in sessions()] == [("", ())] * 2
    assert sessions()[1].seats[1].parts == (("A", 21),)


def test_a_corrected_row_keeps_details_that_were_edited_and_says_what_parts_it_drops(load):
    sheet = ROOT % ("Faction", "cats", "Birds")
    load(sheet, options="--column ignore=Faction")
    record = Session.objects.get().record()
    record.seats[0].played_as, record.seats[0].parts = "Moles", (("Trees", 30),)
    store.change_session(Session.objects.get().pk, record, None)
    assert "lose their parts: Ann" in load(sheet.replace("30", "31"), options="--corrections apply")
    assert [(each.score, each.played_as) for each in sessions()[0].seats] == [(31, "Moles"), (21, "Birds")]


def test_an_anonymized_name_does_not_come_back_in_a_detail(load):
    load(bgstats([seat(1, "9"), seat(2, "0")]))
    anonymize("Ann")
    data = json.loads(sheet_of({"rows": [row("Bonus of ann", "9")]}))
    data["plays"][0] |= {"board": "Ann's map／Annex"}
    load(json.dumps(data))
    assert details(sessions()[0])[::2] == ("…'s map／Annex", [("", False, {"Bonus of …": 9}), ("", False, {})])
    assert game().pad == "Bonus of …"


def test_undoing_tells_nobody_and_keeps_only_the_facts_that_were_changed(released, load, ann):
    load(DETAILS)
    change_game(game("Orchard Wars").pk, None, minutes=90)
    undo(Import.objects.latest("pk"), None)
    assert (stated_facts(game("Orchard Wars")), Notice.objects.count()) == ({"minutes": 90}, 0)


def test_a_bringer_who_is_in_no_session_is_reported(load, run, tmp_path):
    play({"Ann": 1, "Bo": 2})
    Game.objects.update(brought_by=player("Zed"))
    run("export_plays", tmp_path / "plays.csv")
    for model in Session, Game, Player:
        model.objects.all().delete()
    assert all("“Zed” is no player here" in run("import_plays", tmp_path / "plays.csv") for _ in range(2))
    assert Import.objects.count() == 1
