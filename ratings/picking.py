"""A form field for ticking players, with the recent ones first."""

import html
from typing import Any

from django import forms
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from core.http import as_ids
from players.models import Player
from ratings.history import recent, roster


class Ticks(forms.SelectMultiple):
    use_fieldset = True

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        ticked = {str(pk) for pk in value or ()}
        rows = sorted(roster("players_player", recent()[1]), key=lambda row: str(row[0]) not in ticked)
        boxes = [
            f'<label><input type="checkbox" name="{name}" value="{pk}"{" checked" * (str(pk) in ticked)}>'
            f"{html.escape(label)}</label>"
            for pk, label in rows
        ]
        return render_to_string("parts/ticks.html", {"boxes": mark_safe("".join(boxes))})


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
