from typing import Any

from django import forms
from django.utils.translation import gettext as _

from clubsite.forms.fields import NameField
from core.models import Named


class MergeForm(forms.Form):
    def __init__(self, data: Any, model: type[Named]) -> None:
        super().__init__(data)
        self.fields["kept"] = NameField(model, label=_("Merge into"))
