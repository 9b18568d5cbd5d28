import io
import json

import pytest

from core.models import Club
from core.roster import merge
from tests.helpers import anonymize, player
from tests.transfer.clubs import sessions
from tests.transfer.files import bgg, bgg_play, bgstats, seat
from tests.transfer.test_backup import written
from tests.transfer.test_import import SHEET, carry_out
from transfer.choices import Choices
from transfer.models import Import, Precedent
from transfer.precedents import recall
from transfer.readers.plays import digest
from transfer.restore import Backup, restore
from transfer.undo import undo

pytestmark = pytest.mark.django_db

FRENCH = "Jour;Zelda;Bo;Tours\n03/04/2024;61;40;9\n05/04/2024;30;52;8\n"
COLUMNS = [("played_at", "Jour"), ("results", "Zelda"), ("results", "Bo"), ("ignore", "Tours")]
OPTIONS = {"game": "Azul", "date_order": "dmy", "column": COLUMNS}
MORE = "07/04/2024;11;12;7\n"


def recalled(content):
    return recall([("next", content.encode() if isinstance(content, str) else content)], Club.objects.load())


def again(content):
    return carry_out(content, **vars(recalled(content)))


def tables():
    return [[seat.player for seat in each.seats] for each in sessions()]


def evening(other, place=1):
    return {"playerScores": [seat(1, "9"), seat(other, "5")], "locationRefId": place}


def test_a_longer_sheet_is_read_as_before_and_another_is_not():
    carry_out(FRENCH, options=OPTIONS)
    carry_out(SHEET)
    assert recalled(FRENCH + MORE).options == OPTIONS
    assert again(FRENCH + MORE).plan.tally["added"] == 1
    assert recalled(FRENCH.replace("2024", "2025")) == Choices()


def test_roles_are_kept_only_for_headers_that_are_still_there():
    carry_out(FRENCH, options=OPTIONS)
    shorter = "\n".join(line.rpartition(";")[0] for line in (FRENCH + MORE).splitlines())
    assert recalled(shorter).options["column"] == COLUMNS[:3]


def test_the_day_and_the_answers_about_repeats_are_not_kept():
    carry_out("winner,loser\nAnn,Bo", options={"game": "Go", "date": "2024-03-04"}, duplicates="add", dateless="add")
    assert recalled("winner,loser\nAnn,Bo\nBo,Cy") == Choices(
        {"game": "Go"}, recalled=Import.objects.get().pk, novelties=["Cy"]
    )


def test_what_was_left_out_stays_out_and_so_does_what_is_new():
    plays = [evening(2), evening(2, 2), evening(3)]
    carry_out(bgstats(*plays), locations_out=["Home"], people_out=[digest("Cy")])
    for week in range(2):
        plays += [evening(2), evening(2, 2), evening(3), evening(4), evening(2, 3)]
        data = bgstats(*plays).replace(b'"locations": [', b'"locations": [{"id": 3, "name": "Work"}, ')
        assert again(data).choices.novelties == ([] if week else ["Dee", "Work"])
    assert [(each.location, each.seats[1].player) for each in sessions()] == [("Club", "Bo")] * 3


def test_a_log_is_known_by_its_owner():
    def backup(owner, *plays):
        data = json.loads(bgstats(*plays, players=[{"id": 5, "name": "Eve", "uuid": owner}]))
        return json.dumps(data | {"userInfo": {"meRefId": 5}})

    carry_out(backup("a", evening(2), evening(2, 2)), locations_out=["Home"])
    assert not recalled(backup("b", evening(2), evening(2, 2))).recalled
    again(backup("a", evening(2) | {"uuid": "shared alone", "playDate": "2024-04-01"}))
    assert recalled(backup("a", evening(2), evening(2, 2))).locations_out == ["Home"]
    carry_out(bgg(bgg_play(1, ("Ann", "", 3, 1), ("Bo", "", 2, 0))), first_day="2024-01-01")
    assert recalled(bgg(bgg_play(2, ("Ann", "", 4, 1), ("Bo", "", 2, 0)))).first_day == "2024-01-01"


def test_a_match_is_kept_through_a_merge_and_a_backup(transactional_db):
    player("Ann"), player("Ann B")
    carry_out(SHEET, players={digest("Ann"): "Ann B"})
    merge(player("Ann B"), player("Annette"), None)
    restore(Backup(io.BytesIO(written())), overwrite=True)
    again(SHEET + "2024-03-06,Azul,10,20,")
    assert [table[0] for table in tables()] == ["Annette"] * 3


def test_an_undone_import_is_forgotten():
    first = carry_out(SHEET).batch
    undo(carry_out(SHEET + "2024-03-06,Azul,10,20,", first_day="2024-03-06").batch, None)
    assert recalled(SHEET) == Choices(recalled=first.pk)
    undo(first, None)
    assert recalled(SHEET) == Choices()


def stored_text():
    return str(list(Precedent.objects.values())).casefold()


def test_headers_and_locations_are_kept_without_their_names():
    carry_out(FRENCH, options=OPTIONS, locations_out=["Zelda's"], players={digest("Zelda"): "Zelda Z"})
    former = anonymize("Zelda Z")
    again(FRENCH + MORE)
    assert "zelda" not in stored_text()
    assert tables() == [[former.name, "Bo"]] * 3


@pytest.mark.parametrize("options", [{"guest": ["Zelda"]}, {"fixes": {"row": {"9": "Bo & Zelda"}}}])
def test_options_that_hold_an_anonymized_name_are_forgotten(options):
    player("Zelda")
    carry_out(SHEET, options=options)
    assert "zelda" in stored_text()
    anonymize("Zelda")
    assert "zelda" not in stored_text()
    carry_out(SHEET + "2024-03-06,Azul,10,20,", options=options)
    assert "zelda" not in stored_text()
