"""How forms are drawn, and the fields that several of them share."""

from collections.abc import Callable, Iterable
from datetime import date
from functools import lru_cache, partial
from typing import Any, TypeVar

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.forms.models import ModelChoiceIterator
from django.forms.renderers import TemplatesSetting
from django.forms.utils import flatatt
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubsite.http import as_ids
from core.figures import digits
from core.messages import Refusal
from core.models import Named
from core.moments import FIRST_DAY, LAST_DAY
from core.names import MAX_NAME
from core.roster import get_named
from core.translation import say
from matches.pads import PAD
from players.models import Player
from ratings.timeline import recent_first

T = TypeVar("T")
_formatted = lru_cache(maxsize=20_000)(format_html)


class Renderer(TemplatesSetting):
    form_template_name = "components/form.html"
    field_template_name = "components/field.html"


class DayField(forms.DateField):
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
    default_validators = [MinValueValidator(FIRST_DAY), MaxValueValidator(LAST_DAY)]

    def strptime(self, value: str, format: str) -> Any:
        """Only 2024-03-04, as date inputs send it: 03/04/2024 means two different days."""
        return date.fromisoformat(value)


class Suggesting(forms.TextInput):
    """A text input with a list of suggestions, which are fetched when it is drawn."""

    template_name = "components/suggesting.html"

    def __init__(self, suggestions: Callable[[], Iterable[str]]) -> None:
        super().__init__()
        self.suggestions = suggestions

    def get_context(self, *args: Any) -> dict[str, Any]:
        return super().get_context(*args) | {"names": self.suggestions()}


def checked(check: Callable[[Any], T], value: Any) -> T:
    """Call a function while cleaning a field, so that its refusal becomes the field's error."""
    try:
        return check(value)
    except Refusal as refusal:
        raise forms.ValidationError(say(refusal)) from None


class NumberField(forms.FloatField):
    """A number with a decimal point or comma, as a phone's keypad may offer either."""

    widget = forms.TextInput({"inputmode": "decimal", "autocomplete": "off"})

    def to_python(self, value: Any) -> Any:
        return super().to_python(value.strip().replace(",", ".") if isinstance(value, str) else value)

    def prepare_value(self, value: Any) -> Any:
        return digits(value) if isinstance(value, float) else value


class PadField(forms.CharField):
    widget = forms.Textarea({"rows": 4, "autocapitalize": "sentences"})

    def __init__(self) -> None:
        text = gettext_lazy("One to a line. Put a minus before one that subtracts, as in -Penalty.")
        super().__init__(label=gettext_lazy("Score pad categories"), help_text=text, required=False)

    def to_python(self, value: Any) -> str:
        return PAD.clean(super().to_python(value) or "")

    def validate(self, value: str) -> None:
        checked(partial(PAD.check, path=""), value)


class NameField(forms.CharField):
    """Picks a player or game by name, which copes with any number of them."""

    def __init__(self, model: type[Named], **kwargs: Any) -> None:
        self.model = model
        names = model.objects.order_by("search").values_list("name", flat=True)
        super().__init__(max_length=MAX_NAME, widget=Suggesting(names.all), **kwargs)

    def clean(self, value: Any) -> Any:
        name = super().clean(value)
        return checked(partial(get_named, self.model), name) if name else None


def _repeated(markup: str, rows: Iterable[tuple]) -> SafeString:
    """`format_html_join`, remembering each row: for a whole roster, a template's loop misses the speed budget."""
    return SafeString("".join([_formatted(markup, *row) for row in rows]))


class QuickSelect(forms.Select):
    """Django's own renders a template for each option, which is too slow for hundreds of them."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        rows = ((key, " selected" * (str(key) == str(value)), str(label)) for key, label in self.choices)
        options, attributes = (
            _repeated('<option value="{}"{}>{}</option>', rows),
            flatatt(self.build_attrs(self.attrs, attrs)),
        )
        return format_html('<select name="{}"{}>{}</select>', name, attributes, options)


class _NamesOnly(ModelChoiceIterator):
    def __iter__(self) -> Any:
        yield "", self.field.empty_label
        yield from self.queryset.values_list("pk", "name")


class ChoiceField(forms.ChoiceField):
    widget = QuickSelect


class IdField(forms.ModelChoiceField):
    """A choice of a player, game or season."""

    widget = QuickSelect
    iterator = _NamesOnly

    def __init__(self, model: Any, label: Any, blank: Any = "–", required: bool = False) -> None:
        rows = model.objects.order_by("search" if issubclass(model, Named) else "-pk")
        super().__init__(rows, label=label, required=required, empty_label=blank)


class Ticks(forms.SelectMultiple):
    """A box for each player: the ticked ones first, then the recent ones."""

    template_name = "components/ticks.html"
    use_fieldset = True

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        ticked = as_ids(value or ())
        players = sorted(recent_first(Player), key=lambda player: player.pk not in ticked)
        rows = ((name, player.pk, " checked" * (player.pk in ticked), player.name) for player in players)
        return {"boxes": _repeated('<label><input type="checkbox" name="{}" value="{}"{}>{}</label>', rows)}


class PlayersField(forms.ModelMultipleChoiceField):
    widget = Ticks

    def __init__(self, label: Any, most: int) -> None:
        super().__init__(Player.objects.order_by("search"), label=label)
        self.most = most

    def clean(self, value: Any) -> Any:
        value = as_ids(value or ())
        if not 2 <= len(set(value)) <= self.most:
            raise forms.ValidationError(_("Tick from 2 to %(most)s players.") % {"most": self.most})
        return super().clean(value)
