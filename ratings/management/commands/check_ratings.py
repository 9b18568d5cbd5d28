from typing import Any

from django.core.management.base import CommandError
from django.db import connection

from core import commands
from core.queries import snapshot
from matches.models import Session
from ratings.audit import differences


class Command(commands.Command):
    help = "Compare the stored ratings with a replay from nothing. Exits with 1 if they differ."

    def handle(self, **options: Any) -> None:
        with snapshot(connection):
            found = list(differences())
        if found:
            raise CommandError("\n".join([*found, "Run `rebuild_ratings` to put this right."]))
        self.stdout.write(f"The ratings equal a replay of all {Session.objects.count()} sessions.")
