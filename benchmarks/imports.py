"""Times `import_plays` into an empty club, from the command's start to its exit, and the other transfers after it.

    python -m benchmarks.imports [--sessions 10000 100000] [--formats csv json xml xlsx]

Each run gets a scratch data folder. With --database URL it uses that PostgreSQL database, WHOSE CONTENT IT ERASES.
"""

import argparse
import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from pathlib import Path

import openpyxl

MANAGE = Path(__file__).resolve().parent.parent / "manage.py"
TARGET_SECONDS = {10_000: 5, 100_000: 60}
TARGET_MEGABYTES = 1000
GAMES = 300

Played = tuple[int, datetime, int, dict[int, int]]


def history(sessions: int) -> Iterator[Played]:
    """Tables of two to six, with a player for every hundred sessions and games of skewed popularity."""
    dice, start = random.Random(1), datetime(2012, 1, 1, tzinfo=UTC)
    popularity = list(accumulate(1 / rank for rank in range(1, GAMES + 1)))
    for number in range(1, sessions + 1):
        table = dice.sample(range(max(30, sessions // 100)), dice.randint(2, 6))
        game = dice.choices(range(GAMES), cum_weights=popularity)[0]
        at = start + timedelta(minutes=6_000_000 * number // sessions)
        yield number, at.replace(tzinfo=None), game, {player: dice.randint(10, 120) for player in table}


def rows(sessions: int) -> Iterator[list[object]]:
    yield ["session", "played_at", "game", "player", "score"]
    for number, at, game, scores in history(sessions):
        yield from ([number, at, f"Game {game}", f"Player {player}", score] for player, score in scores.items())


def write_csv(path: Path, sessions: int) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows(sessions))


def write_xlsx(path: Path, sessions: int) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in rows(sessions):
        sheet.append(row)
    book.save(path)


def write_json(path: Path, sessions: int) -> None:
    games = [{"id": game, "name": f"Game {game}", "highestWins": True} for game in range(GAMES)]
    players = [{"id": player, "name": f"Player {player}"} for player in range(max(30, sessions // 100))]
    with path.open("w") as file:
        file.write(f'{{"games": {json.dumps(games)}, "players": {json.dumps(players)}, "plays": [')
        for number, at, game, scores in history(sessions):
            seats = [
                {"playerRefId": player, "score": str(score), "winner": score == max(scores.values()), "rank": 0}
                | {"seatOrder": 0, "newPlayer": False, "startPlayer": False}
                for player, score in scores.items()
            ]
            play = {"uuid": f"{number:036}", "playDate": str(at), "gameRefId": game, "playerScores": seats}
            file.write("," * (number > 1) + json.dumps(play))
        file.write("]}")


def write_xml(path: Path, sessions: int) -> None:
    with path.open("w") as file:
        file.write('<plays username="owner">')
        for number, at, game, scores in history(sessions):
            seats = "".join(
                f'<player username="" name="Player {player}" score="{score}" win="{score == max(scores.values()):d}"/>'
                for player, score in scores.items()
            )
            file.write(
                f'<play id="{number}" date="{at.date()}"><item name="Game {game}"/><players>{seats}</players></play>'
            )
        file.write("</plays>")


WRITERS = {"csv": write_csv, "json": write_json, "xml": write_xml, "xlsx": write_xlsx}


def measure(environment: dict[str, str], *command: object) -> tuple[float, float, str]:
    """A command's seconds, its peak memory in MB, and what it printed."""
    started = time.perf_counter()
    arguments = [sys.executable, str(MANAGE), *map(str, command)]
    with subprocess.Popen(arguments, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        printed = process.stdout.read().decode() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(printed)
    return time.perf_counter() - started, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), printed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sessions", type=int, nargs="+", default=list(TARGET_SECONDS))
    parser.add_argument("--formats", choices=WRITERS, nargs="+", default=list(WRITERS))
    parser.add_argument("--database", default="", metavar="URL")
    options = parser.parse_args()
    missed = False
    for sessions in options.sessions:
        for fmt in options.formats:
            with tempfile.TemporaryDirectory() as scratch:
                folder = Path(scratch)
                environment = {name: value for name, value in os.environ.items() if not name.startswith("CLUB_")}
                environment |= {"CLUB_DATA_DIR": scratch, "DATABASE_URL": options.database}
                WRITERS[fmt](file := folder / f"plays.{fmt}", sessions)
                measure(environment, "migrate")
                measure(environment, "flush", "--no-input")
                seconds, megabytes, printed = measure(environment, "import_plays", file)
                if f"Added as sessions: {sessions}\n" not in printed:
                    sys.exit(printed)
                late = seconds > TARGET_SECONDS.get(sessions, seconds) or megabytes > TARGET_MEGABYTES
                missed |= late
                label = f"import {fmt} ({file.stat().st_size / 1e6:.0f} MB)"
                print(f"{sessions:7} {label:22} {seconds:5.1f} s {megabytes:4.0f} MB{' MISSED' * late}", flush=True)
                others = {
                    "import it again": ("import_plays", file),
                    "export csv": ("export_plays", folder / "export.csv"),
                    "export xlsx": ("export_plays", folder / "export.xlsx"),
                    "backup": ("backup", folder / "club.zip"),
                    "restore": ("restore", folder / "club.zip", "--overwrite"),
                }
                for label, command in others.items() if fmt == "csv" else ():
                    seconds, megabytes, _ = measure(environment, *command)
                    print(f"{sessions:7} {label:22} {seconds:5.1f} s {megabytes:4.0f} MB", flush=True)
    sys.exit(missed)


if __name__ == "__main__":
    main()
