import errno
import io
import json
import threading
import zipfile
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import pytest
from django.contrib.auth.tokens import default_token_generator
from django.core.management import CommandError
from django.db import connection
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from core.messages import Refusal
from core.models import Club, Entry
from matches import store
from matches.models import Session
from players import membership
from players.models import Link, Member, Token
from tests.helpers import PASSWORD, anonymize, play
from tests.transfer.clubs import fill_club, ratings, sessions, tables
from tests.transfer.files import BACKUPS
from transfer import backup, rotation
from transfer.restore import Backup, restore


def written():
    file = io.BytesIO()
    backup.write_backup(file)
    return file.getvalue()


def altered(data, change):
    """A sound zip whose members, by name, have been changed."""
    with zipfile.ZipFile(io.BytesIO(data)) as source:
        members = {name: source.read(name) for name in source.namelist()}
    members["manifest.json"] = json.loads(members["manifest.json"])
    change(members)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as target:
        for name, content in members.items():
            target.writestr(name, content if isinstance(content, bytes) else json.dumps(content))
    return file


def test_a_backup_restores_every_row(transactional_db, run, load, tmp_path, backup_folder):
    fill_club()
    load("Date,Game,Ann,Bo\n2024-03-04,Azul,61,40")
    before, file = (tables(), ratings()), tmp_path / "club.zip"
    run("backup", file)
    play({"Later": 1, "Olga": 2})
    with pytest.raises(CommandError, match="--overwrite"):
        run("restore", file)
    run("restore", file, "--overwrite")
    assert (tables(), ratings()) == before
    assert len(list(backup_folder.glob("before-restoring-*.zip"))) == 1
    assert "equal" in run("check_ratings")


@pytest.mark.parametrize("file", BACKUPS, ids=lambda file: file.name)
def test_stored_backups_keep_opening(transactional_db, run, file):
    run("restore", file)
    assert Club.objects.load().name == "Тайный клуб"
    assert Member.objects.get().is_organizer
    assert ratings()["Семён"] == pytest.approx(997.1189)
    assert sessions()[1].notes == '-Two\n"lines", here'
    deletion = Entry.objects.get(action="deleted")
    assert play({"Olga": 1, "Семён": 2}).pk > deletion.subject_id
    store.revert(deletion, None)
    assert Session.objects.count() == 10


@pytest.fixture
def revoked_since(transactional_db, run, tmp_path, olga, ann, bo):
    """A backup, after which every way in was ended. Returns it, and a function that lists those that work."""
    Club.objects.load()
    Club.objects.update(public=True)
    membership.set_organizer(ann, True, olga)
    token, reset = Token.issue(olga, "Bot"), default_token_generator.make_token(ann)
    links = [Link.issue(kind) for kind in (Link.JOIN, Link.WALL)]
    run("backup", file := tmp_path / "club.zip")

    def working():
        members = Member.objects.in_bulk(field_name="key")
        ways = {
            "token": Token.owner(token),
            **{link.kind: Link.opens(link.kind, link.token) for link in links},
            "password": members["ann"].check_password(PASSWORD),
            "password link": default_token_generator.check_token(members["ann"], reset),
            "organizer": members["ann"].is_organizer,
            "member": members["bo"].is_member,
            "visitors": Club.objects.load().public,
        }
        return [way for way, works in ways.items() if works]

    assert len(working()) == 8
    olga.tokens.all().delete()
    membership.renew_link(Link.JOIN, False, olga)
    membership.renew_link(Link.WALL, True, olga)
    ann.set_password("another long one")
    ann.save()
    membership.set_organizer(ann, False, olga)
    membership.remove(bo, olga)
    Club.objects.update(public=False)
    return file, working


