"""The kinds of value that a record can hold: how each is tidied, checked, and written as text."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from core.figures import digits
from core.messages import Refusal, gettext_noop
from core.names import check_text, tidy

MAX_SCORE = 1e12
MAX_LENGTH = 200
_NUMBER = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)"
_SUM = re.compile(rf"[-+ ]*{_NUMBER}(?: *[-+][-+ ]*{_NUMBER})*[+ ]*")
_TERM = re.compile(rf"([-+ ]*)({_NUMBER})")
_THOUSANDS = re.compile(r"(?<![0-9.,])[1-9][0-9]{0,2},[0-9]{3}(?![0-9])")
_SPELLINGS = str.maketrans({",": ".", "−": "-", "–": "-", "\u00a0": " "})


@dataclass(frozen=True)
class Field:
    """Its methods get only values other than the field's default, and only text that is not empty."""

    label: str

    def clean(self, value: Any) -> Any:
        return value

    def check(self, value: Any, path: str) -> None:
        """Raise a Refusal that names `path` if the value may not be stored."""

    def parse(self, text: str) -> Any:
        return text

    def format(self, value: Any) -> str:
        """Text that `parse` reads back."""
        return digits(value) if isinstance(value, float) else str(value)


@dataclass(frozen=True)
class Text(Field):
    """Free text, kept as it is given. Anonymizing looks through it."""

    limit: int

    def check(self, value: str, path: str) -> None:
        check_text(value, self.limit, path)


class Name(Text):
    """Text on one line, with single spaces."""

    def clean(self, value: str) -> str:
        return tidy(value)


@dataclass(frozen=True)
class Choice(Field):
    options: dict[str, str]  # The label of each value.

    def check(self, value: str, path: str) -> None:
        if value not in self.options:
            text = gettext_noop("“%(value)s” is not one of: %(options)s.")
            raise Refusal(text, path, value=value[:40], options=", ".join(self.options))


class Flag(Field):
    def parse(self, text: str) -> bool:
        return True

    def format(self, value: bool) -> str:
        return "yes"


@dataclass(frozen=True)
class Number(Field):
    low: float
    high: float

    def check(self, value: float, path: str) -> None:
        if not self.low <= value <= self.high:
            text = gettext_noop("%(value)s is not between %(low)s and %(high)s.")
            raise Refusal(text, path, value=value, low=self.low, high=self.high)

    def parse(self, text: str) -> float | None:
        return parse_score(text)


class Whole(Number):
    def parse(self, text: str) -> int:
        if not re.fullmatch("-?[0-9]{1,20}", text):
            raise Refusal(gettext_noop("“%(text)s” is not a whole number."), text=text[:40])
        return int(text)


class Points(Number):
    def check(self, value: float, path: str) -> None:
        if not self.low <= value <= self.high:
            raise Refusal(gettext_noop("A score must be a finite number of at most 12 digits."), path)


def parse_score(text: str, field: str = "") -> float | None:
    """The value of a typed score, such as `-3`, `21,7` or `12+7-3`, or None for an empty one."""
    text = text.strip()
    if not text:
        return None
    plain = text.translate(_SPELLINGS)
    if len(plain) > MAX_LENGTH or not _SUM.fullmatch(plain):
        raise Refusal(
            gettext_noop("“%(text)s” is not a score. Type a number, or a sum such as 12+7-3."), field, text=text[:40]
        )
    if _THOUSANDS.search(text):
        raise Refusal(
            gettext_noop("The comma in “%(text)s” could mark thousands or decimals. Leave it out, or use a point."),
            field,
            text=text[:40],
        )
    # Decimal, so that 0.1+0.2 ties with 0.3.
    return float(sum(Decimal(number) * (-1) ** signs.count("-") for signs, number in _TERM.findall(plain)))
