"""The recoveries and moves of docs/backup.md and docs/deployment.md, step by step."""

import re
import subprocess

import pytest

from benchmarks.servers import MANAGE, CommandFailed, Site
from tests.faults.clients import Client, assert_no_traceback, assert_ratings_right, fill, rows, value
from tests.helpers import PASSWORD
from tests.transfer.files import BACKUPS
from tests.transfer.test_backup import altered

SHEET = "Date,Game,Ann Ash,Newcomer\n2024-03-04,Azul,61,40\n2024-03-05,Go,1,2"


def logged_in(site):
    client = Client(site)
    assert client.post("/accounts/login/", {"username": "olga0", "password": PASSWORD}).is_redirect
    return client


def club_at(client):
    return [client.get(f"/export/{name}.csv").text for name in ("sessions", "leaderboard")]


def upgrade(site):
    """As a later version would."""
    rows(site, "ALTER TABLE matches_session RENAME COLUMN notes TO remarks")
    rows(site, "INSERT INTO django_migrations (app, name, applied) VALUES ('matches', '9999_later', '2030-01-01')")


@pytest.mark.parametrize("vendor", ["sqlite"])
def test_a_damaged_file_is_set_aside(site, tmp_path):
    keys, backup, file = fill(site, 20)[0], tmp_path / "club.zip", site.folder / "club.sqlite3"
    client = Client(site, **keys)
    before = club_at(client)
    backup.write_bytes(client.post("/manage/backups/").content)
    page = value(site, "SELECT rootpage FROM sqlite_master WHERE name = 'matches_score'")
    site.stop()
    rows(site, "PRAGMA wal_checkpoint(TRUNCATE)")

    def damage(at):
        with file.open("r+b") as opened:
            opened.seek(at)
            opened.write(b"junk" * 100)
        return file.read_bytes()

    damage((page - 1) * 4096)
    site.start()
    response = client.get("/export/sessions.csv")
    assert (response.status_code, "The database is damaged" in response.text) == (503, True)
    with pytest.raises(CommandFailed, match="still running"):
        site.run("restore", backup, "--overwrite")
    site.stop()
    rows(site, "PRAGMA wal_checkpoint(TRUNCATE)")

    damaged = damage(0)
    for command in (["serve", "--port", site.port], ["restore", backup]):
        with pytest.raises(CommandFailed, match="Stop the site and run `restore FILE --overwrite`"):
            site.run(*command, timeout=60)
    assert "links are revoked" in site.run("restore", backup, "--overwrite")
    assert [kept.read_bytes() for kept in site.folder.glob("set-aside-*/club.sqlite3")] == [damaged]
    site.start()
    assert club_at(logged_in(site)) == before
    assert client.api("GET", "sessions").status_code == 401
    assert_no_traceback(site)


def test_a_newer_database_is_refused_and_going_back_works(request, vendor, tmp_path):
    new_database = request.getfixturevalue("cluster").create_database if vendor == "postgresql" else str
    site = Site(tmp_path / "data", new_database())
    site.run("migrate")
    fill(site, 20)
    before, backup = site.run("leaderboard", "--csv"), site.folder / "before-upgrade.zip"
    site.run("backup", backup)
    upgrade(site)
    for command in (["serve", "--port", site.port], ["restore", backup]):
        with pytest.raises(CommandFailed, match="from a newer version"):
            site.run(*command, timeout=60)

    if vendor == "sqlite":
        docs = (MANAGE.parent / "docs/deployment.md").read_text(encoding="utf-8")
        subprocess.run(re.search("'cd /var/lib/clubsite && (.*)'", docs)[1], shell=True, cwd=site.folder, check=True)
    with Site(site.folder, new_database()) as older:
        older.run("restore", backup)
        assert club_at(logged_in(older))[1].lstrip("\ufeff").splitlines() == before.splitlines()


def test_a_newer_file_gives_way_only_to_a_backup_that_loads(tmp_path):
    site, backup, unfit = Site(tmp_path / "data"), tmp_path / "club.zip", tmp_path / "unfit.zip"
    site.run("restore", BACKUPS[0])
    site.run("backup", backup)
    unfit.write_bytes(altered(backup.read_bytes(), lambda members: members.pop("core.entry.jsonl")).getvalue())
    upgrade(site)
    with pytest.raises(CommandFailed, match="Nothing was changed"):
        site.run("restore", unfit, "--overwrite")
    sessions = value(site, "SELECT COUNT(remarks) FROM matches_session")
    assert "is kept in" in site.run("restore", backup, "--overwrite")
    assert value(site, "SELECT COUNT(notes) FROM matches_session") == sessions > 0


def test_a_club_moves_to_postgresql_imports_undoes_restores_and_moves_back(cluster, tmp_path):
    home, backup = Site(tmp_path / "data"), tmp_path / "club.zip"
    home.run("migrate")
    token = fill(home, 20)[0]["token"]
    home.run("backup", backup)
    site = Site(home.folder, cluster.create_database())
    site.run("restore", backup)
    with site:
        client = logged_in(site)
        client.token, before = token, club_at(client)
        assert client.api("GET", "sessions").ok

        def import_sheet():
            client.post(f"{client.upload(SHEET)}confirm/")
            assert value(site, "SELECT COUNT(*) FROM matches_session") == 22
            return value(site, "SELECT MAX(id) FROM transfer_import")

        client.post(f"/manage/import/{import_sheet()}/")
        assert club_at(client) == before
        import_sheet()
        client.post(f"/accounts/tokens/{value(site, 'SELECT id FROM players_token')}/revoke/")
        site.run("restore", backup, "--overwrite")
        assert client.api("GET", "sessions").status_code == 401
        client = logged_in(site)
        assert club_at(client) == before
        import_sheet()
        after = club_at(client)
        backup.write_bytes(client.post("/manage/backups/").content)
    assert_ratings_right(site)
    assert_no_traceback(site)

    home.run("restore", backup, "--overwrite")
    with home:
        assert club_at(logged_in(home)) == after
        assert Client(home, token=token).api("GET", "sessions").status_code == 401
