from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from core import commands
from core.models import Club
from transfer import export
from transfer.storage import whole_file


class Command(commands.Command):
    help = "Write every session to a spreadsheet that import_plays reads back."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="A name that ends in .csv or .xlsx.")

    def handle(self, *args: Any, **options: Any) -> None:
        path: Path = options["file"]
        if (fmt := path.suffix.lower()[1:]) not in export.FORMATS:
            raise CommandError("The file's name must end in .csv or .xlsx.")
        with whole_file(path) as file:
            export.write_sessions(Club.objects.load().zone, fmt, file)
        self.stdout.write(f"Wrote {path}.")
