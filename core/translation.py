"""Translating the text that comes from modules with no framework in them."""

from django.utils.functional import Promise
from django.utils.translation import gettext, gettext_lazy

from core.messages import Phrase, Refusal


def say(phrase: Phrase | Refusal) -> str:
    if isinstance(phrase, Refusal):
        phrase = phrase.phrase
    values = {name: say(value) if isinstance(value, Phrase) else value for name, value in phrase.values.items()}
    return gettext(phrase.text) % values


def choices(labels: dict[str, str]) -> list[tuple[str, Promise]]:
    return [(value, gettext_lazy(label)) for value, label in labels.items()]
