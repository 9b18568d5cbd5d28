"""Writing the whole club to one file: a zip of a manifest and each table's rows as lines of JSON."""

import json
import zipfile
from base64 import b64encode
from pathlib import Path
from typing import IO, Any

from django.apps import apps
from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from django.utils import timezone

from core.queries import chunks, snapshot
from players.models import Link
from ratings.models import Derived
from transfer.models import Draft, DraftFile
from transfer.queries import last_id
from transfer.storage import whole_file

FORMAT = 1
MANIFEST = "manifest.json"
LEFT_OUT = {"auth", "axes", "contenttypes", "sessions"}
"""The apps that hold nothing of the club's. Every other app is backed up, a new one too."""
UNUSED = {"players.Member_groups", "players.Member_user_permissions"}
ROWS_PER_LINE = 500

Migration = tuple[str, str]


def schema_of(database: BaseDatabaseWrapper) -> tuple[list[Migration], list[type[Model]]]:
    """The club's migrations that a database has had, and the tables of its truth as they are after those."""
    loader = MigrationLoader(database)
    known = loader.applied_migrations.keys() & loader.graph.nodes.keys()
    applied = sorted((app, name) for app, name in known if app not in LEFT_OUT)
    passing = {model._meta.label for model in apps.get_models() if issubclass(model, Derived | Draft | DraftFile)}
    models = loader.project_state(applied).apps.get_models(include_auto_created=True) if applied else []
    skipped = LEFT_OUT | UNUSED | passing
    return applied, [model for model in models if not skipped & {model._meta.app_label, model._meta.label}]


def write_backup(file: IO[bytes], alias: str = "default", serial: int = 0) -> None:
    database = connections[alias]
    with snapshot(database), zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        migrations, models = schema_of(database)
        tables: dict[str, Any] = {}
        for model in models:
            label, columns = model._meta.label_lower, [field.attname for field in model._meta.concrete_fields]
            rows = model._base_manager.using(alias).order_by("pk")
            if label == Link._meta.label_lower:
                rows = rows.exclude(pk=Link.SETUP)
            count = 0
            with archive.open(f"{label}.jsonl", "w") as member:
                for chunk in chunks(rows.values_list(*columns).iterator(), ROWS_PER_LINE):
                    member.write(json.dumps(chunk, default=_text, separators=(",", ":")).encode() + b"\n")
                    count += len(chunk)
            tables[label] = {"columns": columns, "rows": count, "last_id": last_id(database, model)}
        manifest = {"format": FORMAT, "made_at": str(timezone.now()), "migrations": migrations, "tables": tables}
        archive.writestr(MANIFEST, json.dumps(manifest | {"serial": serial}, indent=1))


def _text(value: Any) -> str:
    """As its field's `to_python` reads it back."""
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def save_backup(path: Path) -> None:
    with whole_file(path) as file:
        write_backup(file)
