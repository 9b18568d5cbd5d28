from dataclasses import replace
from itertools import permutations

import pytest
from django.core.management import CommandError

from core.models import Club, Entry
from matches import store
from matches.models import Game, Session
from players.models import Member, Player
from ratings import ledger
from ratings.leaderboards import board
from tests.helpers import anonymize, game, play, player
from tests.transfer.clubs import ratings, sessions
from tests.transfer.files import bgg, bgg_play, bgstats, seat
from transfer.choices import Choices
from transfer.importer import Job
from transfer.models import Draft, Import
from transfer.plan import Plan
from transfer.readers.plays import digest
from transfer.undo import spared_sessions, undo

SHEET = "Date,Game,Ann,Bo,Cy\n2024-03-04,Azul,61,40,\n2024-03-05,Azul,30,52,9\n"


def names(model=Player):
    return sorted(model.objects.values_list("name", flat=True))


def carry_out(content, **choices):
    job = Job([("file", content.encode() if isinstance(content, str) else content)], Choices(**choices))
    list(job.run())
    return job


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("2999-01-01,Azul,1,20", "row 4: 2999-01-01 is in the future"),
        (f"2024-03-06,{'x' * 151},1,20", "row 4: This is too long"),
    ],
)
def test_the_forms_checks_apply_and_nothing_is_stored(load, row, message):
    with pytest.raises(CommandError, match=message):
        load(SHEET + row)
    assert not Session.objects.exists()
    assert names() == names(Game) == []


def test_a_dry_run_and_an_interrupted_import_store_nothing(load):
    assert "Added as sessions: 2" in load(SHEET, options="--dry-run")
    steps = Job([("file", SHEET.encode())], Choices()).run()
    while next(steps).percent < 55:
        pass
    assert Session.objects.count() == 2
    steps.close()
    assert (Session.objects.count(), names(), Import.objects.count()) == (0, [], 0)


def test_each_ladder_is_replayed_once(load, monkeypatch):
    replayed, replay = [], ledger._replay
    monkeypatch.setattr(ledger, "_replay", lambda *arguments: replayed.append(arguments[1]) or replay(*arguments))
    load(SHEET)
    assert len(replayed) == 2


def test_a_longer_file_adds_its_rematch_and_leaves_the_deleted_deleted(load):
    load(SHEET)
    store.delete_session(Session.objects.latest("played_at").pk, None)
    report = load(SHEET + "2024-03-04,Azul,61,40,\n")
    assert "Imported before: 2" in report
    assert [len(each.seats) for each in sessions()] == [2, 2]


def test_a_play_from_another_source_is_skipped_once_for_each_session(load):
    play({"Ann": 61, "Bo": 40})
    rematch = SHEET + "2024-03-04,Azul,61,40,\n"
    for _ in range(2):
        assert "likely duplicates: 1" in load(rematch)
        assert Session.objects.count() == 3
    for _ in range(2):
        load(rematch, options="--duplicates add")
        assert Session.objects.count() == 4


def test_two_members_files_of_one_evening(load):
    evening = {"playerScores": [seat(1, "61", True), seat(2, "40")], "playDate": "2024-03-04 20:00:00"}
    for _ in range(2):
        load(bgstats(evening), bgstats(evening | {"uuid": "other"}), SHEET)
        assert Session.objects.count() == 2


def test_a_play_posted_to_bgg_is_known_by_its_id(load):
    load(bgstats({"playerScores": [seat(1, "61", True), seat(2, "40")], "bggId": 7}))
    assert "Imported before: 1" in load(bgg(bgg_play(7, ("Annie", "ann", 61, 1), ("B", "", 40, 0))))


@pytest.mark.parametrize(
    ("wrong", "right"),
    [("61,40,", "16,40,"), ("03-04", "02-04"), ("04,Azul", "04,Go"), ("61,40,", "61,,40"), ("61,40,", "61,40,7")],
)
def test_a_fixed_typo_is_offered_as_a_correction(load, wrong, right):
    load(SHEET)
    before, fixed = sessions(), SHEET.replace(wrong, right)
    with pytest.raises(CommandError, match=r"row 2: .*--corrections"):
        load(fixed)
    assert "Corrections: 1" in load(fixed, options="--corrections apply")
    corrected = sessions()
    assert len(corrected) == 2
    assert corrected != before
    load(fixed), load(SHEET)
    assert sessions() == corrected
    undo(Import.objects.latest("pk"), None)
    assert sessions() == before


def test_next_weeks_sheet_is_no_correction(load):
    for day in ("04", "11"):
        load(f"date,game,winner,loser\n2024-03-{day},Go,Ann,Bo")
    assert Session.objects.count() == 2


