"""The pages of seasons."""

from collections import defaultdict

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from clubsite.access import for_organizers, for_viewers
from clubsite.forms.seasons import SeasonForm
from clubsite.http import Request, locked_post, page_of, refusals_as_messages
from clubsite.stale import about, check_seen, editing, moves_ratings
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
        "reopened": not found.closed and found.finals.exists(),
    }
    return render(request, "seasons/season.html", context)


@for_organizers
@locked_post
def edit_season(request: Request, pk: int | None = None) -> HttpResponse:
    found = get_object_or_404(Season, pk=pk) if pk else None
    form = editing(request, SeasonForm, found)
    if found and found.closed:
        return redirect(found)
    if form.is_valid():
        save_logged(form.instance, request.user)
        return redirect(form.instance)
    intro = _("Everyone starts afresh in a season. Its tables count the sessions from its first day to its last.")
    context = {"title": _("Edit the season") if pk else _("Add a season"), "form": form, "intro": intro}
    return render(request, "form_page.html", context)


@for_organizers
@locked_post
def change_season(request: Request, pk: int) -> HttpResponse:
    """Closes, reopens or deletes it. Its own page asks first, wherever stored tables are at stake."""
    found = get_object_or_404(Season, pk=pk)
    if request.method != "POST":
        title = (_("Reopen “%(name)s”?") if found.closed else _("Close “%(name)s”?")) % {"name": found.name}
        context = {"title": title, "season": found, "titles": seasons.titles_at_stake(request.club, found)}
        return render(request, "seasons/change.html", context)
    with refusals_as_messages(request):
        check_seen(request, about(found))
        match request.POST.get("action"):
            case "close":
                check_seen(request, moves_ratings)
                seasons.close(request.club, found, request.user)
            case "close_as_before":
                seasons.close(request.club, found, request.user, as_before=True)
            case "reopen":
                seasons.reopen(found, request.user)
            case "delete" if not found.closed:
                delete_logged(found, request.user)
                return redirect("seasons")
    return redirect(found)
