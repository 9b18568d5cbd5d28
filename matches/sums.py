"""Scores as people type them: `47`, `-3`, `21,7`, `12+7-3`."""

import re
from decimal import Decimal

from core.messages import Refusal, gettext_noop

MAX_SCORE = 1e12
MAX_LENGTH = 200

_NUMBER = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)"
_SUM = re.compile(rf"[-+ ]*{_NUMBER}(?: *[-+][-+ ]*{_NUMBER})*[+ ]*")
_TERM = re.compile(rf"([-+ ]*)({_NUMBER})")
_THOUSANDS = re.compile(r"(?<![0-9.,])[1-9][0-9]{0,2},[0-9]{3}(?![0-9])")
_SPELLINGS = str.maketrans({",": ".", "−": "-", "–": "-", "\u00a0": " "})


def parse_score(text: str, field: str = "") -> float | None:
    """The value of a typed score, or None for an empty one. A comma is a decimal mark."""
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