def test_near_names_are_kept_apart_and_a_confirmed_match_is_remembered(load):
    player("Gábor")
    sheet = SHEET.replace("Ann", "Gabor")
    assert "“Gabor” and “Gábor”" in load(sheet, options="--dry-run")
    carry_out(sheet, players={digest("Gabor"): "gábor"})
    load("Date,Game,GABOR,Bo\n2024-04-01,Azul,50,60")
    assert names() == ["Bo", "Cy", "Gábor"]


def test_an_anonymized_name_does_not_come_back(load):
    load(SHEET)
    Draft.objects.create(title="unfinished.csv")
    Import.objects.update(title="Ann's games.csv")
    ann = anonymize("Ann")
    assert (Draft.objects.count(), Import.objects.get().title) == (0, "…'s games.csv")
    load(SHEET + "2024-03-06,Azul,10,20,")
    assert names() == ["Bo", "Cy", f"Former player {ann.pk}"]


def test_a_username_outlasts_its_name(load):
    load(bgg(bgg_play(1, ("Ann", "ann", 9, 1), ("Bo", "", 5, 0))))
    load(bgg(bgg_play(2, ("Annie", "ann", 8, 1), ("Ann", "", 5, 0))))
    assert [seat.player for seat in sessions()[1].seats] == ["Ann", "Ann (2)"]


def test_the_clubs_games_decide_unless_the_file_says_otherwise(load):
    game("Azul", scoring="lowest")
    load(SHEET.rsplit("2024", 1)[0])
    assert ratings() == {"Bo": 1016, "Ann": 984}
    load(bgstats([seat(3, "9", True), seat(4, "5")]))
    assert (ratings()["Cy"], sessions()[0].scoring) == (1016, "highest")


@pytest.mark.parametrize(
    ("choices", "expected"),
    [
        ({"first_day": "2024-03-02", "last_day": "2024-03-02"}, [["Ann", "Cy"]]),
        ({"locations_out": ["Home"]}, [["Ann", "Bo"]]),
        ({"people_out": [digest("Cy")]}, [["Ann", "Bo"]]),
        ({"people_out": [digest("Cy")], "as_guests": True}, [["Ann", "Bo"], ["Ann", None]]),
    ],
)
def test_only_what_belongs_to_the_club(db, choices, expected):
    club, home = ({"playerScores": [seat(1, "9"), seat(n + 1, "5")], "locationRefId": n} for n in (1, 2))
    job = carry_out(bgstats(club, home), **choices)
    assert [[seat.player for seat in each.seats] for each in sessions()] == expected
    assert names() == sorted({name for table in expected for name in table if name})
    assert sum(job.plan.tally.values()) == 2


def test_the_preview_shows_the_board_that_results(db):
    play({"Ann": 5, "Dee": 9}, day=1), play({"Old": 5, "Dee": 9}, day=-400)
    club, choices = Club.objects.load(), Choices()
    preview = Plan(choices.read([("file", SHEET.encode())], club), choices, club).board()
    carry_out(SHEET)
    assert [replace(line, player=0) for line in preview] == [replace(line, player=0) for line in board(club)]


def test_undo_leaves_the_club_as_it_was(load):
    play({"Ann": 5, "Dee": 9}, "Go")
    before = sessions(), ratings(), names(), names(Game)
    load(SHEET)
    undo(Import.objects.get(), None)
    assert (sessions(), ratings(), names(), names(Game)) == before
    assert "Added as sessions: 2" in load(SHEET)


def test_undo_spares_what_was_edited_or_claimed(load):
    load(SHEET + "2024-03-06,Go,,7,8\n", "Date,Game,Dee,Eve\n2024-03-07,Go,70,80")
    edited = Session.objects.earliest("played_at")
    store.change_session(edited.pk, replace(edited.record(), notes="Close"), None)
    Member.objects.create_user("dee", player=player("Dee"))
    batch = Import.objects.get()
    undo(batch, None)
    assert list(Session.objects.all()) == list(spared_sessions(batch)) == [edited]
    assert (names(), names(Game)) == (["Ann", "Bo", "Dee"], ["Azul"])
    assert "Imported before: 1" in load(SHEET)


def duel(ann, bo, other="Bo"):
    return f"Date,Game,Ann,{other}\n2024-03-04,Azul,{ann},{bo}"


def edit(position, **values):
    session = Session.objects.get()
    record = session.record()
    record.seats[position] = replace(record.seats[position], **values)
    store.change_session(session.pk, record, None)


def results():
    return [{seat.player: seat.score for seat in each.seats} for each in sessions()]


def test_a_correction_leaves_the_edits_made_on_the_site(load):
    load(duel(10, 8))
    edit(1, score=9)
    for ann in (11, 12):
        load(duel(ann, 8), options="--corrections apply")
        assert results() == [{"Ann": ann, "Bo": 9}]
    edit(0, score=20)
    load(duel(12, 7), options="--corrections apply")
    assert results() == [{"Ann": 20, "Bo": 7}]


