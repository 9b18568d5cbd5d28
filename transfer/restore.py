"""Loading a backup in place of the club, whole or not at all."""

import json
import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any

from django.apps import apps
from django.core.exceptions import FieldDoesNotExist, ValidationError
from django.db import DataError, IntegrityError, connection, connections, transaction
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from django.db.utils import ConnectionHandler

from core.changelog import log
from core.messages import Refusal, gettext_noop
from core.models import Club
from core.queries import delete_rows, insert_rows
from core.writes import write_lock
from matches.models import Game
from players.models import Link, Member, Player
from ratings.ledger import rebuild
from transfer.access import Access, PresentAccess
from transfer.backup import FORMAT, LEFT_OUT, MANIFEST, schema_of, write_backup
from transfer.queries import continue_ids

MAX_UNPACKED = 4_000_000_000
MAX_LINE = 200_000_000
STAGING = "staging"
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, LookupError, TypeError, ValueError, AttributeError),
    *(ArithmeticError, ValidationError, FieldDoesNotExist, IntegrityError, DataError),
)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        text = gettext_noop("This file is damaged, or is not a Clubsite backup. Nothing was changed.")
        raise Refusal(text) from error


class Backup:
    """A backup file that has been checked from end to end."""

    def __init__(self, file: IO[bytes]) -> None:
        with _refusing_damage():
            try:
                self.archive = zipfile.ZipFile(file)
                if sum(member.file_size for member in self.archive.infolist()) > MAX_UNPACKED:
                    raise Refusal(gettext_noop("It unpacks to more than %(limit)s MB."), limit=MAX_UNPACKED // 10**6)
                if self.archive.testzip():
                    raise zipfile.BadZipFile
            except OSError as error:  # A damaged offset makes zipfile seek outside the file.
                raise zipfile.BadZipFile from error
            # Whoever unpacks a backup and packs it again gets its files inside a folder.
            found = (name for name in self.archive.namelist() if re.split(r"[/\\]", name)[-1] == MANIFEST)
            [self.folder] = (name.removesuffix(MANIFEST) for name in found)
            self.manifest = json.loads(self.archive.open(self.folder + MANIFEST).read(MAX_LINE))
            newer = self.manifest["format"] > FORMAT
            self.migrations = [] if newer else [(app, name) for app, name in self.manifest["migrations"]]
            if newer or set(self.migrations) - MigrationLoader(None).graph.nodes.keys():
                raise Refusal(gettext_noop("This backup is from a newer version of Clubsite. Upgrade the site first."))
            if not self.migrations:
                raise ValueError
            self.made_at = datetime.fromisoformat(self.manifest["made_at"]).astimezone(UTC)

    def load(self, model: type[Model], alias: str) -> None:
        """Fill a table, which is empty."""
        label = model._meta.label_lower
        table = self.manifest["tables"][label]

        def rows() -> Iterator[list[Any]]:
            with self.archive.open(f"{self.folder}{label}.jsonl") as member:
                while line := member.readline(MAX_LINE):
                    for row in json.loads(line):
                        if len(row) != len(table["columns"]):
                            raise ValueError(label)
                        yield row

        insert_rows(model, table["columns"], rows(), alias)
        if model._base_manager.using(alias).count() != table["rows"]:
            raise ValueError(label)
        continue_ids(connections[alias], model, int(table["last_id"]))


def has_club() -> bool:
    return any(model.objects.exists() for model in (Member, Player, Game))


def restore(backup: Backup, overwrite: bool = False, access: type[Access] = PresentAccess) -> bool:
    """Returns whether `access` overruled the backup on who can get in.

    The database must be fully migrated. The first-run link stays, for a backup that has no organizer. So does
    the site's public address, if it has one: it would not answer there under another.
    """
    migrations, models = schema_of(connections["default"])
    with _refusing_damage(), _upgraded(backup, migrations) as current, write_lock():
        if has_club() and not overwrite:
            raise Refusal(gettext_noop("There is a club here already. Nothing was changed."))
        setup, wanted, address = Link.current(Link.SETUP), access(), Club.objects.load().address
        for model in apps.get_models(include_auto_created=True):
            if model._meta.app_label not in LEFT_OUT - {"sessions"}:  # Logins end: the accounts are other ones now.
                delete_rows(model._base_manager.all())
        for model in models:
            current.load(model, "default")
        connection.check_constraints()
        overruled = wanted.impose()
        if setup:
            setup.save()
        Club.objects.load()
        if address:
            Club.objects.update(address=address)
        log(None, "backup", None, "restored")
        rebuild()
    return overruled


@contextmanager
def _upgraded(backup: Backup, migrations: list[tuple[str, str]]) -> Iterator[Backup]:
    """An older backup is loaded into a scratch database of its own age, migrated there, and written out again."""
    if backup.migrations == migrations:
        yield backup
        return
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as file:
        config = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": Path(folder, "staging.sqlite3")}}
        connections[STAGING] = database = DatabaseWrapper(ConnectionHandler(config).settings["default"], STAGING)
        try:
            MigrationExecutor(database).migrate(_latest(backup.migrations))
            with transaction.atomic(STAGING):
                for model in schema_of(database)[1]:
                    if model._meta.label_lower in backup.manifest["tables"]:
                        delete_rows(model._base_manager.using(STAGING))
                        backup.load(model, STAGING)
            MigrationExecutor(database).migrate(_latest(migrations))
            write_backup(file, STAGING)
        finally:
            database.close()
            del connections[STAGING]
        yield Backup(file)


def _latest(migrations: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Each app's last migration. Their names begin with their numbers."""
    return list(dict(sorted(migrations)).items())
