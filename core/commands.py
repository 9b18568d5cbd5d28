"""The base of the project's commands."""

from contextlib import suppress
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from core.messages import Refusal


def unapplied_migrations() -> list[Any]:
    executor = MigrationExecutor(connection)
    return executor.migration_plan(executor.loader.graph.leaf_nodes())


class Command(BaseCommand):
    """A refusal, or trouble with a file or the database, ends with a message instead of a traceback."""

    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except (Refusal, OSError) as error:
            raise CommandError(error) from error
        except DatabaseError as error:
            raise CommandError(_explain(error)) from error


def _explain(error: DatabaseError) -> str:
    with suppress(DatabaseError):
        if unapplied_migrations():
            return "The database is not set up for this version. Run the `migrate` command first."
    return f"The database failed: {error}"
