from functools import partial
from itertools import zip_longest
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from clubsite.forms.fields import PlayersField, checked
from core.names import MAX_NAME
from core.roster import get_named
from matches.models import Game
from matches.records import MAX_SEATS

MAX_TABLES = 50
USUAL_SIZE = 4
ANY = range(2, MAX_SEATS + 1)
MODES = {
    "similar": _("Tables of similar strength"),
    "mixed": _("Evenly mixed tables"),
    "teams": _("Two balanced teams"),
}


class PlanForm(forms.Form):
    players = PlayersField(_("Who came"), MAX_SEATS)
    mode = forms.ChoiceField(label=_("Seat them as"), choices=MODES, widget=forms.RadioSelect, initial="similar")

    def __init__(self, data: Any) -> None:
        super().__init__(data or None)
        typed = zip(data.getlist("game"), data.getlist("size"))
        self.rows = [(game.strip(), size.strip()) for game, size in typed if game.strip() or size.strip()][:MAX_TABLES]

    def shown_rows(self) -> list[tuple[str, str]]:
        return self.rows + [("", "")] * max(2, 4 - len(self.rows))

    def clean(self) -> None:
        """Sets `tables`. Those with no size share who is left, as their games allow. More are added if need be."""
        games = [checked(partial(get_named, Game), name[:MAX_NAME]) if name else None for name, size in self.rows]
        size_field = forms.IntegerField(min_value=2, max_value=MAX_SEATS, required=False)
        sizes = [size_field.clean(size) for game, size in self.rows]
        people = len(self.cleaned_data.get("players", ()))
        if self.errors:
            return
        if self.cleaned_data["mode"] == "teams":
            games, sizes = [next(filter(None, games), None)], [people]
        for game, size in zip(games, sizes):
            if game and (size or max(2, game.sizes[0])) not in game.sizes:
                message = _("The number of players for %(game)s is %(range)s.")
                raise forms.ValidationError(message, params={"game": game.name, "range": game.range_text})
        ranges = [range(size, size + 1) if size else game.sizes if game else ANY for game, size in zip(games, sizes)]
        if (left := people - sum(each[-1] for each in ranges)) > 0:
            ranges += [ANY] * max(1, round(left / USUAL_SIZE))
        seated = [max(2, each[0]) for each in ranges]
        if sum(seated) > people:
            message = _("These tables do not fit the number of people (%(people)s). Change a size, or leave one empty.")
            raise forms.ValidationError(message, params={"people": people})
        while sum(seated) < people:
            roomy = (number for number, each in enumerate(ranges) if seated[number] + 1 in each)
            seated[min(roomy, key=seated.__getitem__)] += 1
        self.tables = list(zip_longest(games, seated))
