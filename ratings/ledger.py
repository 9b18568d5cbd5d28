"""Keeping the stored ratings equal to a replay from nothing.

A write only leaves a mark, in its own transaction. `catch_up` works the marks off: after the commit, and again
before any read, so a crash in between costs nothing.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from operator import itemgetter

from django.db import connection, transaction
from django.dispatch import Signal

from core.moments import BEGINNING, END
from core.queries import chunks, id_list, query
from core.writes import insert_rows, roomy_cache, write_lock
from matches.models import games_of, records_of
from ratings.models import Change, Result, Standing
from ratings.queries import changes_before, each_rated_result, rated_players, states_of
from ratings.replay import CHANGE_COLUMNS, STATE_COLUMNS, ResultRow, Row, replay, results_of
from ratings.rulebook import Ladder, Rulebook

BATCH = 2000
CHANGES_AT_ONCE = 20_000
TABLES = ("ratings_change", "ratings_standing", "ratings_result", "ratings_stale", "ratings_pending")

results_changed = Signal()
"""Sent under the write lock when rated results have changed, with `since`, the earliest moment affected."""


def mark_sessions(ids: Iterable[int]) -> None:
    for chunk in chunks(ids, BATCH):
        query(f"INSERT INTO ratings_pending VALUES {', '.join(f'({pk:d})' for pk in chunk)} ON CONFLICT DO NOTHING")
    transaction.on_commit(catch_up, robust=True)


def mark_ladders(ladders: Iterable[Ladder]) -> None:
    """Have these ladders replayed from their beginning."""
    for ladder in ladders:
        query("INSERT INTO ratings_stale VALUES (%s) ON CONFLICT DO NOTHING", ladder.key)
    transaction.on_commit(catch_up, robust=True)


def catch_up() -> None:
    if not query("SELECT 1 FROM ratings_pending UNION ALL SELECT 1 FROM ratings_stale LIMIT 1"):
        return
    with write_lock(), roomy_cache():
        book = Rulebook()
        pending = sorted(pk for (pk,) in _take("ratings_pending", ["session"]))
        stale = _refresh_results(book, pending)
        stale |= {Ladder.of(key): BEGINNING for (key,) in _take("ratings_stale", ["ladder"])}
        for ladder, since in stale.items():
            _replay(book, ladder, since)
        if len(pending) > BATCH and connection.vendor == "postgresql":
            query("ANALYZE")  # Until it has counted the new rows, it plans queries as if there were none.


def rebuild() -> None:
    """Throw the ledger away and work it out again."""
    with write_lock():
        for table in TABLES:
            query(f"DELETE FROM {table}")
        query("INSERT INTO ratings_pending SELECT id FROM matches_session")
        results_changed.send(Result, since=BEGINNING)
        catch_up()


def fresh_results(sessions: Iterable[int]) -> dict[int, list[ResultRow]]:
    """The results that these sessions should have, from the sessions themselves."""
    records = records_of(sessions)
    games = games_of(record.game for record in records.values())
    return {pk: results_of(pk, record, games[record.game].rules) for pk, record in records.items()}


def _take(rows: str, columns: Iterable[str]) -> list[Row]:
    """Read some rows and delete them."""
    found = query(f"SELECT {', '.join(columns)} FROM {rows}")
    if found:
        query(f"DELETE FROM {rows}")
    return found


def _refresh_results(book: Rulebook, pending: list[int]) -> dict[Ladder, int]:
    """Rewrite the pending sessions' results. Returns the ladders affected, each with the moment to replay from."""
    stale: dict[Ladder, int] = {}
    for chunk in chunks(pending, BATCH):
        old, new = defaultdict(set), fresh_results(chunk)
        for row in _take(f"ratings_result WHERE session IN {id_list(chunk)}", ResultRow._fields):
            old[row[0]].add(ResultRow(*row))
        insert_rows(Result, ResultRow._fields, chain.from_iterable(new.values()))
        for session in chunk:
            differing = old[session].symmetric_difference(new.get(session, ()))
            for game, at in {(row.game, row.at) for row in differing if row.points is not None}:
                for ladder in book.ladders(game, at):
                    stale[ladder] = min(at, stale.get(ladder, END))
    if stale:
        results_changed.send(Result, since=min(stale.values()))
    return stale


def _replay(book: Rulebook, ladder: Ladder, since: int) -> None:
    whole = book.seasons.get(ladder.season, range(0)) if ladder.season else range(BEGINNING, END)
    span, here = range(max(since, whole.start), whole.stop), f"WHERE ladder = {ladder.key:d}"
    outdated = {player for (player,) in query(f"SELECT player FROM ratings_standing {here} AND at >= %s", since)}
    players = outdated | rated_players(ladder.game, span)
    latest = {row[1]: row for row in changes_before(ladder, (since, 0), players)}
    states = book.contenders(ladder, players, states_of(latest.values()))
    if outdated:
        query(f"DELETE FROM ratings_change {here} AND player IN {id_list(outdated)} AND at >= %s", since)
    changes = replay(book.system(ladder), states, each_rated_result(ladder.game, span), ladder.key)
    for batch in chunks(changes, CHANGES_AT_ONCE):
        batch.sort(key=itemgetter(1))  # By player, as the table is, so that each of its pages is written once.
        insert_rows(Change, CHANGE_COLUMNS, batch)
        latest.update(zip(map(itemgetter(1), batch), batch))
    query(f"DELETE FROM ratings_standing {here} AND player IN {id_list(players)}")
    insert_rows(Standing, STATE_COLUMNS, (row[: len(STATE_COLUMNS)] for row in latest.values()))
