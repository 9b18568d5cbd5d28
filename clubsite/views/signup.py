"""The two ways to get an account: the first-run link, and the club's join link."""

from django.contrib.auth import login
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from clubsite.access import BACKEND, require_setup_link
from clubsite.forms.signup import FirstOrganizerForm, NewClubForm, NewMemberForm
from clubsite.http import Request, posted, refusals_on
from core.writes import write_lock
from players.membership import ask_to_join, found_club
from players.models import Link


def setup(request: Request, token: str) -> HttpResponse:
    require_setup_link(token)
    club_form = NewClubForm(posted(request), instance=request.club)
    form = FirstOrganizerForm(posted(request))
    if club_form.is_valid() & form.is_valid():
        with refusals_on(form):
            with write_lock():
                require_setup_link(token)
                found_club(club_form.instance, form.save(commit=False))
            login(request, form.instance, BACKEND)
            return redirect("home")
    context = {"title": _("Set up your club"), "club_form": club_form, "form": form, "token": token}
    return render(request, "signup/setup.html", context)


def join(request: Request, token: str) -> HttpResponse:
    if not Link.opens(Link.JOIN, token):
        raise Http404
    if request.user.is_authenticated:
        return redirect("home")
    form = NewMemberForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            ask_to_join(form.save(commit=False))
            login(request, form.instance, BACKEND)
            return redirect("home")
    context = {"title": _("Join %(club)s") % {"club": request.club.name}, "form": form, "submit": _("Ask to join")}
    return render(request, "form_page.html", context)
