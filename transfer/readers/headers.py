"""What a column's header says. It only suggests a role: the cells must bear that out."""

import re
from functools import lru_cache
from typing import NamedTuple

from core.names import name_key
from matches import records as r

WITHIN = 30
"""A header stands in one of this many first rows."""

LOSERS = 1000
"""The seat of the first loser, so that losers come after every winner."""

_TOTALS = "total|totals|sum|итого|итог|всего|сумма"
_WORDS = {
    "session": "session|session id|session no|session number|match|match id|match no|match number|game id|game no|"
    "game number|play id|play|партия|номер партии|no партии|id партии|номер игры|no игры|сессия|матч",
    "table": "table|table no|table number|стол",
    "played_at": "played at|date|day|when|played|played on|date played|play date|game date|match date|datetime|"
    "date time|timestamp|дата|день|когда|дата игры|дата партии|дата и время",
    "time": "time|start|start time|время|начало",
    "game": "game|game name|board game|boardgame|title|game title|game played|игра|название|название игры",
    "player": "player|name|player name|p|p name|member|participant|who|nickname|игрок|имя|участник|имя игрока|ник|фио",
    "players": "players|participants|names|игроки|участники",
    "score": "score|scores|points|pts|vp|vps|victory points|final score|total score|total points|result|player score|"
    "p score|player points|place score|team score|goals|очки|счет|баллы|по|победные очки|результат|очки игрока",
    "place": "place|rank|position|pos|finish|placing|placement|player place|player rank|место|позиция",
    "outcome": "outcome|won|win|w l|win loss|is winner|исход|победа",
    "winner": "winner|winners|winner name|won by|winning player|winning team|победитель|победители|выиграл",
    "loser": "loser|losers|loser name|losing player|losing team|проигравший|проигравшие|проиграл",
    "finisher": "runner up",
    "draw": "draw|tie|ничья",
    "team": "team|side|player team|команда",
    "location": "location|venue|where|место проведения|где|локация",
    "duration": "duration|length|minutes|duration min|play time|длительность|продолжительность|минуты",
    "notes": "notes|note|comment|comments|remarks|заметки|комментарий|комментарии|примечание|примечания",
    "number": "id|no|nr|number|номер",
    "round": "round|раунд|тур",
    "total": _TOTALS,
    "ignore": "average|avg|mean|player count|number of players|count|rounds|turns|year|month|week|"
    "weekday|season|margin|difference|diff|index|wins|games|rating|elo|winning margin|среднее|игроков|"
    "количество игроков|год|месяц|неделя|сезон|разница|побед|рейтинг",
}
_ROLES = {role.replace("_", " "): role for role in ("friendly", "game_kind", "game_scoring", "game_rated")} | {
    words: role for role, spellings in _WORDS.items() for words in spellings.split("|")
}
_ORDINALS = {
    word: str(number)
    for number, words in enumerate(
        ("first one первое", "second two второе", "third three третье", "fourth four четвертое", "fifth", "sixth"), 1
    )
    for word in words.split()
}
_RANKS = {
    **dict.fromkeys(("win", "winner", "winners", "winning", "победителя"), 1),
    **dict.fromkeys(("lose", "loser", "losers", "losing", "проигравшего"), LOSERS),
}
RIVAL = ("opponent", "opp", "versus", "vs", "against", "соперник", "соперника", "противник")
BLACK = ("black", "черные")
_SIDES = (*RIVAL, *BLACK, "white", "белые", "home", "away", "red", "blue", "left", "right", "challenger", "defender")

_SUMMARY_WORDS = """
    average avg mean median max min best worst high highest low lowest wins losses count played rank std stdev subtotal
    overall net balance среднее побед победы сыграно
"""
_THINGS = """
    age amount attendance attendees award bank beer bet bid blind board bonus box buy card cash change check chip city
    coin colour color corporation cost cumulative deck dealer delta difficulty draw drink edition end entry era event
    expansion extra faction fee final food frame gap gen generation goal gold hand hour house host id kill kitty last
    lead league leg level list loss map maximum middle minimum mins misc mode money moves net next num order other out
    payout penalty percent pizza pool pot previous price prize profit rake range rate ratio rebuy record rest role room
    row running scenario seat seconds seed seq set size snack speed spread stage stake step streak tie tiebreak tile tip
    top track trick turn type value variant version weather weight winnings
    handicap komi temperature
    банк бонус взнос карты колода лучший максимум минимум ход ходов ходы раундов штраф фракция поколение карта
"""
TOTALS = frozenset(_TOTALS.split("|"))
_SUMMARIES = {*TOTALS, *_SUMMARY_WORDS.split()}
_COMMON = _SUMMARIES | set(_THINGS.split())
_COMMON |= {word for words in _ROLES for word in words.split() if len(word) > 2 and word not in ("who", "ник")}


