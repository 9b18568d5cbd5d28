from django import forms
from django.utils.translation import gettext_lazy as _


class RestoreForm(forms.Form):
    backup = forms.FileField(label=_("Backup file"))
