"""Dates and times as spreadsheets spell them."""

import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from core.messages import Refusal, gettext_noop

ORDERS = {
    "dmy": gettext_noop("Day first: 03/04 is 3 April"),
    "mdy": gettext_noop("Month first: 03/04 is March 4"),
    "ymd": gettext_noop("Year first: 24-03-04 is 4 March 2024"),
}

_NAMES = (
    "january february march april may june july august september october november december",
    "январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь",
    "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
)
MONTHS = {
    name[:length]: number for names in _NAMES for number, name in enumerate(names.split(), 1) for length in (3, 4, 9)
}
_WEEKDAY = re.compile(r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|пн|вт|ср|чт|пт|сб|вс)\b")
_FILLER = re.compile(r"(?<=[0-9])(?:st|nd|rd|th)\b|(?<=[0-9]) ?г(?:ода)?\b|\b(?:of|at)\b|[年月日]")
_CLOCK = re.compile(
    r"(?:^|[t ])([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}(?:\.[0-9]+)?))? ?(?:([ap])\.?m\.?)? ?(z|utc|[-+][0-9:]{2,8})?$"
)
_ISO = re.compile(r"20[0-9]{2}-[0-9]{2}-[0-9]{2} [0-9]{2}:[0-9]{2}:[0-9]{2}")
_TWO_DIGITS = re.compile(r"[0-9]{2}([-/]?)[0-9]{2}\1[0-9]{2}(?![0-9])")
_SERIAL = re.compile(r"[2-7][0-9]{4}(?:[.,][0-9]+)?")


def parse_date(text: str, order: str) -> date | datetime | None:
    """The day or moment that `text` spells if its day and month stand in `order`, or None."""
    if _ISO.fullmatch(text):  # By far the commonest, and quicker this way.
        with suppress(ValueError):
            return datetime.fromisoformat(text)
    text = unicodedata.normalize("NFKC", text[:80]).casefold().strip()
    text = re.sub(r"_([0-9]{2})[-:]([0-9]{2})[-:]([0-9]{2})$", r" \1:\2:\3", text)  # As in the name of a file.
    with suppress(ValueError, KeyError, OverflowError):
        if _SERIAL.fullmatch(text):
            days = float(text.replace(",", "."))
            moment = datetime.combine(date(1899, 12, 30), time()) + timedelta(seconds=round(days * 86400))
            return moment.date() if days.is_integer() else moment
        if clock := _CLOCK.search(text):
            return datetime.combine(_day(text[: clock.start()], order), _time(clock))
        return _day(text, order)
    return None


def require_date(text: str, order: str) -> date | datetime:
    if moment := parse_date(text, order):
        return moment
    if any(parse_date(text, other) for other in ("dmy", "mdy")):
        raise Refusal(gettext_noop("“%(text)s” has its day and month in another order than the rest."), text=text[:40])
    raise Refusal(gettext_noop("“%(text)s” is not a date. Write it like 2024-03-18."), text=text[:40])


def looks_like_date(text: str) -> bool:
    """Whatever its column. A plain number does not."""
    return len(text) > 5 and not text.replace(".", "", 1).isdecimal() and any(parse_date(text, each) for each in ORDERS)


def fitting_orders(texts: list[str]) -> list[str]:
    """The orders in which most of these are dates. `18.03.24` and `2/3/23` are never year first."""
    texts = [text for text in texts if not text[:4].isdigit() or _TWO_DIGITS.match(text)]
    days = {order: [day.toordinal() for text in texts if (day := parse_date(text, order))] for order in ORDERS}
    marks = {found[1] for text in texts if (found := _TWO_DIGITS.match(text))}
    most = max(len(days["dmy"]), len(days["mdy"]))
    spans = {order: max(own, default=0) - min(own, default=0) for order, own in days.items()}
    # With slashes, it takes the evidence that the year first brings the days closer together.
    closer = all(spans["ymd"] < spans[order] for order in ("dmy", "mdy") if len(days[order]) == most)
    if not (marks - {"/"} or (marks and (closer or len(days["ymd"]) > most))):
        del days["ymd"]
    best = max(map(len, days.values()))
    # A mistyped day, such as 31-04-24, must not be what puts the year first.
    needed = most if 2 * most > best else best
    return sorted((order for order in days if len(days[order]) >= needed), key=lambda order: -len(days[order]))


def first_ambiguous(texts: list[str], orders: list[str]) -> str:
    return next((text for text in texts if len({parse_date(text, order) for order in orders} - {None}) > 1), "")


def _day(text: str, order: str) -> date:
    if re.fullmatch(r"[0-9]{8}", text):
        text = f"{text[:4]}-{text[4:6]}-{text[6:]}"
    elif re.fullmatch(r"[0-9]{6}", text):
        text = f"{text[:2]}-{text[2:4]}-{text[4:]}"
    first, second, third = re.findall(r"[^-/., ]+", _FILLER.sub(" ", _WEEKDAY.sub("", text)))
    if first.isdigit() and (len(first) == 4 or order == "ymd"):
        year, month, day = first, second, third
    elif first.isalpha() or (order == "mdy" and second.isdigit()):
        month, day, year = first, second, third
    else:
        day, month, year = first, second, third
    number = int(year)
    if len(year) == 2:
        number += 1900 if number >= 70 else 2000
    if not 1900 <= number < 3000:
        raise ValueError(year)
    return date(number, int(month) if month.isdigit() else MONTHS[month], int(day))


def _time(clock: re.Match[str]) -> time:
    hour, minute, second, half, zone = clock.groups(default="")
    hours = int(hour) % 12 + 12 * (half == "p") if half and int(hour) <= 12 else int(hour)
    return time.fromisoformat(f"{hours:02}:{minute}:{second or '00'}{'Z' if zone.isalpha() else zone}")
