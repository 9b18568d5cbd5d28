"""The organizers' pages for rating systems and starting ratings."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from clubsite.access import for_organizers
from clubsite.forms.rating_settings import LadderForm, StartingRatingForm, SystemInputs
from clubsite.http import PAGE_SIZE, Request, locked_post, posted, refusals_as_messages, refusals_on
from clubsite.stale import check_seen
from core.messages import Refusal, gettext_noop
from matches.models import Game
from players.models import Player
from ratings.previews import boards_under, side_by_side
from ratings.rulebook import OVERALL, Ladder, Rulebook, set_starting_rating, set_system
from ratings.systems import SYSTEMS

CLUB = "club"
"""In place of a system's name: a game follows the club's."""


@for_organizers
@locked_post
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
        with refusals_as_messages(request):
            if "preview" not in data:
                check_seen(request, lambda entry: entry.subject == "rules")
                if data.get("previewed", repr(system)) != repr(system):
                    raise Refusal(gettext_noop("Not applied yet: you changed the settings, so here is a new preview."))
                set_system(game, None if follows else system, request.user)
                messages.success(request, _("The history is re-rated. You can go back on this under All changes."))
                return redirect(reverse("leaderboard", query={"game": ladder.game or ""}))
        asked = {"game": ladder.game or "", "system": CLUB if follows else system.name, "preview": ""}
        typed = {each.parameter.name: each.text for each in inputs.inputs}
        return redirect(reverse("rating_settings", query=asked | typed, fragment="after" * ("preview" in data)))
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
        (proposal := Rulebook()).systems[ladder.game] = system
        comparison = side_by_side(*boards_under(request.club, ladder.game, proposal))
        context |= {"proposed": system, "previewed": repr(system), "comparison": comparison[:PAGE_SIZE]}
    return render(request, "rating_settings/system.html", context)


@for_organizers
@locked_post
def starting_ratings(request: Request, pk: int) -> HttpResponse:
    player = get_object_or_404(Player, pk=pk)
    form = StartingRatingForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            check_seen(
                request,
                lambda entry: entry.subject == "rules",
                lambda entry: entry.subject == "startingrating" and entry.refers_to(player),
            )
            set_starting_rating(player, form.cleaned_data["game"], form.cleaned_data["rating"], request.user)
            return redirect(request.path)
    starts = [(start, SYSTEMS[start.system].label) for start in player.starting_ratings.select_related("game")]
    context = {"title": _("Starting ratings of %(name)s") % {"name": player.name}, "form": form, "starts": starts}
    return render(request, "rating_settings/starting.html", context)
