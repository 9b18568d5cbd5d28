"""How numbers are shown, everywhere."""

from decimal import Decimal
from math import floor

from django.utils.formats import get_format

from core import figures


def whole(rating: float) -> int:
    """A rating as it is shown and ranked: halves round up."""
    return floor(rating + 0.5)


def digits(value: float) -> str:
    """All the digits that a number has, and no exponent: text that reads back as the same number."""
    return format(Decimal(repr(value + 0.0)).normalize(), "f")


def localized(text: str) -> str:
    return text.replace(".", get_format("DECIMAL_SEPARATOR"))


def tenths(value: float, sign: str = "") -> str:
    """One decimal, and never -0.0."""
    return localized(f"{round(value, 1) + 0.0:{sign}.1f}")


def signed(change: float) -> str:
    return tenths(change, "+")


def percent(share: float) -> str:
    """A chance or a rate. Only what is certain reads 0% or 100%."""
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{whole(100 * share)}%"


def number(value: float | None) -> str:
    """A score or a setting, with the decimals that it has."""
    return "" if value is None else figures.localized(figures.digits(value))
