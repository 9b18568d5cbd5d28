"""Pages of plays from BoardGameGeek's XML API 2, saved as files."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml import ElementTree

from core.messages import Phrase, Refusal, gettext_noop
from core.names import name_key
from matches import records as r
from matches.fields import AND
from transfer.readers import cells, trackers
from transfer.readers.plays import Options, Play, Reading, Remark, check_count, told_apart

ANONYMOUS = ("", "anonymous player")
_DECLARATION = re.compile(r"<\?xml\s[^<>]*\?>")


class Page(NamedTuple):
    """A saved page, or several that were pasted into one file."""

    file: str
    roots: list[Element]


def parse(file: str, text: str) -> Page:
    try:
        roots = list(ElementTree.fromstring(f"<pages>{_DECLARATION.sub('', text)}</pages>"))
    except (ParseError, ValueError):
        raise Refusal(
            gettext_noop("It is not a whole page of BoardGameGeek plays. It may be a web page, or cut short.")
        ) from None
    for root in roots:
        if root.tag != "plays":
            raise Refusal(
                gettext_noop("It holds no plays. BoardGameGeek may have answered with an error: “%(text)s”"),
                text=" ".join(" ".join(root.itertext()).split())[:200] or root.get("message", root.tag)[:200],
            )
    check_count(sum(map(len, roots)))
    return Page(file, roots)


def read(reading: Reading, pages: list[Page], options: Options) -> None:
    people = People(reading, [seat for page in pages for root in page.roots for seat in root.iter("player")])
    histories: dict[str, list[tuple[str, int, Element]]] = defaultdict(list)  # Each page with its file and first row.
    for file, roots in pages:
        first = 1
        for root in roots:
            histories[_get(root, "username")].append((file, first, root))
            first += len(root.findall("play"))
    for history in histories.values():
        history.sort(key=lambda page: _get(page[2], "page").zfill(9))
        plays, expansions = [], []
        for reading.file, first, root in history:
            for row, entry in enumerate(root.findall("play"), first):
                with trackers.skipping(reading, row):
                    keys = (f"bgg:{_get(entry, 'id')[:50]}",) if _get(entry, "id") else ()
                    # A page that was fetched by game says of each play who logged it.
                    owner = _get(entry, "userid") or _get(root, "userid") or _get(root, "username")
                    record = _record(reading, row, entry, people, options)
                    plays.append(Play(reading.file, row, record, keys, source=f"bgg:{owner}" if owner else "bgg"))
                    if any(_get(each, "value") == "boardgameexpansion" for each in entry.iter("subtype")):
                        expansions.append(plays[-1])
        reading.add(_without_echoes(reading, plays, expansions), newest_first=True)
        found = len({_get(entry, "id") or entry for *_, root in history for entry in root.findall("play")})
        total = _get(history[0][2], "total")[:9]
        if total.isdecimal() and int(total) > found:
            text = gettext_noop("Pages are missing. Plays on BoardGameGeek: %(total)s. In these files: %(found)s.")
            reading.notices.append(reading.remark(0, text, total=total, found=found))


def _without_echoes(reading: Reading, plays: list[Play], expansions: list[Play]) -> list[Play]:
    """People log one game under its own name, and again under each expansion. Those become its expansions."""

    def table(play: Play) -> Hashable:
        return play.source, play.record.played_at, frozenset(play.record.players)

    if not expansions:
        return plays
    extras, echoes = set(map(id, expansions)), set()
    tables: dict[Hashable, list[tuple[Play, set[int]]]] = defaultdict(list)  # Each play with the games that it covers.
    for play in sorted(plays, key=lambda play: id(play) in extras):
        record, name = play.record, reading.titles[play.record.game].name
        for base, covered in tables[table(play)] if id(play) in extras else ():
            title = reading.titles[base.record.game].name
            if record.game not in covered and _agree(record, base.record, name_key(title) in name_key(name)):
                covered.add(record.game)
                echoes.add(id(play))
                if _results(record) > _results(base.record):
                    base.record.seats = record.seats
                trackers.add_expansions(base.record, name)
                trackers.add_notes(base.record, record.notes * (record.notes not in base.record.notes))
                text = gettext_noop("It logs the expansion “%(name)s” for a play of “%(game)s”, which counts once.")
                reading.skipped.append(Remark(play.file, play.row, Phrase(text, {"name": name, "game": title})))
                break
        else:
            tables[table(play)].append((play, {record.game}))
    return [play for play in plays if id(play) not in echoes]


def _agree(one: r.Record, other: r.Record, related: bool) -> bool:
    """The results are the same. Where the games' names are `related`, either play may tell less than the other."""
    mine, theirs = _results(one), _results(other)
    return mine == theirs or (related and (mine < theirs or mine > theirs))


