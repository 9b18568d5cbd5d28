"""Generated clubs, written in every layout with the usual dirt, and read back."""

import csv
import io
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.transfer.files import workbook
from tests.transfer.summaries import proposed, summary
from transfer import readers
from transfer.readers.plays import Options

NAMES = ["Ann", "Bo", "Cy", "Mary Lou", "Gábor", "Семён"]
GAMES = ["Azul", "7 Wonders", "Го"]
DATES = {"%Y-%m-%d": "", "%Y/%m/%d": "", "%d-%b-%Y": "", "%d.%m.%Y": "dmy", "%m/%d/%y": "mdy"}
ORDINALS = ["2nd", "3rd", "4th"]


class Side(NamedTuple):
    names: list[str]
    score: int
    place: int

    @property
    def name(self):
        return " & ".join(self.names)


class Session(NamedTuple):
    number: int
    day: date
    game: str
    sides: list[Side]

    @property
    def ranked(self):
        return sorted(self.sides, key=lambda side: side.place)


@dataclass
class Layout:
    """`blocks` hold columns that stay side by side, as `role=header`. `rows` gives a session's cells by header."""

    blocks: list[list[str]]
    rows: Callable[[Session], list[dict]]
    sides: tuple[int, int] = (2, 4)
    team: int = 1
    ties: bool = True
    keeps: str = "scores"  # Or "places", or "winner".
    options: dict = field(default_factory=dict)
    headed: bool = True


def by_player(session):
    return [{"Session": session.number, "Player": side.name, "Points": side.score} for side in session.sides]


def by_column(header, result="score"):
    return lambda session: [{header.format(side.name): getattr(side, result) for side in session.sides}]


def by_seat(session):
    seats = list(enumerate(session.sides, 1))
    return [{f"Player {n}": side.name for n, side in seats} | {f"Score {n}": side.score for n, side in seats}]


def by_finish(session):
    winner, *others = session.ranked
    row = {"Winner": winner.name, "Win Score": winner.score}
    for nth, side in zip(ORDINALS, others):
        row |= {f"{nth} Place": side.name, f"{nth} Score": side.score}
    return [row]


def under_names(session):
    cells = ({f"{side.name}/Score": side.score, f"{side.name}/Faction": "Cats"} for side in session.sides)
    return [{header: cell for pair in cells for header, cell in pair.items()}]


def winner_and_loser(*headers):
    return lambda session: [dict(zip(headers, (side.name for side in session.ranked)))]


def result(spell, keeps="places", **more):
    def rows(session):
        white, black = session.sides
        return [{"White": white.name, "Black": black.name, "Result": spell(white, black)}]

    return Layout([["player:1=White", "player:2=Black"], ["result=Result"]], rows, (2, 2), keeps=keeps, **more)


def outcome(win, draw, loss):
    return lambda white, black: draw if white.place == black.place else win if white.place == 1 else loss


def named_winner(spell, *blocks, keeps="places"):
    def rows(session):
        (first, second), (winner, loser) = session.sides, session.ranked
        names = {"Player 1": first.name, "Player 2": second.name, "Winner": spell(session)}
        return [names | {"Winner Score": winner.score, "Loser Score": loser.score}]

    blocks = [["player:1=Player 1", "player:2=Player 2"], ["winner=Winner"], *blocks]
    return Layout(blocks, rows, (2, 2), ties=False, keeps=keeps)


def doubles(session):
    row = {}
    for colour, side in zip(("Red", "Blue"), session.sides):
        row |= {colour: side.score, **dict(zip((f"{colour} attack", f"{colour} defence"), side.names))}
    return [row]