def test_a_restore_revives_no_way_in(revoked_since, run, olga):
    file, working = revoked_since
    token, wall = Token.issue(olga, "New bot"), Link.current(Link.WALL)
    assert "stay as they were before the restore" in run("restore", file, "--overwrite")
    assert working() == []
    assert (Token.owner(token), Link.opens(Link.WALL, wall.token)) == (olga, True)
    assert Member.objects.named("ann").check_password("another long one")
    assert list(Member.objects.organizers()) == [olga]


def test_a_revoked_token_stays_so_when_nothing_else_has_changed(transactional_db, olga):
    token, data = Token.issue(olga, "Bot"), written()
    olga.tokens.all().delete()
    restore(Backup(io.BytesIO(data)), overwrite=True)
    assert Token.owner(token) is None


def test_old_access_comes_back_on_request_and_a_later_backup_ends_it(revoked_since, run, tmp_path):
    file, working = revoked_since
    run("backup", later := tmp_path / "later.zip")
    assert "do that again" in run("restore", file, "--overwrite", "--old-access")
    assert len(working()) == 8
    run("restore", later, "--overwrite")
    assert working() == []


def test_a_restore_lists_those_whom_it_names_again(transactional_db, run, olga, tmp_path):
    play({"Ann": 1, "Bo": 2})
    run("backup", file := tmp_path / "club.zip")
    anonymize("Ann")
    assert "Anonymize them again: Ann." in run("restore", file, "--overwrite")


def test_a_backup_from_before_a_migration_is_migrated(transactional_db, run):
    fill_club()
    before = tables()
    run("migrate", "transfer", "zero")
    try:
        file = rotation.backup_before_migrating()
    finally:
        run("migrate")
    run("restore", file, "--overwrite")
    assert tables() == before


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda members: members["manifest.json"].update(format=99), "newer version"),
        (lambda members: members["manifest.json"]["migrations"].append(["core", "9999_later"]), "newer version"),
        (lambda members: members.update({"matches.score.jsonl": b""}), "damaged"),
        (lambda members: members.pop("core.entry.jsonl"), "damaged"),
        (lambda members: members.pop("manifest.json"), "damaged"),
        (
            lambda members: (
                members.update({"matches.game.jsonl": b""}),
                members["manifest.json"]["tables"]["matches.game"].update(rows=0),
            ),
            "damaged",
        ),
    ],
)
def test_an_unfit_backup_changes_nothing(transactional_db, change, message):
    fill_club()
    before = tables()
    with pytest.raises(Refusal, match=message):
        restore(Backup(altered(written(), change)), overwrite=True)
    assert tables() == before


def test_a_changed_byte_is_noticed_or_harmless(db):
    fill_club()
    data, before = written(), tables()

    @settings(max_examples=40)
    @given(st.integers(0, len(data) - 1), st.integers(1, 255))
    def check(at, bits):
        with suppress(Refusal):
            restore(Backup(io.BytesIO(data[:at] + bytes([data[at] ^ bits]) + data[at + 1 :])), overwrite=True)
        assert tables() == before

    check()


def test_a_backup_is_of_one_instant_and_holds_up_no_writer(transactional_db, monkeypatch):
    fill_club()
    before, last_id = sessions(), backup.last_id

    def write():
        play({"Meanwhile": 1, "Olga": 2})
        connection.close()

    def after_each_table(*arguments):
        writer = threading.Thread(target=write)
        writer.start()
        writer.join()
        return last_id(*arguments)

    monkeypatch.setattr(backup, "last_id", after_each_table)
    data = written()
    assert len(sessions()) > len(before)
    restore(Backup(io.BytesIO(data)), overwrite=True)
    assert sessions() == before


def test_a_full_disk_keeps_the_old_file_and_leaves_no_other(run, tmp_path, monkeypatch):
    def fill(file):
        file.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    (file := tmp_path / "club.zip").write_bytes(b"old")
    monkeypatch.setattr(backup, "write_backup", fill)
    with pytest.raises(CommandError, match="could not be written: No space left"):
        run("backup", file)
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("club.zip", b"old")]


