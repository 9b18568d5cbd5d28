"""The organizers' pages of members."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from clubsite.access import for_organizers
from clubsite.http import Request, locked_post, page_of, public_url
from clubsite.stale import about, check_seen
from core.changelog import log
from core.messages import Refusal, gettext_noop
from core.names import name_key, near_matches
from core.translation import say
from core.writes import write_lock
from players import membership
from players.models import Member, Player

STATES = {
    "waiting": gettext_noop("Nothing was done: %(name)s is waiting for approval."),
    "approved": gettext_noop("Nothing was done: %(name)s is approved already."),
    "removed": gettext_noop("Nothing was done: the account of %(name)s has been removed."),
}
ACTIONS = {
    "waiting": ("approve", "decline"),
    "approved": ("link", "reset", "promote", "demote", "remove"),
    "removed": ("restore",),
}


def _free_players() -> list[str]:
    return list(Player.objects.filter(member=None, anonymized=False).order_by("search").values_list("name", flat=True))


@for_organizers
def members(request: Request) -> HttpResponse:
    accounts = Member.objects.not_anonymized().select_related("player")
    waiting, claims = list(Member.objects.waiting().order_by("pk")), []
    known = Player.find_all([member.claimed_name for member in waiting])
    owners = dict(Member.objects.filter(player__in=known.values()).values_list("player", "username"))
    free = _free_players() if waiting else []
    for member in waiting:
        name, player = member.claimed_name, known.get(member.claimed_name)
        exact = player is not None and player.key == name_key(name)
        claims.append(
            (
                member,
                exact,
                player,
                player and owners.get(player.pk),
                [] if player else near_matches(name, free, typed=True),
            )
        )
    context = {
        "waiting": claims,
        "page": page_of(request, accounts.filter(is_active=True, approved=True).order_by("-is_superuser", "key")),
        "removed": accounts.filter(is_active=False).order_by("-approved", "key"),
        "free_players": free,
    }
    return render(request, "members/list.html", context)


@for_organizers
@locked_post
def member(request: Request, pk: int) -> HttpResponse:
    account = get_object_or_404(Member.objects.not_anonymized(), pk=pk)
    context: dict[str, Any] = {"free_players": _free_players, "name": account.player or account.claimed_name}
    if request.method == "POST":
        try:
            with write_lock():  # A refusal then takes a new player back.
                context["url"] = _act(request, account)
        except Refusal as refusal:
            messages.error(request, say(refusal))
            account.refresh_from_db()
            if refusal.field:
                context |= {"name": request.POST.get("player"), "unknown": refusal.field == "new"}
        else:
            if not context["url"]:
                messages.success(request, _outcome(account, request.POST["action"]))
                return redirect("members" if account != request.user or account.is_organizer else "home")
    status = 201 if context.get("url") else 200
    return render(request, "members/member.html", context | {"member": account}, status=status)


def _act(request: Request, member: Member) -> str:
    """Returns the password-reset link, if that is what was asked for."""
    action, actor, name = request.POST.get("action"), request.user, request.POST.get("player", "").strip()
    state = "removed" if not member.is_active else "approved" if member.approved else "waiting"
    if action not in ACTIONS[state]:
        raise Refusal(STATES[state], name=member)
    check_seen(request, about(member))
    match action:
        case "approve" | "link":
            check_seen(request, lambda entry: entry.subject == "player" and entry.has_name(name))
            player = membership.player_called(name, actor, new=name in (member.claimed_name, request.POST.get("new")))
            (membership.approve if action == "approve" else membership.link_player)(member, player, actor)
        case "promote" | "demote":
            membership.set_organizer(member, action == "promote", actor)
        case "remove" | "decline":
            membership.remove(member, actor)
        case "restore":
            membership.restore(member, actor)
        case "reset":
            request.seen = log(actor, "member", member.pk, "reset").pk  # The page that shows the link has seen this.
            return public_url(request, membership.reset_path(member))
    return ""


def _outcome(member: Member, action: str) -> str:
    """With the player, since a restored account does not get back one who has another account by now."""
    values = {"name": member.username, "player": member.player}
    if not member.is_active:
        return _("The account “%(name)s” is closed. You can restore it below.") % values
    if action in ("promote", "demote") or not member.approved:
        return _("Done.")
    return (_("“%(name)s” now plays as %(player)s.") if member.player else _("“%(name)s” now has no player.")) % values
