"""What plays logged in BG Stats and on BoardGameGeek have in common.

Their owner cannot mend such a file by hand, so a play that cannot be a session is listed and does not stop the rest.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any

from core.messages import Refusal, gettext_noop
from core.names import MAX_NAME, name_key, storable, tidy
from matches import records as r
from matches.facts import FACTS, check_facts
from matches.fields import AND, MAX_JOINED
from matches.results import GameRules
from transfer.readers import cells
from transfer.readers.dates import parse_date
from transfer.readers.plays import Options, Reading, check_seats, in_zone

_SCORELINE = re.compile(r"[0-9]{1,9}(?: ?[-–:] ?[0-9]{1,9})+")


@contextmanager
def skipping(reading: Reading, row: int) -> Iterator[None]:
    """List a refusal as the reason why this play is no session."""
    try:
        yield
    except Refusal as refusal:
        reading.skipped.append(reading.remark(row, refusal.phrase.text, **refusal.phrase.values))


def title_of(reading: Reading, name: str, bgg_id: str, rules: GameRules | None = None, **facts: str) -> int:
    """Games that share a name but not their id on BoardGameGeek are told apart by a suffix."""
    if not name:
        raise Refusal(gettext_noop("Its game is missing from the file."))
    handle = f"bgg:{bgg_id}" if bgg_id.strip("0") else ""
    positions = (reading.title(f"{name} ({number})" if number > 1 else name, rules) for number in count(1))
    position = next(each for each in positions if not handle or reading.titles[each].handle in ("", handle))
    if handle and not reading.titles[position].handle:
        reading.titles[position] = reading.titles[position]._replace(handle=handle)
    if position not in reading.facts:
        reading.facts[position] = _known(facts | {"bgg_id": bgg_id})
    return position


def _known(texts: dict[str, str]) -> dict[str, Any]:
    """0 is unknown, and so is what cannot be."""
    facts = {}
    for name, text in texts.items():
        with suppress(Refusal):
            check_facts({name: (value := FACTS[name].parse(text))})
            facts[name] = value
    if facts.get("min_players", 1) > facts.get("max_players", r.MAX_SEATS):
        del facts["max_players"]
    return facts


def names(*texts: str, most: int = MAX_JOINED) -> list[str]:
    """As many as can be stored of the names in these texts."""
    found = (tidy(storable(name))[:MAX_NAME].strip() for text in texts for name in text.split(AND))
    return list({name_key(name): name for name in found if name}.values())[:most]


def add_expansions(record: r.Record, *titles: str) -> None:
    record.expansions = tuple(names(*record.expansions, *titles, most=r.MAX_EXPANSIONS))


def record_of(reading: Reading, game: int, when: str, seats: list[tuple[r.Seat, str]], options: Options) -> r.Record:
    """A record from seats and their scores as typed."""
    check_seats(len(seats))
    players = [seat.player for seat, _ in seats if seat.player is not None]
    if len(set(players)) < len(players):
        name = reading.people[max(players, key=players.count)].name
        raise Refusal(gettext_noop("%(name)s is in this session twice."), name=name)
    moment = parse_date(when, "dmy") if when[:4].isdigit() else None  # Both write the year first.
    if not (moment := moment or parse_date(options.date, options.date_order or "dmy")):
        raise Refusal(gettext_noop("“%(text)s” is not a date. Write it like 2024-03-18."), text=when[:40])
    record = r.Record(game, in_zone(moment, options.zone), [seat for seat, _ in seats])
    texts = [text for _, text in seats]
    if (scores := _scores(texts)) is None:
        # Notes name nobody, so that anonymizing a player leaves no trace. The texts are in the order of the seats.
        record.notes = " / ".join(text[:80] or "–" for text in texts)
    for seat, score in zip(record.seats, scores or ()):
        seat.score = score
    return record


def _scores(texts: list[str]) -> list[float | None] | None:
    """Each seat's score, or None if the texts do not tell."""
    if all(text.isascii() and text.isdigit() and len(text) < 9 for text in texts):
        return [float(text) for text in texts]
    if len(texts) > 1 and any(texts) and all(_SCORELINE.fullmatch(text) for text in texts if text):
        lines = [[float(number) for number in re.findall("[0-9]+", text)] for text in texts]
        if len({tuple(sorted(line)) for line in lines if line}) == 1:  # The table's result, not a sum for each seat.
            own_first = all(lines) and {line[0] for line in lines} == set(lines[0])
            return [line[0] for line in lines] if own_first else None
    mark = cells.shown_mark(texts)
    try:
        return [cells.score(text, mark) for text in texts]
    except Refusal:
        return None


def describe(record: r.Record, location: str, minutes: str, *notes: str) -> None:
    record.location = " ".join(storable(location).split())[: r.MAX_LOCATION]
    if minutes.isdecimal() and len(minutes) < 9 and 0 < int(minutes) <= r.MAX_MINUTES:
        record.duration = int(minutes)
    add_notes(record, *notes)


def add_notes(record: r.Record, *notes: str) -> None:
    record.notes = storable("\n".join(filter(None, (record.notes, *notes))))[: r.MAX_NOTES].strip()
