"""Proposing a role for each column, as far as its header and its cells bear one out."""

import re
from collections import Counter
from itertools import pairwise

from core.messages import gettext_noop
from core.names import name_key
from transfer.readers import cells, detail_columns, frames, headers, player_columns
from transfer.readers.columns import ROLES, Column, Rows, Table, having
from transfer.readers.dates import looks_like_date, parse_date
from transfer.readers.plays import Options

SAMPLE = 2000
_WHOSE = gettext_noop("What does the column “%(header)s” say, and of which side?")
_MIRRORED = gettext_noop("Every game seems to stand twice, once for each player. Is “%(header)s” to be read?")
_TEAM = gettext_noop("The sides differ in size. Is “%(header)s” a team-mate, or on a side of their own?")
_NAMES = gettext_noop("The column “%(header)s” seems to hold players' names. What is it?")


def propose(file: str, rows: Rows, options: Options) -> Table:
    top, names = frames.find_header(rows, options)
    body = [row for row in rows[top + 1 : top + SAMPLE] if row != names]
    names = names + [""] * (max(map(len, body), default=0) - len(names))
    body = [row + [""] * (len(names) - len(row)) for row in body]
    body = [row for row in body if not cells.is_rule(row) and not any(map(headers.is_summary, row[:2]))] or body
    # A summary table may stand to the right of an empty column: stop at the first gap with one beyond it.
    gaps = [index for index, header in enumerate(names) if not header and not any(row[index] for row in body)]
    for width in [*gaps[:20], len(names)]:
        table = Table(file, rows, top, _columns(names, body, options), options.names_in_a_cell in ("apart", "ranked"))
        if not options.only_named_columns:
            _propose_roles(table.columns[:width], body)
        if table.layout and _has_results(table) and _stands_apart(table, width, body):
            break
    if not options.only_named_columns:
        detail_columns.propose(table, width)
    for column in table.columns:
        column.role = column.role or "ignore"
    return table


def _has_results(table: Table) -> bool:
    return (
        table.lists or not table.having("player") or bool(table.having("score", "place", "outcome", "result", "winner"))
    )


def _stands_apart(table: Table, gap: int, body: Rows) -> bool:
    """Whether what lies beyond an empty column is another table, and not the rest of this one."""
    near, far = table.columns[:gap], [column for column in table.columns[gap:] if column.texts and not column.chosen]
    meant = [headers.meaning(column.header) for column in far]
    wanted = any(column.chosen and column.role != "ignore" for column in table.columns[gap:])
    if wanted or any(each.seat or each.side for each in meant) or any(column.owner for column in far):
        return False
    unknown = [each for each in far if not headers.meaning(each.header).role and not headers.is_common(each.header)]
    if table.layout == "columns" and any(each.header and cells.mostly_results(each.texts) for each in unknown):
        return False
    ends = [
        max((n for n, row in enumerate(body) if any(row[each.index] for each in part)), default=0)
        for part in (near, far)
    ]
    level = ends[0] == ends[1]
    names = {
        name_key(text)
        for each in near
        for text in ([each.owner or each.header] if each.role == "results" else each.texts)
    }
    listing = (
        each
        for each, (role, *_) in zip(far, meant)
        if role in ("player", "") and len(set(each.texts)) == len(each.texts)
    )
    if any(cells.is_name(each.texts[0]) and name_key(each.texts[0]) in names for each in listing):
        return not (level and table.layout in ("players", "seats"))
    lacking = {each.role for each in meant} - {column.role for column in near} - {"", "ignore", "total", "number"}
    return not (level or lacking)


def _columns(names: list[str], body: Rows, options: Options) -> list[Column]:
    """With the roles that the person has chosen."""
    given = {name_key(header): role for role, header in options.column}
    counts, columns = Counter(map(name_key, names)), []
    for index, header in enumerate(names):
        key = name_key(header) if header and counts[name_key(header)] == 1 else f"#{index + 1}"
        texts = [row[index] for row in body if row[index] not in cells.NOTHING]
        role, _, side = (given.get(f"#{index + 1}") or given.get(name_key(header), "")).partition(":")
        owner, _role = headers.owned(header) if not headers.meaning(header).role else ("", "")
        seat = int(side or 0) or _seat_of(header, role)
        columns.append(Column(index, header, key, texts, role, seat, owner, chosen=bool(role)))
    return columns


def _seat_of(header: str, role: str) -> int:
    return headers.meaning(header).seat or {"winner": 1, "loser": headers.LOSERS}.get(role, 0)


