"""Plan the night."""

from collections import Counter
from itertools import combinations
from time import time
from typing import Any
from urllib.parse import urlencode

from django.http import HttpResponse, QueryDict
from django_htmx.http import replace_url

from clubsite.access import for_members
from clubsite.forms.fields import datalist
from clubsite.forms.planner import PlanForm
from clubsite.http import Request
from clubsite.views.forecasts import with_forecast
from core.moments import END
from matches.models import Game, records_of
from players.models import Player
from ratings.forecast.model import Forecast
from ratings.forecast.planner import Table, plan_tables, plan_teams
from ratings.systems.base import DAY
from ratings.timeline import find_sessions, latest_moment, recent_first

KEPT_SECONDS = 12 * 3600
RECENT_DAYS, RECENT_SESSIONS = 21, 200
"""Pairings in at most this many of the latest days and sessions are avoided."""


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

    games = "" if request.htmx else datalist([name for pk, name in recent_first(Game)], "games")
    response = with_forecast(
        request, "planner/plan.html", {"form": form, "games": games}, work if form.is_valid() else None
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
