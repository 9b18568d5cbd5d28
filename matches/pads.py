"""A game's score pad: its categories, one to a line, with a minus before those that subtract.

Rounds need no line. Their parts are labelled 1, 2, 3.
"""

import re
from collections.abc import Callable, Iterable
from typing import Any

from core.messages import Refusal, gettext_noop
from core.names import name_key, tidy
from matches import records as r
from matches.fields import Parts, Text

MAX_CATEGORIES = 40
RECENT_SEATS = 20
_ROUNDS = frozenset(str(number) for number in range(1, r.MAX_PARTS + 1))
_LINE = re.compile(r"([-−–+]?) ?(.*)")


def is_round(label: str) -> bool:
    return label in _ROUNDS


def categories(pad: str) -> list[tuple[str, bool]]:
    """Each label, and whether it subtracts."""
    lines = (_LINE.findall(tidy(line))[0] for line in pad.splitlines())
    return [(label, sign not in ("", "+")) for sign, label in lines if label]


def _written(rows: Iterable[tuple[str, bool]]) -> str:
    """A label that itself begins with a sign gets a plus."""
    return "\n".join(("-" if minus else "+" if _LINE.findall(label)[0][0] else "") + label for label, minus in rows)


class Pad(Text):
    def clean(self, value: str) -> str:
        return _written(categories(value))

    def check(self, value: str, path: str) -> None:
        _AS_PARTS.check(tuple((label, 0) for label in self.texts(value)), path)
        for label in filter(is_round, self.texts(value)):
            text = gettext_noop("“%(label)s” alone would be a round. Add a word to it, or use rounds.")
            raise Refusal(text, path, label=label)

    def texts(self, value: str) -> list[str]:
        return [label for label, _ in categories(value)]

    def reworded(self, value: str, change: Callable[[str], str]) -> str:
        rows: dict[str, tuple[str, bool]] = {}
        for label, minus in categories(value):
            rows.setdefault(name_key(new := change(label)), (new, minus))
        return _written(rows.values())


PAD = Pad(gettext_noop("Score pad categories"), r.MAX_LABEL)
_AS_PARTS = Parts("", r.MAX_LABEL, MAX_CATEGORIES)


def pad_of(records: Iterable[r.Record]) -> dict[str, Any]:
    """The `pad` and `pad_rounds` that the last few of these sessions to have parts were scored on, if any.

    A category subtracts if it has taken points away, and never given any.
    """
    if not (seats := [seat for record in records for seat in record.seats if seat.parts]):
        return {}
    parts = {part for seat in seats for part in seat.parts}
    subtracting = {label for label, points in parts if points < 0} - {label for label, points in parts if points > 0}
    labels = {name_key(label): label for label in r.labels_of(seats[-RECENT_SEATS:])}.values()
    rows = [(label, label in subtracting) for label in labels if not is_round(label)]
    return {"pad": _written(rows[:MAX_CATEGORIES]), "pad_rounds": len(rows) < len(labels)}
