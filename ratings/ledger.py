"""Keeping the stored ratings equal to a replay from nothing.

A write only adds to its transaction's backlog, which is worked off just before the commit. So a reader finds the
ledger as it was before the write or as it is after it, and has nothing to ask or wait for.
"""

from collections.abc import Iterable
from operator import attrgetter
from typing import Any

from django.db.models import QuerySet

from core.moments import ALL_TIME, BEGINNING, END
from core.queries import chunks, delete_rows, insert_rows
from core.writes import before_commit, write_lock
from matches.models import Game, Session, each_record
from ratings import odds, queries
from ratings.details import CategoryRow, PickRow, details_of
from ratings.models import Category, Change, Pick, Result, Standing
from ratings.replay import STANDING, ChangeRow, ResultRow, results_of
from ratings.rulebook import Ladder, Rulebook

BATCH = 2000
CHANGES_AT_ONCE = 20_000
TABLES: dict[Any, tuple[str, ...]] = {
    Result: ResultRow._fields,
    Pick: PickRow._fields,
    Category: CategoryRow._fields,
}
"""The tables whose rows follow from one session alone, with their columns."""


class Backlog:
    """What a transaction has outdated. Marking too much, as a rolled-back savepoint does, only costs time."""

    def __init__(self) -> None:
        self.sessions: set[int] = set()
        self.ladders: set[Ladder] = set()  # To be replayed from their beginning.

    def run(self) -> None:
        book = Rulebook()
        stale = _refresh_results(book, sorted(self.sessions)) | dict.fromkeys(self.ladders, BEGINNING)
        for ladder, since in stale.items():
            _replay(book, ladder, since)
        if len(self.sessions) > BATCH:
            queries.recount_rows()


def mark(sessions: Iterable[int] = (), ladders: Iterable[Ladder] = ()) -> None:
    with before_commit(Backlog) as backlog:
        backlog.sessions.update(sessions)
        backlog.ladders.update(ladders)


def rebuild() -> None:
    """Throw the ledger away and work it out again."""
    with write_lock():
        for model in Change, Standing, *TABLES:
            delete_rows(QuerySet(model))
        odds.forget(BEGINNING)
        mark(Session.objects.values_list("pk", flat=True))


def fresh_rows(sessions: Iterable[int]) -> dict[Any, list[Any]]:
    """The rows of TABLES that these sessions should have, from the sessions themselves, in the order given."""
    records = dict(each_record(sessions))
    rules = {game.pk: game.rules for game in Game.objects.filter(pk__in={record.game for record in records.values()})}
    rows: dict[Any, list[Any]] = {model: [] for model in TABLES}
    for pk, record in records.items():
        rows[Result] += results_of(pk, record, rules[record.game])
        picks, categories = details_of(pk, record, rules[record.game])
        rows[Pick] += picks
        rows[Category] += categories
    return rows


def _refresh_results(book: Rulebook, sessions: list[int]) -> dict[Ladder, int]:
    """Rewrite these sessions' results. Returns the ladders affected, each with the moment to replay from."""
    stale: dict[Ladder, int] = {}
    for chunk in chunks(sessions, BATCH):
        old = set(map(ResultRow._make, Result.objects.filter(session__in=chunk).values_list(*ResultRow._fields)))
        fresh = fresh_rows(chunk)
        for model, columns in TABLES.items():
            if old:
                delete_rows(model.objects.filter(session__in=chunk))
            insert_rows(model, columns, fresh[model])
        differing = old.symmetric_difference(fresh[Result])
        for game, at in {(row.game, row.at) for row in differing if row.points is not None}:
            for ladder in book.ladders(game, at):
                stale[ladder] = min(at, stale.get(ladder, END))
    if stale:
        odds.forget(min(stale.values()))
    return stale


def _replay(book: Rulebook, ladder: Ladder, since: int) -> None:
    whole = book.seasons.get(ladder.season, range(0)) if ladder.season else ALL_TIME
    span = range(max(since, whole.start), whole.stop)
    if not (players := queries.players_since(ladder, since, span)):
        return
    latest = {row.player: row for row in queries.changes_before(ladder, (since, 0), players)}
    states = book.contenders(ladder, players, latest.values())
    queries.delete_ratings(ladder, players, since)
    changes = book.replay(ladder, states, queries.rated_results(ladder.game, span))
    for batch in chunks(changes, CHANGES_AT_ONCE):
        batch.sort(key=attrgetter("player"))  # As the table is, so that each of its pages is written once.
        insert_rows(Change, ChangeRow._fields, batch)
        latest |= {row.player: row for row in batch}
    insert_rows(Standing, STANDING, map(attrgetter(*STANDING), latest.values()))
