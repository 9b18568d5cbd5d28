"""The list of players, a player's page, and two players side by side."""

from operator import attrgetter
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from clubsite.access import for_organizers, for_viewers
from clubsite.forms.leaderboards import BoardChoice
from clubsite.forms.players import PairForm, PlayerForm
from clubsite.http import Request, ids_in, locked_post, page_of, refusals_on, render_page
from clubsite.presenters.charts import rating_chart
from clubsite.presenters.sessions import load_cards
from clubsite.stale import editing
from core.roster import save_named
from matches import records as r
from matches.models import Game
from players.models import Player
from ratings import detail_stats, seasons, stats
from ratings.leaderboards import ranks_of
from ratings.models import Standing
from ratings.timeline import find_sessions

GAMES_PER_PAGE, RIVALS, DETAILED_GAMES = 20, 3, 12


@for_viewers
def player_list(request: Request) -> HttpResponse:
    page = page_of(request, Player.matching(request.GET.get("q", "")).order_by("archived", "search"))
    stored = Standing.objects.filter(ladder=0, player__in=[player.pk for player in page])
    standings = {row.player: row for row in stored}
    rows = [(player, standings.get(player.pk)) for player in page]
    return render_page(request, "players/list.html#found", page=page, rows=rows)


@for_viewers
def player(request: Request, pk: int) -> HttpResponse:
    found, career = get_object_or_404(Player, pk=pk), stats.career(pk)
    ladder = next((row.game for row in career.games if row.game in ids_in(request, "game")), 0)
    page = page_of(request, career.games, GAMES_PER_PAGE)
    games = Game.objects.in_bulk([ladder, *(row.game for row in page)])
    lines = ranks_of(request.club, pk, [0, *games])
    context = {
        "player": found,
        "origin": BoardChoice(request.GET),
        "career": career,
        "overall": lines.get(0),
        "ladder": games.get(ladder),
        "peak": stats.peak(ladder, pk),
        "chart": rating_chart(ladder, {pk: found.name}),
        "page": page,
        "games": [
            (game, lines.get(game.pk), row.played, row.low if game.scoring == r.LOWEST else row.high)
            for row in page
            if (game := games.get(row.game))
        ],
        "rivals": _rivals(career),
        **_details(pk, career, ladder),
        "titles": seasons.champions().filter(player=found, game=0),
        "sessions": load_cards(find_sessions(5, player=pk)),
    }
    return render(request, "players/player.html", context)


def _details(player: int, career: stats.Career, chosen: int) -> dict[str, Any]:
    """Of the chosen game if it has any, or else of the most played that has."""
    detailed = detail_stats.games_in_detail(player)
    ids = [row.game for row in career.games if row.game in detailed]
    offered = Game.objects.in_bulk([*ids[:DETAILED_GAMES], chosen]) if ids else {}
    if not (game := offered.get(chosen if chosen in ids else next(iter(ids), 0))):
        return {}
    return {
        "detailed": game,
        "detailed_games": [offered[pk] for pk in ids if pk in offered],
        "picks": detail_stats.pick_lines(game.pk, player),
        "categories": detail_stats.own_category_lines(game, player),
    }


def _rivals(career: stats.Career) -> dict[Any, list[tuple[int, str, int, int]]]:
    headings, groups = (
        (_("Beats most often"), _("Loses to most often"), _("Evenly matched with")),
        career.rivals(RIVALS),
    )
    names = Player.names([rival.player for group in groups for rival in group])
    return {
        heading: [(pk, names.get(pk, ""), ahead, behind) for pk, ahead, behind in group]
        for heading, group in zip(headings, groups)
    }


@for_viewers
def compare(request: Request) -> HttpResponse:
    form = PairForm(request.GET if request.GET.get("b") else None, initial=request.GET.dict())
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        one, other = pair = form.cleaned_data["a"], form.cleaned_data["b"]
        meetings = stats.head_to_head(one.pk, other.pk)
        page = page_of(request, meetings, GAMES_PER_PAGE)
        games = Game.names({meeting.game for meeting in page})
        context |= {
            "pair": pair,
            "lines": [ranks_of(request.club, each.pk, [0]).get(0) for each in pair],
            "peaks": [stats.peak(0, each.pk) for each in pair],
            "total": {name: sum(map(attrgetter(name), meetings)) for name in ("played", "ahead", "behind")},
            "page": page,
            "meetings": [(games[meeting.game], meeting) for meeting in page if meeting.game in games],
            "chart": rating_chart(0, {each.pk: each.name for each in pair}),
        }
    return render(request, "players/compare.html", context)


@for_organizers
@locked_post
def edit_player(request: Request, pk: int | None = None) -> HttpResponse:
    form = editing(request, PlayerForm, get_object_or_404(Player, pk=pk) if pk else None)
    title = form.instance.name or _("Add a player")
    if form.is_valid():
        with refusals_on(form):
            return redirect(save_named(form.instance, request.user))
    return render(request, "players/edit.html", {"title": title, "form": form, "pk": pk})
