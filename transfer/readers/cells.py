"""What one cell says: a score, a place, an outcome, a yes or a no."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from decimal import Decimal
from typing import Any

from core.messages import Refusal, gettext_noop
from core.names import tidy
from matches import records as r
from matches.fields import Choice, Field, Flag, parse_score, parse_whole
from transfer.readers.dates import looks_like_date

MARKS = {
    "point": gettext_noop("A point: 1,234 is over a thousand, and 1.234 is a little over 1"),
    "comma": gettext_noop("A comma: 1,234 is a little over 1, and 1.234 is over a thousand"),
}
NOTHING = frozenset(("", "-", "–", "—", "--", "---", "n/a", "N/A", "N/a", "NA", "#N/A", "dnp", "DNP", "н/д"))
DITTO = frozenset(('"', "''", "〃", "-//-"))
STRANGERS = frozenset(
    ("guest", "guests", "?", "??", "???", "unknown", "stranger", "anonymous", "random", "bye", "гость")
)
OUTCOME_WORDS = {
    **dict.fromkeys(("w", "win", "won", "winner", "victory", "победа", "выигрыш", "выиграл"), r.WIN),
    **dict.fromkeys(("d", "draw", "tie", "tied", "½", "ничья"), r.DRAW),
    **dict.fromkeys(("l", "loss", "lost", "lose", "loser", "defeat", "поражение", "проигрыш", "проиграл"), r.LOSS),
}
OUTCOME_NUMBERS = {1.0: r.WIN, 0.5: r.DRAW, 0.0: r.LOSS}
YES = frozenset(("yes", "y", "true", "1", "1.0", "x", "✓", "✔", "+", "да", "истина"))
NO = frozenset(("no", "n", "false", "0", "0.0", "нет", "ложь")) | NOTHING
FORMULA_START = re.compile(r"'*[-=+@\t\r]")
"""Text that a spreadsheet would run. Export puts an apostrophe before it, and `plain` takes that off again."""

_PLACE = re.compile(r"[=t#]?([1-9][0-9]{0,2})(?:[.,][05]0*)? ?[^0-9]{0,6}")
_MONEY = re.compile(r"[$€£¥₽₹]|(?<=[0-9]) ?(?:pts?|руб)\.?$")
_NUMBER = r"1/2|[0-9]*½|[0-9]+(?:[.,][0-9]+)?"
_PAIR = re.compile(rf"({_NUMBER}) ?[-–—:] ?({_NUMBER})")
_BETWEEN_NAMES = re.compile(r"[,;&+/>\n]| (?:and|и) ", re.IGNORECASE)
_EXPONENT = re.compile(r"[-+]?[0-9]+(?:[.,][0-9]+)?e[-+]?[0-9]{1,2}")
_EITHER = re.compile(r"(?<![0-9.,])[1-9][0-9]{0,2}[.,][0-9]{3}(?![0-9.,])")
_GROUPED = {
    mark: re.compile(rf"(?<![0-9.,])[1-9][0-9]{{0,2}}(?:[{signs} '’][0-9]{{3}})+(?![0-9])")
    for mark, signs in (("point", ","), ("comma", "."), ("", ""))
}
_SHOWS = {
    mark: re.compile(rf"[0-9]{other}[0-9]{{3}}[.,][0-9]|(?<![0-9.,])[0-9]+{own}(?:[0-9]{{1,2}}|[0-9]{{4,}})(?![0-9.,])")
    for mark, own, other in (("point", r"\.", ","), ("comma", ",", r"\."))
}


def plain(text: str) -> str:
    return text[1:] if text[:1] == "'" and FORMULA_START.match(text) else text


def score(text: str, mark: str = "") -> float | None:
    """A number or a sum. `mark` is a key of MARKS, or empty where it is not known."""
    if text in NOTHING:
        return None
    text = unicodedata.normalize("NFKC", text[:300]).removeprefix("=")
    if money := _MONEY.search(text):
        text = (text[: money.start()] + text[money.end() :]).strip()
    if text[:1] == "(" and text[-1:] == ")":  # An accountant's minus.
        text = f"-{text[1:-1]}"
    if _EXPONENT.fullmatch(text.lower()):
        text = format(Decimal(text.replace(",", ".")), "f")
    else:
        text = _GROUPED[mark].sub(lambda digits: re.sub(r"[^0-9]", "", digits[0]), text)
    return parse_score(text.replace(",", ".") if mark == "comma" else text)


def is_result(text: str) -> bool:
    try:
        return text.casefold() in OUTCOME_WORDS or score(text, "point") is not None
    except Refusal:
        return bool(re.fullmatch(r"[0-9][^0-9]{1,2}|-?[0-9.]+,[0-9]+", text))


def as_number(text: str) -> float | None:
    """For weighing a column, and not for storing: the decimal mark is guessed."""
    for mark in MARKS:
        with suppress(Refusal):
            return score(text, mark)
    return None


def says_no(text: str) -> bool:
    return text in NOTHING or text.casefold() in NO


def is_rule(row: Iterable[str]) -> bool:
    """An empty row, or a line of dashes."""
    return not any(cell.strip("-–—=_:*| ") for cell in row)


def is_outcome_word(text: str) -> bool:
    return text.casefold() in OUTCOME_WORDS


def is_name(text: str) -> bool:
    return any(map(str.isalpha, text)) and not (is_result(text) or looks_like_date(text))


def mostly(holds: Callable[[str], object], texts: list[str]) -> bool:
    return 2 * sum(bool(holds(text)) for text in texts[:50]) >= len(texts[:50])


def mostly_results(texts: list[str]) -> bool:
    return mostly(is_result, texts)


def names_in(text: str) -> list[str]:
    return [name for part in _BETWEEN_NAMES.split(text) if (name := part.strip())]


def pair(text: str) -> tuple[float, float] | None:
    """Two sides' results in one cell: `21-15`, `6:3` or `½-½`. Of several sets, as in `6-3 4-6 7-5`, those won.

    What follows in brackets is detail, such as the score at half time, unless it may be what settled a tie.
    """
    if len(text) > 100:
        return None
    bare = re.sub(r"\([^()]*\)", " ", text).replace(", ", " ")
    if not (found := _PAIR.findall(bare)) or _PAIR.sub("", bare).strip(" ;/"):
        return None
    sets = [[float(n.replace("1/2", "½").replace("½", ".5").replace(",", ".")) for n in both] for both in found]
    if len(sets) > 1:
        return float(sum(one > other for one, other in sets)), float(sum(one < other for one, other in sets))
    one, other = sets[0]
    return None if one == other and "(" in text else (one, other)


def has_unclear_mark(text: str) -> bool:
    return bool(_EITHER.search(text))


def shown_mark(texts: Iterable[str]) -> str:
    """The decimal mark that these numbers show, or empty if they show none or both."""
    shown = {mark for text in texts for mark, pattern in _SHOWS.items() if pattern.search(text[:300])}
    return shown.pop() if len(shown) == 1 else ""


def as_place(text: str) -> int | None:
    """The number in `3`, `3.0`, `3rd`, `=3` or `3f`. Two who share second and third as `2.5` are both second."""
    found = _PLACE.fullmatch(unicodedata.normalize("NFKC", text).casefold())
    return int(found[1]) if found else None


def place(text: str) -> int | None:
    if (number := as_place(text)) is None and text not in NOTHING:
        raise Refusal(gettext_noop("“%(text)s” is not a place. Write 1 for the winner, then 2, 3…"), text=text[:40])
    return number


def outcome(text: str) -> str:
    word = text.casefold()
    if text in NOTHING:
        return ""
    if word in ("0.5", "0,5", "1/2"):
        return r.DRAW
    if found := OUTCOME_WORDS.get(word, r.WIN if word in YES else r.LOSS if word in NO else ""):
        return found
    raise Refusal(gettext_noop("“%(text)s” is not a win, a draw or a loss."), text=text[:40])


def is_draw(text: str) -> bool:
    return OUTCOME_WORDS.get(text.casefold()) == r.DRAW or bool(re.fullmatch(r"(.{1,4})[-–:]\1", text))


def flag(text: str) -> bool:
    if text.casefold() not in YES | NO:
        raise Refusal(gettext_noop("“%(text)s” is neither yes nor no."), text=text[:40])
    return text.casefold() in YES


def choice(text: str, choices: Iterable[str], default: str = "") -> str:
    if text and text.casefold() not in choices:
        raise Refusal(
            gettext_noop("“%(text)s” is not one of: %(choices)s."), text=text[:40], choices=", ".join(choices)
        )
    return text.casefold() or default


def minutes(text: str) -> int | None:
    """A duration such as `90`, `90 min`, `1:30` or `1h 30m`."""
    text = text.casefold()
    if found := re.fullmatch(r"([0-9]{1,6})(?:\.0+)? ?(?:m|mins?|minutes|мин\.?|минут)?", text):
        return int(found[1]) or None
    if found := re.fullmatch(r"([0-9]{1,3}) ?(?::|h|hrs?|hours?|ч) ?([0-9]{1,2})? ?(?::[0-9]{2}|m|min|мин)?", text):
        return int(found[1]) * 60 + int(found[2] or 0) or None
    if text not in NOTHING:
        raise Refusal(gettext_noop("“%(text)s” is not a number of minutes."), text=text[:40])
    return None


def whole(text: str) -> int | None:
    """0 is unknown."""
    return None if text in NOTHING else parse_whole(text.removesuffix(".0")) or None


_LENIENT: dict[str, Callable[[str], Any]] = {
    "place": place,
    "outcome": outcome,
    "duration": minutes,
    "minutes": minutes,
    **dict.fromkeys(("min_players", "max_players", "bgg_id"), whole),
    "weight": score,
    "first": lambda text: number == 1 if (number := as_place(text)) else flag(text),  # It may hold the turn order.
    "location": lambda text: tidy(plain(text)),
}
"""The fields that sheets spell in more ways than the logging form takes."""


def values(texts: dict[str, str], fields: Mapping[str, Field] = r.FIELDS) -> dict[str, Any]:
    """What these cells say for the fields that they are named by. An empty one says nothing."""
    found = ((name, _value(name, fields[name], text)) for name, text in texts.items() if text)
    return {name: value for name, value in found if value not in (None, "")}


def _value(name: str, field: Field, text: str) -> Any:
    if name in _LENIENT:
        return _LENIENT[name](text)
    if isinstance(field, Choice):
        return choice(text, field.options)
    return flag(text) if isinstance(field, Flag) else field.parse(plain(text))