def test_daily_backups_rotate(db, backup_folder):
    assert rotation.daily_backup() is None
    play({"Ann": 1, "Bo": 2})
    backup_folder.mkdir()
    for name in ["mine.zip", *(f"daily-2020-01-{day:02}.zip" for day in range(1, 21))]:
        (backup_folder / name).touch()
    today = rotation.daily_backup()
    assert rotation.daily_backup() is None
    kept = sorted(path.name for path in backup_folder.iterdir())
    assert (len(kept), kept[0], kept[-2:]) == (15, "daily-2020-01-08.zip", [today.name, "mine.zip"])


@pytest.fixture
def days_pass(db, monkeypatch):
    """Makes the daily backups of a clock that starts at a new year. Returns their names."""
    play({"Ann": 1, "Bo": 2})

    def backups(year, days):
        made = []
        for day in range(days):
            monkeypatch.setattr(timezone, "now", lambda day=day: datetime(year, 1, 1 + day, 12, tzinfo=UTC))
            made.append(rotation.daily_backup().name)
            assert rotation.daily_backup() is None
        return made

    return backups


def names_in(folder):
    return {path.name for path in folder.iterdir()}


def test_a_clock_that_was_ahead_costs_no_backup(days_pass, backup_folder):
    ahead, right = days_pass(2031, 14), days_pass(2030, 2)
    assert names_in(backup_folder) == {*ahead, *right}
    a_year_on = days_pass(2031, 2)
    assert {*right, *a_year_on} <= names_in(backup_folder)
    assert not set(a_year_on) & set(ahead)


def test_a_clock_that_was_behind_costs_no_backup(days_pass, backup_folder):
    right, behind = days_pass(2030, 14), days_pass(1970, 2)
    assert names_in(backup_folder) == {*right, *behind}
    right_again = days_pass(2031, 1)
    assert names_in(backup_folder) == set([*right, *behind, *right_again][-14:])


def test_a_download_ends_the_reminder(as_olga):
    play({"Ann": 1, "Bo": 2})
    assert not rotation.copy_overdue(Club.objects.load())
    Session.objects.update(entered_at=timezone.now() - timedelta(days=31))
    assert rotation.copy_overdue(Club.objects.load())
    data = b"".join(as_olga.post("/manage/backups/").streaming_content)
    assert Backup(io.BytesIO(data)).manifest["tables"]["matches.session"]["rows"] == 1
    assert not rotation.copy_overdue(Club.objects.load())


def test_the_first_run_page_restores(transactional_db, client):
    page = f"/setup/{Link.issue(Link.SETUP).token}/restore/"
    assert "damaged" in client.post(page, {"backup": io.BytesIO(b"no zip")}).text
    assert client.post("/setup/wrong/restore/").status_code == 404
    with BACKUPS[0].open("rb") as file:
        assert client.post(page, {"backup": file}).url == "/accounts/login/"
    assert "If any was revoked or changed later" in client.get("/accounts/login/").text
    assert Member.objects.get().check_password(PASSWORD)
    assert client.get(page).status_code == 404


def test_a_backup_that_was_zipped_again_in_its_folder_restores(transactional_db):
    fill_club()
    before = tables()

    def into_folder(members):
        members.update({f"my club/{name}": members.pop(name) for name in list(members)})
        members["__MACOSX/my club/._manifest.json"] = b"\0"

    restore(Backup(altered(written(), into_folder)), overwrite=True)
    assert tables() == before


@pytest.mark.parametrize(("here", "kept"), [("http://127.0.0.2", "http://127.0.0.2"), ("", "http://127.0.0.1")])
def test_a_site_keeps_its_own_address(transactional_db, here, kept):
    fill_club()
    Club.objects.update(address="http://127.0.0.1")
    data = written()
    Club.objects.update(address=here)
    restore(Backup(io.BytesIO(data)), overwrite=True)
    assert Club.objects.load().address == kept
