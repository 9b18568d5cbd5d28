"""Moments as whole microseconds since 1970: exact, and cheap to store and compare in bulk."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
BEGINNING, END = -(2**62), 2**62
ALL_TIME = range(BEGINNING, END)
FIRST_DAY, LAST_DAY = date(1900, 1, 1), date(2200, 1, 1)


MORNING = 5
"""An evening lasts until this hour of the next day."""


def moment(when: datetime) -> int:
    return (when - EPOCH) // timedelta(microseconds=1)


def when(at: int) -> datetime:
    return EPOCH + timedelta(microseconds=at)


def day_start(day: date, zone: tzinfo) -> int:
    return moment(datetime.combine(day, time(), zone))


def day_end(day: date, zone: tzinfo) -> int:
    """The first moment after the day."""
    return day_start(day + timedelta(days=1), zone)


def days_span(first: date | None, last: date | None, zone: tzinfo) -> range:
    """The moments from the start of one day to the end of another. None leaves that end open."""
    return range(day_start(first, zone) if first else BEGINNING, day_end(last, zone) if last else END)


def evening_of(at: int, zone: tzinfo) -> date:
    return (when(at).astimezone(zone) - timedelta(hours=MORNING)).date()


def evening_span(day: date, zone: tzinfo) -> range:
    start = datetime.combine(day, time(MORNING), zone)
    return range(moment(start), moment(start + timedelta(days=1)))
