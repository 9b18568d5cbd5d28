import re

from django import forms
from django.utils.translation import gettext_lazy as _

from clubsite.forms.fields import ChoiceField, IdField, NumberField, PadField
from core.translation import choices
from matches import records as r
from matches.models import Game
from players.models import Player


class BggField(forms.IntegerField):
    """Takes the address of a game's page too."""

    widget = forms.TextInput

    def to_python(self, value: object) -> int | None:
        link = re.search(r"boardgamegeek\.com/\w+/([0-9]+)", str(value))
        return super().to_python(link[1] if link else value)


class GameForm(forms.ModelForm):
    bgg_id = BggField(
        label=_("BoardGameGeek"),
        help_text=_("The address of its page there, or its number."),
        error_messages={"invalid": _("This is neither a game's address on BoardGameGeek nor a number.")},
        required=False,
    )
    brought_by = IdField(Player, _("Brought by"))
    pad = PadField()

    class Meta:
        model = Game
        fields = [
            *("name", "kind", "scoring", "rated", "min_players", "max_players", "minutes", "owned", "brought_by"),
            *("bgg_id", "pad", "pad_rounds", "archived"),
        ]


class ShelfForm(forms.Form):
    q = forms.CharField(label=_("Search"), required=False, widget=forms.SearchInput({"autocomplete": "off"}))
    players = forms.IntegerField(label=_("Players"), min_value=1, max_value=r.MAX_SEATS, required=False)
    minutes = forms.IntegerField(label=_("Minutes, at most"), min_value=1, max_value=r.MAX_MINUTES, required=False)
    kind = ChoiceField(label=_("Kind"), choices=[("", _("All")), *choices(r.KINDS)], required=False)
    sort = ChoiceField(
        label=_("Order"), choices={"": _("Most played"), "unplayed": _("Longest unplayed")}, required=False
    )
    at_hand = forms.BooleanField(label=_("Only what the club owns or someone brings"), required=False)


class WeightForm(forms.Form):
    weight = NumberField(
        label=_("Weight"),
        min_value=0,
        max_value=r.MAX_WEIGHT,
        help_text=_(
            "From 0 to 4. A filler might be 0.25, and a whole evening's game 2. At 0 it does not count at all."
        ),
    )
