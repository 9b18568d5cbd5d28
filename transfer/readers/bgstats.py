"""A BG Stats backup, or a .bgsplay file."""

import json
import re
from typing import Any

from core.messages import Refusal, gettext_noop
from matches import records as r
from matches.fields import AND
from matches.results import GameRules
from transfer.readers import cells, scoresheets, trackers
from transfer.readers.plays import Options, Play, Reading, check_count, told_apart

Entry = dict[str, Any]

LOWEST_WINS, NO_POINTS, COOPERATIVE, FIRST_UNKNOWN = 2, 3, (4, 5, 6), 7

_NPC = re.compile(r"""isNpc["']?\s*:\s*(?:1|true)""", re.IGNORECASE)
_KEPT = {
    *("games", "players", "plays", "locations", "id", "uuid", "name", "bggId", "metaData", "isAnonymous"),
    *("cooperative", "highestWins", "noPoints", "playDate", "gameRefId", "playerScores", "ignored", "usesTeams"),
    *("scoringSetting", "durationMin", "locationRefId", "comments", "expansionPlays"),
    *("playerRefId", "score", "winner", "rank", "team", "userInfo", "meRefId", "role", "startPlayer", "board"),
    *("scoresheet", "minPlayerCount", "maxPlayerCount", "minPlayTime", "maxPlayTime"),
}


def read(reading: Reading, text: str, options: Options) -> None:
    try:
        # Dropping the unused fields on the way halves the memory that a large backup takes.
        data = json.loads(text, object_pairs_hook=lambda pairs: {key: value for key, value in pairs if key in _KEPT})
    except (ValueError, RecursionError) as error:
        raise Refusal(
            gettext_noop("It is cut short or damaged near line %(line)s. Export it from BG Stats again."),
            line=getattr(error, "lineno", 1),
        ) from None
    if not isinstance(data, dict) or not {"plays", "games", "players"} <= data.keys():
        raise Refusal(gettext_noop("It is not a BG Stats backup: it needs lists of plays, games and players."))
    backup, entries = Backup(reading, data, options), _entries(data, "plays")
    check_count(len(entries))
    plays = []
    for row, entry in enumerate(entries, 1):
        with trackers.skipping(reading, row):
            plays.append(backup.play(row, entry))
        entry.clear()
    if rows := backup.unsummed:
        text = gettext_noop(
            "Plays whose score sheet does not add up, so that only the scores are kept: %(count)s (row %(rows)s)."
        )
        reading.note_rows(text, rows)
    reading.add(plays)


