"""Loading a backup in place of the club, whole or not at all."""

import json
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from django.apps import apps
from django.core.exceptions import FieldDoesNotExist, ValidationError
from django.db import DataError, IntegrityError, connection, connections, transaction
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import DateField, JSONField, Model
from django.db.utils import ConnectionHandler

from core.changelog import log
from core.messages import Refusal, gettext_noop
from core.models import Club
from core.queries import query
from core.writes import insert_rows, write_lock
from matches.models import Game
from players.models import Link, Member, Player
from ratings.ledger import rebuild
from transfer.backup import APPS, FORMAT, MANIFEST, last_id, schema_of, write_backup

MAX_UNPACKED = 4_000_000_000
MAX_LINE = 200_000_000
STAGING = "staging"
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, LookupError, TypeError, ValueError, AttributeError),
    *(ArithmeticError, ValidationError, FieldDoesNotExist, IntegrityError, DataError),
)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise Refusal(
            gettext_noop("This file is damaged, or is not a Clubsite backup. Nothing was changed.")
        ) from error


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
            self.manifest = json.loads(self.archive.open(MANIFEST).read(MAX_LINE))
            newer = self.manifest["format"] > FORMAT
            self.migrations = [] if newer else [(app, name) for app, name in self.manifest["migrations"]]
            if newer or set(self.migrations) - MigrationLoader(None).graph.nodes.keys():
                raise Refusal(gettext_noop("This backup is from a newer version of Clubsite. Upgrade the site first."))
            if not self.migrations:
                raise ValueError

    def rows(self, model: type[Model], alias: str) -> tuple[list[str], Iterator[list[Any]]]:
        """A table's columns, and its rows as that database takes them."""
        label, database = model._meta.label_lower, connections[alias]
        table = self.manifest["tables"][label]
        by_name = {field.attname: field for field in model._meta.concrete_fields}
        fields = [by_name[name] for name in table["columns"]]
        typed = [(index, field) for index, field in enumerate(fields) if isinstance(field, DateField | JSONField)]

        def read() -> Iterator[list[Any]]:
            count = 0
            with self.archive.open(f"{label}.jsonl") as member:
                while line := member.readline(MAX_LINE):
                    for row in json.loads(line):
                        if len(row) != len(fields):
                            raise ValueError(label)
                        for index, field in typed:
                            row[index] = field.get_db_prep_save(field.to_python(row[index]), database)
                        count += 1
                        yield row
            if count != table["rows"]:
                raise ValueError(label)

        return [str(field.column) for field in fields], read()

    def last_id(self, model: type[Model]) -> int:
        return int(self.manifest["tables"][model._meta.label_lower]["last_id"])


def has_club() -> bool:
    return any(model.objects.exists() for model in (Member, Player, Game))


def restore(backup: Backup, overwrite: bool = False) -> None:
    """The database must be fully migrated. The first-run link stays, for a backup that has no organizer."""
    migrations, models = schema_of(connections["default"])
    with _refusing_damage(), _upgraded(backup, migrations) as current, write_lock():
        if has_club() and not overwrite:
            raise Refusal(gettext_noop("There is a club here already. Nothing was changed."))
        setup = Link.current(Link.SETUP)
        for model in apps.get_models(include_auto_created=True):
            if model._meta.app_label in (*APPS, "sessions"):  # Every login ends: the accounts are other ones now.
                query(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
        for model in models:
            insert_rows(model, *current.rows(model, "default"))
            _continue_ids("default", model, current.last_id(model))
        connection.check_constraints()
        if setup:
            setup.save()
        Club.objects.load()
        log(None, "backup", None, "restored")
        rebuild()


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
            with transaction.atomic(STAGING), database.cursor() as cursor:
                for model in schema_of(database)[1]:
                    if model._meta.label_lower in backup.manifest["tables"]:
                        columns, rows = backup.rows(model, STAGING)
                        names, marks = '", "'.join(columns), ", ".join(["%s"] * len(columns))
                        cursor.execute(f"DELETE FROM {model._meta.db_table}")
                        cursor.executemany(f'INSERT INTO {model._meta.db_table} ("{names}") VALUES ({marks})', rows)  # type: ignore[arg-type]
                        _continue_ids(STAGING, model, backup.last_id(model))
            MigrationExecutor(database).migrate(_latest(migrations))
            write_backup(file, STAGING)
        finally:
            database.close()
            del connections[STAGING]
        yield Backup(file)


def _latest(migrations: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Each app's last migration. Their names begin with their numbers."""
    return list(dict(sorted(migrations)).items())


def _continue_ids(alias: str, model: type[Model], last: int) -> None:
    database, table = connections[alias], model._meta.db_table
    if last <= last_id(database, model):
        return
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last])
        else:
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [table, model._meta.pk.column, last])
