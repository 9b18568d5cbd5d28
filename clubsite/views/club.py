"""The organizers' pages for the club's settings and secret links."""

from datetime import timedelta

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from clubsite.access import for_organizers
from clubsite.forms.club import ClubForm
from clubsite.http import Request, locked_post, posted, public_url
from core.changelog import log, save_logged
from core.models import Club
from core.writes import write_lock
from players.models import Link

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
    return render(request, "club/link.html", {"title": title, "kind": kind, "link": link, "url": url})
