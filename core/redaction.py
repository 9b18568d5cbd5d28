"""Going through every text that the club stores, to list a person's mentions or to take the chosen ones out."""

import hashlib
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import chain, count
from typing import Any

from django.db.models import QuerySet

from core.changelog import log, rewrite
from core.mentions import Finder, Span, composed
from core.models import Entry, Named
from core.names import name_key
from core.writes import LockedModel

BLANK = "…"
CONTEXT = 50


@dataclass
class Mention:
    """One place in one text, however many rows hold that text."""

    label: str  # What kind of text it is, untranslated.
    text: str
    span: Span
    sessions: set[int] = field(default_factory=set)

    @property
    def key(self) -> str:
        return hashlib.sha256(ascii((self.label, self.text, self.span)).encode()).hexdigest()[:16]

    @property
    def excerpt(self) -> tuple[str, str, str]:
        """What comes before, the mention, and what comes after."""
        text, (start, end, _likely) = self.text, self.span
        before = BLANK * (start > CONTEXT) + text[max(0, start - CONTEXT) : start]
        return before, text[start:end], text[end : end + CONTEXT] + BLANK * (len(text) > end + CONTEXT)


class Redaction:
    """Each app passes its texts through `revise`, and stores those that come back changed.

    With none `chosen`, no text changes, and so nothing is written.
    """

    def __init__(self, player: Any, finder: Finder, chosen: Collection[str] = ()) -> None:
        self.player, self.chosen = player, chosen
        self.spans = cache(finder.spans)  # The history repeats each session's texts.
        self.found: dict[str, Mention] = {}

    def mentions(self, text: str) -> bool:
        return bool(self.spans(composed(text)))

    def revise(self, label: str, text: str, session: int | None = None) -> str:
        revised = whole = composed(text)
        for span in reversed(self.spans(whole)):
            mention = Mention(label, whole, span)
            self.found.setdefault(mention.key, mention).sessions |= {session} if session else set()
            if mention.key in self.chosen:
                revised = revised[: span.start] + BLANK + revised[span.end :]
        return text if revised == whole else revised

    def revise_column(self, label: str, rows: QuerySet, name: str, piecewise: Callable | None = None) -> None:
        """One column of these rows, and the same in their entries in the change log.

        Where it holds several texts, `piecewise` takes its value and a function, which it applies to each.
        """
        subject, revise = str(rows.model._meta.model_name), partial(self.revise, label)
        revise = partial(piecewise, change=revise) if piecewise else revise
        for text in list(rows.values_list(name, flat=True).distinct()):
            if (revised := revise(text)) != text:
                for row in rows.filter(**{name: text}):
                    setattr(
                        row, name, _free_name(row, revised) if isinstance(row, Named) and name == "name" else revised
                    )
                    row.save(update_fields=[name])
                    if isinstance(row, LockedModel):  # It has a form, which is stale now.
                        log(None, subject, row.pk, "anonymized", after={name: getattr(row, name)})

        def revise_state(state: dict[str, Any]) -> None:
            if name in state:
                state[name] = revise(state[name])

        entries = Entry.objects.filter(subject=subject)
        rewrite(entries.exclude(subject="player", subject_id=self.player.pk), revise_state)


def _free_name(row: Named, name: str) -> str:
    row.add_alias(row.name)  # Results that wait on a phone, and later imports, still find it.
    return distinct(name, lambda each: type(row).objects.filter(key=name_key(each)).exists())


def distinct(text: str, taken: Callable[[str], bool]) -> str:
    """Two names that differed only in what was taken out must stay two."""
    return next(each for each in chain([text], (f"{text}{number}" for number in count(2))) if not taken(each))
