from django import forms
from django.utils.translation import gettext_lazy as _

from clubsite.forms.fields import ChoiceField, DayField, IdField
from core.translation import choices
from matches import records as r
from matches.models import Game
from players.models import Player


class SessionFilter(forms.Form):
    game = IdField(Game, _("Game"), _("All"))
    player = IdField(Player, _("Player"), _("All"))
    kind = ChoiceField(label=_("Kind"), choices=[("", _("All")), *choices(r.KINDS)], required=False)
    first = DayField(label=_("From"), required=False)
    last = DayField(label=_("To"), required=False)
