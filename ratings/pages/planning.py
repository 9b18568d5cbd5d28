"""Plan the night."""

from collections import Counter
from itertools import combinations
from time import time
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.http import HttpResponse, QueryDict
from django.utils.translation import gettext_lazy as _
from django_htmx.http import replace_url

from core.forms import checked, datalist
from core.http import Request
from core.moments import END
from core.names import MAX_NAME
from core.naming import get_named
from matches.models import Game, records_of
from matches.records import MAX_SEATS
from players.access import for_members
from players.models import Player
from ratings.boards import latest_moment
from ratings.forecast.model import Forecast
from ratings.forecast.planner import Table, plan_tables, plan_teams
from ratings.history import find_sessions, recent, roster
from ratings.pages.forecasts import with_forecast
from ratings.picking import PlayersField
from ratings.systems.base import DAY

MAX_TABLES = 50
USUAL_SIZE = 4
KEPT_SECONDS = 12 * 3600
RECENT_DAYS, RECENT_SESSIONS = 21, 200
"""Pairings in at most this many of the latest days and sessions are avoided."""


class PlanForm(forms.Form):
    players = PlayersField(_("Who came"), MAX_SEATS)
    mode = forms.ChoiceField(
        label=_("Seat them as"),
        choices=[
            ("similar", _("Tables of similar strength")),
            ("mixed", _("Evenly mixed tables")),
            ("teams", _("Two balanced teams")),
        ],
        widget=forms.RadioSelect,
        initial="similar",
    )

    def __init__(self, data: Any) -> None:
        super().__init__(data or None)
        typed = zip(data.getlist("game"), data.getlist("size"))
        self.rows = [(game.strip(), size.strip()) for game, size in typed if game.strip() or size.strip()][:MAX_TABLES]

    def shown_rows(self) -> list[tuple[str, str]]:
        return self.rows + [("", "")] * max(2, 4 - len(self.rows))

    def clean(self) -> None:
        """Sets `tables`. Those with no size share the people who are left, and more are added for them if need be."""
        games = [
            checked(lambda name: get_named(Game, name[:MAX_NAME]), game) if game else None for game, size in self.rows
        ]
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


@for_members
def plan(request: Request) -> HttpResponse:
    """The plan is kept with the member's login. Made anew, it would differ as soon as one table had been logged."""
    kept = request.session.get("plan", {})
    if "mode" in request.GET or kept.get("at", 0) < time() - KEPT_SECONDS:
        kept = {"query": request.GET.urlencode() if "mode" in request.GET else "", "at": time()}
    form = PlanForm(QueryDict(kept["query"]))

    def work(forecast: Forecast) -> dict[str, Any]:
        players = {player.pk: player for player in form.cleaned_data["players"]}
        if "seatings" not in kept:
            kept["seatings"] = _seat(forecast, form)
            request.session["plan"] = kept
        return {
            "tables": [
                _planned(forecast, game, sides, players) for (game, size), sides in zip(form.tables, kept["seatings"])
            ]
        }

    games = "" if request.htmx else datalist([name for pk, name in roster("matches_game", recent()[0])], "games")
    response = with_forecast(
        request, "ratings/plan.html", {"form": form, "games": games}, work if form.is_valid() else None
    )
    return replace_url(response, request.path) if "seatings" in kept else response


def _seat(forecast: Forecast, form: PlanForm) -> list[list[list[int]]]:
    """For each table, its sides."""
    players, mode = [player.pk for player in form.cleaned_data["players"]], form.cleaned_data["mode"]
    wanted = [Table(game.pk if game else None, size) for game, size in form.tables]
    strengths = {table.game: forecast.strengths(table.game, players) for table in wanted}
    if mode == "teams":
        return [plan_teams(strengths[wanted[0].game])]
    seated = plan_tables(players, wanted, strengths, _recent_pairings(), mixed=mode == "mixed")
    return [[[pk] for pk in table] for table in seated]


def _planned(
    forecast: Forecast, game: Game | None, sides: list[list[int]], players: dict[int, Player]
) -> dict[str, Any]:
    chances = forecast.win_chances(game.pk if game else None, sides)
    teams = any(len(side) > 1 for side in sides)
    seats = [(("player", pk), ("team", number if teams else "")) for number, side in enumerate(sides, 1) for pk in side]
    return {
        "game": game,
        "sides": [(", ".join(players[pk].name for pk in side), chance) for side, chance in zip(sides, chances)],
        "url": "/sessions/new/?"
        + urlencode([("game", game.pk if game else ""), *(pair for seat in seats for pair in seat)]),
    }


def _recent_pairings() -> Counter[tuple[int, int]]:
    lately = find_sessions(RECENT_SESSIONS, span=range(latest_moment() - RECENT_DAYS * DAY, END))
    return Counter(pair for record in records_of(lately).values() for pair in combinations(sorted(record.players), 2))
