from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import CommandError
from django.db import connection

from core import commands, database
from core.models import Club
from matches.models import Session
from players.models import Member, Player
from transfer.access import Access, LostAccess, PresentAccess
from transfer.restore import Backup, has_club, restore
from transfer.rotation import backup_before_migrating, keep_backup
from transfer.storage import database_set_aside

ACCESS = {
    PresentAccess: "Passwords, removals, organizers, API tokens and secret links stay as they were before the restore.",
    LostAccess: (
        "API tokens and secret links are revoked, since the old database cannot tell which had been. Make new ones.\n"
        "Accounts and passwords are as they were on {when}. If any was removed or changed later, do that again."
    ),
    Access: (
        "Accounts, passwords, API tokens and secret links are as they were on {when}. "
        "If any was revoked or changed later, do that again."
    ),
}


class Command(commands.Command):
    help = "Load a backup into this site's database, SQLite or PostgreSQL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", type=Path, metavar="FILE")
        add("--overwrite", "--force", action="store_true", help="Replace the club that is here, after backing it up.")
        add("--old-access", action="store_true", help="Also bring back revoked tokens, links, accounts and passwords.")

    def check_database(self) -> None:
        """Left to `handle`, which can replace one that is unfit."""

    def handle(self, file: Path, overwrite: bool, old_access: bool, **options: Any) -> None:
        with file.open("rb") as opened:
            backup = Backup(opened)
            if overwrite and connection.vendor == "sqlite" and (database.is_damaged() or database.is_newer()):
                with database_set_aside() as folder:
                    self.load(backup, overwrite, Access if old_access else LostAccess)
                self.stdout.write(f"The database that was here is damaged or too new, and is kept in {folder}.")
            else:
                super().check_database()
                self.load(backup, overwrite, Access if old_access else PresentAccess)

    def load(self, backup: Backup, overwrite: bool, access: type[Access]) -> None:
        if commands.unapplied_migrations():
            backup_before_migrating()
            call_command("migrate", verbosity=0)
        if has_club():
            if not overwrite:
                raise CommandError("There is a club here already. To replace it, add --overwrite.")
            self.stdout.write(f"The club that was here is kept in {keep_backup('before-restoring')}.")
        anonymized = list(Player.objects.filter(anonymized=True).values_list("pk", flat=True))
        self.stdout.write("Restoring, and working out the ratings…")
        overruled = restore(backup, overwrite, access)
        self.stdout.write(f"Restored. Sessions: {Session.objects.count()}. Accounts: {Member.objects.count()}.")
        if not settings.CLUB_URL and (address := Club.objects.load().address):
            self.stdout.write(
                f"The site answers at {address}, and its links lead there. If it has moved, set CLUB_URL."
            )
        self.stdout.write(ACCESS[access if overruled else Access].format(when=f"{backup.made_at:%Y-%m-%d %H:%M} UTC"))
        if overruled and (named := Player.objects.filter(pk__in=anonymized, anonymized=False)):
            self.stdout.write(f"These have their names back. Anonymize them again: {', '.join(map(str, named))}.")
        if Member.objects.exists() and not Member.objects.organizers().exists():
            self.stdout.write("No account is an organizer's now. Restart the site for a link on which to make one.")