def _propose_roles(columns: list[Column], body: Rows) -> None:
    usual = [headers.meaning(column.header).role for column in columns]
    rivals = any(headers.meaning(column.header).side in headers.RIVAL for column in columns)
    taken = {column.role for column in columns if column.chosen} - ({"player"} if rivals else set())
    free = [column for column in columns if not column.chosen]
    for column in free:
        role = _by_header(column, columns, usual, "player" in {*usual, *taken})
        if role in taken and not headers.meaning(column.header).seat:
            role = "ignore"
        column.role, column.seat = role, _seat_of(column.header, role)
    if not having(columns, "played_at"):
        dated = (each for each in free if not each.role and each.texts and cells.mostly(looks_like_date, each.texts))
        for column in dated:
            column.role = "played_at"
    _propose_sides(columns, free, body)
    _leave_out_side_table(columns, free)
    _propose_results(columns, free)
    player_columns.propose(columns, body)
    for column in having(free, "score", "place", "outcome", "team") if having(columns, "results") else ():
        column.role = column.role if column.owner else "ignore"
    for column in having(free, "score", "results") if not having(columns, "loser") else ():
        if len(column.texts) > 1 and all(map(cells.pair, column.texts[:50])):  # Or 21-15 would be read as a sum.
            column.question(_WHOSE)
    if not having(columns, "player", "results", "winner", "finisher"):
        _propose_names(free)
    _ask_about_further_names(columns, free, body)


def _by_header(column: Column, columns: list[Column], usual: list[str], named: bool) -> str:
    """`usual` is what each header means by itself, and `named` whether some column is for players' names."""
    (role, seat, side, _), texts = headers.meaning(column.header), column.texts
    numbers = cells.mostly_results(texts)
    if "game_scoring" in usual and column.header.casefold() in ROLES:
        return column.header.casefold()  # Only in the site's own export do Role or Weight mean what they do here.
    if side:
        return ""
    match role:
        case "place" if seat and not named:
            return "finisher"
        case "place" if not numbers and not any(map(cells.as_place, texts)):
            return "location"
        case "players":
            return "ignore" if numbers or named or "loser" in usual else "player"
        case "team" if not named and not numbers and (seat or not {"winner", "loser"} & set(usual)):
            return "player"
        case "player" if seat and "score" not in usual:
            seated = [each for each, role in zip(columns, usual) if role == "player" and each.texts]
            numbered = seated and all(cells.mostly_results(each.texts) for each in seated)
            return "" if numbered else role  # Players may be called Player 1 and Player 2, with a column each.
        case "score" if texts and usual.count(role) > 1 and not seat and cells.mostly(cells.is_outcome_word, texts):
            return "outcome"
        case "game" | "" if "session" not in usual and _counts_sessions(texts):
            return "session"
        case "game" if len(set(texts)) > 1 and all(map(cells.as_place, texts[:50])) and numbers:
            return "session"
        case "number":
            return "session" if len(set(texts)) < len(texts) else "ignore"
        case "round":
            return "session" if {"session", "table"} & set(usual) else "ignore"
        case "total":
            return "score" if named and "score" not in usual else "ignore"
        case "time" if "played_at" not in usual and texts and parse_date(texts[0], "dmy"):
            return "played_at"
        case "time" | "played_at" if texts and not any(_fits(role, text) for text in texts[:50]):
            return "ignore" if role == "time" or usual.count(role) > 1 else role
    return role


def _counts_sessions(texts: list[str]) -> bool:
    """Game 1, Game 2, Game 3, perhaps afresh each evening."""
    if len(set(texts)) < 2 or not all(map(frames.NUMBERED.fullmatch, texts)):
        return False
    numbers = [0, *(int(re.sub("[^0-9]", "", text)) for text in texts)]
    return all(later in (1, earlier, earlier + 1) for earlier, later in pairwise(numbers))


def _fits(role: str, text: str) -> bool:
    return bool(parse_date(f"2000-01-01 {text}" if role == "time" else text, "dmy")) or looks_like_date(text)


