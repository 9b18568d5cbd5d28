"""Comparing the stored ratings with a replay from nothing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import isclose
from operator import attrgetter

from django.db import connection
from django.db.models import QuerySet

from core.queries import chunks, snapshot
from matches.models import Session
from ratings.ledger import BATCH, TABLES, fresh_rows
from ratings.models import Change, Result, Standing
from ratings.replay import STANDING, ChangeRow
from ratings.rulebook import Ladder, Rulebook


def differences() -> list[str]:
    """One line for each table and ladder that is wrong. The replay reads sessions and settings, never the ledger."""
    with snapshot(connection):
        return list(_differences())


def _differences() -> Iterator[str]:
    book, rated, fresh = Rulebook(), defaultdict(list), fresh_rows([])
    for chunk in chunks(Session.objects.order_by("played_at", "pk").values_list("pk", flat=True), BATCH):
        for model, rows in fresh_rows(chunk).items():
            fresh[model] += rows
    for model, columns in TABLES.items():
        stored = model.objects.order_by("at", "session", "seat" if model is Result else "number")
        yield from _compare(f"{model.__name__} rows", stored, columns, fresh[model])
    for row in fresh[Result]:
        if row.points is not None:
            for ladder in book.ladders(row.game, row.at):
                rated[ladder].append(row)
    in_use = Change.objects.values_list("ladder", flat=True).union(Standing.objects.values_list("ladder"))
    for ladder in sorted({*rated, *map(Ladder.of, in_use)}):
        states = book.contenders(ladder, {row.player for row in rated[ladder]})
        changes = sorted(book.replay(ladder, states, rated[ladder]), key=attrgetter("player"))
        standings = list({row.player: row[: len(STANDING)] for row in changes}.values())
        for model, columns, right in ((Change, ChangeRow._fields, changes), (Standing, STANDING, standings)):
            stored = model.objects.filter(ladder=ladder.key).order_by("player", "at", "session")
            yield from _compare(f"The {model._meta.verbose_name_plural} on {ladder}", stored, columns, right)


def _compare(title: str, rows: QuerySet, columns: Sequence[str], right: list) -> Iterator[str]:
    stored = rows.values_list(*columns)
    if len(stored) != len(right):
        yield f"{title}: {len(stored)} rows are stored, and a replay gives {len(right)}."
        return
    for have, want in zip(stored, right):
        if have != want and not all(map(_same, have, want)):
            yield f"{title}: {dict(zip(columns, have))} is stored, and a replay gives {dict(zip(columns, want))}."
            return


def _same(have: object, want: object) -> bool:
    """Floats may differ in their last digits if the ledger was written on another kind of machine."""
    return isclose(have, want, abs_tol=1e-7) if isinstance(have, float) and isinstance(want, float) else have == want
