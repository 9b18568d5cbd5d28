"""Which of the club's players and games the names in a file stand for."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Generic

from core.models import Alias
from core.names import check_name, name_key, near_matches, search_key, tidy
from core.roster import N
from transfer.readers.plays import Name, told_apart

MAX_COMPARISONS = 200_000


class Matching(Generic[N]):
    """Gives each name of a reading a row. A new row is unsaved, and has a negative id until `save`."""

    def __init__(self, model: type[N], named: Sequence[Name], chosen: Mapping[str, str]) -> None:
        self.model, self.named, self.chosen = model, named, chosen
        self.by_id: dict[int, N] = model.objects.in_bulk()
        self.by_key = {row.key: row for row in self.by_id.values()}
        self.aliases = dict(Alias.of(model).values_list("digest", "target"))
        self.used: dict[int, N] = {}  # By position in the reading.
        self.stored = set(self.by_id)

    def row(self, position: int) -> N:
        if position not in self.used:
            each = self.named[position]
            known = each.handle and each.key not in self.chosen and self._aliased(each.handle)
            self.used[position] = known or self._named(self.chosen.get(each.key, each.name))
        return self.used[position]

    def keep_apart(self, table: list[int]) -> None:
        """Of two people at one table, one may be known by a username as the player whose name the other has."""
        rows = [self.row(position) for position in table]
        if len({row.pk for row in rows}) == len(rows):
            return
        for position, row in zip(table, rows):
            each = self.named[position]
            twin = next((self.named[other] for other in table if other != position and self.row(other) is row), None)
            guessed = each.key not in self.chosen and not self._aliased(each.handle)
            if twin and guessed and self._aliased(twin.handle):
                self.used[position] = self._named(told_apart([each.name, each.name])[1])

    def new(self) -> list[N]:
        return list({row.pk: row for row in self.used.values() if row.pk not in self.stored}.values())

    def lookalikes(self) -> dict[int, str]:
        """For each new name that resembles a stored or an earlier one, that other name."""
        shelves: dict[tuple[str, str], list[str]] = defaultdict(list)
        for row in self.by_id.values():
            for shelf in _shelves(row.name) if row.pk in self.stored else ():
                shelves[shelf].append(row.name)
        found, budget = {}, MAX_COMPARISONS
        for row in self.new():
            others = {name for shelf in _shelves(row.name) for name in shelves[shelf]}
            if (budget := budget - len(others)) < 0:
                break
            if others and (near := near_matches(row.name, sorted(others))):
                found[row.pk] = near[0]
            for shelf in _shelves(row.name):
                shelves[shelf].append(row.name)
        return {position: found[row.pk] for position, row in self.used.items() if row.pk in found}

    def save(self, wanted: set[int]) -> tuple[dict[int, int], list[int]]:
        """Store the wanted new rows, and remember the matches. Returns each new row's real id, and the new aliases."""
        rows = [row for row in self.new() if row.pk in wanted]
        stand_ins = [row.pk for row in rows]
        for row in rows:
            row.pk = None
        self.by_id |= {row.pk: row for row in self.model.objects.bulk_create(rows)}
        aliases = {}
        for position, row in self.used.items():
            each = self.named[position]
            confirmed = each.key in self.chosen
            names = [each.name] * (confirmed and name_key(each.name) not in self.by_key) + [each.handle]
            for name in filter(None, names):
                digest = Alias.digest_of(name)
                if row.pk > 0 and self.aliases.get(digest) != row.pk:
                    model, hidden = str(self.model._meta.model_name), name == each.handle or digest in self.aliases
                    aliases[digest] = Alias(model=model, digest=digest, target=row.pk, imports_only=hidden)
        Alias.of(self.model).filter(digest__in=aliases.keys() & self.aliases.keys()).delete()
        saved = Alias.objects.bulk_create(aliases.values())
        return {old: row.pk for old, row in zip(stand_ins, rows)}, [alias.pk for alias in saved]

    def _aliased(self, name: str) -> N | None:
        return self.by_id.get(self.aliases.get(Alias.digest_of(name), 0))

    def _named(self, name: str) -> N:
        key = name_key(name)
        if row := self.by_key.get(key) or self._aliased(name):
            return row
        check_name(name)
        row = self.model(pk=-len(self.by_id) - 1, name=tidy(name), key=key, search=search_key(name))
        self.by_key[key] = self.by_id[row.pk] = row
        return row


def _shelves(name: str) -> Iterable[tuple[str, str]]:
    """Names are compared only if they share their digits and a start or an end, which keeps thousands quick."""
    key = search_key(name)
    digits = "".join(filter(str.isdigit, key))
    return (digits, f"{key[:2]}<"), (digits, f">{key[-2:]}")
