"""Finding where a text names a person: in any letter case, with or without accents, and in Russian's cases."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from core.names import search_key

# The scripts that put spaces between words. Among other letters, a name is found inside a run of them too.
_LETTER = "[a-zа-яіїєґα-ωłøđ]"
_PARTICLES = {"the", "and", "of", "de", "del", "der", "di", "da", "la", "le", "van", "von", "из"}
_RUSSIAN = re.compile("[а-я]+")
_CASES = "(?:[аяыиеую]|[ое][июм]|[ыи]м|ого|ому|ую|ая|ью)"
_ENDINGS = f"(?:{_CASES}|(?:ин|ов|ев){_CASES}?|[оь])?"


class Span(NamedTuple):
    start: int
    end: int
    likely: bool  # Rather than another person, another thing or a common word.


@cache
def _plain(letter: str) -> str:
    return search_key(letter)[:1] or " "


def _folded(text: str) -> str:
    """As a search compares it, with every character still in its position."""
    return "".join(map(_plain, text))


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", _folded(name))


def _forms(word: str) -> str:
    if not _RUSSIAN.fullmatch(word):
        return f"{re.escape(word)}s?"
    stem = re.sub("(?<=..)(?:[иыо]и|ая|[аяьио])$", "", word)
    shortened = re.sub("(?<=.)[ео](?=[вклц]$)", "ь?", stem)  # Павел has Павла, and Лев has Льва.
    return f"{word}|(?:{stem}|{shortened}){_ENDINGS}|{stem}и{_ENDINGS}"


def _pattern(choices: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(filter(None, choices), key=len, reverse=True)
    return re.compile(f"(?<!{_LETTER})(?:{'|'.join(longest_first) or '(?!)'})(?!{_LETTER})")


def _whole(name: str) -> str:
    return r"[\s._'’-]*".join(f"(?:{_forms(word)})" for word in _words(name)) or re.escape(_folded(name))


def _parts(name: str) -> list[str]:
    return [_forms(word) for word in _words(name) if len(word) > 1 and word not in _PARTICLES and not word.isdigit()]


class Finder:
    """`others` are the names of everybody and everything else in the club, which may look like this person's."""

    def __init__(self, name: str, former: set[str], others: Iterable[str]) -> None:
        names = [name, *former]
        self.any = _pattern([*map(_whole, names), *(part for each in names for part in _parts(each))])
        self.full = _pattern([_whole(name)] * (len(_words(name)) > 1))
        self.known = _pattern([*map(_whole, names), *_parts(name)])
        alike = [other for other in others if self.any.search(_folded(other))]
        self.others = _pattern(r"[\W_]+".join(map(re.escape, _words(other))) for other in alike)
        self.shared = _pattern(part for other in alike for part in _parts(other))

    def spans(self, text: str) -> list[Span]:
        """`text` is composed (NFC)."""
        folded, spans = _folded(text), []
        for match in self.any.finditer(folded):
            (start, end), found = match.span(), match[0]
            if any(other.start() <= start and end <= other.end() for other in self.others.finditer(folded)):
                likely = False
            elif self.full.fullmatch(found):
                likely = True
            elif text[end : end + 1] == " " and text[end + 1 : end + 2].isupper():  # The Dragon Inn.
                likely = bool(self.any.match(folded, end + 1))
            else:
                common_word = text[start].islower() and found.isalpha()
                likely = bool(self.known.fullmatch(found)) and not (common_word or self.shared.fullmatch(found))
            spans.append(Span(start, end, likely))
        return spans


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)