class Backup:
    def __init__(self, reading: Reading, data: Entry, options: Options) -> None:
        self.reading, self.options = reading, options
        self.games, self.players, self.locations = (
            {_text(entry, "id"): entry for entry in _entries(data, name)} for name in ("games", "players", "locations")
        )
        user = data["userInfo"] if isinstance(data.get("userInfo"), dict) else {}
        owner = _handle(self.players.get(_text(user, "meRefId"), {}))
        self.source = owner or f"bgstats {len(reading.plays)}"
        named = [key for key, player in self.players.items() if _text(player, "name") and _role(player) == r.PLAYER]
        named.sort(key=lambda key: (len(key), key))
        self.names = dict(zip(named, told_apart(_text(self.players[key], "name") for key in named)))
        self.seated: dict[str, tuple[int | None, str]] = {}
        self.titles: dict[str, int] = {}
        self.unsummed: list[int] = []  # The plays whose score sheets are left out.

    def play(self, row: int, entry: Entry) -> Play:
        if (title := self.titles.get(key := _text(entry, "gameRefId"))) is None:
            game = self.games.get(key, {})
            title = trackers.title_of(
                self.reading, _text(game, "name"), _text(game, "bggId"), _rules(game), **_facts(game)
            )
            self.titles[key] = title
        teams = _flag(entry, "usesTeams")
        listed = _entries(entry, "playerScores")
        seats = [(self._seat(seat, teams), _text(seat, "score")) for seat in listed]
        record = trackers.record_of(self.reading, title, _text(entry, "playDate"), seats, self.options)

        setting = _whole(entry, "scoringSetting")
        record.scoring = {LOWEST_WINS: r.LOWEST, NO_POINTS: r.OUTCOME}.get(setting, "")
        sides = {seat.team for seat in record.seats}
        if setting in COOPERATIVE or (len(seats) > 1 and len(sides) == 1 and all(sides)):
            record.kind = r.COOPERATIVE
        record.friendly = _flag(entry, "ignored") or setting >= FIRST_UNKNOWN
        if setting >= FIRST_UNKNOWN:
            text = gettext_noop("Its scoring setting (%(number)s) is unknown, so it counts as a friendly session.")
            self.reading.notices.append(self.reading.remark(row, text, number=setting))
        extras = (self.games.get(_text(extra, "gameRefId"), {}) for extra in _entries(entry, "expansionPlays"))
        trackers.add_expansions(record, *(_text(extra, "name") for extra in extras))
        record.variant = AND.join(trackers.names(_detail(entry, "board")))
        sheet = entry.get("scoresheet")
        if sheet and not scoresheets.add_parts(record, sheet, [seat.get("metaData") for seat in listed]):
            self.unsummed.append(row)
        trackers.describe(
            record,
            _text(self.locations.get(_text(entry, "locationRefId"), {}), "name"),
            _text(entry, "durationMin"),
            _text(entry, "comments") if self.options.comments else "",
        )
        ids = (("bgstats", _text(entry, "uuid").lower()[:50]), ("bgg", _whole(entry, "bggId")))
        keys = tuple(f"{site}:{value}" for site, value in ids if value)
        return Play(self.reading.file, row, record, keys, source=self.source)

    def _seat(self, entry: Entry, teams: bool) -> r.Seat:
        key = _text(entry, "playerRefId")
        if "metaData" in entry and _role(entry) == r.BOT:
            player, role = None, r.BOT
        else:
            player, role = self.seated.get(key) or self.seated.setdefault(key, self._person(key))
        place = (max(_whole(entry, "rank"), 0) or None) if entry.get("rank") else None
        outcome = r.WIN if _flag(entry, "winner") else r.LOSS
        team = _text(entry, "team")[: r.MAX_TEAM] if teams else ""
        seat = r.build_seat({"player": player, "role": role, "place": place, "outcome": outcome, "team": team})
        seat.first = _detail(entry, "startPlayer").casefold() in cells.YES if entry.get("startPlayer") else False
        seat.played_as = AND.join(trackers.names(_detail(entry, "role"))) if entry.get("role") else ""
        return seat

    def _person(self, key: str) -> tuple[int | None, str]:
        if (player := self.players.get(key)) is None:
            raise Refusal(gettext_noop("One of its players is missing from the file."))
        if key not in self.names:
            return None, r.BOT if _role(player) == r.BOT else r.GUEST
        return self.reading.person(self.names[key], _handle(player)), r.PLAYER


def _handle(player: Entry) -> str:
    uuid = _text(player, "uuid").lower()
    return uuid and f"bgstats:{uuid}"


def _rules(game: Entry) -> GameRules | None:
    if not game.keys() & {"cooperative", "highestWins", "noPoints"}:
        return None
    highest = game.get("highestWins") is None or _flag(game, "highestWins")
    scoring = r.OUTCOME if _flag(game, "noPoints") else r.HIGHEST if highest else r.LOWEST
    return GameRules(r.COOPERATIVE if _flag(game, "cooperative") else r.COMPETITIVE, scoring)


def _facts(game: Entry) -> dict[str, str]:
    """Of a range of times, the longer: “an hour” should not run over."""
    minutes = _detail(game, "maxPlayTime").lstrip("0") or _detail(game, "minPlayTime")
    return {
        "min_players": _detail(game, "minPlayerCount"),
        "max_players": _detail(game, "maxPlayerCount"),
        "minutes": minutes,
    }


def _role(entry: Entry) -> str:
    if "metaData" in entry and _NPC.search(str(entry["metaData"])):
        return r.BOT
    return r.GUEST if _flag(entry, "isAnonymous") else r.PLAYER


def _entries(entry: Entry, key: str) -> list[Entry]:
    found = entry.get(key) or []
    if not isinstance(found, list) or not all(isinstance(item, dict) for item in found):
        raise _misshapen(key)
    return found


def _text(entry: Entry, key: str) -> str:
    value = entry.get(key)
    if isinstance(value, str):
        return (value if value.isascii() else value.encode(errors="replace").decode()).strip()
    if value is None:
        return ""
    if isinstance(value, (int, float)):
        return str(value).removesuffix(".0")
    raise _misshapen(key)


def _detail(entry: Entry, key: str) -> str:
    """A play is not lost over one that is misshapen."""
    return "" if isinstance(entry.get(key), list | dict) else _text(entry, key)


def _whole(entry: Entry, key: str) -> int:
    try:
        return int(_text(entry, key)[:18] or 0)
    except ValueError:
        raise _misshapen(key) from None


def _flag(entry: Entry, key: str) -> bool:
    value = entry.get(key, False)
    return value if isinstance(value, bool) else cells.flag(_text(entry, key))


def _misshapen(key: str) -> Refusal:
    return Refusal(gettext_noop("“%(key)s” is not as BG Stats writes it."), key=key)
