"""Times `import_plays` into an empty club, from the command's start to its exit, and the other transfers after it.

python -m benchmarks.imports [--sessions 10000 100000] [--formats csv details.csv json xml xlsx] [--postgresql]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import openpyxl

from benchmarks.clubs import GAMES, crowd, history, rows, write_csv
from benchmarks.servers import Postgres, Site

TARGET_SECONDS = {10_000: 5, 100_000: 60}
TARGET_MEGABYTES = 1000


def write_xlsx(path: Path, sessions: int) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in rows(sessions):
        sheet.append(row)
    book.save(path)


def write_json(path: Path, sessions: int) -> None:
    games = [{"id": game, "name": f"Game {game}", "highestWins": True} for game in range(GAMES)]
    players = [{"id": player, "name": f"Player {player}"} for player in range(crowd(sessions))]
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


WRITERS = {
    "csv": write_csv,
    "details.csv": partial(write_csv, details=True),
    "json": write_json,
    "xml": write_xml,
    "xlsx": write_xlsx,
}


def measure(site: Site, *command: object) -> tuple[float, float, str]:
    """A command's seconds, its peak memory in MB, and what it printed."""
    started = time.perf_counter()
    with site.spawn(*command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        printed = process.stdout.read().decode() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(printed)
    return time.perf_counter() - started, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), printed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sessions", type=int, nargs="+", default=list(TARGET_SECONDS))
    parser.add_argument("--formats", choices=WRITERS, nargs="+", default=list(WRITERS))
    parser.add_argument("--postgresql", action="store_true")
    options = parser.parse_args()
    missed = False
    for sessions in options.sessions:
        for fmt in options.formats:
            with ExitStack() as stack:
                folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
                site = Site(
                    folder / "club", stack.enter_context(Postgres()).create_database() if options.postgresql else ""
                )
                WRITERS[fmt](file := folder / f"plays.{fmt}", sessions)
                measure(site, "migrate")
                seconds, megabytes, printed = measure(site, "import_plays", file)
                if f"Added as sessions: {sessions}\n" not in printed:
                    sys.exit(printed)
                late = seconds > TARGET_SECONDS.get(sessions, seconds) or megabytes > TARGET_MEGABYTES
                missed |= late
                label = f"import {fmt} ({file.stat().st_size / 1e6:.0f} MB)"
                print(f"{sessions:7} {label:26} {seconds:5.1f} s {megabytes:4.0f} MB{' MISSED' * late}", flush=True)
                others = {
                    "import it again": ("import_plays", file),
                    "export csv": ("export_plays", folder / "export.csv"),
                    "export xlsx": ("export_plays", folder / "export.xlsx"),
                    "backup": ("backup", folder / "club.zip"),
                    "restore": ("restore", folder / "club.zip", "--overwrite"),
                }
                for label, command in others.items() if fmt.endswith("csv") else ():
                    seconds, megabytes, _ = measure(site, *command)
                    print(f"{sessions:7} {label:26} {seconds:5.1f} s {megabytes:4.0f} MB", flush=True)
    sys.exit(missed)


if __name__ == "__main__":
    main()
