"""The kinds of value that a record can hold: how each is tidied, checked, and written as text."""

import json
import re
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from core.figures import digits
from core.messages import Refusal, gettext_noop
from core.names import check_text, name_key, tidy

MAX_SCORE = 1e12
MAX_LENGTH = 200
AND = "／"
"""Joins several values in one text, as BG Stats does. Nobody types it for a slash."""

MAX_JOINED = 20
_PAIRS = json.JSONDecoder(object_pairs_hook=tuple, parse_int=float)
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

    def typed(self, value: Any) -> str:
        """The same, as an input shows it."""
        return self.format(value)

    def describe(self, value: Any) -> str:
        """Text for people to read."""
        return self.format(value)


@dataclass(frozen=True)
class Text(Field):
    """Free text, kept as it is given. Anonymizing looks through it."""

    limit: int

    def check(self, value: Any, path: str) -> None:
        check_text(value, self.limit, path)

    def texts(self, value: Any) -> list[str]:
        """The separate texts in a value."""
        return [value]

    def reworded(self, value: Any, change: Callable[[str], str]) -> Any:
        """The value with each of its `texts` changed."""
        return change(value)

    def load(self, column: str) -> Any:
        return column

    def stored_as(self, text: str) -> str:
        """What a column contains if its value has this text."""
        return text


class Name(Text):
    """Text on one line, with single spaces."""

    def clean(self, value: str) -> str:
        return tidy(value)


class Joined(Name):
    """One name, or several with AND between them."""

    def clean(self, value: str) -> str:
        return self.reworded(value, tidy)

    def check(self, value: str, path: str) -> None:
        _check_texts(self.texts(value), self.limit, MAX_JOINED, path)

    def texts(self, value: str) -> list[str]:
        return value.split(AND)

    def reworded(self, value: str, change: Callable[[str], str]) -> str:
        return AND.join(_distinct(map(change, self.texts(value))))


@dataclass(frozen=True)
class Several(Text):
    """A tuple, whose column holds the JSON of `format`. `limit` is that of each text in it."""

    most: int

    def check(self, value: tuple, path: str) -> None:
        _check_texts(self.texts(value), self.limit, self.most, path)

    def format(self, value: tuple) -> str:
        return json.dumps(value, ensure_ascii=False)

    def load(self, column: str) -> tuple:
        return tuple(json.loads(column))

    def stored_as(self, text: str) -> str:
        return json.dumps(text, ensure_ascii=False)


class Names(Several):
    """Names in order. Typed, they stand one to a line."""

    def clean(self, value: tuple[str, ...]) -> tuple[str, ...]:
        return self.reworded(value, tidy)

    def parse(self, text: str) -> tuple[str, ...]:
        listed = _from_json(text) if text[:1] == "[" else None
        if isinstance(listed, list) and all(isinstance(name, str) for name in listed):
            return tuple(listed)
        return tuple(re.split(f"[\n{AND}]", text))

    def typed(self, value: tuple[str, ...]) -> str:
        return "\n".join(value)

    def describe(self, value: tuple[str, ...]) -> str:
        return ", ".join(value)

    def texts(self, value: tuple[str, ...]) -> list[str]:
        return list(value)

    def reworded(self, value: tuple[str, ...], change: Callable[[str], str]) -> tuple[str, ...]:
        return _distinct(map(change, value))


Breakdown = tuple[tuple[str, float], ...]
"""Labels with their points. Pairs, since PostgreSQL's JSON does not keep the order of an object's keys."""


class Parts(Several):
    """What a score is made of."""

    def clean(self, value: Breakdown) -> Breakdown:
        return tuple((sys.intern(tidy(label)), points) for label, points in value)

    def check(self, value: Breakdown, path: str) -> None:
        super().check(value, path)
        seen = set()
        for label, points in value:
            if not (key := name_key(label)):
                raise Refusal(gettext_noop("Each part of a score needs a name."), path)
            if key in seen:
                raise Refusal(gettext_noop("“%(label)s” is there twice."), path, label=label)
            seen.add(key)
            SCORE.check(points, path)

    def parse(self, text: str) -> Breakdown:
        pairs = _from_json(text)
        if not isinstance(pairs, tuple) or not all(type(points) in (float, str) for _, points in pairs):
            raise Refusal(gettext_noop('“%(text)s” is not like {"Birds": 31, "Eggs": 12}.'), text=text[:40])
        return typed_parts(pairs)

    def format(self, value: Breakdown) -> str:
        return json.dumps({label: plain_number(points) for label, points in value}, ensure_ascii=False)

    def load(self, column: str) -> Breakdown:
        return _PAIRS.decode(column)

    def describe(self, value: Breakdown) -> str:
        return ", ".join(f"{label}: {digits(points)}" for label, points in value)

    def texts(self, value: Breakdown) -> list[str]:
        return [label for label, _ in value]

    def reworded(self, value: Breakdown, change: Callable[[str], str]) -> Breakdown:
        """Parts that come to have one label are added up."""
        if (labels := list(map(change, self.texts(value)))) == self.texts(value):
            return value
        joined: dict[str, list[Any]] = {}
        for label, (_, points) in zip(labels, value):
            joined.setdefault(name_key(label), [label]).append(points)
        return tuple((label, total(points)) for label, *points in joined.values())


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
        return parse_whole(text)


class Points(Number):
    def check(self, value: float, path: str) -> None:
        if not self.low <= value <= self.high:
            raise Refusal(gettext_noop("A score must be a finite number of at most 12 digits."), path)


SCORE = Points(gettext_noop("Score"), -MAX_SCORE, MAX_SCORE)


def _check_texts(texts: list[str], limit: int, most: int, path: str) -> None:
    if len(texts) > most:
        raise Refusal(gettext_noop("These are too many. The most allowed: %(limit)s."), path, limit=most)
    for text in texts:
        check_text(text, limit, path)


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    first: dict[str, str] = {}
    for name in filter(None, names):
        first.setdefault(name_key(name), name)
    return tuple(first.values())


def _from_json(text: str) -> Any:
    try:
        return _PAIRS.decode(text)
    except (ValueError, RecursionError):
        return None


def plain_number(value: float) -> float:
    """For JSON: 31 instead of 31.0."""
    return int(value) if value % 1 == 0 else value


def total(points: Iterable[float]) -> float:
    """In decimals, so that 0.1 and 0.2 tie with 0.3."""
    return float(sum(int(each) if each % 1 == 0 else Decimal(repr(each)) for each in points))


def typed_parts(pairs: Iterable[tuple[str, float | str]], field: str = "") -> Breakdown:
    """Points may be sums as text. An empty one is no part."""
    parts = []
    for label, typed in pairs:
        try:
            points = parse_score(typed) if isinstance(typed, str) else typed
            SCORE.check(points or 0, field)
        except Refusal as refusal:
            raise Refusal("%(label)s: %(reason)s", field, label=label[:60], reason=refusal.phrase) from None
        if points is not None:
            parts.append((label, points))
    return tuple(parts)


def parse_whole(text: str) -> int:
    if not re.fullmatch("-?[0-9]{1,20}", text):
        raise Refusal(gettext_noop("“%(text)s” is not a whole number."), text=text[:40])
    return int(text)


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
    return total(float(number) * (-1) ** signs.count("-") for signs, number in _TERM.findall(plain))
