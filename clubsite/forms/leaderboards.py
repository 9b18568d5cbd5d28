"""Choosing a leaderboard by the parameters of an address."""

from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from clubsite.forms.fields import DayField, IdField
from core.models import Club
from core.moments import day_end
from matches.models import Game
from ratings.leaderboards import Line, board_with_trends
from ratings.models import Season
from ratings.queries import NOW, Position
from ratings.rulebook import Ladder


class BoardChoice(forms.Form):
    """A parameter that is not valid gets its error, and the board is chosen without it."""

    game = IdField(Game, label=_("Game"), blank=_("Overall"))
    season = IdField(Season, label=_("Season"), blank=_("All time"))
    as_of = DayField(label=_("As of"), required=False)

    def chosen(self, name: str) -> Any:
        self.is_valid()
        return self.cleaned_data.get(name)

    def clean(self) -> None:
        season = self.cleaned_data.get("season")
        if season and season.closed and self.cleaned_data.get("as_of"):
            self.add_error("as_of", _("A closed season has only its final table."))

    @property
    def ladder(self) -> Ladder:
        return Ladder(*(row.pk if row else 0 for row in (self.chosen("game"), self.chosen("season"))))

    @cached_property
    def period(self) -> str:
        """The season and the day in words. Empty for today's all-time board."""
        season, day = self.chosen("season"), self.chosen("as_of")
        return " · ".join(filter(None, [season and season.name, day and date_format(day)]))

    @cached_property
    def query(self) -> str:
        """What a link from a period's board carries, so that the next page can say that its figures are today's."""
        given = {name: self.data[name] for name in self.fields if self.chosen(name)}
        return f"?{urlencode(given)}" if self.period else ""

    def until(self, club: Club) -> Position:
        day = self.chosen("as_of")
        return (day_end(day, club.zone) - 1, NOW[1]) if day else NOW

    def lines(self, club: Club) -> list[Line]:
        return board_with_trends(club, self.ladder.game, self.chosen("season"), self.until(club))
