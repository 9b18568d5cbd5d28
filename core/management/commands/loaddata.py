from collections.abc import Sequence

from django.core.management.commands import loaddata

from core.writes import write_lock


class Command(loaddata.Command):
    def loaddata(self, fixture_labels: Sequence[str]) -> None:
        with write_lock():  # Ratings then follow once, when every row is there.
            super().loaddata(fixture_labels)
