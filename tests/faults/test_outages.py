"""The database restarting and the disk filling under a running site."""

import errno
import random
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from benchmarks.servers import CommandFailed, Postgres, Site
from tests.faults.clients import Client, assert_no_traceback, fill
from tests.faults.sizes import size
from tests.faults.writers import SAVED, UNANSWERED, UNAVAILABLE, Journal, Write
from tests.helpers import PASSWORD


def test_postgresql_restarts(cluster, tmp_path, report):
    with Site(tmp_path / "data", cluster.create_database()) as site:
        everyone = fill(site, organizers=5)
        journal, watcher = Journal([Client(site, **keys) for keys in everyone[1:]]), Client(site, **everyone[0])
        modes = ["fast", "immediate"] * size(1, 5)
        for mode in modes:
            with journal.writing(200):
                time.sleep(journal.rng.uniform(0.3, 1))
                cluster.stop(mode)
                try:
                    answers = [watcher.get("/"), watcher.get("/healthz"), watcher.api("GET", "sessions")]
                finally:
                    cluster.start()
                time.sleep(0.3)
            for answer in answers:
                assert (answer.status_code, "The database is not answering" in answer.text) == (503, True)
            assert all(watcher.get("/leaderboard/").status_code == 200 for _ in range(16))  # On every thread.
            journal.check(site)
        report(restarts=len(modes), **journal.fates)
        assert journal.fates[UNAVAILABLE] > 0 == journal.fates[UNANSWERED]
        journal.resend()
        journal.check(site)


@pytest.fixture
def disk(need):
    """A small file system of its own."""
    with tempfile.TemporaryDirectory(prefix="clubsite-disk-") as folder:
        failed = subprocess.call(["mount", "-t", "tmpfs", "-o", "size=160m,mode=1777", "tmpfs", folder])
        need(not failed, "the right to mount a tmpfs")
        try:
            yield Path(folder)
        finally:
            subprocess.check_call(["umount", folder])


@contextmanager
def filled(disk, spare=0):
    ballast = disk / "ballast"
    with ballast.open("wb", buffering=0) as file:
        with pytest.raises(OSError, match=rf"\[Errno {errno.ENOSPC}\]"):
            file.writelines(bytes(2**20) for _ in range(200))
        file.truncate(file.tell() - spare)
    try:
        yield
    finally:
        ballast.unlink()


@pytest.fixture
def cramped(disk, vendor, tmp_path, request):
    """A running site whose data folder, temporary files and database are all on the small disk."""
    with ExitStack() as stack:
        url = ""
        if vendor == "postgresql":
            request.getfixturevalue("cluster")  # Only to skip without PostgreSQL.
            url = stack.enter_context(Postgres(disk)).create_database()
        site = Site(disk / "data", url, TMPDIR=str(disk))
        site.log = tmp_path / "log"
        yield stack.enter_context(site)


def test_the_disk_fills_during_saves(cramped, disk, report):
    client, rng = Client(cramped, **fill(cramped)[0]), random.Random(4)
    journal = Journal([client])
    rounds = size(1, 5)
    for spare in range(rounds):
        with filled(disk, spare * 50_000):
            writes = (journal.send(Write.random(client, rng, "added")) for _ in range(1000))
            failed = (write for write in writes if write.fate != SAVED)
            for by_api in (True, False):
                write = next(write for write in failed if write.by_api == by_api)
                assert (write.fate, "disk is full" in write.answer) == (UNAVAILABLE, True)
            board = client.get("/leaderboard/")
            assert board.ok or (cramped.database_url and "disk is full" in board.text)  # PostgreSQL may have shut down.
            login = Client(cramped).post("/accounts/login/", {"username": "olga0", "password": PASSWORD})
            assert login.status_code in (302, 503)
        assert journal.send(Write.random(client, rng, "added")).fate == SAVED
        journal.check(cramped)
    report(fills=rounds, **journal.fates)
    journal.resend()
    journal.check(cramped)


def test_a_full_disk_is_named_when_the_database_goes_down(cluster, disk, tmp_path):
    site = Site(disk / "data", cluster.create_database())
    site.log = tmp_path / "log"
    with site, filled(disk):
        cluster.stop()
        try:
            assert "disk is full" in Client(site).get("/").text
        finally:
            cluster.start()


def test_the_disk_fills_during_a_backup(cramped, disk, tmp_path):
    client = Client(cramped, **fill(cramped, sessions=2000)[0])
    backup = disk / "backups" / "club.zip"
    backup.parent.mkdir()
    cramped.run("backup", backup)
    earlier = backup.read_bytes()
    with filled(disk, len(earlier) // 2):
        with pytest.raises(CommandFailed, match="No space left") as failure:
            cramped.run("backup", backup)
        assert "Traceback" not in str(failure.value)
        assert client.post("/manage/backups/").is_redirect
        assert "No space left" in client.get("/manage/backups/").text
    assert list(backup.parent.iterdir()) == [backup]
    assert backup.read_bytes() == earlier

    backup.write_bytes(client.post("/manage/backups/").content)
    elsewhere = Site(tmp_path / "elsewhere")
    elsewhere.run("restore", backup)
    assert elsewhere.run("leaderboard", "--csv") == cramped.run("leaderboard", "--csv")
    assert_no_traceback(cramped)
