"""Messages and numbers in the reader's language."""

from django.utils.formats import get_format
from django.utils.functional import Promise
from django.utils.translation import gettext, gettext_lazy

from core.figures import digits
from core.messages import Phrase, Refusal


def say(phrase: Phrase | Refusal) -> str:
    if isinstance(phrase, Refusal):
        phrase = phrase.phrase
    values = {name: say(value) if isinstance(value, Phrase) else value for name, value in phrase.values.items()}
    return gettext(phrase.text) % values


def choices(labels: dict[str, str]) -> list[tuple[str, Promise]]:
    return [(value, gettext_lazy(label)) for value, label in labels.items()]


def localized(text: str) -> str:
    return text.replace(".", get_format("DECIMAL_SEPARATOR"))


def number(value: float | None) -> str:
    """A score or a setting, with the decimals that it has."""
    return "" if value is None else localized(digits(value))


def tenths(value: float, sign: str = "") -> str:
    """One decimal, and never -0.0."""
    return localized(f"{round(value, 1) + 0.0:{sign}.1f}")


def signed(change: float) -> str:
    return tenths(change, "+")
