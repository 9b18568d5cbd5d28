"""The list of games, and a game's page."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from clubsite.access import for_viewers
from clubsite.forms.leaderboards import BoardChoice
from clubsite.http import Request, page_of, render_page
from clubsite.presenters.charts import rating_chart
from clubsite.presenters.sessions import load_cards
from clubsite.views.leaderboards import board_context
from core.names import search_key
from core.queries import query
from matches import records as r
from matches.models import Game
from players.models import Player
from ratings import stats
from ratings.leaderboards import leaders
from ratings.timeline import find_sessions

CHARTED_LEADERS = 5


@for_viewers
def game_list(request: Request) -> HttpResponse:
    found = Game.objects.filter(search__contains=search_key(request.GET.get("q", "")))
    if (kind := request.GET.get("kind")) in r.KINDS:
        found = found.filter(kind=kind)
    played = dict(query("SELECT game_id, COUNT(*) FROM matches_session GROUP BY game_id"))
    page = page_of(request, sorted(found, key=lambda game: (game.archived, -played.get(game.pk, 0), game.search)))
    leading = leaders(request.club, [game.pk for game in page])
    rows = [(game, played.get(game.pk, 0), leading.get(game.pk)) for game in page]
    return render_page(
        request, "games/list.html", {"page": page, "rows": rows, "kinds": r.KINDS, "kind": kind}, "found"
    )


@for_viewers
def game(request: Request, pk: int) -> HttpResponse:
    found = get_object_or_404(Game, pk=pk)
    context = board_context(request, BoardChoice({"game": pk}), 20)
    feats = stats.best_scores(found, 5)
    names = Player.names({feat.player for feat in feats})
    context |= {
        "game": found,
        "played": found.sessions.count(),
        "tallies": [(r.KINDS[kind], tally) for kind, tally in stats.game_tallies(pk).items()],
        "feats": [(names.get(feat.player), feat) for feat in feats],
        "winning": stats.winning_scores(pk),
        "chart": rating_chart(pk, {line.player: line.name for line in context["everyone"][:CHARTED_LEADERS]}),
        "sessions": load_cards(find_sessions(5, game=pk)),
    }
    return render(request, "games/game.html", context)
