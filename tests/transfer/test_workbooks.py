"""Workbooks as programs save them. Those in `workbooks/` were saved by LibreOffice 7.4."""

import io
import re
import subprocess
import sys
import zipfile
from datetime import date
from pathlib import Path

import openpyxl
import pytest
from django.core.management import CommandError

from tests.transfer.files import workbook
from tests.transfer.summaries import stored

SAVED = {path.stem: path.read_bytes() for path in (Path(__file__).parent / "workbooks").glob("*.xlsx")}
DAY = date(2024, 3, 4)


def rewritten(data, part, pattern, new):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as copy:
        changed, count = re.subn(pattern, new, archive.read(part))
        assert count
        for name in archive.namelist():
            copy.writestr(name, changed if name == part else archive.read(name))
    return out.getvalue()


@pytest.mark.parametrize(
    ("name", "sessions"),
    [
        ("merged-outcome", ["2024-03-04 Coup: Ann = Bo > Cy", "2024-03-11 Coup: Cy > Ann = Bo"]),
        (
            "merged-teams",
            ["2024-03-04 Tichu: Ann & Bo 1010 > Cy & Dee 690", "2024-03-04 Tichu: Bo & Dee 1045 > Ann & Cy 455"],
        ),
        ("merged-names", ["2024-03-04 Root: Ann 30 > Bo 24", "2024-03-11 Root: Bo 31 > Ann 19"]),
        (
            "merged-tie",
            [
                "2024-03-04 Azul: Ann 61 = Bo 61 > Cy 40",
                "2024-03-11 Azul: Bo 52 > Ann 35",
                "2024-03-18 Azul: Bo 58 > Cy 49 > Ann 44",
            ],
        ),
    ],
)
def test_a_merged_cell_holds_for_every_row_and_column_that_it_spans(load, name, sessions):
    load(SAVED[name])
    assert stored() == sessions


def test_formulas_give_their_values(load):
    load(SAVED["formulas"])
    assert stored() == [
        "2024-03-04 Azul: Ann 62 > Bo 48",
        "2024-03-11 Azul: Bo 55 > Cy 50.5 > Ann 42",
        "2024-03-18 Azul: Cy 47 > Ann 33 > Bo 0",
    ]


def test_a_formula_that_failed_is_a_bad_row(load):
    with pytest.raises(CommandError, match=r"row 3: .*#DIV/0!"):
        load(SAVED["formula-error"])
    assert "#DIV/0!" in load(SAVED["formula-error"], options="--skip-bad-rows")
    assert stored() == ["2024-03-04 Azul: Ann 61 > Cy 52 > Bo 47", "2024-03-18 Azul: Cy 71 > Bo 58 > Ann 55"]


def uncalculated(formula, value):
    """As libraries that write workbooks leave a formula, with no value or with a placeholder."""
    data = workbook(Log=[["Date", "Game", "Ann", "Bo"], [DAY, "Azul", formula, 8], [DAY, "Azul", 6, 9]])
    return rewritten(data, "xl/worksheets/sheet1.xml", b"<v ?/>|<v></v>", value)


@pytest.mark.parametrize("value", [b"", b"<v/>", b"<v>0</v>"])
def test_a_sum_that_was_never_calculated_is_worked_out(load, value):
    load(uncalculated("=5+7", value))
    assert stored() == ["2024-03-04 Azul: Ann 12 > Bo 8", "2024-03-04 Azul: Bo 9 > Ann 6"]


@pytest.mark.parametrize("value", [b"", b"<v/>", b"<v>0</v>"])
def test_another_formula_that_was_never_calculated_is_refused(load, value):
    with pytest.raises(CommandError, match=r"row 2: .*D2"):
        load(uncalculated("=D2*2", value))


def test_a_hidden_sheet_gives_way_to_a_visible_one(load):
    load(SAVED["hidden-sheet"], options="--game Azul")
    assert stored() == ["2024-03-04 Azul: Ann 61 > Bo 47", "2024-03-11 Azul: Bo 66 > Ann 40"]


def test_a_hidden_sheet_is_not_read_because_the_visible_one_names_no_game(load):
    with pytest.raises(CommandError, match=r"--game|--sheet"):
        load(SAVED["hidden-sheet"])


def test_a_hidden_sheet_can_be_asked_for(load):
    load(SAVED["hidden-sheet"], options="--sheet Old")
    assert stored() == ["2023-01-09 Catan: Cy 10 > Dee 7"]


def test_each_tab_is_a_game_in_one_import(load):
    for _ in range(2):
        load(SAVED["tab-per-game"], options="--sheet Azul --sheet Catan")
        assert stored() == [
            "2024-03-04 Azul: Ann 61 > Bo 47",
            "2024-03-11 Catan: Bo 10 > Ann 7",
            "2024-03-18 Azul: Bo 66 > Ann 40",
        ]


READ_IN_2_GB = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9, 2 * 10**9))
from transfer.readers import read
from transfer.readers.plays import Options
reading = read([("f", sys.stdin.buffer.read())], Options(sheet=sys.argv[1:]))
print(*(problem.phrase.text for problem in reading.problems))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="It limits a process's memory as Linux does.")
@pytest.mark.parametrize("chosen", ["", "ABCD"])
def test_sheets_that_are_too_large_together_are_refused_before_they_are_loaded(chosen):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title in "ABCD":
        sheet = book.create_sheet(title)
        sheet["A1"] = sheet["Z1000000"] = 1
    book.save(out)
    command = [sys.executable, "-c", READ_IN_2_GB, *chosen]
    done = subprocess.run(command, input=out.getvalue(), capture_output=True, cwd=Path(__file__).parents[2])
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"stray cell" in done.stdout
