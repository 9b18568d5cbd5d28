from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from clubsite.forms.fields import Suggesting
from core.names import MAX_NAME
from matches.models import Term


class TermForm(forms.Form):
    name = forms.CharField(
        label=_("Name"), max_length=MAX_NAME, help_text=_("To merge it into another, give it that one's name.")
    )

    def __init__(self, data: Any, term: Term) -> None:
        super().__init__(data, initial={"name": term.name})
        others = Term.objects.filter(game=term.game_id, field=term.field).exclude(name=term.name)
        self.fields["name"].widget = Suggesting(others.order_by("name").values_list("name", flat=True).distinct)