PER_PLAYER = [["player=Player"], ["score=Points"]]
PER_COLUMN = [[f"results={name}"] for name in NAMES]
LAYOUTS = {
    "a row per player": Layout([["session=Session"], *PER_PLAYER], by_player),
    "a row per player, no ids": Layout(PER_PLAYER, by_player, (4, 4), options={"table_size": "4"}),
    "a column per player": Layout(PER_COLUMN, by_column("{}")),
    "a column of places per player": Layout(
        PER_COLUMN, by_column("{}", "place"), keeps="places", options={"scoring": "places"}
    ),
    "a suffix": Layout([[f"results={name} Score"] for name in NAMES], by_column("{} Score")),
    "two header rows": Layout([[f"results={name}/Score", f"ignore={name}/Faction"] for name in NAMES], under_names),
    "seats": Layout([[f"player:{n}=Player {n}", f"score:{n}=Score {n}"] for n in range(1, 5)], by_seat),
    "seats in finishing order": Layout(
        [["=Win Score", "=Winner", *(f"={nth} {what}" for nth in ORDINALS for what in ("Score", "Place"))]],
        by_finish,
        ties=False,
    ),
    "winner and loser": Layout(
        [["winner=winner"], ["loser=loser"]], winner_and_loser("winner", "loser"), (2, 2), ties=False, keeps="places"
    ),
    "a result of 1": result(outcome("1", "0.5", "0")),
    "a result of W": result(outcome("W", "D", "L")),
    "a result of 1-0": result(outcome("1-0", "½-½", "0-1")),
    "a result of 21-15": result(lambda white, black: f"{white.score}-{black.score}", "scores"),
    "a result of 6:3": result(lambda white, black: f"{white.score}:{black.score}", "scores"),
    "no header": result(outcome("1", "0.5", "0"), headed=False),
    "a winner's name": named_winner(lambda session: session.ranked[0].name),
    "a winner's number": named_winner(lambda session: str(session.sides[0].place)),
    "a winner's score": named_winner(
        lambda session: session.ranked[0].name, ["=Winner Score"], ["=Loser Score"], keeps="scores"
    ),
    "sides of several columns": Layout(
        [
            [column]
            for n, colour in ((1, "Red"), (2, "Blue"))
            for column in (f"player:{n}={colour} attack", f"player:{n}={colour} defence", f"score:{n}={colour}")
        ],
        doubles,
        (2, 2),
        team=2,
    ),
    "teams in cells": Layout(
        [["winner=Winners"], ["loser=Losers"]],
        winner_and_loser("Winners", "Losers"),
        (2, 2),
        team=3,
        ties=False,
        keeps="places",
        options={"names_in_a_cell": "team"},
    ),
    "players in a cell, and a winner": Layout(
        [["player=Players"], ["winner=Winner"]],
        lambda session: [{"Players": ", ".join(side.name for side in session.sides), "Winner": session.ranked[0].name}],
        ties=False,
        keeps="winner",
        options={"names_in_a_cell": "apart"},
    ),
    "finishing order in a cell": Layout(
        [["player=Players"]],
        lambda session: [{"Players": "; ".join(side.name for side in session.ranked)}],
        ties=False,
        keeps="places",
        options={"names_in_a_cell": "ranked"},
    ),
}


@st.composite
def clubs(draw, layout, games):
    day, sessions = draw(st.dates(date(2020, 1, 1), date(2024, 1, 1))), []
    for number in range(1, draw(st.integers(2, 6)) + 1):
        day += timedelta(draw(st.sampled_from([7, 0, 1, 20])))
        names = iter(draw(st.permutations(NAMES)))
        fewest, most = layout.sides
        scores = draw(st.lists(st.integers(2, 120), min_size=fewest, max_size=most, unique=not layout.ties))
        sides = [
            Side(
                [next(names) for _ in range(draw(st.integers(1, layout.team)))],
                score,
                1 + sum(other > score for other in scores),
            )
            for score in scores
        ]
        sessions.append(Session(number, day, draw(st.sampled_from(games)), sides))
    return sessions


def summaries(club, keeps):
    return [
        summary(
            session.day,
            session.game,
            [
                (min(place, 2) if keeps == "winner" else place, names, score if keeps == "scores" else None)
                for names, score, place in session.sides
            ],
        )
        for session in club
    ]


@st.composite
def grids(draw, layout, club, game_column):
    """A club's rows, with shuffled and spacer columns, blank rows and a footer, and the options that describe them."""
    blocks = [["played_at=Date"], *[["game=Game"]] * game_column, *layout.blocks]
    blocks = draw(st.permutations(blocks))
    if draw(st.booleans()):
        blocks.insert(draw(st.integers(1, len(blocks) - 1)), ["="])
    roles, headers = zip(*(column.split("=") for block in blocks for column in block))
    spelling = draw(st.sampled_from(list(DATES)))
    rows = []
    for session in club:
        shared = {"Date": session.day.strftime(spelling), "Game": session.game}
        rows += [[(shared | cells).get(header, "") for header in headers] for cells in layout.rows(session)]
        rows += [[""] * len(headers)] * draw(st.sampled_from([0, 0, 0, 1]))
    if draw(st.booleans()):
        sums = [sum(cell for cell in column if isinstance(cell, int)) or "" for column in zip(*rows)]
        rows += [["---"] * len(headers)] * draw(st.booleans())
        rows.append(["Total" if header == "Date" else total for header, total in zip(headers, sums)])
    top = [[header.split("/")[-1] for header in headers]] * layout.headed
    if any("/" in header for header in headers):
        top.insert(0, [header.removesuffix("/Score") if header.endswith("/Score") else "" for header in headers])
    options = {
        "column": [(role, f"#{number}") for number, role in enumerate(roles, 1) if role],
        "date_order": DATES[spelling],
        **({"scoring": "highest"} if layout.keeps == "scores" else {}),
        **layout.options,
    }
    return top, rows, options


titles = st.sampled_from([[], [["Club results"]], [["Thursday league, 2024"], []]])


