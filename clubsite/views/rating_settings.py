"""The organizers' pages for rating systems and starting ratings."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from clubsite.access import for_organizers
from clubsite.forms.rating_settings import LadderForm, StartingRatingForm, SystemInputs
from clubsite.http import PAGE_SIZE, Request, posted
from matches.models import Game
from players.models import Player
from ratings.previews import boards_under, side_by_side
from ratings.rulebook import OVERALL, Ladder, Rulebook, set_starting_rating, set_system
from ratings.systems import SYSTEMS

CLUB = "club"
"""In place of a system's name: a game follows the club's."""


@for_organizers
def rating_settings(request: Request) -> HttpResponse:
    data = request.POST if request.method == "POST" else request.GET
    ladders = LadderForm(data)
    if not ladders.is_valid():
        raise Http404
    game, book = ladders.cleaned_data["game"], Rulebook()
    ladder = Ladder(game.pk if game else 0)
    follows = bool(game) and data.get("system", "" if ladder.game in book.systems else CLUB) == CLUB
    inputs = SystemInputs.read(data, book.system(ladder))
    system = book.system(OVERALL) if follows else inputs.system
    if system and request.method == "POST":
        set_system(game, None if follows else system, request.user)
        messages.success(request, _("The history is re-rated. The feed of changes can revert this."))
        return redirect(reverse("leaderboard", query={"game": ladder.game or ""}))
    context: dict[str, Any] = {
        "ladders": ladders,
        "game": game,
        "current": book.system(ladder),
        "inputs": inputs,
        "follows": follows,
        "systems": SYSTEMS.values(),
        "own_systems": [(each, book.systems[each.pk]) for each in Game.objects.filter(pk__in=book.systems)],
    }
    if system and "preview" in data:
        comparison = side_by_side(*boards_under(request.club, ladder.game, system))
        context |= {"proposed": system, "comparison": comparison[:PAGE_SIZE]}
    return render(request, "rating_settings/system.html", context)


@for_organizers
def starting_ratings(request: Request, pk: int) -> HttpResponse:
    player = get_object_or_404(Player, pk=pk)
    form = StartingRatingForm(posted(request))
    if form.is_valid():
        set_starting_rating(player, form.cleaned_data["game"], form.cleaned_data["rating"], request.user)
        return redirect(request.path)
    starts = [(start, SYSTEMS[start.system].label) for start in player.starting_ratings.select_related("game")]
    context = {"title": _("Starting ratings of %(name)s") % {"name": player.name}, "form": form, "starts": starts}
    return render(request, "rating_settings/starting.html", context)
