import csv
import io

import openpyxl
import pytest
from django.core.management import CommandError

from core.models import Club
from matches.models import Game, Session
from players.models import Player
from tests.helpers import game, play
from tests.transfer.clubs import fill_club, ratings, sessions


@pytest.mark.parametrize("fmt", ["csv", "xlsx"])
def test_exported_sessions_import_into_an_empty_club_unchanged(run, tmp_path, fmt):
    fill_club()
    before, file = (sessions(), ratings(), ratings("Hearts")), tmp_path / f"plays.{fmt}"
    run("export_plays", file)
    assert "Added as sessions: 0" in run("import_plays", file, "--dry-run")
    for model in (Session, Game, Player):
        model.objects.all().delete()
    Club.objects.update(time_zone="UTC")
    run("import_plays", file)
    assert (sessions(), ratings(), ratings("Hearts")) == before


@pytest.mark.parametrize("name", ["plays.txt", "missing/plays.csv"])
def test_a_bad_target_is_refused(run, tmp_path, name):
    with pytest.raises(CommandError, match=r"must end in|could not be written"):
        run("export_plays", tmp_path / name)


@pytest.mark.parametrize("what", ["sessions", "leaderboard"])
def test_names_stay_text(as_ann, what):
    play({"=1+1": -5, "Семён": 3})
    data = b"".join(as_ann.get(f"/export/{what}.csv").streaming_content)
    assert data.startswith(b"\xef\xbb\xbf")
    assert {row["player"] for row in csv.DictReader(data.decode("utf-8-sig").splitlines())} == {"'=1+1", "Семён"}
    book = openpyxl.load_workbook(io.BytesIO(b"".join(as_ann.get(f"/export/{what}.xlsx").streaming_content)))
    assert [cell.data_type for row in book.active for cell in row if cell.value == "=1+1"] == ["s"]


def test_any_leaderboard(as_ann, run):
    play({"Ann": 5, "Bo": 3}), play({"Cy": 5, "Bo": 3}, "Go", 5)

    def players(query):
        lines = b"".join(as_ann.get(f"/export/leaderboard.csv?{query}").streaming_content).decode().splitlines()
        return [row["player"] for row in csv.DictReader(lines)]

    assert players(f"game={game('Go').pk}") == ["Cy", "Bo"]
    assert players("as_of=2024-03-05") == ["Ann", "Bo"]
    assert as_ann.get("/export/leaderboard.csv?game=999999").status_code == 404
    assert run("leaderboard", "--game", "go").splitlines()[1].split() == ["Cy", "1016", "1", "1", "provisional"]


def test_an_export_saved_again_with_decimal_commas_keeps_its_scores(run, load, tmp_path):
    play({"Ann": 47.5, "Bo": -1.125})
    run("export_plays", tmp_path / "plays.csv")
    Session.objects.all().delete()
    load((tmp_path / "plays.csv").read_text(encoding="utf-8").replace(",", ";").replace(".", ","))
    assert [seat.score for seat in sessions()[0].seats] == [47.5, -1.125]


@pytest.mark.parametrize(
    "seats",
    [
        {"Ann": {"score": 10, "tiebreak": True}, "Bo": 10},
        {"Ann": {"score": 9, "place": 1, "team": "A"}, "Bo": {"place": 2, "team": "A"}, "Cy": 5},
    ],
)
def test_an_export_imports_after_its_games_scoring_has_changed(run, tmp_path, seats):
    play(seats)
    Game.objects.update(scoring="places")
    before = sessions()
    run("export_plays", file := tmp_path / "plays.csv")
    for model in (Session, Game, Player):
        model.objects.all().delete()
    run("import_plays", file)
    assert sessions() == before
