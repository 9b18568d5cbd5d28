from django import forms
from django.utils.translation import gettext_lazy as _

from clubsite.forms.fields import DayField, IdField
from ratings.models import Season


class RecapForm(forms.Form):
    day = DayField(label=_("Evening"), required=False)
    season = IdField(Season, _("Or a season"))
