"""What a release stored opens whole. The files in data/format-1 were written by the first release, and never change.

Its club has a merge, an anonymizing, an import, a closed season and a deleted session. The database was copied
between the last session's commit and its replay, as a kill would have left it.
"""

import gzip
import json
from functools import partial
from pathlib import Path
from urllib.request import Request, urlopen

import pytest

from benchmarks.servers import Site
from core.models import Entry
from matches import store
from matches.models import Session
from players.models import Member
from tests.conftest import client_of
from tests.transfer.clubs import sessions

FOLDER = Path(__file__).parent / "data/format-1"
RELEASED = json.loads((FOLDER / "api.json").read_text(encoding="utf-8"))
TOKEN = {"Authorization": "Bearer released-token"}


def as_released(now, then):
    """An answer without the fields that are newer than the release, and without versions, which those change."""
    if isinstance(then, dict):
        return {key: value if key == "version" else as_released(now[key], value) for key, value in then.items()}
    if isinstance(then, list):
        return [as_released(*pair) for pair in zip(now, then, strict=True)]
    return pytest.approx(now) if isinstance(then, float) else now


def assert_answers_as_released(ask):
    for path, then in RELEASED["answers"].items():
        assert as_released(ask(path), then) == then, path
    sent = RELEASED["sent"]
    assert ask("sessions", sent["body"], {"Idempotency-Key": sent["key"]})["id"] == sent["id"]


def test_a_database_is_served(tmp_path):
    site = Site(tmp_path / "data")
    site.folder.mkdir()
    (site.folder / "club.sqlite3").write_bytes(gzip.decompress((FOLDER / "club.sqlite3.gz").read_bytes()))

    def ask(path, body=None, headers=None):
        request = Request(f"{site.url}/api/v1/{path}", body and json.dumps(body).encode(), TOKEN | (headers or {}))
        with urlopen(request) as response:
            return json.load(response)

    with site:
        assert_answers_as_released(ask)
    assert "equal a replay" in site.run("check_ratings")


def test_a_backup_is_restored_with_its_history(transactional_db, run, client):
    def ask(path, body=None, headers=None):
        send = partial(client.post, data=body, content_type="application/json") if body else client.get
        return send(f"/api/v1/{path}", headers=TOKEN | (headers or {})).json()

    run("restore", FOLDER / "backup.zip")
    assert_answers_as_released(ask)
    feed = client_of(Member.objects.get()).get("/manage/changes/").context["history"]
    assert [("Result", "Olga 4, Семён 9, Former player 9 1", "Olga 14, Семён 9, Former player 9 1")] in [
        change.differences for change in feed
    ]
    edit = Entry.objects.get(subject="session", action="changed")
    store.revert(edit, None)
    assert [seat.score for seat in Session.objects.get(pk=edit.subject_id).record().seats] == [4, 9, 1]


@pytest.mark.parametrize("name", ["export.csv", "export.xlsx"])
def test_an_export_gives_the_sessions_of_the_backup(transactional_db, run, name):
    run("import_plays", FOLDER / name)
    imported = sessions()
    run("restore", FOLDER / "backup.zip", "--overwrite")
    assert len(imported) == len(RELEASED["answers"]["sessions"]["items"])
    assert imported == sessions()


def test_the_export_keeps_its_columns(db, run, tmp_path):
    run("export_plays", tmp_path / "now.csv")
    now, then = (
        file.read_text(encoding="utf-8").splitlines()[0] for file in (tmp_path / "now.csv", FOLDER / "export.csv")
    )
    assert now.startswith(then)
