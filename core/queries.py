"""Plain SQL, for the queries that the ORM would take longer to build than the database takes to run."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, TypeVar

from django.db import connection

T = TypeVar("T")
MAX_ID = 2**31 - 1


def query(sql: str, *params: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return cursor.fetchall() if cursor.description else []


def stream(sql: str) -> Iterator[Any]:
    """Rows a few thousand at a time, so that a whole history is never in memory at once."""

    def batches() -> Iterator[list[Any]]:
        with connection.cursor() as cursor:
            cursor.execute(sql)
            while rows := cursor.fetchmany(2000):
                yield rows

    return chain.from_iterable(batches())


def id_list(ids: Iterable[int]) -> str:
    """Integers as the text of an `IN` list, which no limit on the number of parameters applies to."""
    return f"({', '.join(str(int(each)) for each in ids) or 'NULL'})"


def chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    rest = iter(items)
    while chunk := list(islice(rest, size)):
        yield chunk
