from django import forms
from django.utils.translation import gettext_lazy as _

from clubsite.forms.calculator import MAX_PLAYERS
from clubsite.forms.fields import IdField, PlayersField
from matches.models import Game


class OddsForm(forms.Form):
    game = IdField(Game, _("Game"), _("Any game"))
    players = PlayersField(_("Players"), MAX_PLAYERS)
