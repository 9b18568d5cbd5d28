"""Small files of every format, made in memory."""

import io
import json
from pathlib import Path

import openpyxl

CASES = Path(__file__).parent / "cases"
BACKUPS = sorted(Path(__file__).parents[1].glob("data/format-*/first-backup.zip"))


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def seat(player, score="", winner=False, **more):
    return {"playerRefId": player, "score": score, "winner": winner, **more}


def bgstats(*plays, game=None, players=()):
    """Ann is 1, Bo 2, Cy 3 and Dee 4; 9 is the anonymous player. A play is its seats, or a dict."""
    plays = [play if isinstance(play, dict) else {"playerScores": play} for play in plays]
    people = [{"id": number, "name": name} for number, name in enumerate(["Ann", "Bo", "Cy", "Dee"], 1)]
    backup = {
        "games": [{"id": 1, "name": "Azul", "highestWins": True, **(game or {})}, {"id": 2, "name": "Unplayed"}],
        "players": [*people, {"id": 9, "name": "Joueur anonyme", "isAnonymous": True}, *players],
        "locations": [{"id": 1, "name": "Club"}, {"id": 2, "name": "Home"}],
        "plays": [
            {"uuid": f"AB-{number}", "playDate": f"2024-03-{number:02} 19:00:00", "gameRefId": 1, **play}
            for number, play in enumerate(plays, 1)
        ],
    }
    return json.dumps(backup).encode()


def bgg_play(number, *seats, day="2024-03-04", more=""):
    """A seat is (name, username, score, win)."""
    players = "".join(f'<player name="{n}" username="{u}" score="{s}" win="{w}"/>' for n, u, s, w in seats)
    return (
        f'<play id="{number}" date="{day}" {more}><item name="Azul"/><comments>Private</comments>'
        f"<players>{players}</players></play>"
    )


def bgg(*plays, total=None, page=1):
    return f'<plays username="ann" total="{total or len(plays)}" page="{page}">{"".join(plays)}</plays>'.encode()
