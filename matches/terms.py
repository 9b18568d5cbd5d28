"""Each game's vocabulary: the factions, variants, expansions and categories that its sessions use.

Spellings that differ in case are one term, and a session is stored with the spelling that the game has already.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial

from django.db.models import QuerySet

from core.models import Alias
from core.names import name_key
from core.queries import chunks
from matches import records as r
from matches.models import Term, columns_of
from matches.pads import is_round

Use = tuple[int, str, str]
"""A game, a field and a name."""


def _uses(record: r.Record) -> set[Use]:
    return {
        (record.game, name, text)
        for name in r.TERM_FIELDS
        for holder in r.holders(record, name)
        if (value := getattr(holder, name))
        for text in r.TEXTS[name].texts(value)
    }


def adopt(records: Sequence[r.Record], follow_renames: bool = False) -> None:
    """Respell these records in place, and add their new terms. Hold the write lock.

    A file or an old version may be older than a rename, and follows it. What someone types today does not.
    """
    detailed = [record for record in records if _uses(record)]
    spellings, renamed, new = {}, {}, []
    for games in chunks({record.game for record in detailed}, 900):
        for term in Term.objects.filter(game__in=games).values_list("game", "field", "name", "digest", named=True):
            spellings[term.game, term.field, name_key(term.name)] = term.name
            renamed[term.game, term.field, term.digest] = term.name if follow_renames else ""

    @cache
    def spelled(game: int, field: str, name: str) -> str:
        if field == "parts" and is_round(name):
            return name
        key, digest = (game, field, name_key(name)), Alias.digest_of(name)
        if not (known := spellings.get(key) or renamed.get((game, field, digest))):
            new.append(Term(game_id=game, field=field, name=name, digest=digest))
        return spellings.setdefault(key, known or name)

    for record in detailed:
        for field in r.TERM_FIELDS:
            r.reword(record, field, partial(spelled, record.game, field))
    Term.objects.bulk_create(new)


def release(session: int, before: r.Record, after: r.Record | None) -> None:
    """Forget the terms that a session is giving up, unless another uses them. So a corrected typo is not offered."""
    _forget_unused(_uses(before) - (_uses(after) if after else set()), session)


def prune(games: Iterable[int]) -> None:
    """Forget the terms that none of these games' sessions use."""
    for some in chunks(games, 900):
        _forget_unused(set(Term.objects.filter(game__in=some).values_list("game", "field", "name")))


def _forget_unused(uses: set[Use], but: int = 0) -> None:
    for game, field, name in uses:
        if all(session == but for session in sessions_using(game, field, name)):
            Term.objects.filter(game=game, field=field, name=name).delete()


def hand_over(old: int, kept: int) -> None:
    """Once a merged game's sessions are respelled, give the kept game its earlier spellings too."""
    spellings = {(term.field, name_key(term.name)): term.name for term in Term.objects.filter(game=kept)}
    for term in Term.objects.filter(game=old):
        name = spellings.get((term.field, name_key(term.name)), term.name)
        Term.objects.get_or_create(game_id=kept, field=term.field, name=name, digest=term.digest)
        term.delete()


def sessions_using(game: int, field: str, name: str) -> Iterator[int]:
    """Their ids, once for each seat."""
    kind, rows = (
        r.TEXTS[field],
        columns_of(field, game).filter(**{f"{field}__contains": r.TEXTS[field].stored_as(name)}),
    )
    return (pk for pk, column in rows.iterator(20) if name in kind.texts(kind.load(column)))


def vocabulary(terms: QuerySet[Term]) -> dict[int, dict[str, list[str]]]:
    """The names by game and field, alphabetically."""
    found: dict[int, dict[str, list[str]]] = defaultdict(dict)
    for game, field, name in sorted(set(terms.values_list("game", "field", "name")), key=lambda row: row[2].casefold()):
        found[game].setdefault(field, []).append(name)
    return found
