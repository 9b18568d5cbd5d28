"""The leaderboard's page."""

from django.http import HttpResponse

from clubsite.access import for_viewers
from clubsite.forms.leaderboards import BoardChoice
from clubsite.http import Request, render_page
from clubsite.presenters.leaderboards import board_context


@for_viewers
def leaderboard(request: Request) -> HttpResponse:
    choice = BoardChoice(request.GET)
    context = {"choice": choice, **{name: choice.chosen(name) for name in choice.fields}}
    return render_page(request, "leaderboards/leaderboard.html#board", **context, **board_context(request, choice))
