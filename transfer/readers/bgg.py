"""Pages of plays from BoardGameGeek's XML API 2, saved as files."""

from collections import Counter
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml import ElementTree

from core.messages import Refusal, gettext_noop
from core.names import name_key
from matches import records as r
from transfer.readers import cells, trackers
from transfer.readers.plays import Options, Play, Reading, check_count, told_apart

ANONYMOUS = ("", "anonymous player")


class Page(NamedTuple):
    file: str
    root: Element


def parse(file: str, text: str) -> Page:
    try:
        root = ElementTree.fromstring(text.lstrip())
    except (ParseError, ValueError):
        raise Refusal(
            gettext_noop("It is not a whole page of BoardGameGeek plays. It may be a web page, or cut short.")
        ) from None
    if root.tag != "plays":
        raise Refusal(
            gettext_noop("It holds no plays. BoardGameGeek may have answered with an error: “%(text)s”"),
            text=" ".join(" ".join(root.itertext()).split())[:200] or root.get("message", root.tag)[:200],
        )
    check_count(len(root))
    return Page(file, root)


def read(reading: Reading, pages: list[Page], options: Options) -> None:
    people = People(reading, [seat for page in pages for seat in page.root.iter("player")])
    owners: dict[str, list[Page]] = {}
    for page in sorted(pages, key=lambda page: _get(page.root, "page").zfill(9)):
        owners.setdefault(_get(page.root, "username"), []).append(page)
    for owner, own_pages in owners.items():
        plays = []
        for reading.file, root in own_pages:
            for row, entry in enumerate(root.findall("play"), 1):
                try:
                    if record := _record(reading, row, entry, people, options):
                        keys = (f"bgg:{_get(entry, 'id')[:50]}",) if _get(entry, "id") else ()
                        plays.append(Play(reading.file, row, record, keys, source=f"bgg {owner}"))
                except Refusal as refusal:
                    reading.refuse(row, refusal)
        reading.add(plays, newest_first=True)
        found = len({_get(entry, "id") or entry for page in own_pages for entry in page.root.findall("play")})
        total = _get(own_pages[0].root, "total")[:9]
        if total.isdecimal() and int(total) > found:
            text = gettext_noop("Pages are missing. Plays on BoardGameGeek: %(total)s. In these files: %(found)s.")
            reading.notices.append(reading.remark(0, text, total=total, found=found))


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


def _record(reading: Reading, row: int, entry: Element, people: People, options: Options) -> r.Record | None:
    item = entry.find("item")
    if item is None or not _get(item, "name"):
        raise Refusal(gettext_noop("Its game is missing from the file."))
    listed = entry.findall("players/player")[: r.MAX_SEATS + 1]
    seats = []
    for seat, player in zip(listed, people.at(listed)):
        role, outcome = r.GUEST if player is None else r.PLAYER, r.WIN if _is(seat, "win") else r.LOSS
        seats.append((r.build_seat({"player": player, "role": role, "outcome": outcome}), _get(seat, "score")))
    if record := trackers.record_of(
        reading, row, reading.title(_get(item, "name")), _get(entry, "date"), seats, options
    ):
        record.status = r.UNFINISHED if _is(entry, "incomplete") else r.FINISHED
        record.friendly = _is(entry, "nowinstats")
        comments = entry.findtext("comments", "").strip() if options.comments else ""
        trackers.describe(record, _get(entry, "location"), _get(entry, "length"), comments)
    return record


def _get(element: Element, name: str) -> str:
    return element.get(name, "").strip()


def _is(element: Element, name: str) -> bool:
    return cells.flag(_get(element, name))
