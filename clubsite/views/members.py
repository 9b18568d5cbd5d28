"""The organizers' pages of members."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from clubsite.access import for_organizers
from clubsite.forms.accounts import free_player_names
from clubsite.http import Request, page_of, public_url, refusals_as_messages
from core.changelog import log
from core.writes import write_lock
from players import membership
from players.models import Member, Player


@for_organizers
def members(request: Request) -> HttpResponse:
    active = Member.objects.filter(is_active=True).select_related("player")
    waiting = list(active.filter(approved=False).order_by("pk"))
    known = Player.find_all([member.claimed_name for member in waiting])
    context = {
        "waiting": [(member, known.get(member.claimed_name)) for member in waiting],
        "page": page_of(request, active.filter(approved=True).order_by("-is_superuser", "key")),
        "free_players": free_player_names,
    }
    return render(request, "members/list.html", context)


@for_organizers
def member(request: Request, pk: int) -> HttpResponse:
    context: dict[str, Any] = {"free_players": free_player_names}
    account = get_object_or_404(Member, pk=pk, is_active=True)
    if request.POST.get("action") == "reset":
        log(request.user, "member", pk, "reset")
        context["reset_url"] = public_url(request, membership.reset_path(account))
    elif request.method == "POST":
        with refusals_as_messages(request), write_lock():
            _act(request, get_object_or_404(Member, pk=pk, is_active=True))
            messages.success(request, _("Done."))
        return redirect("members")
    return render(request, "members/member.html", context | {"member": account})


def _act(request: Request, member: Member) -> None:
    name = request.POST.get("player", "").strip()
    match request.POST.get("action"):
        case "approve":
            membership.approve(member, name, request.user)
        case "link":
            membership.link_player(member, name, request.user)
        case "promote" | "demote" as action if member.approved:
            membership.set_organizer(member, action == "promote", request.user)
        case "remove":
            membership.remove(member, request.user)
        case _:
            raise Http404
