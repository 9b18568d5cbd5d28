"""How numbers are rounded and written in any language."""

from decimal import Decimal
from math import floor


def whole(rating: float) -> int:
    """A rating as it is shown and ranked: halves round up."""
    return floor(rating + 0.5)


def digits(value: float) -> str:
    """All the digits that a number has, and no exponent: text that reads back as the same number."""
    return format(Decimal(repr(value + 0.0)).normalize(), "f")


def percent(share: float) -> str:
    """A chance or a rate. Only what is certain reads 0% or 100%."""
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{whole(100 * share)}%"
