"""Text that modules with no framework in them hand to the site, which translates it when it is shown."""

from dataclasses import dataclass, field
from typing import Any


def gettext_noop(text: str) -> str:
    """Mark text for the translation catalogue and leave it in English."""
    return text


@dataclass(frozen=True)
class Phrase:
    """A marked sentence with `%(name)s` gaps, and the values that fill them. `core.translation.say` translates it."""

    text: str
    values: dict[str, object] = field(default_factory=dict)

    def __str__(self) -> str:
        return self.text % self.values


class Refusal(Exception):
    """Something that cannot be done, with a reason that names the cause.

    `field` names the input at fault where there is one, such as `played_at` or `seats.2.score`.
    """

    def __init__(self, text: str, /, field: str = "", **values: object) -> None:
        self.phrase = Phrase(text, values)
        self.field = field
        super().__init__(str(self.phrase))

    @classmethod
    def of_all(cls, reasons: list[Phrase]) -> "Refusal":
        values: dict[str, Any] = {str(number): reason for number, reason in enumerate(reasons)}
        return cls(" ".join(f"%({number})s" for number in values), **values)
