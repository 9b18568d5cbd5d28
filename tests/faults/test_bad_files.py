"""Mutated files of every format, to the readers alone and through the real site."""

import random
import signal
import traceback
from collections import Counter
from datetime import datetime

import pytest

from tests.faults.clients import Client, assert_no_traceback, assert_ratings_right, fill, value
from tests.faults.mutations import mutate
from tests.faults.sizes import size
from tests.transfer import files
from transfer import readers
from transfer.readers.plays import Options

DAY = datetime.fromisoformat("2024-03-04 19:00")
SHEET = [["session", "played_at", "game", "player", "score"], [1, DAY, "Azul", "Ann", 61], [1, DAY, "Azul", "Bo", 47.5]]
SEATS = [files.seat(1, "12+3", True, rank=1, team="A"), files.seat(2, "9", rank=2), files.seat(9, "4")]
SAMPLES = {
    "csv": [path.read_bytes() for path in sorted(files.CASES.glob("*.?sv"))],
    "xlsx": [files.workbook(Plays=SHEET)],
    "bgstats": [files.bgstats(SEATS, {"playerScores": SEATS[:2], "locationRefId": 1, "durationMin": 45})],
    "details": [(files.CASES / "details.json").read_bytes()],
    "bgg": [files.bgg(files.bgg_play(1, ("Ann", "ann", 3, 1), ("Bo", "", 2, 0), more='quantity="1" length="45"'))],
}
RESTORE_EACH = """
import io, pathlib
from django.core.management import CommandError, call_command
from ratings.audit import differences
for path in sorted(pathlib.Path({folder!r}).iterdir()):
    try:
        call_command("restore", path, overwrite=True, stdout=io.StringIO())
        print("restored" if not differences() else "wrong")
    except CommandError:
        print("refused")
"""


def _hang(*_):
    pytest.fail("A reader took 10 seconds of processor time over a small file.")


@pytest.mark.filterwarnings("ignore:::openpyxl")
@pytest.mark.parametrize("kind", SAMPLES)
def test_readers(kind, report):
    rng, outcomes, failures = random.Random(7), Counter(), {}
    signal.signal(signal.SIGVTALRM, _hang)
    for _ in range(size(300, 10_000)):
        data = mutate(rng, rng.choice(SAMPLES[kind]))
        signal.setitimer(signal.ITIMER_VIRTUAL, 10)
        try:
            reading = readers.read([("plays", data)], Options(game=rng.choice(["", "Azul"])))
            outcomes["refused" if reading.problems or reading.questions else "read"] += 1
        except Exception as error:
            failures[traceback.format_tb(error.__traceback__)[-1]] = error, data[:1500]
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    report(**outcomes)
    assert not failures
    assert outcomes["read"] > 0 < outcomes["refused"]


def test_imports(site, report):
    rng, client, imported = random.Random(8), Client(site, **fill(site, 20)[0]), 0
    uploads = [mutate(rng, rng.choice(samples)) for samples in SAMPLES.values() for _ in range(size(8, 100))]
    for data in uploads:
        assert client.send("POST", "/sessions/new/file/", {}, files={"file": data}).status_code < 500, data
        if not (draft := client.upload(data)):
            continue
        answers = [client.get(f"{draft}{step}/") for step in ("columns", "scope", "names", "repeats", "preview")]
        answers.append(client.post(f"{draft}confirm/"))
        if (batch := value(site, "SELECT COALESCE(MAX(id), 0) FROM transfer_import")) > imported:
            imported = batch
            answers += [client.get(path) for path in ("/", "/sessions/", "/export/sessions.xlsx")]
            answers.append(client.post(f"/manage/import/{batch}/"))  # Undone, or the next file would only repeat it.
        assert_no_traceback(site)
        assert max(answer.status_code for answer in answers) < 500, data
    report(files=len(uploads), imported=imported)
    assert imported > 0
    assert_ratings_right(site)


def test_backups(site, tmp_path, report):
    rng, folder = random.Random(9), tmp_path / "damaged"
    backup = Client(site, **fill(site, 5)[0]).post("/manage/backups/").content
    folder.mkdir()
    for number in range(size(20, 400)):
        (folder / f"{number:03}.zip").write_bytes(mutate(rng, backup))
    (folder / "whole.zip").write_bytes(backup)
    outcomes = site.run("shell", "--verbosity=0", "--command", RESTORE_EACH.format(folder=str(folder))).split()
    report(**Counter(outcomes[:-1]))
    assert set(outcomes) == {"restored", "refused"}
    assert outcomes[-1] == "restored"
