from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from django.db import connections

from core import commands
from transfer.backup import save_backup, schema_of
from transfer.rotation import note_copy


class Command(commands.Command):
    help = "Write the whole club to one file. The site can stay in use."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--off-site", action="store_true", help="The file leaves this machine, so organizers need no reminder."
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if not schema_of(connections["default"])[0]:
            raise CommandError("There is no club here to back up. Check CLUB_DATA_DIR and DATABASE_URL.")
        save_backup(options["file"])
        if options["off_site"]:
            note_copy()
        self.stdout.write(f"Wrote {options['file']}.")
