"""Which of the club's players and games the names in a file stand for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Generic

from core.models import Alias
from core.names import check_name, name_key, near_matches, search_key, tidy
from core.roster import N
from matches.models import Game
from transfer.readers.plays import Name, digest, told_apart

MAX_COMPARISONS = 200_000
ONESELF = {"me", "myself", "i", "я", "moi", "ich", "yo", "eu", "io", "ik"}
"""What people call themselves in their own logs."""
_SUFFIXED = re.compile(r"(.+) \([0-9]+\)")


class Matching(Generic[N]):
    """Gives each name of a reading a row. A new row is unsaved, and has a negative id until `save`."""

    def __init__(self, model: type[N], named: Sequence[Name], chosen: Mapping[str, str]) -> None:
        self.model, self.named = model, named
        self.by_id: dict[int, N] = model.objects.in_bulk()
        self.by_key = {row.key: row for row in self.by_id.values()}
        self.aliases = dict(Alias.of(model).values_list("digest", "target"))
        self.used: dict[int, N] = {}  # By position in the reading.
        self.stored = set(self.by_id)
        self.wanted: set[int] = set()  # The rows that the import will refer to.
        self.doubts: set[int] = set()  # The positions whose row is a guess, which the person must confirm.
        self.identified = set(Alias.of(model).filter(imports_only=True).values_list("target", flat=True))
        # The command line knows people by their names only.
        by_name = {each.key: chosen.get(digest(each.name), "") for each in named if not self._aliased(each.handle)}
        self.chosen = {key: name for key, name in by_name.items() if name} | dict(chosen)

    def row(self, position: int) -> N:
        if position not in self.used:
            self.used[position] = self._find(position)
        return self.used[position]

    def stored_id(self, position: int) -> int:
        """The id of the row that the club has for a name that it has imported before, or 0."""
        each = self.named[position]
        name = self.chosen.get(each.key) or each.name
        row = (each.handle and self._aliased(each.handle)) or self.by_key.get(name_key(name)) or self._aliased(name)
        return row.pk if row and row.pk in self.stored else 0

    def _find(self, position: int) -> N:
        each = self.named[position]
        chosen = self.chosen.get(each.key)
        if not each.handle:
            return self._named(chosen or each.name)
        if not chosen and (known := self._aliased(each.handle)):
            return known
        if self.model is Game:
            if not chosen and self._aliased(_taken(each)):
                names = [*(other.name for other in self.named), *self.by_key, each.name]
                chosen = told_apart([*dict.fromkeys(map(name_key, names)), each.name])[-1]
            return self._named(chosen or each.name)
        row = self._named(chosen or each.name)
        key = name_key(chosen or each.name)
        # A nickname in one person's log, such as Me or Mum, may mean somebody else in another's.
        if row.pk in self.identified and (key in ONESELF or (key != row.key and not getattr(row, "anonymized", False))):
            if not chosen:
                self.doubts.add(position)
            elif key == name_key(each.name) != row.key:
                row = self._add(chosen)
        if key in ONESELF:
            self.identified.add(row.pk)
        return row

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
        return list(
            {row.pk: row for row in self.used.values() if row.pk in self.wanted and row.pk not in self.stored}.values()
        )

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
            if namesake := self.by_key.get(name_key(match[1])) if (match := _SUFFIXED.fullmatch(row.name)) else None:
                found[row.pk] = namesake.name
            elif others and (near := near_matches(row.name, sorted(others))):
                found[row.pk] = near[0]
            for shelf in _shelves(row.name):
                shelves[shelf].append(row.name)
        return {position: found[row.pk] for position, row in self.used.items() if row.pk in found}

    def save(self) -> tuple[dict[int, int], list[int]]:
        """Store the wanted new rows, and remember the matches. Returns each new row's real id, and the new aliases."""
        rows = self.new()
        stand_ins = [row.pk for row in rows]
        for row in rows:
            row.pk = None
        self.by_id |= {row.pk: row for row in self.model.objects.bulk_create(rows)}
        self.wanted |= {row.pk for row in rows}
        aliases = {}
        for position, row in self.used.items():
            each = self.named[position]
            confirmed = each.key in self.chosen and name_key(each.name) not in self.by_key
            taken = self.model is Game and each.handle and not self._aliased(_taken(each))
            for name in filter(None, (each.name * confirmed, each.handle, _taken(each) if taken else "")):
                key = Alias.digest_of(name)
                if row.pk > 0 and self.aliases.get(key) != row.pk:
                    model, hidden = str(self.model._meta.model_name), name != each.name or key in self.aliases
                    aliases[key] = Alias(model=model, digest=key, target=row.pk, imports_only=hidden)
        Alias.of(self.model).filter(digest__in=aliases.keys() & self.aliases.keys()).delete()
        saved = Alias.objects.bulk_create(aliases.values())
        return {old: row.pk for old, row in zip(stand_ins, rows)}, [alias.pk for alias in saved]

    def _aliased(self, name: str) -> N | None:
        return self.by_id.get(self.aliases.get(Alias.digest_of(name), 0))

    def _named(self, name: str) -> N:
        return self.by_key.get(name_key(name)) or self._aliased(name) or self._add(name)

    def _add(self, name: str) -> N:
        check_name(name)
        key = name_key(name)
        row = self.model(pk=-len(self.by_id) - 1, name=tidy(name), key=key, search=search_key(name))
        self.by_key[key] = self.by_id[row.pk] = row
        return row


def _taken(title: Name) -> str:
    """An alias that says that this title has come with an id, so that it is another game under another id."""
    return f"bgg-title:{title.name}"


def _shelves(name: str) -> Iterable[tuple[str, str]]:
    """Names are compared only if they share their digits and a start or an end, which keeps thousands quick."""
    key = search_key(name)
    digits = "".join(filter(str.isdigit, key))
    return (digits, f"{key[:2]}<"), (digits, f">{key[-2:]}")
