"""Which row of a sheet is its header, what each column holds, and which layout that makes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from core.messages import Refusal, gettext_noop
from core.names import name_key
from matches import records as r
from transfer.readers import cells
from transfer.readers.dates import parse_date

HEADER_WITHIN = 30
SAMPLE = 2000

ROLES = {
    "ignore": gettext_noop("Leave out"),
    "session": gettext_noop("Session number"),
    "played_at": gettext_noop("Date"),
    "time": gettext_noop("Time of day"),
    "game": gettext_noop("Game"),
    "player": gettext_noop("A player's name"),
    "score": gettext_noop("Score"),
    "place": gettext_noop("Place"),
    "outcome": gettext_noop("Win, draw or loss"),
    "results": gettext_noop("This player's results"),
    "winner": gettext_noop("The winner's name"),
    "finisher": gettext_noop("The next to finish"),
    "loser": gettext_noop("The loser's name"),
    "draw": gettext_noop("Was it a draw?"),
    "team": gettext_noop("Team"),
    "location": gettext_noop("Location"),
    "duration": gettext_noop("Duration"),
    "notes": gettext_noop("Notes"),
    "role": gettext_noop("Player, guest or bot"),
    "kind": gettext_noop("The session's kind"),
    "scoring": gettext_noop("The session's scoring"),
    "status": gettext_noop("Finished, unfinished or void"),
    "game_kind": gettext_noop("The game's kind"),
    "game_scoring": gettext_noop("The game's scoring"),
    "game_rated": gettext_noop("Is the game rated?"),
}
ROLES |= {name: field.label for name, field in r.FIELDS.items() if name not in ROLES}
LAYOUTS = {
    "players": gettext_noop("A row per player"),
    "columns": gettext_noop("A row per session, a column per player"),
    "seats": gettext_noop("A row per session, columns per seat"),
    "duels": gettext_noop("Winner and loser"),
}

_WORDS = {
    "session": "session|session id|session no|session number|match|match id|match no|match number|game id|game no|"
    "game number|play id|play|table|партия|номер партии|no партии|id партии|номер игры|no игры|сессия|матч|стол",
    "played_at": "played at|date|day|when|played|played on|date played|play date|game date|datetime|date time|"
    "timestamp|дата|день|когда|дата игры|дата партии|дата и время",
    "time": "time|start|start time|время|начало",
    "game": "game|game name|board game|boardgame|title|game title|game played|игра|название|название игры",
    "player": "player|name|player name|p|member|participant|who|nickname|игрок|имя|участник|имя игрока|ник|фио",
    "score": "score|scores|points|pts|vp|vps|victory points|final score|total score|total points|result|player score|"
    "p score|player points|place score|очки|счет|баллы|по|победные очки|результат|очки игрока",
    "place": "place|rank|position|pos|finish|placing|placement|player place|player rank|место|позиция",
    "outcome": "outcome|won|win|w l|win loss|is winner|исход|победа",
    "winner": "winner|winners|winner name|won by|победитель|победители|выиграл",
    "loser": "loser|losers|loser name|проигравший|проигравшие|проиграл",
    "draw": "draw|tie|ничья",
    "team": "team|player team|команда",
    "location": "location|venue|where|место проведения|где|локация",
    "duration": "duration|length|minutes|duration min|play time|длительность|продолжительность|минуты",
    "notes": "notes|note|comment|comments|remarks|заметки|комментарий|комментарии|примечание|примечания",
    "number": "id|no|nr|number|номер",
    "round": "round|раунд|тур",
    "total": "total|totals|sum|итого|итог|всего|сумма",
    "ignore": "average|avg|mean|players|player count|number of players|count|rounds|turns|year|month|week|"
    "weekday|season|margin|difference|diff|index|wins|games|rating|elo|winning margin|среднее|игроков|игроки|"
    "количество игроков|год|месяц|неделя|сезон|разница|побед|рейтинг",
}
_MEANING = {role.replace("_", " "): role for role in ("friendly", "game_kind", "game_scoring", "game_rated")} | {
    words: role for role, spellings in _WORDS.items() for words in spellings.split("|")
}
_ORDINALS = {
    word: str(number)
    for number, words in enumerate(
        ("first one первое", "second two второе", "third three третье", "fourth four четвертое", "fifth", "sixth"), 1
    )
    for word in words.split()
}
_SIDES = {
    **dict.fromkeys(("win", "winner", "winning", "победителя"), 1),
    **dict.fromkeys(("lose", "loser", "losing", "проигравшего"), 1000),
}


@dataclass
class Table:
    header_row: int  # Counted from 0.
    headers: list[str]
    roles: list[str]

    def having(self, *roles: str) -> list[int]:
        """The columns with one of these roles, in the order of the seats that their headers name."""
        found = [index for index, role in enumerate(self.roles) if role in roles]
        return sorted(found, key=self.seat_number) if all(map(self.seat_number, found)) else found

    def seat_number(self, index: int) -> int:
        return _meaning(self.headers[index])[1] or {"winner": 1, "loser": 1000}.get(self.roles[index], 0)

    @property
    def layout(self) -> str:
        """A key of LAYOUTS, or empty if the roles make none."""
        if players := self.having("player"):
            return "players" if len(players) == 1 else "seats"
        if self.having("results"):
            return "columns"
        if self.having("winner", "finisher") and len(self.having("winner", "finisher", "loser")) > 1:
            return "seats" if self.having("finisher") else "duels"
        return ""


@lru_cache(maxsize=5000)
def _meaning(header: str) -> tuple[str, int]:
    """What a header usually stands for, and the seat that it names (0 for none)."""
    text = re.sub(r"\(.*\)|['’]s\b", "", name_key(header[:100]).replace("ё", "е")).replace("#", " no ")
    text = re.sub(r"(?<=[0-9])(?:st|nd|rd|th|-?о?е|-?й)\b", " place ", text)
    words = [_ORDINALS.get(word, word) for word in re.findall(r"[0-9]+|[^\W\d_]+", text)]
    seat = next((int(word) for word in words if word.isdecimal()), 0)
    words = list(dict.fromkeys(word for word in words if not word.isdecimal()))
    role = _MEANING.get(" ".join(words), "")
    if not role and (sides := [_SIDES[word] for word in words if word in _SIDES]):
        role = _MEANING.get(" ".join(word for word in words if word not in _SIDES), "")
        return ("score", sides[0] + max(seat - 1, 0)) if role == "score" else ("", 0)
    if words == ["p"] and not seat:
        return "", 0  # Someone's initial.
    if role == "loser" and seat:
        seat += 999
    return (role, seat) if not seat or role in (*r.SEAT_FIELDS, "player", "winner", "loser") else ("", 0)


def is_total(text: str) -> bool:
    return name_key(text).rstrip(":") in (*_WORDS["total"].split("|"), "average", "среднее")


def known_headers(rows: list[list[str]]) -> int:
    return max((sum(bool(_meaning(cell)[0]) for cell in row if cell) for row in rows[:HEADER_WITHIN]), default=0)


def detect(rows: list[list[str]], assigned: Iterable[tuple[str, str]]) -> Table:
    given = {name_key(header): role for role, header in assigned}
    top = _header_row(rows[:HEADER_WITHIN], given)
    body = rows[top + 1 : top + SAMPLE]
    headers = rows[top] + [""] * (max(map(len, body), default=0) - len(rows[top]))
    values = [
        [row[index] for row in body if index < len(row) and row[index] not in cells.NOTHING and row[index] != header]
        for index, header in enumerate(headers)
    ]
    keys = [name_key(header) for header in headers]
    chosen = [given.get(f"#{index + 1}") or given.get(key, "") for index, key in enumerate(keys)]

    # A summary table may stand to the right of an empty column: stop at the first gap that has a layout to its left.
    gaps = [index for index, header in enumerate(headers) if not header and not values[index]]
    for width in [*gaps[:20], len(headers)]:
        table = Table(top, headers, _guess(headers[:width], values, chosen))
        beyond = [texts for texts in values[width:] if texts]
        more_players = table.layout == "columns" and beyond and all(map(_mostly_results, beyond))
        if table.layout and not more_players:
            break
    table.roles += [role or "ignore" for role in chosen[width:]]
    return table


def _header_row(rows: list[list[str]], given: dict[str, str]) -> int:
    def likeness(index: int) -> tuple[bool, int, int]:
        filled = [cell for cell in rows[index] if cell]
        known = {_meaning(cell) for cell in filled if _meaning(cell)[0]} | (given.keys() & map(name_key, filled))
        data = sum(cell[-1].isdigit() and bool(cells.is_result(cell) or parse_date(cell, "dmy")) for cell in filled)
        return len(filled) > 1, len(known) - 2 * data, len(filled)

    if not any(map(any, rows)):
        raise Refusal(gettext_noop("It is empty."))
    return max(range(len(rows)), key=likeness)


def _mostly_results(texts: list[str]) -> bool:
    return 2 * sum(map(cells.is_result, texts[:50])) >= len(texts[:50])


def _guess(headers: list[str], values: list[list[str]], chosen: list[str]) -> list[str]:
    """The role of each column: the chosen one, or what its header and its cells suggest."""
    meant = [_meaning(header) for header in headers]
    usual = [role for role, _ in meant]
    named = "player" in usual or "player" in chosen
    numbered = [text for (role, seat), texts in zip(meant, values) if role == "player" and seat for text in texts[:9]]
    roles = []
    for header, (role, seat), texts, choice in zip(headers, meant, values, chosen):
        if "game_scoring" in usual and header.casefold() in ROLES:
            role = header.casefold()  # Only in the site's own export do Role or Weight mean what they do here.
        elif role == "place" and seat and not named:
            role = "finisher"
        elif role == "place" and not _mostly_results(texts) and not any(map(cells.as_place, texts)):
            role = "location"
        elif role == "player" and seat and numbered and "score" not in usual and _mostly_results(numbered):
            role = ""  # Players called Player 1 and Player 2, with a column each.
        elif role == "game" and texts and all(map(cells.as_place, texts[:50])) and len(set(texts)) > 1:
            role = "session"
        elif role == "number":
            role = "session" if len(set(texts)) < len(texts) else "ignore"
        elif role == "round":
            role = "session" if "session" in usual else "ignore"
        elif role == "total":
            role = "score" if named and "score" not in usual else "ignore"
        elif role == "time" and "played_at" not in usual and texts and parse_date(texts[0], "dmy"):
            role = "played_at"
        elif role in ("time", "played_at") and texts and not any(_fits(role, text) for text in texts[:50]):
            role = "ignore" if role == "time" or usual.count(role) > 1 else role
        roles.append(choice or ("ignore" if role and role in chosen and not seat else role))

    for index in _player_columns(headers, values, roles):
        roles[index] = "results"
    return [role or "ignore" for role in roles]


def _player_columns(headers: list[str], values: list[list[str]], roles: list[str]) -> list[int]:
    """The unknown columns of results, if the sheet looks like one with a column per player."""
    if {"player", "finisher", "loser"} & set(roles) or ("score" in roles and "winner" not in roles):
        return []
    unknown = [index for index, role in enumerate(roles) if not role and headers[index]]
    if len(extremes := [index for index in unknown if headers[index].casefold() in ("min", "max")]) > 1:
        unknown = [index for index in unknown if index not in extremes]  # Without Min, Max is a player.
    numeric = [index for index in unknown if not values[index] or any(map(cells.is_result, values[index]))]
    if "played_at" not in roles:
        numeric = [index for index in numeric if not any(parse_date(t, "dmy") for t in values[index][:1] if t[7:])]
    # Beside unknown columns of words, which may hold the names, it takes a known game or people who sat out.
    sat_out = "played_at" in roles and len({len(values[index]) for index in numeric}) > 1
    likely = numeric == unknown or "game" in roles or sat_out
    return numeric if likely and len(numeric) + roles.count("results") > 1 else []


def _fits(role: str, text: str) -> bool:
    return bool(parse_date(f"2000-01-01 {text}" if role == "time" else text, "dmy"))
