"""Each game's vocabulary: the factions, variants, expansions and categories that its sessions use.

Spellings that differ in case are one term, and a session is stored with the spelling that the game has already.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, partial

from django.db.models import QuerySet

from core.models import Alias
from core.names import name_key
from core.queries import chunks
from matches import records as r
from matches.models import Game, Term, columns_of
from matches.pads import PAD, is_round
from players.anonymization import blanker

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


class Speller:
    """Gives a name as its game spells it.

    What comes `from_before`, out of a file or an old version, follows renames and leaves anonymized names out. What
    someone types today does neither, but nobody types a category: a form that was opened before its rename offered it.
    """

    def __init__(self, games: Collection[int], from_before: bool) -> None:
        self.spellings: dict[Use, str] = {}  # By the name's key.
        self.renamed: dict[Use, str] = {}  # By its digest.
        self.new: list[Term] = []
        self.blanked = blanker() if from_before else str
        self.spell = cache(self._spell)
        stored = Term.objects.order_by("pk").values_list("game", "field", "name", "digest")
        for game, field, name, digest in (row for some in chunks(games, 900) for row in stored.filter(game__in=some)):
            self.spellings[game, field, name_key(name)] = name
            if from_before or field == "parts":
                self.renamed[game, field, digest] = name
        padded = Game.objects.exclude(pad="").values_list("pk", "pad")
        for game, pad in (row for some in chunks(games, 900) for row in padded.filter(pk__in=some)):
            for label in PAD.texts(pad):
                self.renamed.pop((game, "parts", Alias.digest_of(label)), None)

    def respell(self, record: r.Record) -> None:
        for field in r.TERM_FIELDS:
            r.reword(record, field, partial(self.spell, record.game, field))

    def _spell(self, game: int, field: str, name: str) -> str:
        if field == "parts" and is_round(name):
            return name
        digest = Alias.digest_of(name)
        if not (known := self.spellings.get((game, field, name_key(name))) or self.renamed.get((game, field, digest))):
            name = self.blanked(name)
            known = self.spellings.setdefault((game, field, name_key(name)), name)
            self.new.append(Term(game_id=game, field=field, name=known, digest=digest))
        return known


def adopt(records: Sequence[r.Record], from_before: bool = False) -> None:
    """Respell these records in place, and add their new terms. Hold the write lock."""
    if detailed := [record for record in records if _uses(record)]:
        speller = Speller({record.game for record in detailed}, from_before)
        for record in detailed:
            speller.respell(record)
        Term.objects.bulk_create(speller.new)


def remember(game: int, field: str, name: str, digest: str) -> None:
    values = {"game_id": game, "field": field, "name": name, "digest": digest}
    if not Term.objects.filter(**values).exists():
        Term.objects.create(**values)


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
        remember(kept, term.field, name, term.digest)
        term.delete()


def sessions_using(game: int, field: str, name: str) -> Iterator[int]:
    """Their ids, once for each seat."""
    kind = r.TEXTS[field]
    rows = columns_of(field, game).filter(**{f"{field}__contains": kind.stored_as(name)})
    return (pk for pk, column in rows.iterator(20) if name in kind.texts(kind.load(column)))


def vocabulary(terms: QuerySet[Term]) -> dict[int, dict[str, list[str]]]:
    """The names by game and field, alphabetically."""
    found: dict[int, dict[str, list[str]]] = defaultdict(dict)
    for game, field, name in sorted(set(terms.values_list("game", "field", "name")), key=lambda row: row[2].casefold()):
        found[game].setdefault(field, []).append(name)
    return found
