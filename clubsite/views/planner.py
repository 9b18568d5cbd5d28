"""Plan the night."""

from itertools import zip_longest
from secrets import token_hex
from time import time
from typing import Any
from urllib.parse import urlencode

from django.http import HttpResponse, QueryDict
from django.urls import reverse

from clubsite.access import for_members
from clubsite.forms.planner import PlanForm
from clubsite.forms.session_form import as_fragment
from clubsite.http import Request, with_forecast
from matches import records as r
from matches.models import Game
from ratings.forecast.model import Forecast
from ratings.forecast.planner import Table, plan_tables, plan_teams
from ratings.timeline import recent_first, recent_pairings

KEPT_PLANS, KEPT_SECONDS = 20, 12 * 3600


@for_members
def plan(request: Request) -> HttpResponse:
    """Plans are kept with the member's login, by address. Made anew, one would differ once a table had been logged.

    Each drawing of the form adds a new `plan` to the address, so that asking again does seat the same people anew.
    """
    kept = {query: each for query, each in request.session.get("plans", {}).items() if each["until"] > time()}
    asked = urlencode([pair for pair in request.GET.lists() if pair[0] != "wait"], doseq=True)
    query = asked if "mode" in request.GET else next(reversed(kept), "")
    form = PlanForm(QueryDict(query))

    def work(forecast: Forecast) -> dict[str, Any]:
        names = {player.pk: player.name for player in form.cleaned_data["players"]}
        if query not in kept:
            kept[query] = {"seatings": _seat(forecast, form), "until": time() + KEPT_SECONDS}
            request.session["plans"] = dict(list(kept.items())[-KEPT_PLANS:])
        tables = zip(form.tables, kept[query]["seatings"])
        return {"tables": [_planned(forecast, game, sides, names) for (game, size), sides in tables]}

    games = [] if request.htmx else [game.name for game in recent_first(Game)]
    context = {"form": form, "games": games, "next_plan": token_hex(4)}
    return with_forecast(request, "planner/plan.html", context, work if form.is_valid() else None)


def _seat(forecast: Forecast, form: PlanForm) -> list[list[list[int]]]:
    """For each table, its sides."""
    players, mode = [player.pk for player in form.cleaned_data["players"]], form.cleaned_data["mode"]
    wanted = [Table(game.pk if game else None, size) for game, size in form.tables]
    strengths = {table.game: forecast.strengths(table.game, players) for table in wanted}
    if mode == "teams":
        return [plan_teams(strengths[wanted[0].game])]
    seated = plan_tables(players, wanted, strengths, recent_pairings(), mixed=mode == "mixed")
    return [[[pk] for pk in table] for table in seated]


def _planned(forecast: Forecast, game: Game | None, sides: list[list[int]], names: dict[int, str]) -> dict[str, Any]:
    rivals = not game or game.kind == r.COMPETITIVE
    chances = forecast.win_chances(game.pk if game else None, sides) if rivals else []
    teams = any(len(side) > 1 for side in sides)
    seats = [r.Seat(pk, team=str(number) * teams) for number, side in enumerate(sides, 1) for pk in side]
    record = r.build({"game": game.pk if game else 0, "seats": [seat.to_json() for seat in seats]})
    query = {"game": record.game or "", "player": record.players, "team": [seat.team for seat in seats] * teams}
    url = reverse("new_session", query=query, fragment=as_fragment(record, game.name if game else "", names))
    rows = zip_longest([", ".join(names[pk] for pk in side) for side in sides], chances)
    return {"game": game, "sides": list(rows), "url": url}