def test_a_correction_follows_a_seat_that_was_given_to_another(load):
    load(duel(10, 8, "Boo"))
    edit(1, player=player("Bo").pk)
    for score in (7, 6):
        load(duel(10, score, "Boo"), options="--corrections apply")
        assert results() == [{"Ann": 10, "Bo": score}]


@pytest.mark.parametrize("order", list(permutations(range(3))), ids=str)
def test_imports_that_correct_each_other_are_undone_in_any_order(load, order):
    sheets = [(10, 8, "Boo"), (11, 8, "Boo"), (11, 8, "Bo")]
    for sheet in sheets:
        load(duel(*sheet), options="--corrections apply")
    batches, standing = list(Import.objects.order_by("pk")), {0, 1, 2}
    for number in order:
        undo(batches[number], None)
        standing.remove(number)
        ann, score, other = sheets[max(standing, default=0)]
        assert results() == [{"Ann": ann, other: score}] * (0 in standing)
        assert not spared_sessions(batches[number])
    assert names() == names(Game) == []


def test_undo_keeps_whom_a_kept_sessions_history_names(load):
    load(duel(10, 8, "Boo"))
    edit(1, player=player("Bo").pk)
    undo(Import.objects.get(), None)
    store.revert(Entry.objects.get(subject="session"), None)
    assert results() == [{"Ann": 10, "Boo": 8}]


def test_undo_keeps_what_a_deleted_session_needs_to_be_restored(load):
    load(duel(10, 8))
    store.delete_session(Session.objects.get().pk, None)
    undo(Import.objects.get(), None)
    store.revert(Entry.objects.get(action="deleted"), None)
    assert results() == [{"Ann": 10, "Bo": 8}]


def load_dateless(load, rows, day, options=""):
    load("\n".join(["winner,loser", *rows.split()]), options=f"--game Go --date 2024-03-{day:02} {options}")
    return [each.played_at.day for each in sessions()]


def test_a_dateless_row_under_another_day_is_asked_about(load):
    load_dateless(load, "Ann,Bo Cy,Dee", 4)
    with pytest.raises(CommandError, match=r"row 2: .*another day.*--dateless skip\|add"):
        load_dateless(load, "Ann,Bo Cy,Eve", 11)
    for options in ("--dateless add", "--dateless add", ""):
        assert load_dateless(load, "Ann,Bo Cy,Eve", 11, options) == [4, 4, 11, 11]
    assert load_dateless(load, "Ann,Bo Cy,Dee", 4) == [4, 4, 11, 11]


def test_a_dateless_sheet_grows_with_one_answer(load):
    load_dateless(load, "Ann,Bo", 4)
    assert load_dateless(load, "Ann,Bo Cy,Dee", 4) == [4, 4]
    for options in ("--dateless skip", ""):
        assert load_dateless(load, "Ann,Bo Cy,Dee Ann,Bo", 11, options) == [4, 4, 11]
    assert load_dateless(load, "Ann,Bo Cy,Eve Ann,Bo", 18, "--dateless skip --corrections apply") == [4, 4, 11]


def test_the_day_of_an_older_versions_dateless_import_is_found(transactional_db, load, run):
    load_dateless(load, "Ann,Bo", 4)
    run("migrate", "transfer", "0002")
    run("migrate")
    assert load_dateless(load, "Ann,Bo", 4) == [4]
    with pytest.raises(CommandError, match="--dateless"):
        load_dateless(load, "Ann,Bo", 11)


def test_plays_that_cannot_be_stored_are_all_listed_or_left_out(load):
    sheet = f"{SHEET}2999-01-01,Go,1,20\n2024-03-06,{'x' * 151},1,20"
    with pytest.raises(CommandError, match=r"(?s)(?=.*row 4: 2999)(?=.*row 5: This is too long)"):
        load(sheet)
    plan = carry_out(sheet, options={"skip_bad_rows": True}).plan
    assert sorted(remark.row for remark in plan.reading.skipped) == [4, 5]
    assert (Session.objects.count(), sum(plan.tally.values()), names(Game)) == (2, 4, ["Azul"])
    assert [each.name for each in plan.games.new()] == ["Azul"]


def test_a_corrected_score_that_changes_the_winner_is_one_correction(load):
    sheet = "Date,Game,Ann,Bo,Winner\n2024-03-04,Azul,61,"
    load(sheet + "47,Ann")
    load(sheet + "74,Bo", options="--corrections apply")
    assert [[seat.score for seat in each.seats] for each in sessions()] == [[61, 74]]
