"""Plan the night."""

from time import time
from typing import Any

from django.http import HttpResponse, QueryDict
from django.urls import reverse
from django_htmx.http import replace_url

from clubsite.access import for_members
from clubsite.forms.planner import PlanForm
from clubsite.http import Request, with_forecast
from matches.models import Game
from ratings.forecast.model import Forecast
from ratings.forecast.planner import Table, plan_tables, plan_teams
from ratings.timeline import recent_first, recent_pairings

KEPT_SECONDS = 12 * 3600


@for_members
def plan(request: Request) -> HttpResponse:
    """The plan is kept with the member's login. Made anew, it would differ as soon as one table had been logged."""
    kept = request.session.get("plan", {})
    if "mode" in request.GET or kept.get("at", 0) < time() - KEPT_SECONDS:
        kept = {"query": request.GET.urlencode() if "mode" in request.GET else "", "at": time()}
    form = PlanForm(QueryDict(kept["query"]))

    def work(forecast: Forecast) -> dict[str, Any]:
        names = {player.pk: player.name for player in form.cleaned_data["players"]}
        if "seatings" not in kept:
            kept["seatings"] = _seat(forecast, form)
            request.session["plan"] = kept
        tables = zip(form.tables, kept["seatings"])
        return {"tables": [_planned(forecast, game, sides, names) for (game, size), sides in tables]}

    context = {"form": form, "games": [] if request.htmx else [game.name for game in recent_first(Game)]}
    response = with_forecast(request, "planner/plan.html", context, work if form.is_valid() else None)
    return replace_url(response, request.path) if "seatings" in kept else response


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
    chances = forecast.win_chances(game.pk if game else None, sides)
    query: dict[str, Any] = {"game": game.pk if game else "", "player": [pk for side in sides for pk in side]}
    if len(query["player"]) > len(sides):
        query["team"] = [number for number, side in enumerate(sides, 1) for pk in side]
    rows = [(", ".join(names[pk] for pk in side), chance) for side, chance in zip(sides, chances)]
    return {"game": game, "sides": rows, "url": reverse("new_session", query=query)}