@st.composite
def saved(draw, rows):
    out, width = io.StringIO(), max(map(len, rows))
    writer = csv.writer(
        out, delimiter=draw(st.sampled_from(",;\t|")), lineterminator=draw(st.sampled_from(["\n", "\r\n"]))
    )
    writer.writerows([*row, *[""] * (width - len(row))] for row in rows)
    return out.getvalue().encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])))


def check(data, sessions, game, options):
    told = readers.read([("sheet", data)], Options(game=game, **options))
    assert not told.problems
    assert not told.questions
    assert proposed(told) == sessions

    untold = readers.read([("sheet", data)], Options(game=game))
    if not untold.questions:
        assert not untold.problems
        assert proposed(untold) == sessions


@pytest.mark.parametrize("name", LAYOUTS)
@settings(max_examples=20)
@given(st.data())
def test_a_club_comes_back_with_options_and_is_never_misread_without(name, data):
    layout = LAYOUTS[name]
    game = data.draw(st.sampled_from(["", "Azul"]))
    club = data.draw(clubs(layout, [game] if game else GAMES))
    top, rows, options = data.draw(grids(layout, club, game_column=not game))
    top = [*data.draw(titles), *top] if top else []
    options["header"] = str(len(top) or "none")
    check(data.draw(saved(top + rows)), summaries(club, layout.keeps), game, options)


@settings(max_examples=20)
@given(st.data())
def test_a_tab_per_game(data):
    layout = LAYOUTS["a column per player"]
    club = data.draw(clubs(layout, GAMES))
    club.sort(key=lambda session: (session.day, GAMES.index(session.game)))
    tabs = {}
    for game in GAMES:
        if sessions := [session for session in club if session.game == game]:
            rows = ([session.day, *map(layout.rows(session)[0].get, NAMES)] for session in sessions)
            tabs[game] = [*data.draw(titles), ["Date", *NAMES], *rows]
    options = {"sheet": list(tabs), "scoring": "highest", "column": [("results", name) for name in NAMES]}
    check(workbook(**tabs), summaries(club, "scores"), "" if len(tabs) > 1 else next(iter(tabs)), options)


@settings(max_examples=20)
@given(st.data())
def test_a_column_per_session(data):
    club = data.draw(clubs(LAYOUTS["a column per player"], ["Azul"]))
    scores = [{side.name: side.score for side in session.sides} for session in club]
    rows = [["Player", *(session.day for session in club)]]
    rows += [[name, *(played.get(name, "") for played in scores)] for name in data.draw(st.permutations(NAMES))]
    if data.draw(st.booleans()):
        rows = [[*rows[0], "Total"], *([*row, sum(filter(None, row[1:]))] for row in rows[1:])]
    options = {"sessions_in": "columns", "scoring": "highest", "column": [("results", name) for name in NAMES]}
    check(data.draw(saved(data.draw(titles) + rows)), summaries(club, "scores"), "Azul", options)


@pytest.mark.parametrize(
    ("text", "sides"),
    [
        ("Date,Player 1,Score 1,,Player 2,Score 2\n2024-03-04,Ann,60,,Bo,71", "Bo 71 > Ann 60"),
        (
            "Date,Player 1,Score 1,Player 2,Score 2,,Player 3,Score 3\n2024-03-04,Ann,60,Bo,50,,Cy,71",
            "Cy 71 > Ann 60 > Bo 50",
        ),
        (
            ",Ann,,Bo,,,Cy,\nDate,Score,Faction,Score,Faction,,Score,Faction\n2024-03-04,61,Cats,47,Birds,,70,Mice",
            "Cy 70 > Ann 61 > Bo 47",
        ),
        (
            "Date,Red,Blue,Red attack,Red defence,Blue attack,,Blue defence\n2024-03-04,10,6,Ann,Bo,Cy,,Dee",
            "Ann & Bo 10 > Cy & Dee 6",
        ),
        ("Date,Player 1,Player 2,Winner,Loser Score,,Winner Score\n2024-03-04,Ann,Bo,Bo,60,,71", "Bo 71 > Ann 60"),
    ],
)
def test_a_spacer_column_cuts_nothing_off(text, sides):
    check(text.encode(), [f"2024-03-04 Azul: {sides}"], "Azul", {})


@pytest.mark.parametrize(
    "text",
    [
        "Points,Date,Player\n71,2024-03-04,Bo\n60,2024-03-04,Ann\n131,Total,",
        "Player 1,Score 1,Player 2,Score 2,Date\nAnn,60,Bo,71,2024-03-04\n,60,,71,Total",
    ],
)
def test_a_footer_may_have_its_label_after_a_sum(text):
    check(text.encode(), ["2024-03-04 Azul: Bo 71 > Ann 60"], "Azul", {})
