from typing import Any

from django.core.management.base import CommandError

from core import commands
from matches.models import Session
from ratings.audit import differences


class Command(commands.Command):
    help = "Compare the stored ratings with a replay from nothing. Exits with 1 if they differ."

    def handle(self, **options: Any) -> None:
        if found := differences():
            raise CommandError("\n".join([*found, "Run `rebuild_ratings` to put this right."]))
        self.stdout.write(f"The ratings equal a replay of all {Session.objects.count()} sessions.")
