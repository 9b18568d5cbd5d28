"""The organizers' pages for the club's settings and secret links."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from clubsite.access import for_organizers
from clubsite.forms.club import ClubForm
from clubsite.http import Request, locked_post, public_url, refusals_as_messages
from clubsite.stale import check_seen, editing
from core.changelog import save_logged
from core.models import Club
from players.membership import renew_link
from players.models import Link


@for_organizers
@locked_post
def club_settings(request: Request) -> HttpResponse:
    form = editing(request, ClubForm, Club.objects.load())
    if form.is_valid():
        save_logged(form.instance, request.user)
        messages.success(request, _("Saved."))
        return redirect("more")
    return render(request, "form_page.html", {"title": _("Club settings"), "form": form})


@for_organizers
@locked_post
def secret_link(request: Request, kind: str) -> HttpResponse:
    if request.method == "POST":
        with refusals_as_messages(request):
            check_seen(request, lambda entry: entry.subject == f"{kind}_link")
            renew_link(kind, request.POST.get("action") != "revoke", request.user)
        return redirect(request.path)
    link = Link.current(kind)
    url = link and public_url(request, link.get_absolute_url())
    title = _("Invite members") if kind == Link.JOIN else _("Wall display")
    return render(request, "club/link.html", {"title": title, "kind": kind, "link": link, "url": url})
