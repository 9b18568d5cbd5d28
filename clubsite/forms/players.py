from django import forms
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from clubsite.forms.fields import DayField, IdField
from players.models import Player


class PlayerForm(forms.ModelForm):
    class Meta:
        model = Player
        fields = ["name", "adult_on", "archived"]
        field_classes = {"adult_on": DayField}
        labels = {"name": pgettext_lazy("of a person", "Name")}


class PairForm(forms.Form):
    a = IdField(Player, _("Player"), required=True)
    b = IdField(Player, _("Rival"), required=True)
