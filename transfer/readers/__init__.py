"""Files into plays. Nothing here knows the club, the database or Django."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from core.messages import Refusal, gettext_noop
from transfer.readers import bgg, bgstats, dates, sheets, tables, workbooks
from transfer.readers.plays import Options, Reading, check_size

_NO_GAME = re.compile(r"(?i)(?:sheet|лист|season|сезон|week|results|table|round)? ?[-0-9./ ]*|.*\b20[0-9]{2}\b.*")


def read(files: Sequence[tuple[str, bytes]], options: Options) -> Reading:
    """Read named files of any format, told by their content, into one list of plays in playing order."""
    reading = Reading(skips_bad_rows=options.skip_bad_rows)
    pages: list[bgg.Page] = []
    with _about(reading, ""):
        check_size(sum(len(data) for _, data in files))
        for name, data in files:
            with _about(reading, name):
                if data.startswith(b"PK\x03\x04"):
                    _read_workbook(reading, name, data, options)
                    continue
                text = tables.decode(data, options.encoding)
                start = text[:1000].lstrip()[:2]
                if start[:1] == "<":
                    pages.append(bgg.parse(name, text))
                elif start[:1] == "{" or start in ("[{", "[]", "[\n", "[\r"):
                    bgstats.read(reading, text, options)
                else:
                    sheets.read(reading, tables.from_text(text), options)
        bgg.read(reading, pages, options)
        sheets.check_assigned(reading, options)
        if not (reading.plays or reading.skipped or reading.problems or reading.questions):
            raise Refusal(gettext_noop("There are no plays in it."))
    reading.problems.sort(key=lambda problem: (problem.file, problem.row))
    reading.plays.sort(key=lambda play: play.record.played_at.timestamp())
    return reading


def _read_workbook(reading: Reading, name: str, data: bytes, options: Options) -> None:
    """Of several sheets, each one's name is its game where nothing else says, unless it is such as Sheet1 or 2024."""
    wanted = [options.sheet] if isinstance(options.sheet, str) else options.sheet  # An older draft has one name.
    tabs = workbooks.sheets_of(reading, data, list(filter(None, wanted)))
    seen: Counter[str] = Counter()
    for title, rows in tabs.items():
        named = len(tabs) > 1 and not _NO_GAME.fullmatch(title) and title.casefold() not in dates.MONTHS
        with _about(reading, f"{name}, {title}" if len(tabs) > 1 else name):
            sheets.read(reading, rows, replace(options, game=options.game or (title if named else "")), seen)


@contextmanager
def _about(reading: Reading, file: str) -> Iterator[None]:
    """List a refusal as a problem of the whole file."""
    reading.file = file
    try:
        yield
    except Refusal as refusal:
        reading.refuse(0, refusal)
