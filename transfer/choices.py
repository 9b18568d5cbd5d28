"""What the person decides about an import, on its pages or by the command's options."""

from dataclasses import dataclass, field
from typing import Any

from core.messages import gettext_noop
from core.models import Club
from transfer import readers
from transfer.readers.plays import Options, Reading

APPLY, ADD, SKIP = "apply", "add", "skip"
ON_DUPLICATES = {SKIP: gettext_noop("Skip it"), ADD: gettext_noop("Add it as another session")}
ON_CORRECTIONS = {APPLY: gettext_noop("Correct the stored session"), **ON_DUPLICATES}
ON_DATELESS = {
    SKIP: gettext_noop("Skip it: it is the same play, and the sheet has grown"),
    ADD: gettext_noop("Add it: it is another play, on the day given now"),
}


@dataclass
class Choices:
    """Plain values, so that a draft can store them. People and games go by their `key` in the reading."""

    options: dict[str, Any] = field(default_factory=dict)  # The fields of the readers' Options.
    first_day: str = ""
    last_day: str = ""
    locations_out: list[str] = field(default_factory=list)
    people_out: list[str] = field(default_factory=list)
    as_guests: bool = False  # Keep the sessions of `people_out`, with them as unnamed guests.
    players: dict[str, str] = field(default_factory=dict)  # The name that each goes by in the club.
    games: dict[str, str] = field(default_factory=dict)
    rules: dict[str, list[Any]] = field(default_factory=dict)  # A new game's GameRules.
    duplicates: str = SKIP
    corrections: str = ""
    dateless: str = ""  # For a row with no date that was imported under another day.
    exceptions: dict[str, str] = field(default_factory=dict)  # To the three above, by the play's key.
    recalled: int | None = None  # The earlier import that these began as a copy of.
    novelties: list[str] = field(default_factory=list)  # The people, locations and headers that its files did not have.

    def read(self, files: list[tuple[str, bytes]], club: Club) -> Reading:
        return readers.read(files, Options(zone=club.zone, **self.options))