def _results(record: r.Record) -> set[tuple[int | None, float | str]]:
    scores = {(seat.player, seat.score) for seat in record.seats if seat.score}
    return {*scores, *((seat.player, r.WIN) for seat in record.seats if seat.outcome == r.WIN)}


class People:
    """Who sat in each seat. A username is one person, whatever names stand beside it."""

    def __init__(self, reading: Reading, seats: list[Element]) -> None:
        self.reading = reading
        spellings: dict[str, Counter[str]] = {}
        for seat in seats:
            if user := _get(seat, "username"):
                name = _get(seat, "name")
                spellings.setdefault(name_key(user), Counter({user: 0}))[name] += name_key(name) not in ANONYMOUS
        usual = {user: names.most_common(1)[0][0] for user, names in sorted(spellings.items())}
        self.names = dict(zip(usual, told_apart(usual.values())))
        self.users: dict[str, set[str]] = {}
        for user, names in spellings.items():
            for name in {usual[user], *+names}:
                self.users.setdefault(name_key(name), set()).add(user)

    def at(self, seats: list[Element]) -> list[int | None]:
        """The people at one table, with None for an unnamed guest."""
        users = [name_key(_get(seat, "username")) for seat in seats]
        taken = {name_key(self.names[user]) for user in users if user}
        people: list[int | None] = []
        for seat, user in zip(seats, users):
            name = _get(seat, "name")
            namesakes = self.users.get(name_key(name), set())
            if not user and len(namesakes) == 1 and name_key(self.names[min(namesakes)]) not in taken:
                user = min(namesakes)
            if user:
                taken.add(name_key(self.names[user]))
                people.append(self.reading.person(self.names[user], f"bgg:{user}"))
            elif name_key(name) in ANONYMOUS:
                people.append(None)
            else:
                if namesakes or name_key(name) in taken:
                    name = told_apart([*dict.fromkeys([*map(name_key, self.names.values()), *taken]), name])[-1]
                taken.add(name_key(name))
                people.append(self.reading.person(name))
        return people


def _record(reading: Reading, row: int, entry: Element, people: People, options: Options) -> r.Record:
    item = next(entry.iter("item"), Element("item"))
    game = trackers.title_of(reading, _get(item, "name"), _get(item, "objectid"))
    listed = entry.findall("players/player")[: r.MAX_SEATS + 1]
    seats = []
    for seat, player in zip(listed, people.at(listed)):
        role, outcome = r.GUEST if player is None else r.PLAYER, r.WIN if _is(seat, "win") else r.LOSS
        values = {"player": player, "role": role, "outcome": outcome, "first": _get(seat, "startposition") == "1"}
        if colour := _get(seat, "color"):
            values["played_as"] = AND.join(trackers.names(colour))
        seats.append((r.build_seat(values), _get(seat, "score")))
    record = trackers.record_of(reading, game, _get(entry, "date"), seats, options)
    record.status = r.UNFINISHED if _is(entry, "incomplete") else r.FINISHED
    record.friendly = _is(entry, "nowinstats")
    comments = entry.findtext("comments", "").strip() if options.comments else ""
    trackers.describe(record, _get(entry, "location"), _get(entry, "length"), comments)
    if record.players and (quantity := _get(entry, "quantity")[:9]) not in ("", "0", "1"):
        text = gettext_noop("It is logged with the quantity %(number)s but has one result, so it counts once.")
        reading.notices.append(reading.remark(row, text, number=quantity))
    return record


def _get(element: Element, name: str) -> str:
    return element.get(name, "").strip()


def _is(element: Element, name: str) -> bool:
    return cells.flag(_get(element, name))
