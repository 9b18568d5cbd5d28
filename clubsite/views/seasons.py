"""The pages of seasons."""

from collections import defaultdict

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from clubsite.access import for_organizers, for_viewers
from clubsite.forms.seasons import SeasonForm
from clubsite.http import Request, locked_post, page_of, posted
from core.changelog import delete_logged, save_logged
from ratings import seasons
from ratings.leaderboards import board
from ratings.models import Season


@for_viewers
def season_list(request: Request) -> HttpResponse:
    champions = defaultdict(list)
    for final in seasons.champions().filter(game=0):
        champions[final.season_id].append(final)
    rows = [(each, champions[each.pk]) for each in Season.objects.order_by("-first_day", "-pk")]
    return render(request, "seasons/list.html", {"seasons": rows})


@for_viewers
def season(request: Request, pk: int) -> HttpResponse:
    found = get_object_or_404(Season, pk=pk)
    games = seasons.games_in(found)
    game = next((pk for pk in games if str(pk) == request.GET.get("game")), 0)
    context = {
        "season": found,
        "games": games,
        "game_name": games.get(game),
        "page": page_of(request, board(request.club, game, found)),
        "champions": seasons.champions().filter(season=found, game=game),
    }
    return render(request, "seasons/season.html", context)


@for_organizers
@locked_post
def edit_season(request: Request, pk: int | None = None) -> HttpResponse:
    form = SeasonForm(posted(request), instance=get_object_or_404(Season, pk=pk, closed=False) if pk else None)
    if form.is_valid():
        save_logged(form.instance, request.user)
        return redirect(form.instance)
    intro = _("Everyone starts afresh in a season. Its tables count the sessions from its first day to its last.")
    context = {"title": _("Edit the season") if pk else _("Add a season"), "form": form, "intro": intro}
    return render(request, "form_page.html", context)


@for_organizers
@require_POST
@locked_post
def change_season(request: Request, pk: int) -> HttpResponse:
    found = get_object_or_404(Season, pk=pk)
    match request.POST.get("action"):
        case "close":
            seasons.close(request.club, found, request.user)
        case "reopen":
            seasons.reopen(found, request.user)
        case "delete" if not found.closed:
            delete_logged(found, request.user)
            return redirect("seasons")
        case _:
            raise Http404
    return redirect(found)
