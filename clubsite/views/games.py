"""The list of games, and a game's page."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from clubsite.access import for_organizers, for_viewers
from clubsite.forms.games import GameForm, ShelfForm, WeightForm
from clubsite.forms.leaderboards import BoardChoice
from clubsite.http import PAGE_SIZE, Request, locked_post, page_of, refusals_as_messages, refusals_on, render_page
from clubsite.presenters.charts import rating_chart
from clubsite.presenters.leaderboards import board_context
from clubsite.presenters.sessions import load_cards
from clubsite.stale import about, check_seen, editing
from core.figures import digits
from core.messages import Refusal, gettext_noop
from matches import records as r
from matches.games import change_game, find_games, save_game
from matches.models import Game
from matches.surprises import sessions_lost
from ratings import detail_stats, stats
from ratings.leaderboards import leaders
from ratings.previews import boards_under, side_by_side
from ratings.rulebook import OVERALL, Rulebook
from ratings.timeline import find_sessions

CHARTED_LEADERS = 5


@for_viewers
def game_list(request: Request) -> HttpResponse:
    """A filter that is mistyped is marked, and the others still hold."""
    form = ShelfForm(request.GET)
    form.is_valid()
    page = page_of(request, find_games(**form.cleaned_data))
    leading = leaders(request.club, [each.game.pk for each in page])
    rows = [(each, leading.get(each.game.pk)) for each in page]
    return render_page(request, "games/list.html#found", page=page, rows=rows, form=form)


@for_viewers
def game(request: Request, pk: int) -> HttpResponse:
    found = get_object_or_404(Game.objects.select_related("brought_by"), pk=pk)
    categories = detail_stats.category_lines(found)
    detail_stats.add_records(found, categories)
    context = board_context(request, BoardChoice({"game": pk}), 20)
    context |= {
        "game": found,
        "origin": BoardChoice(request.GET),
        "played": found.sessions.count(),
        "tallies": [(r.KINDS[kind], tally) for kind, tally in stats.game_tallies(pk).items()],
        "feats": stats.best_scores(found, 5),
        "winning": stats.winning_scores(pk),
        "picks": detail_stats.pick_lines(pk),
        "categories": categories,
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
                return redirect(save_game(game, request.user))
    context = {"title": title, "form": form, "pk": pk, "lost": lost, "has_terms": pk and game.terms.exists()}
    return render(request, "games/edit.html", context)


@for_organizers
@locked_post
def game_weight(request: Request, pk: int) -> HttpResponse:
    """Only a weight that has been previewed is applied."""
    found = get_object_or_404(Game, pk=pk)
    data = request.POST or request.GET
    form = WeightForm(data if "weight" in data else None, initial={"weight": found.weight})
    context: dict[str, Any] = {"title": _("Weight of %(name)s") % {"name": found.name}, "form": form, "game": found}
    if form.is_valid():
        weight = form.cleaned_data["weight"]
        if request.method == "POST":
            with refusals_as_messages(request):
                if "preview" not in data:
                    check_seen(request, about(found))
                    if data.get("previewed") != digits(weight):
                        raise Refusal(
                            gettext_noop("Not applied yet: you changed the settings, so here is a new preview.")
                        )
                    change_game(pk, request.user, weight=weight)
                    messages.success(request, _("The overall table is re-rated. Changing the weight back restores it."))
                    return redirect("leaderboard")
            return redirect(reverse("game_weight", args=[pk], query={"weight": digits(weight)}))
        book = Rulebook()
        book.weights[pk] = weight
        context |= {
            "previewed": digits(weight),
            "comparison": side_by_side(*boards_under(request.club, 0, book))[:PAGE_SIZE],
            "unheeded": weight not in (0, 1) and not book.system(OVERALL).takes_weights,
        }
    return render(request, "games/weight.html", context)
