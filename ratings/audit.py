"""Comparing the stored ratings with a replay from nothing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import isclose

from core.queries import chunks, query
from core.writes import write_lock
from ratings.ledger import BATCH, fresh_results
from ratings.replay import CHANGE_COLUMNS, STATE_COLUMNS, ResultRow, Row, replay
from ratings.rulebook import Ladder, Rulebook


def differences() -> list[str]:
    """One line for each table and ladder that is wrong. The replay reads sessions and settings, never the ledger."""
    with write_lock():
        return list(_differences())


def _differences() -> Iterator[str]:
    book, rated = Rulebook(), defaultdict(list)
    sessions = [pk for (pk,) in query("SELECT id FROM matches_session ORDER BY played_at, id")]
    results = []
    for chunk in chunks(sessions, BATCH):
        fresh = fresh_results(chunk)
        results += [row for pk in chunk for row in fresh[pk]]
    stored = query(f"SELECT {', '.join(ResultRow._fields)} FROM ratings_result ORDER BY at, session, seat")
    yield from _compare("Results", ResultRow._fields, stored, results)
    del stored

    for row in results:
        if row.points is not None:
            for ladder in book.ladders(row.game, row.at):
                rated[ladder].append(row)
    in_use = query("SELECT DISTINCT ladder FROM ratings_change UNION SELECT ladder FROM ratings_standing")
    for ladder in sorted({*rated, *(Ladder.of(key) for (key,) in in_use)}):
        states = book.contenders(ladder, {row.player for row in rated[ladder]}, {})
        changes = sorted(replay(book.system(ladder), states, rated[ladder], ladder.key), key=lambda row: row[1])
        standings = {row[1]: row[: len(STATE_COLUMNS)] for row in changes}.values()
        for table, columns, right in (("change", CHANGE_COLUMNS, changes), ("standing", STATE_COLUMNS, standings)):
            sql = f"SELECT {', '.join(columns)} FROM ratings_{table} WHERE ladder = %s ORDER BY player, at, session"
            yield from _compare(f"The {table}s on {ladder}", columns, query(sql, ladder.key), list(right))


def _compare(title: str, columns: Iterable[str], stored: list[Row], right: list) -> Iterator[str]:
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
