"""The home page, and the pages that lead to the others."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from clubsite.access import for_viewers, is_member, is_organizer, sees_results
from clubsite.http import Request
from clubsite.presenters.history import describe_entries
from clubsite.presenters.leaderboards import top_context
from clubsite.presenters.sessions import load_cards
from core.models import Entry
from players.models import Member
from ratings.timeline import find_sessions
from transfer.rotation import copy_overdue

LATEST, NOTICES = 6, 5


def home(request: Request) -> HttpResponse:
    if request.user.is_authenticated and not is_member(request):
        return render(request, "accounts/waiting.html")
    if not sees_results(request):
        return render(request, "home/welcome.html", {"set_up": Member.objects.organizers().exists()})
    latest = find_sessions(LATEST)
    own = find_sessions(1, player=request.user.player_id) if is_member(request) and request.user.player_id else []
    cards = {each.pk: each for each in load_cards([*latest, *own])}
    context: dict[str, Any] = {
        **top_context(request.club),
        "sessions": [cards[pk] for pk in latest if pk in cards],
        "last": next((cards[pk] for pk in own + latest if pk in cards), None),
    }
    if is_member(request):
        noticed = Entry.objects.filter(pk__in=request.user.notices.values("entry"))
        context["notices"] = describe_entries(noticed.newest_first()[:NOTICES])
    if is_organizer(request):
        context["waiting"] = Member.objects.waiting().count()
        context["copy_overdue"] = copy_overdue(request.club)
    return render(request, "home/home.html", context)


@for_viewers
def more(request: Request) -> HttpResponse:
    return render(request, "home/more.html")
