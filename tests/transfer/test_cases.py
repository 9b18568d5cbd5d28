"""Each file of `cases/` gives its result with its options. With fewer it gives the same, or asks."""

import json
from itertools import pairwise

import pytest
from django.core.management import CommandError

from matches.models import Score, Session
from players.models import Player
from tests.helpers import stored_ratings
from tests.transfer.files import CASES

EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))
UNSETTLED_BY_ITS_BYTES = "western-windows.csv"


def assert_imported(case):
    assert Session.objects.count() == case["sessions"]
    assert stored_ratings() == pytest.approx(case["overall"], abs=1e-6)
    seats = Score.objects.order_by("session__played_at", "pk")
    for name, scores in case.get("scores", {}).items():
        assert [seat.score for seat in seats.filter(player__name=name)] == scores
    assert [seat.player.name for seat in seats.filter(tiebreak=True)] == case.get("tiebreak", [])
    if "days" in case:
        assert [str(each.played_at.date()) for each in Session.objects.order_by("played_at")] == case["days"]


@pytest.mark.parametrize("name", EXPECTED)
def test_with_its_options(run, name):
    case = EXPECTED[name]
    if "refused_naming" in case:
        with pytest.raises(CommandError) as refused:
            run("import_plays", CASES / name, *case["options"])
        assert case["refused_naming"] in str(refused.value).replace(name, "")
        assert not Player.objects.exists()
        return
    for _ in range(2):
        run("import_plays", CASES / name, *case["options"])
        assert_imported(case)


@pytest.mark.parametrize(
    "name", [name for name in EXPECTED if "sessions" in EXPECTED[name] and name != UNSETTLED_BY_ITS_BYTES]
)
def test_with_only_its_game_and_date(run, name):
    given = EXPECTED[name]["options"]
    basic = [each for pair in pairwise(given) if pair[0] in ("--game", "--date") for each in pair]
    try:
        run("import_plays", CASES / name, *basic)
    except CommandError as error:
        refusal = str(error)
    else:
        return assert_imported(EXPECTED[name])
    assert any(option in refusal for option in set(given) - set(basic) if option.startswith("--")), refusal
