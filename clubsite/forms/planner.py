from functools import partial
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
        """Sets `tables`. Those with no size share the people who are left, and more are added for them if need be."""
        games = [checked(partial(get_named, Game), name[:MAX_NAME]) if name else None for name, size in self.rows]
        size_field = forms.IntegerField(min_value=2, max_value=MAX_SEATS, required=False)
        sizes = [size_field.clean(size) for game, size in self.rows]
        people = len(self.cleaned_data.get("players", ()))
        if self.errors or self.cleaned_data["mode"] == "teams":
            self.tables = [(next(filter(None, games), None), people)]
            return
        left = people - sum(filter(None, sizes))
        if None not in sizes and left > 1:
            more = max(1, round(left / USUAL_SIZE))
            games, sizes = games + [None] * more, sizes + [None] * more
        open_tables = sizes.count(None)
        if left < 2 * open_tables or (left and not open_tables):
            message = _("These tables do not fit the number of people (%(people)s). Change a size, or leave one empty.")
            raise forms.ValidationError(message, params={"people": people})
        shares = iter([(left + number) // open_tables for number in reversed(range(open_tables))])
        self.tables = [(game, size or next(shares)) for game, size in zip(games, sizes)]
