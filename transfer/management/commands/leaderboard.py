import csv
from argparse import ArgumentParser
from typing import Any

from core import commands
from core.figures import whole
from core.models import Club
from core.roster import get_named
from matches.models import Game
from ratings.leaderboards import board
from transfer import export


class Command(commands.Command):
    help = "Print the overall leaderboard, or one game's."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--game", metavar="NAME")
        parser.add_argument("--csv", action="store_true", help="Print CSV, with unrounded ratings.")

    def handle(self, *args: Any, **options: Any) -> None:
        game = 0 if options["game"] is None else get_named(Game, options["game"]).pk
        lines = board(Club.objects.load(), game)
        rows = export.board_rows(lines)
        if options["csv"]:
            csv.writer(self.stdout, lineterminator="\n").writerows(map(export.csv_cells, rows))
        elif not lines:
            self.stdout.write("There are no rated sessions yet.")
        else:
            width = max(len("Player"), *(len(line.name) for line in lines))
            self.stdout.write(f"Rank  {'Player':{width}}  Rating  Sessions   Wins")
            for rank, name, rating, _, sessions, wins, status in list(rows)[1:]:
                note = "" if rank else f"  {status}"
                self.stdout.write(f"{rank or '':>4}  {name:{width}}  {whole(rating):6}  {sessions:8}  {wins:5}{note}")
