"""The home page, and the pages that lead to the others."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from clubsite.pages.describing import tell
from clubsite.pages.played import load_played
from core.http import Request, as_ids, page_of
from core.models import Entry
from matches.models import Notice
from players.access import for_members, for_organizers, for_viewers, is_member, is_organizer, sees_results
from players.models import Member
from ratings.boards import board_with_trends
from ratings.history import find_sessions
from transfer.rotation import copy_overdue

TOP, LATEST = 10, 6


def home(request: Request) -> HttpResponse:
    if not sees_results(request):
        if request.user.is_authenticated:
            return render(request, "accounts/waiting.html")
        return render(request, "welcome.html", {"set_up": Member.objects.organizers().exists()})
    latest = find_sessions(LATEST)
    own = find_sessions(1, player=request.user.player_id) if is_member(request) and request.user.player_id else []
    played = {each.pk: each for each in load_played([*latest, *own])}
    context: dict[str, Any] = {
        "lines": [line for line in board_with_trends(request.club) if not line.inactive][:TOP],
        "sessions": [played[pk] for pk in latest if pk in played],
        "last": next((played[pk] for pk in own + latest if pk in played), None),
    }
    if is_member(request):
        entries = list(
            Notice.objects.filter(member=request.user).order_by("-entry").values_list("entry", flat=True)[:5]
        )
        context["notices"] = entries and tell(Entry.objects.filter(pk__in=entries).newest_first())
    if is_organizer(request):
        context["waiting"] = Member.objects.filter(approved=False).count()
        context["copy_overdue"] = copy_overdue(request.club)
    return render(request, "home.html", context)


@for_members
@require_POST
def dismiss_notices(request: Request) -> HttpResponse:
    request.user.notices.filter(entry__in=as_ids(request.POST.getlist("entry"))).delete()
    return redirect("home")


@for_viewers
def more(request: Request) -> HttpResponse:
    return render(request, "more.html")


@for_organizers
def feed(request: Request) -> HttpResponse:
    page = page_of(request, Entry.objects.order_by("-pk").values_list("pk", flat=True), 25)
    history = tell(Entry.objects.filter(pk__in=list(page) or [0]).newest_first())
    return render(request, "manage/feed.html", {"page": page, "history": history, "may_correct": True})
