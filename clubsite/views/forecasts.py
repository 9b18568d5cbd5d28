"""The pages that need the forecast. Each paints without it, and then asks for the part that has it."""

from operator import itemgetter
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _

from clubsite.access import for_organizers, for_viewers
from clubsite.forms.forecasts import OddsForm
from clubsite.http import FORECAST_PATIENCE, Request, ids_in, render_page, with_forecast
from core.moments import moment
from matches.records import COMPETITIVE
from matches.results import UNRATED
from players.models import Player
from ratings import odds
from ratings.backtest import MOST_SESSIONS, backtest
from ratings.forecast.model import Forecast
from ratings.previews import table_today
from ratings.rulebook import OVERALL, Ladder


@for_viewers
def chances(request: Request) -> HttpResponse:
    form = OddsForm(request.GET if request.GET.keys() & {"players", "go"} else None, initial=request.GET.dict())

    def work(forecast: Forecast) -> dict[str, Any]:
        game, players = form.cleaned_data["game"], list(form.cleaned_data["players"])
        ids, now = [player.pk for player in players], moment(timezone.now())
        context = {"game": game, "players": players}
        if game and game.kind != COMPETITIVE:
            return context | {"unrated": _(UNRATED[game.kind])}
        if game and not game.rated:
            context["unrated"], ladders = _(UNRATED["game"]), []
        else:
            ladders = [OVERALL, Ladder(game.pk)] if game else [OVERALL]
        chances = forecast.win_chances(game and game.pk, [[pk] for pk in ids])
        stakes = [table_today(ladder, ids, now, game.pk if game else 0).extremes() for ladder in ladders]
        rows = [(player, chance, own) for player, chance, *own in zip(players, chances, *stakes)]
        return context | {"rows": sorted(rows, key=itemgetter(1), reverse=True)}

    return with_forecast(request, "forecasts/odds.html", {"form": form}, work if form.is_valid() else None)


@for_viewers
def session_odds(request: Request, pk: int) -> HttpResponse:
    def work(forecast: Forecast) -> dict[str, Any]:
        names = dict(Player.objects.filter(scores__session=pk).values_list("pk", "name"))
        rows = [(side.chance, [names.get(each, "?") for each in side.players]) for side in odds.chances_before(pk)]
        return {"rows": rows, "upset": odds.upsets([pk]).get(pk)}

    return with_forecast(request, "forecasts/session_odds.html", {}, work)


@for_viewers
def upset_marks(request: Request) -> HttpResponse:
    """The marks for the sessions in a list that was drawn before their odds were known."""
    try:
        with odds.current(FORECAST_PATIENCE):
            marked = [pk for pk, upset in odds.upsets(ids_in(request, "session")).items() if upset]
    except odds.Busy:
        marked = []
    return render(request, "forecasts/session_odds.html#marks", {"marked": marked})


@for_organizers
def backtest_page(request: Request) -> HttpResponse:
    report = backtest() if request.htmx or "wait" in request.GET else None
    return render_page(request, "forecasts/backtest.html#answer", report=report, most=MOST_SESSIONS)
