"""Sessions and leaderboards as spreadsheets to download."""

from django.http import Http404, HttpResponseBase
from django.shortcuts import redirect

from clubsite.access import for_members, for_viewers
from clubsite.forms.leaderboards import BoardChoice
from clubsite.http import Request, download, refusals_as_messages
from transfer import export


@for_members
def export_sessions(request: Request, fmt: str) -> HttpResponseBase:
    if fmt not in export.FORMATS:
        raise Http404
    with refusals_as_messages(request):
        return download("sessions", fmt, lambda file: export.write_sessions(request.club.zone, fmt, file))
    return redirect("sessions")


@for_viewers
def export_leaderboard(request: Request, fmt: str) -> HttpResponseBase:
    choice = BoardChoice(request.GET)
    if fmt not in export.FORMATS or not choice.is_valid():
        raise Http404
    rows = export.board_rows(choice.lines(request.club))
    with refusals_as_messages(request):
        return download("leaderboard", fmt, lambda file: export.write(rows, fmt, file))
    return redirect("leaderboard")
