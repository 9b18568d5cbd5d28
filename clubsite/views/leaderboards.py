"""The leaderboard's page."""

from django.http import HttpResponse

from clubsite.access import for_viewers
from clubsite.forms.leaderboards import BoardChoice
from clubsite.http import Request, render_page
from clubsite.presenters.leaderboards import board_context


@for_viewers
def leaderboard(request: Request) -> HttpResponse:
    choice = BoardChoice(request.GET)
    context = board_context(request, choice) | {"game": choice.chosen("game")}
    return render_page(request, "leaderboards/leaderboard.html#board", **context)