class Meaning(NamedTuple):
    role: str = ""
    seat: int = 0  # As in “Player 2” and “Score B”.
    side: str = ""  # A word that names a side, such as “white”. The role may then be unknown.
    ranked: bool = False  # The seat is one of finishing, as in “Winner's score”.


def spaced(header: str) -> str:
    """`AnnScore` and `Ann_Score` as `Ann Score`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", header[:100])


def words_of(header: str) -> list[str]:
    text = re.sub(r"\(.*\)|['’]s\b", "", name_key(spaced(header)).replace("ё", "е")).replace("#", " no ")
    text = re.sub(r"(?<=[0-9])(?:st|nd|rd|th|-?о?е|-?й)\b", " place ", text)
    return [_ORDINALS.get(word, word) for word in re.findall(r"[0-9]+|[^\W\d_]+", text)]


@lru_cache(maxsize=5000)
def meaning(header: str) -> Meaning:
    words = words_of(header)
    if len(words) > 1:
        words = [str("abcdef".index(word) + 1) if word in tuple("abcdef") else word for word in words]
    numbers = [int(word) for word in words if word.isdecimal()]
    of_team = len(numbers) == 2 and "team" in words[:-1] and words[words.index("team") + 1]
    if of_team and of_team.isdecimal():  # Team 2, player 1.
        return Meaning("player", int(of_team)) if {"player", "p"} & set(words) else Meaning()
    seat = next(iter(numbers), 0)
    words = list(dict.fromkeys(word for word in words if not word.isdecimal()))
    role = _ROLES.get(" ".join(words), "")
    if role == "finisher":
        return Meaning(role, 2)
    if side := next((word for word in words if word in _SIDES), ""):
        rest = " ".join(word for word in words if word != side)
        return Meaning(_ROLES.get(rest or "player", ""), side=side)
    if not role and (ranks := [_RANKS[word] for word in words if word in _RANKS]):
        role = _ROLES.get(" ".join(word for word in words if word not in _RANKS), "")
        return Meaning("score", ranks[0] + max(seat - 1, 0), ranked=True) if role == "score" else Meaning()
    if words == ["p"] and not seat:
        return Meaning()  # Someone's initial.
    if role == "loser" and seat:
        seat += LOSERS - 1
    return Meaning(role, seat) if not seat or role in (*r.SEAT_FIELDS, "player", "winner", "loser") else Meaning()


def owned(header: str) -> tuple[str, str]:
    """For “Ann's score”, “Ann (pts)” or “Place Ann”: the name and the role. Otherwise both are empty."""
    parts = re.split(r"(?:['’]s)?[ _():]+(?:- )?", header.strip(" )"))
    parts = parts if len(parts) > 1 else re.sub(r"(?<=[a-z])(?=[A-Z][a-z]+$)", " ", header).split()
    for size in (2, 1):
        for name, word in (parts[:-size], parts[-size:]), (parts[size:], parts[:size]):
            role, seat, *_ = meaning(" ".join(word))
            if name and not seat and role in ("score", "place", "outcome"):
                return " ".join(name), role
    return "", ""


def begins_with(header: str, name: str) -> bool:
    """As “Ann's faction” does with Ann."""
    return words_of(header)[: len(words_of(name))] == words_of(name)


def is_common(header: str) -> bool:
    """Whether it has a word or a sign that is more likely a thing's than a person's."""
    numbered = re.search("[0-9]", header) and meaning(header).role != "player"
    return bool(numbered or re.search("[%#?=/$€£]", header)) or any(
        {w, w.removesuffix("s")} & _COMMON for w in words_of(header)
    )


def is_summary(text: str) -> bool:
    """Such as Total, Average score or Games played."""
    words = words_of(text)
    known = all(word in _COMMON or word in ("grand", "of", "per", "dev") for word in words)
    return known and bool(_SUMMARIES.intersection(words))


def count_known(rows: list[list[str]]) -> int:
    return max((sum(bool(meaning(cell).role) for cell in row if cell) for row in rows[:WITHIN]), default=0)
