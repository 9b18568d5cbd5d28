from django import forms
from django.utils.translation import gettext_lazy as _


class AnonymizeForm(forms.Form):
    sure = forms.BooleanField(label=_("I understand that this cannot be undone"))
