import codecs
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterable
from dataclasses import fields
from datetime import date
from pathlib import Path
from time import monotonic
from typing import Any

from django.core.management.base import CommandError

from core import commands
from matches import records as r
from matches.results import UNRATED
from transfer.choices import ON_CORRECTIONS, ON_DATELESS, ON_DUPLICATES, SKIP, Choices
from transfer.importer import Job, Unfit
from transfer.plan import TALLY, Plan, remark_on
from transfer.readers import cells, columns, dates, frames, questions
from transfer.readers.plays import (
    MAX_BYTES,
    MAX_PROBLEMS,
    NO_HEADER,
    UNTIL_REPEAT,
    Options,
    Question,
    Remark,
    check_size,
    digest,
)

LISTED = 50
QUIET_SECONDS = 1
ANSWERS = {
    "game": "NAME",
    "date": "YYYY-MM-DD",
    "table_size": f"N|{UNTIL_REPEAT}",
    "column": "ROLE=HEADER",
    "player": "NAME=PLAYER",
}
HINTS = {
    **dict.fromkeys(("game", "date"), " If a column holds it, use --column ROLE=HEADER."),
    "column": " A player's column has the role `results`, and `ignore` leaves one out.",
    "guest": " If the others are players, add --guest none.",
    "sheet": " Repeat it for several.",
}


def day(text: str) -> str:
    return date.fromisoformat(text).isoformat()


def table_size(text: str) -> str:
    if text != UNTIL_REPEAT and not (text.isdecimal() and 1 <= int(text) <= r.MAX_SEATS):
        raise ArgumentTypeError(f"give a number from 1 to {r.MAX_SEATS}, or {UNTIL_REPEAT}")
    return text


def column(text: str) -> tuple[str, str]:
    role, _, header = text.partition("=")
    if not columns.is_role(role) or not header:
        raise ArgumentTypeError(
            f"give ROLE=HEADER, where ROLE is one of: {', '.join(columns.ROLES)}, player:N, score:N"
        )
    return role, header


def header(text: str) -> str:
    if text != NO_HEADER and not (text.isascii() and text.isdecimal() and int(text) > 0):
        raise ArgumentTypeError(f"give a row's number, counted from 1, or {NO_HEADER}")
    return text


def encoding(text: str) -> str:
    try:
        return codecs.lookup(text).name
    except LookupError:
        raise ArgumentTypeError("give a name such as utf-8, cp1251 or cp1252") from None


def player(text: str) -> tuple[str, str]:
    name, _, meant = text.partition("=")
    if not (name.strip() and meant.strip()):
        raise ArgumentTypeError("give NAME=PLAYER: the name in the file, and the name in the club")
    return digest(name), meant


