"""The one write lock, and the models that take it and announce their changes however they are written."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Lock
from typing import Any, ClassVar, Self, TypeVar
from weakref import WeakValueDictionary
from zlib import crc32

from django.db import models, transaction

from core.queries import WRITES, held_lock, lock
from core.signals import bulk_changed

M = TypeVar("M", bound=models.Model)

J = TypeVar("J")

# What the outermost write lock must do before it commits. None while no lock is held.
_jobs: ContextVar[dict[type, Any] | None] = ContextVar("jobs", default=None)
_turns: WeakValueDictionary[int, Any] = WeakValueDictionary()


@contextmanager
def write_lock() -> Iterator[None]:
    """A transaction that no other writer overlaps. Take it before reading anything that the write depends on.

    Ratings follow the writes as the outermost lock ends, so read them before writing, or after the lock.
    """
    with transaction.atomic():
        if _jobs.get() is not None:
            yield
            return
        lock(WRITES)
        jobs: dict[type, Any] = {}
        token = _jobs.set(jobs)
        try:
            yield
            while jobs:
                _, job = jobs.popitem()
                job.run()
        finally:
            _jobs.reset(token)


@contextmanager
def before_commit(kind: type[J]) -> Iterator[J]:
    """The transaction's one job of this kind, to add work to. The outermost write lock calls its `run` as it ends."""
    if (jobs := _jobs.get()) is not None:
        yield jobs.setdefault(kind, kind())
        return
    with write_lock(), before_commit(kind) as job:
        yield job


@contextmanager
def rehearsal() -> Iterator[None]:
    """For a preview: each write inside takes full effect, ratings included, and in the end all are rolled back."""
    with write_lock():
        token = _jobs.set(None)
        try:
            yield
        finally:
            _jobs.reset(token)
        transaction.set_rollback(True)


@contextmanager
def one_at_a_time(name: str) -> Iterator[None]:
    """Makes only those wait who give the same name: in this process, and on PostgreSQL in every other too."""
    key = crc32(name.encode())
    with _turns.setdefault(key, Lock()), held_lock(key):
        yield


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
            return super().delete()

    delete.queryset_only = True  # type: ignore[attr-defined]  # Or `Session.objects.delete()` would delete them all.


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
