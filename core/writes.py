"""The one write lock, and the models that take it and announce their changes however they are written."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain
from typing import Any, ClassVar, Self, TypeVar

from django.db import connection, models, transaction
from django.dispatch import Signal

from core.queries import chunks, query

M = TypeVar("M", bound=models.Model)
LOCK_ID = int.from_bytes(b"clubsite")

bulk_changed = Signal()
"""Sent for a queryset's writes, with `rows` (the instances) and `fields` (names, or None if rows came or went)."""

_held: ContextVar[bool] = ContextVar("write_lock_held", default=False)


@contextmanager
def write_lock() -> Iterator[None]:
    """A transaction that no other writer overlaps. Take it before reading anything that the write depends on."""
    with transaction.atomic():
        # SQLite's transactions are IMMEDIATE, so there the whole database is locked already.
        if not _held.get() and connection.vendor != "sqlite":
            query("SELECT pg_advisory_xact_lock(%s)", LOCK_ID)
        token = _held.set(True)
        try:
            yield
        finally:
            _held.reset(token)


class LockedQuerySet(models.QuerySet[M]):
    def update(self, **values: Any) -> int:
        with write_lock():
            before = list(self.model._base_manager.filter(pk__in=self.values("pk")))
            count = super().update(**values)
            after = self.model._base_manager.in_bulk([row.pk for row in before]).values()
            bulk_changed.send(self.model, rows=[*before, *after], fields=set(values))
        return count

    def bulk_create(self, objs: Iterable[M], *args: Any, **kwargs: Any) -> list[M]:
        with write_lock():
            rows = super().bulk_create(objs, *args, **kwargs)
            bulk_changed.send(self.model, rows=rows, fields=None)
        return rows

    def delete(self) -> tuple[int, dict[str, int]]:
        with write_lock():
            bulk_changed.send(self.model, rows=list(self.all()), fields=None)
            return super().delete()


class LockedModel(models.Model):
    """Saves and deletes hold the write lock, so their signals run in the same transaction as the change."""

    objects: ClassVar[models.Manager[Self]] = LockedQuerySet.as_manager()

    class Meta:
        abstract = True
        base_manager_name = "objects"  # `related.add()` writes through the base manager.

    def save(self, *args: Any, **kwargs: Any) -> None:
        with write_lock():
            super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        with write_lock():
            return super().delete(*args, **kwargs)


def insert_rows(model: type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert plain values several times faster than `bulk_create`. It sends no signal."""
    table, names = model._meta.db_table, [f'"{name}"' for name in columns]
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {table} ({', '.join(names)}) FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
            return
        for batch in chunks(rows, 999 // len(names)):
            # The driver binds None several times slower than a number, so columns with nothing else are left out.
            filled = {
                name: values
                for name, values in zip(names, zip(*batch))
                if values[0] is not None or values.count(None) < len(batch)
            }
            marks = ", ".join([f"({', '.join('?' * len(filled))})"] * len(batch))
            values = list(chain.from_iterable(zip(*filled.values())))
            connection.connection.execute(f"INSERT INTO {table} ({', '.join(filled)}) VALUES {marks}", values)


@contextmanager
def roomy_cache() -> Iterator[None]:
    """Let SQLite keep more in memory during a large write. Each thread has its own cache, so the usual one is small."""
    if connection.vendor != "sqlite":
        yield
        return
    [(usual,)] = query("PRAGMA cache_size")
    query("PRAGMA cache_size = -150000")
    try:
        yield
    finally:
        connection.connection.execute(f"PRAGMA cache_size = {usual}")
