"""The plan of a sheet: its header row, a role for each column, and the layout that those make."""

from dataclasses import dataclass, field
from hashlib import blake2b

from core.messages import Phrase, gettext_noop
from matches import records as r
from matches.facts import FACTS

Rows = list[list[str]]

ROLES = {
    "ignore": gettext_noop("Leave out"),
    "played_at": gettext_noop("Date"),
    "game": gettext_noop("Game"),
    "results": gettext_noop("This player's results"),
    "player": gettext_noop("A player's name"),
    "score": gettext_noop("Score"),
    "place": gettext_noop("Place"),
    "outcome": gettext_noop("Win, draw or loss"),
    "result": gettext_noop("The first side's result"),
    "winner": gettext_noop("The winner's name"),
    "finisher": gettext_noop("The next to finish"),
    "loser": gettext_noop("The loser's name"),
    "winner_score": gettext_noop("The winner's score"),
    "loser_score": gettext_noop("The loser's score"),
    "draw": gettext_noop("Was it a draw?"),
    "session": gettext_noop("Session number"),
    "table": gettext_noop("Table number"),
    "time": gettext_noop("Time of day"),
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
ROLES |= {name: each.label for name, each in r.FIELDS.items() if name not in ROLES}
FACT_ROLES = {"game_weight" if name == "weight" else name: name for name in FACTS}
"""The role of each fact of a game. `weight` is the session's."""

ROLES |= {role: FACTS[name].label for role, name in FACT_ROLES.items()} | {"brought_by": gettext_noop("Brought by")}
OF_A_SIDE = ("player", *r.SEAT_FIELDS)
"""These roles can name their side, as in `score:2`."""

LAYOUTS = {
    "players": gettext_noop("A row per player"),
    "columns": gettext_noop("A row per session, a column per player"),
    "seats": gettext_noop("A row per session, columns per seat"),
    "duels": gettext_noop("Winner and loser"),
    "lists": gettext_noop("A row per session, all its names in one cell"),
}


def is_role(text: str) -> bool:
    role, colon, side = text.partition(":")
    return role in OF_A_SIDE and side.isascii() and side.isdecimal() and int(side[:9]) > 0 if colon else role in ROLES


@dataclass
class Column:
    index: int
    header: str
    key: str  # What an option calls it: its header, or `#3` where that is empty or not its alone.
    texts: list[str]  # Those of its first cells that hold something.
    role: str = ""
    seat: int = 0
    owner: str = ""  # The player whose results it holds, where its header names one.
    chosen: bool = False  # By the person, and not proposed.
    doubt: Phrase | None = None  # Why the proposal must be confirmed.

    @property
    def label(self) -> str:
        return self.header or self.key

    def question(self, text: str) -> None:
        if not self.chosen:
            self.doubt = Phrase(text, {"header": self.label})


def having(columns: list[Column], *roles: str) -> list[Column]:
    """The columns with one of these roles, in the order of their seats if all have one."""
    found = [column for column in columns if column.role in roles]
    return sorted(found, key=lambda column: column.seat) if all(column.seat for column in found) else found


@dataclass
class Table:
    file: str
    rows: Rows
    header_row: int  # Counted from 0, and -1 for none. Of two header rows, the lower.
    columns: list[Column]
    lists: bool = False  # Whether the names in a cell are separate players.
    left_out: dict[int, str] = field(default_factory=dict)  # By number, the rows that are plainly no play, and why.
    fixed: dict[int, str] = field(default_factory=dict)  # By number, the keys that corrected rows had in the file.

    @property
    def headers(self) -> list[str]:
        return [column.header for column in self.columns]

    def having(self, *roles: str) -> list[Column]:
        return having(self.columns, *roles)

    @property
    def layout(self) -> str:
        """A key of LAYOUTS, or empty if the roles make none."""
        if players := self.having("player"):
            return "seats" if len(players) > 1 else "lists" if self.lists else "players"
        if self.having("results"):
            return "columns"
        if self.having("winner", "finisher") and len(self.having("winner", "finisher", "loser")) > 1:
            return "seats" if self.having("finisher") else "duels"
        return ""

    def key_of(self, number: int) -> str:
        return self.fixed.get(number) or row_key(self.rows[number - 1])


def row_key(row: list[str]) -> str:
    """By its content, so that a correction finds its row in next week's version too."""
    return blake2b(ascii(row).encode(), digest_size=8).hexdigest()
