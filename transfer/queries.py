"""The ids that a table has handed out. The change log names deleted rows, so no id may come round again."""

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import AutoField, Model


def last_id(database: BaseDatabaseWrapper, model: type[Model]) -> int:
    if not isinstance(model._meta.pk, AutoField):
        return 0
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute("SELECT MAX(seq) FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
        else:
            names = [model._meta.db_table, model._meta.pk.column]
            cursor.execute("SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", names)
        return cursor.fetchone()[0] or 0


def continue_ids(database: BaseDatabaseWrapper, model: type[Model], last: int) -> None:
    table = model._meta.db_table
    if last <= last_id(database, model):
        return
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last])
        else:
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [table, model._meta.pk.column, last])
