"""The public pages on ratings: the calculator and the explanation."""

from typing import Any

from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from clubsite.access import for_members, is_organizer, sees_results
from clubsite.forms.calculator import (
    PRESETS,
    Calculator,
    FillForm,
    address_of,
    address_under,
    leads_in_words,
    with_system,
)
from clubsite.http import Request, render_page
from core.moments import moment
from matches.models import Game
from ratings.previews import Table, table_today
from ratings.rulebook import OVERALL, Ladder, Rulebook
from ratings.systems import DEFAULT, SYSTEMS
from ratings.systems.base import Contender
from ratings.systems.elo import GeneralizedElo


def _calculator(data: QueryDict, book: Rulebook) -> dict[str, Any]:
    calculator = Calculator(with_system(data), book.system(OVERALL))
    return {"calculator": calculator, "systems": SYSTEMS.values(), "presets": PRESETS}


def calculator(request: Request) -> HttpResponse:
    if "under" in request.GET:
        return redirect(address_under(request.GET["under"], request.GET))
    return render_page(request, "calculator/calculator.html#update", **_calculator(request.GET, Rulebook()))


@for_members
def fill_calculator(request: Request) -> HttpResponse:
    form = FillForm(request.GET or None)
    if form.is_valid():
        game, players = form.cleaned_data["game"], form.cleaned_data["players"]
        table = table_today(Ladder(game.pk if game else 0), [player.pk for player in players], moment(timezone.now()))
        return redirect(address_of(table, [each.name for each in players], is_organizer(request)) or "calculator")
    context = {"title": _("Use real ratings"), "form": form, "submit": _("Fill the calculator"), "asks": True}
    return render(request, "form_page.html", context)


def explanation(request: Request) -> HttpResponse:
    book = Rulebook()
    system = book.system(OVERALL)
    elo = system if isinstance(system, GeneralizedElo) else DEFAULT
    own = Game.objects.filter(pk__in=book.systems).order_by("search") if sees_results(request) else []

    def first_change(ratings: list[float], points: list[float]) -> float:
        return Table.of_singles(elo, dict(enumerate(map(Contender, ratings))), points).stakes()[0].change

    context = {
        "system": system,
        "elo": elo,
        "own_systems": [(game, book.systems[game.pk]) for game in own],
        "leads": leads_in_words(elo),
        "beat_stronger": first_change([1000, 1200], [1, 0]),
        "beat_weaker": first_change([1200, 1000], [1, 0]),
        "lose_to_stronger": first_change([1000, 1200], [0, 1]),
        "narrow": first_change([1000] * 3, [11, 10, 0]),
        "wide": first_change([1000] * 3, [100, 10, 0]),
        "favourite": first_change([1400, 1000, 1000], [51, 50, 0]),
    }
    return render(request, "calculator/explanation.html", context | _calculator(request.GET, book))
