"""The organizers' pages for the club's settings, members and secret links."""

from datetime import timedelta

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from core.changelog import log, save_logged
from core.forms import datalist
from core.http import Request, locked_post, page_of, posted, public_url, refusals_as_messages
from core.models import Club
from core.writes import write_lock
from players import membership
from players.access import for_organizers
from players.forms import ClubForm, free_player_names
from players.models import Link, Member, Player

LIFETIMES = {Link.JOIN: timedelta(days=7), Link.WALL: None}


@for_organizers
@locked_post
def club_settings(request: Request) -> HttpResponse:
    form = ClubForm(posted(request), instance=Club.objects.load())
    if form.is_valid():
        save_logged(form.instance, request.user)
        messages.success(request, _("Saved."))
        return redirect("more")
    return render(request, "form_page.html", {"title": _("Club settings"), "form": form})


@for_organizers
def secret_link(request: Request, kind: str) -> HttpResponse:
    if request.method == "POST":
        with write_lock():
            if "revoke" in request.POST:
                Link.objects.filter(kind=kind).delete()
            else:
                Link.issue(kind, LIFETIMES[kind])
            log(request.user, f"{kind}_link", None, "revoked" if "revoke" in request.POST else "issued")
        return redirect(request.path)
    link = Link.current(kind)
    url = link and public_url(request, link.get_absolute_url())
    title = _("Invite members") if kind == Link.JOIN else _("Wall display")
    return render(request, "manage/link.html", {"title": title, "kind": kind, "link": link, "url": url})


@for_organizers
def members(request: Request) -> HttpResponse:
    active = Member.objects.filter(is_active=True).select_related("player")
    waiting = list(active.filter(approved=False).order_by("pk"))
    known = Player.find_all([member.claimed_name for member in waiting])
    context = {
        "waiting": [(member, known.get(member.claimed_name)) for member in waiting],
        "page": page_of(request, active.filter(approved=True).order_by("-is_superuser", "key")),
        "free_players": waiting and datalist(free_player_names(), "free-players"),
    }
    return render(request, "manage/members.html", context)


@for_organizers
def member(request: Request, pk: int) -> HttpResponse:
    context: dict[str, str] = {"free_players": datalist(free_player_names(), "free-players")}
    account = get_object_or_404(Member, pk=pk, is_active=True)
    if request.POST.get("action") == "reset":
        log(request.user, "member", pk, "reset")
        context["reset_url"] = public_url(request, membership.reset_path(account))
    elif request.method == "POST":
        with refusals_as_messages(request), write_lock():
            _act(request, get_object_or_404(Member, pk=pk, is_active=True))
            messages.success(request, _("Done."))
        return redirect("members")
    return render(request, "manage/member.html", context | {"member": account})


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
