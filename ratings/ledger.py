"""Keeping the stored ratings equal to a replay from nothing.

A write only adds to its transaction's backlog, which is worked off just before the commit. So a reader finds the
ledger as it was before the write or as it is after it, and has nothing to ask or wait for.
"""

from collections.abc import Iterable
from itertools import chain
from operator import attrgetter

from core.moments import ALL_TIME, BEGINNING, END
from core.queries import chunks, insert_rows
from core.writes import before_commit, write_lock
from matches.models import Game, Session, records_of
from ratings import odds, queries
from ratings.models import Change, Result, Standing
from ratings.replay import STANDING, ChangeRow, ResultRow, replay, results_of
from ratings.rulebook import Ladder, Rulebook

BATCH = 2000
CHANGES_AT_ONCE = 20_000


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
        for model in Change, Standing, Result:
            model.objects.all().delete()
        odds.forget(BEGINNING)
        mark(Session.objects.values_list("pk", flat=True))


def fresh_results(sessions: Iterable[int]) -> dict[int, list[ResultRow]]:
    """The results that these sessions should have, from the sessions themselves."""
    records = records_of(sessions)
    games = Game.objects.in_bulk({record.game for record in records.values()})
    return {pk: results_of(pk, record, games[record.game].rules) for pk, record in records.items()}


def _refresh_results(book: Rulebook, sessions: list[int]) -> dict[Ladder, int]:
    """Rewrite these sessions' results. Returns the ladders affected, each with the moment to replay from."""
    stale: dict[Ladder, int] = {}
    for chunk in chunks(sessions, BATCH):
        stored = Result.objects.filter(session__in=chunk)
        if old := set(map(ResultRow._make, stored.values_list(*ResultRow._fields))):
            stored.delete()
        new = list(chain.from_iterable(fresh_results(chunk).values()))
        insert_rows(Result, ResultRow._fields, new)
        for game, at in {(row.game, row.at) for row in old.symmetric_difference(new) if row.points is not None}:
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
    changes = replay(book.system(ladder), states, queries.rated_results(ladder.game, span), ladder.key)
    for batch in chunks(changes, CHANGES_AT_ONCE):
        batch.sort(key=attrgetter("player"))  # As the table is, so that each of its pages is written once.
        insert_rows(Change, ChangeRow._fields, batch)
        latest |= {row.player: row for row in batch}
    insert_rows(Standing, STANDING, map(attrgetter(*STANDING), latest.values()))
