"""The forms of rating settings. The calculator reads its numbers in the same way."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubsite.forms.fields import IdField, NumberField
from core.figures import digits
from matches.models import Game
from ratings.systems import SYSTEMS
from ratings.systems.base import MAX_RATING, Parameter, System


@dataclass(slots=True)
class Input:
    """One number as it was typed, with its value or its error."""

    parameter: Parameter
    id: str
    text: str
    value: Any = None
    error: str = ""

    @property
    def limits(self) -> dict[str, str]:
        return {name: digits(getattr(self.parameter, name)) for name in ("low", "high", "step")}


def read(
    parameter: Parameter, text: str | None, default: float | None, number: int = 0, optional: bool = False
) -> Input:
    """A missing text gives the default. An empty one is an error unless the number is optional."""
    if text is None:
        text = "" if default is None else digits(default)
    found = Input(parameter, f"{parameter.name}{number or ''}", text)
    if optional and not text.strip():
        return found
    try:
        value = NumberField().clean(text)
    except forms.ValidationError:
        found.error = _("Enter a number.")
        return found
    if parameter.low <= value <= parameter.high:
        found.value = value
    else:
        found.error = _("Enter a number from %(low)s to %(high)s.") % found.limits
    return found


@dataclass
class SystemInputs:
    """A system and its parameters. What the data leave out comes from `current`, or else from the defaults."""

    defaults: System
    inputs: list[Input]
    error: str = ""

    @classmethod
    def read(cls, data: QueryDict, current: System, without: str = "") -> "SystemInputs":
        name = data.get("system", current.name)
        kind = SYSTEMS.get(name, type(current))
        defaults = current if kind is type(current) else kind()
        inputs = [
            read(each, data.get(each.name), getattr(defaults, each.name), optional=getattr(kind, each.name) is None)
            for each in kind.parameters
            if each.name != without
        ]
        unknown = _("There is no system “%(name)s”. Choose one of these.") % {"name": name[:40]}
        return cls(defaults, inputs, "" if name in SYSTEMS else unknown)

    @property
    def system(self) -> System | None:
        if self.error or any(each.error for each in self.inputs):
            return None
        return type(self.defaults)(**vars(self.defaults) | {each.parameter.name: each.value for each in self.inputs})


class LadderForm(forms.Form):
    game = IdField(Game, gettext_lazy("Ladder"), gettext_lazy("Overall"))


class StartingRatingForm(LadderForm):
    rating = NumberField(
        label=gettext_lazy("Starting rating"),
        min_value=0,
        max_value=MAX_RATING,
        required=False,
        help_text=gettext_lazy("Leave it empty to go back to the usual one."),
    )
