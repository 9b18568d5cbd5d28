from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import call_command
from django.core.management.base import CommandError

from core import commands
from matches.models import Session
from players.models import Member
from transfer.restore import Backup, has_club, restore
from transfer.rotation import backup_before_migrating, keep_backup


class Command(commands.Command):
    help = "Load a backup into this site's database, SQLite or PostgreSQL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--overwrite", "--force", action="store_true", help="Replace the club that is here, after backing it up."
        )

    def handle(self, *args: Any, **options: Any) -> None:
        with options["file"].open("rb") as file:
            backup = Backup(file)
            if commands.unapplied_migrations():
                backup_before_migrating()
                call_command("migrate", verbosity=0)
            if has_club():
                if not options["overwrite"]:
                    raise CommandError("There is a club here already. To replace it, add --overwrite.")
                self.stdout.write(f"The club that was here is kept in {keep_backup('before-restoring')}.")
            self.stdout.write("Restoring, and working out the ratings…")
            restore(backup, options["overwrite"])
        self.stdout.write(f"Restored. Sessions: {Session.objects.count()}. Accounts: {Member.objects.count()}.")
