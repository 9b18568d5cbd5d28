"""When two spellings are one name, and when they only look alike."""

import difflib
import re
import unicodedata
from collections.abc import Iterable

from core.messages import Refusal, gettext_noop

MAX_NAME = 150
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\ufeff"))  # They come along when a name is pasted.
# PostgreSQL refuses NUL, spreadsheets refuse the other control characters, and UTF-8 has no lone surrogates.
_UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def is_storable(text: str) -> bool:
    return not _UNSTORABLE.search(text)


def storable(text: str) -> str:
    return _UNSTORABLE.sub(" ", text)


def check_text(text: str, limit: int, field: str = "") -> None:
    if len(text) > limit:
        raise Refusal(gettext_noop("This is too long. The most characters allowed: %(limit)s."), field, limit=limit)
    if not is_storable(text):
        raise Refusal(gettext_noop("This text holds a control character. Please remove it."), field)


def tidy(name: str) -> str:
    """A name as it is stored: composed, on one line, with single spaces."""
    return " ".join(unicodedata.normalize("NFC", name).translate(_INVISIBLE).split())


def name_key(name: str) -> str:
    """Equal for names that differ only in letter case, spacing or Unicode form."""
    return tidy(unicodedata.normalize("NFKC", name).casefold())


def search_key(name: str) -> str:
    """The key without its accents, so that `gabor` finds Gábor and `семен` finds Семён."""
    return "".join(c for c in unicodedata.normalize("NFD", name_key(name)) if not unicodedata.combining(c))


def near_matches(name: str, names: Iterable[str], typed: bool = False) -> list[str]:
    """Up to three of `names` that may be another spelling of `name`, likeliest first.

    In a `typed` name, one wrong letter is near even in a name of three or four.
    """
    by_key = {search_key(other): other for other in names}
    cutoff = {3: 0.66, 4: 0.75}.get(len(name) * typed, 0.8)
    return [by_key[key] for key in difflib.get_close_matches(search_key(name), by_key, cutoff=cutoff)]


def check_name(name: str, field: str = "name") -> None:
    if not name_key(name):
        raise Refusal(gettext_noop("A name is needed."), field)
    check_text(max(name, tidy(name), key=len), MAX_NAME, field)
