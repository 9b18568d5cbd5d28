from django import forms

from matches.models import Game


class GameForm(forms.ModelForm):
    class Meta:
        model = Game
        fields = ["name", "kind", "scoring", "rated", "archived"]
