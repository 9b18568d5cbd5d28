from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from clubsite.forms.fields import DayField
from ratings.models import Season


class SeasonForm(forms.ModelForm):
    class Meta:
        model = Season
        fields = ["name", "first_day", "last_day", "min_sessions"]
        field_classes = {"first_day": DayField, "last_day": DayField}

    def clean_last_day(self) -> Any:
        last = self.cleaned_data["last_day"]
        if last < self.cleaned_data.get("first_day", last):
            raise forms.ValidationError(_("The last day comes before the first."))
        return last

    def clean(self) -> None:
        same = {name: self.cleaned_data.get(name) for name in ("name", "first_day", "last_day")}
        if Season.objects.filter(**same).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError(_("There is a “%(name)s” already.") % same)
