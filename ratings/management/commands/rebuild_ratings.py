from typing import Any

from core import commands
from matches.models import Session
from ratings.ledger import rebuild


class Command(commands.Command):
    help = "Work out all ratings again from the sessions and the settings."

    def handle(self, **options: Any) -> None:
        rebuild()
        self.stdout.write(f"Replayed {Session.objects.count()} sessions.")