class Command(commands.Command):
    help = "Import BG Stats backups, BoardGameGeek pages and spreadsheets. Everything is stored, or nothing is."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("files", nargs="+", type=Path, metavar="FILE")
        add("--dry-run", action="store_true", help="Report what would happen, and store nothing.")
        add("--game", metavar="NAME", help="The game, for a sheet that names none.")
        add("--scoring", choices=r.SCORINGS, help="What a sheet's results are.")
        add("--date", type=day, metavar="DAY", help="The day (2024-03-04), for a sheet with no dates.")
        add("--date-order", choices=dates.ORDERS, help="Whether 03/04 starts with the day, the month or the year.")
        add("--table-size", type=table_size, metavar=ANSWERS["table_size"], help="How many rows make a session.")
        add("--column", type=column, action="append", metavar=ANSWERS["column"], help="What a column holds.")
        add("--decimal-mark", choices=cells.MARKS, help="How to read 1,234 and 1.234.")
        add("--sheet", action="append", metavar="NAME", help="A sheet of a workbook to read; repeatable.")
        add("--header", type=header, metavar=f"ROW|{NO_HEADER}", help="Which row is the header, counted from 1.")
        add("--only-named-columns", action="store_true", help="Leave out every column that --column does not name.")
        add("--sessions-in", choices=frames.SESSIONS_IN, help="Whether a session is a row or a column.")
        add("--names-in-a-cell", choices=questions.NAMES_IN_A_CELL, help="What “Ann & Bo” means.")
        add("--guest", action="append", metavar="NAME", help="A name that stands for an unnamed guest; repeatable.")
        add("--zero", choices=questions.ZEROS, help="What 0 means in a player's column.")
        add("--trust", choices=questions.TRUSTED, help="Which is right where the winner and the scores disagree.")
        add("--encoding", type=encoding, metavar="NAME", help="A text file's encoding, such as cp1252.")
        add("--skip-bad-rows", action="store_true", help="Leave out, and list, the sessions that cannot be read.")
        add("--comments", action="store_true", help="Keep the files' comments as notes.")
        add("--duplicates", choices=ON_DUPLICATES, default=SKIP, help="For plays that match a stored session.")
        add("--corrections", choices=ON_CORRECTIONS, default="", help="For rows changed since an earlier import.")
        add("--dateless", choices=ON_DATELESS, default="", help="For undated rows imported under another day.")
        add("--player", type=player, action="append", metavar=ANSWERS["player"], help="Who a name in the file is.")

    def handle(self, *args: Any, **options: Any) -> None:
        check_size(sum(path.stat().st_size for path in options["files"]))
        files = []
        for path in options["files"]:
            with path.open("rb") as file:
                files.append((path.name.encode(errors="replace").decode(), file.read(MAX_BYTES + 1)))
        said = {field.name: options[field.name] for field in fields(Options) if options.get(field.name)}
        job = Job(files, Choices(said, duplicates=options["duplicates"], corrections=options["corrections"]))
        job.choices.dateless, job.choices.players = options["dateless"], dict(options["player"] or ())
        started = monotonic()
        try:
            for step in job.run(options["dry_run"]):
                if monotonic() - started > QUIET_SECONDS:
                    self.stderr.write(f"{step.percent:3}% {step.text}…", str)
        except Unfit as unfit:
            lines = [*map(_line, unfit.reading.problems), *map(_asked, unfit.reading.questions)]
            if any(problem.row for problem in unfit.reading.problems) and not options["skip_bad_rows"]:
                lines.append("Correct these rows, or leave their sessions out with --skip-bad-rows.")
            raise CommandError("\n".join([str(unfit), *lines])) from None
        self.report(job.plan)
        if options["dry_run"]:
            self.stdout.write("This was a dry run: nothing was stored.")

    def report(self, plan: Plan) -> None:
        reading = plan.reading
        self.section("Please note", map(_line, reading.notices))
        games = (f"{game.name}: {game.kind}, {r.SCORINGS[game.scoring].lower()}" for game in plan.games.new())
        self.section("New games", games, limit=1000)
        self.section("Games that get shelf details or a score pad", plan.completion.game_names)
        self.section("New players", (player.name for player in plan.players.new()))
        for names in (plan.players, plan.games):
            pairs = (f"“{names.used[at].name}” and “{other}”" for at, other in names.lookalikes().items())
            self.section("Kept apart, though they look alike (organizers can merge them)", pairs)
        self.section("Cannot be sessions", map(_line, reading.skipped), limit=MAX_PROBLEMS)
        doubles = "Likely duplicates (--duplicates add keeps them)"
        for title, repeats in ((doubles, plan.doubles), ("Corrected", plan.corrected)):
            remarks = (remark_on(play, "%(play)s", play=plan.describe(play.record)) for play, _ in repeats)
            self.section(title, map(_line, remarks))
        unrated = (
            f"{len(plays)} × {UNRATED[reason]} (row {', '.join(str(play.row) for play in plays[:10])}"
            f"{'…' * (len(plays) > 10)})"
            for reason, plays in plan.unrated.items()
        )
        self.section("Unrated", unrated)
        self.stdout.write(f"Plays in the files: {sum(plan.tally.values())}")
        for fate, count in plan.tally.items():
            if count or fate == "added":
                self.stdout.write(f"  {TALLY[fate]}: {count}")

    def section(self, title: str, lines: Iterable[str], limit: int = LISTED) -> None:
        if found := list(lines):
            more = [f"…and {len(found) - limit} more"] if len(found) > limit else []
            self.stdout.write("\n  ".join([f"{title}:", *found[:limit], *more]))


def _line(remark: Remark) -> str:
    place = ", ".join(filter(None, (remark.file, f"row {remark.row}" if remark.row else "")))
    text = f"{place}: {remark.phrase}" if place else str(remark.phrase)
    return "".join(char if char.isprintable() else " " for char in text)


def _asked(question: Question) -> str:
    answer = ANSWERS.get(question.option) or "|".join(question.choices)
    hint = HINTS.get(question.option, "")
    return f"{_line(question.remark)} Say so with --{question.option.replace('_', '-')} {answer}.{hint}"
