"""The base of the project's commands."""

from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from core.database import is_damage, is_newer
from core.messages import Refusal

DAMAGED = (
    "The database file is damaged. Stop the site and run `restore FILE --overwrite`, which sets the file aside. "
    "The site's own backups are in %(folder)s."
)
NEWER = (
    "This database is from a newer version of Clubsite, and this version could spoil it. "
    "Upgrade again, or follow “Going back” in docs/deployment.md."
)


def unapplied_migrations() -> list[Any]:
    executor = MigrationExecutor(connection)
    return executor.migration_plan(executor.loader.graph.leaf_nodes())


class Command(BaseCommand):
    """A refusal, or trouble with a file or the database, ends with a message instead of a traceback."""

    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            self.check_database()
            return super().execute(*args, **options)
        except (Refusal, OSError) as error:
            raise CommandError(error) from error
        except DatabaseError as error:
            raise CommandError(_explain(error)) from error

    def check_database(self) -> None:
        if is_newer():
            raise CommandError(NEWER)


def _explain(error: DatabaseError) -> str:
    if is_damage(error):
        return DAMAGED % {"folder": settings.BACKUP_DIR}
    with suppress(DatabaseError):
        if unapplied_migrations():
            return "The database is not set up for this version. Run the `migrate` command first."
    return f"The database failed: {error}"
