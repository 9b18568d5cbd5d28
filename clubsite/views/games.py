"""The list of games, and a game's page."""

from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from clubsite.access import for_organizers, for_viewers
from clubsite.forms.games import GameForm
from clubsite.forms.leaderboards import BoardChoice
from clubsite.http import Request, locked_post, page_of, refusals_on, render_page
from clubsite.presenters.charts import rating_chart
from clubsite.presenters.leaderboards import board_context
from clubsite.presenters.sessions import load_cards
from clubsite.stale import editing
from core.roster import save_named
from matches import records as r
from matches.models import Game, Session
from matches.surprises import sessions_lost
from ratings import stats
from ratings.leaderboards import leaders
from ratings.timeline import find_sessions

CHARTED_LEADERS = 5


@for_viewers
def game_list(request: Request) -> HttpResponse:
    found = Game.matching(request.GET.get("q", ""))
    if (kind := request.GET.get("kind")) in r.KINDS:
        found = found.filter(kind=kind)
    played = dict(Session.objects.values_list("game").annotate(Count("pk")))
    page = page_of(request, sorted(found, key=lambda game: (game.archived, -played.get(game.pk, 0), game.search)))
    leading = leaders(request.club, [game.pk for game in page])
    rows = [(game, played.get(game.pk, 0), leading.get(game.pk)) for game in page]
    return render_page(request, "games/list.html#found", page=page, rows=rows, kinds=r.KINDS, kind=kind)


@for_viewers
def game(request: Request, pk: int) -> HttpResponse:
    found = get_object_or_404(Game, pk=pk)
    context = board_context(request, BoardChoice({"game": pk}), 20)
    context |= {
        "game": found,
        "origin": BoardChoice(request.GET),
        "played": found.sessions.count(),
        "tallies": [(r.KINDS[kind], tally) for kind, tally in stats.game_tallies(pk).items()],
        "feats": stats.best_scores(found, 5),
        "winning": stats.winning_scores(pk),
        "chart": rating_chart(pk, {line.player: line.name for line in context["everyone"][:CHARTED_LEADERS]}),
        "sessions": load_cards(find_sessions(5, game=pk)),
    }
    return render(request, "games/game.html", context)


@for_organizers
@locked_post
def edit_game(request: Request, pk: int | None = None) -> HttpResponse:
    form = editing(request, GameForm, get_object_or_404(Game, pk=pk) if pk else None)
    game, lost = form.instance, 0
    title, old_rules = game.name or _("Add a game"), game.rules
    if form.is_valid():
        if pk and game.rules != old_rules and request.POST.get("sure") != str(game.rules):
            lost = sessions_lost(game, old_rules)
        if not lost:
            with refusals_on(form):
                return redirect(save_named(game, request.user))
    context = {"title": title, "form": form, "pk": pk, "lost": lost}
    return render(request, "games/edit.html", context)
