"""Plain SQL: what the ORM cannot say, and what the apps' own `queries` need where it is too slow."""

from collections import namedtuple
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from itertools import chain, islice
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections, models
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Model, QuerySet

T = TypeVar("T")
_PLAIN = models.IntegerField | models.FloatField | models.BooleanField | models.CharField | models.TextField
MAX_ID = 2**31 - 1
WRITES = int.from_bytes(b"clubsite")
MIGRATIONS = WRITES + 1


def query(sql: str, *params: Any) -> list[Any]:
    """Rows with an attribute for each column."""
    return list(stream(sql, *params))


def stream(sql: str, *params: Any) -> Iterator[Any]:
    """The same, read a few thousand at a time, so that a whole history is never in memory at once."""
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        if columns := cursor.description:
            named = _row_maker(*(name for name, *_ in columns))
            while rows := cursor.fetchmany(2000):
                yield from map(named, rows)


@cache
def _row_maker(*columns: str) -> Callable[[tuple], Any]:
    return partial(tuple.__new__, namedtuple("Row", columns))  # As `_make` does, but with no call in Python.


def id_list(ids: Iterable[int]) -> str:
    """Integers as the text of an `IN` list, which no limit on the number of parameters applies to."""
    return f"({', '.join(str(int(each)) for each in ids) or 'NULL'})"


def chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    rest = iter(items)
    while chunk := list(islice(rest, size)):
        yield chunk


def insert_rows(
    model: type[Model], names: Sequence[str], rows: Iterable[Sequence[Any]], using: str = DEFAULT_DB_ALIAS
) -> None:
    """Insert the values of these fields several times faster than `bulk_create`. It sends no signal."""
    database, table = connections[using], model._meta.db_table
    fields: list[Any] = [model._meta.get_field(name) for name in names]
    columns = [f'"{field.column}"' for field in fields]
    if any(rich := [not isinstance(field.target_field if field.is_relation else field, _PLAIN) for field in fields]):
        rows = (
            [f.get_db_prep_save(f.to_python(v), database) if adapt else v for f, adapt, v in zip(fields, rich, row)]
            for row in rows
        )
    with database.cursor() as cursor, database.wrap_database_errors:
        if database.vendor == "postgresql":
            with cursor.copy(f"COPY {table} ({', '.join(columns)}) FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
            return
        for batch in chunks(rows, 999 // len(columns)):
            # The driver binds None several times slower than a number, so columns with nothing else are left out.
            by_column = zip(columns, zip(*batch))
            filled = {name: values for name, values in by_column if any(values) or values.count(None) < len(batch)}
            marks = ", ".join([f"({', '.join('?' * len(filled))})"] * len(batch))
            values = list(chain.from_iterable(zip(*filled.values())))
            database.connection.execute(f"INSERT INTO {table} ({', '.join(filled)}) VALUES {marks}", values)


def delete_rows(rows: QuerySet) -> None:
    """Delete in one statement, with no signal and no cascade."""
    rows._raw_delete(rows.db)


def lock(key: int, function: str = "pg_advisory_xact_lock") -> None:
    """Wait for a lock of PostgreSQL's. SQLite's transactions are IMMEDIATE, so there each locks the whole database."""
    if connection.vendor == "postgresql":
        query(f"SELECT {function}(%s)", key)


@contextmanager
def held_lock(key: int) -> Iterator[None]:
    """The same, for a block of any number of transactions."""
    lock(key, "pg_advisory_lock")
    try:
        yield
    finally:
        lock(key, "pg_advisory_unlock")


@contextmanager
def snapshot(database: BaseDatabaseWrapper) -> Iterator[None]:
    """Every read inside sees the same state, and no writer waits: `atomic` would take SQLite's write lock."""
    if database.in_atomic_block:
        yield
        return
    with database.cursor() as cursor:
        cursor.execute("BEGIN" if database.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