def _propose_sides(columns: list[Column], free: list[Column], body: Rows) -> None:
    """White and Black, Player and Opponent, Red attack and Blue defence. Sides are numbered from the left."""
    sides = {column.index: headers.meaning(column.header).side for column in columns}
    owners = {name_key(column.owner) for column in columns if column.owner}  # East, beside East Score.
    own = {column.index: side for column in columns if (side := name_key(column.owner or column.header)) in owners}
    sides |= own
    if rivals := [column for column in columns if sides[column.index] in headers.RIVAL]:
        sides |= {column.index: headers.RIVAL[0] for column in rivals}
        sides |= {column.index: "own" for column in having(columns, "player", "score") if not sides[column.index]}
    worded = [column for column in columns if sides[column.index] and column.texts and column.role != "ignore"]
    worded = [column for column in worded if cells.mostly(cells.is_name, column.texts)]
    names = [each for each in worded if {each.role, headers.meaning(each.header).role} & {"player", "team"}] or [
        each for each in worded if not headers.meaning(each.header).role and not headers.is_common(each.header)
    ]
    order = list(dict.fromkeys(sides[column.index] for column in names))
    for column in columns if len(order) > 1 else ():
        if (side := sides[column.index]) in order:
            column.seat = column.seat if column.chosen and column.seat else order.index(side) + 1
            role = headers.meaning(column.header).role or headers.owned(column.header)[1]
            if column in free:
                scores = role in ("player", "team") and cells.mostly_results(column.texts)
                other = role if role in ("score", "place", "outcome") else "ignore"
                column.role = "player" if column in names else "score" if scores else other
    if rivals and len(set(Counter(sides[column.index] for column in names).values())) > 1:
        names[-1].question(_TEAM)
    if len(order) == len(names) == 2 and rivals:
        days = [column.index for column in having(columns, "played_at")]
        met = [(*(name_key(row[each.index]) for each in names), *(row[index] for index in days)) for row in body]
        known = set(met)
        if sum((other, one, *day) in known for one, other, *day in met) >= 0.75 * len(met):
            names[1].question(_MIRRORED)


def _leave_out_side_table(columns: list[Column], free: list[Column]) -> None:
    """A column that lists the headers of other columns belongs to a summary of those players."""
    unknown = {name_key(column.owner or column.header) for column in free if not column.role and column.header}
    for column in having(free, "player"):
        if len(unknown.intersection(map(name_key, column.texts))) > 1 and len(having(columns, "player")) == 1:
            for other in free:
                beside = (
                    other.index > column.index
                    and not other.role
                    and name_key(other.header) not in map(name_key, column.texts)
                )
                if other is column or beside or other.role in ("score", "place", "outcome"):
                    other.role = "ignore"


def _propose_results(columns: list[Column], free: list[Column]) -> None:
    """Tell each side's own results from the one result of two sides, and from the scores of winner and loser."""
    players = having(columns, "player")
    two = len({column.seat for column in players} if all(column.seat for column in players) else players) == 2
    ranked = [column for column in having(free, "score") if headers.meaning(column.header).ranked]
    if players or not having(columns, "loser", "finisher"):
        wanted = two and len(ranked) == len(having(columns, "score")) and having(columns, "winner")
        for column in ranked:
            column.role = "ignore" if not wanted else "winner_score" if column.seat == 1 else "loser_score"
    if not two:
        return
    for role in "score", "outcome":
        own = [column for column in having(columns, role) if column.seat]
        for column in having(free, role):
            if (
                len(having(columns, role)) == 1
                or cells.mostly(cells.pair, column.texts)
                or (len(own) == 2 and not column.seat)
            ):
                column.role = "result"
    for column in having(free, "result", "winner"):
        numbers = {text for text in column.texts if text.lstrip("-").replace(".", "").isdecimal()}
        numbers = {text.removesuffix(".0") for text in numbers}
        if numbers and numbers <= {"1", "2"} and ("2" in numbers or column.role == "winner"):
            column.role = "ignore" if any(each is not column for each in having(columns, "winner")) else "winner"
        elif numbers - ({"0", "0.5", "1"} if column.role == "result" else set()):
            column.question(_WHOSE)
        black_first = headers.meaning(players[0].header).side in headers.BLACK  # Results are given for White.
        if column.role == "result" and (column.seat > 1 or black_first):
            column.question(_WHOSE)
    for column in having(free, "result")[:-1]:
        column.question(_WHOSE)


def _propose_names(free: list[Column]) -> None:
    """With no header to go by, columns that share their words may hold players. That much can only be asked."""
    worded = [each for each in free if not each.role and each.texts and cells.mostly(cells.is_name, each.texts)]
    for column in worded:
        if any(set(column.texts) & set(other.texts) for other in worded if other is not column):
            column.role = "player"
            column.question(_NAMES)


def _ask_about_further_names(columns: list[Column], free: list[Column], body: Rows) -> None:
    """Such as Partner: it has the names of the players' columns, but others than theirs in the same row."""
    named = having(columns, "player") or having(columns, "winner", "finisher", "loser")
    if len(named) < 2:
        return
    rows = [[{name_key(name) for name in cells.names_in(row[each.index])} for each in columns] for row in body[:200]]
    seated = [set().union(*(row[each.index] for each in named)) for row in rows]
    everyone = set().union(*seated)
    for column in free:
        if not column.role and column.texts and cells.mostly(cells.is_name, column.texts):
            own = [(row[column.index], table) for row, table in zip(rows, seated) if row[column.index]]
            if any(names & everyone for names, _ in own) and not any(names & table for names, table in own):
                column.question(_NAMES)
