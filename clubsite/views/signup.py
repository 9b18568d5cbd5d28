"""The two ways to get an account: the first-run link, and the club's join link."""

from django.contrib.auth import login
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from clubsite.forms.signup import FirstOrganizerForm, NewClubForm, NewMemberForm
from clubsite.http import Request, posted, refusals_on
from core.changelog import save_logged
from core.messages import Refusal, gettext_noop
from core.writes import write_lock
from players.membership import link_player
from players.models import Link, Member

MAX_WAITING = 200
BACKEND = "django.contrib.auth.backends.ModelBackend"


def require_setup_link(token: str) -> None:
    if not Link.opens(Link.SETUP, token) or Member.objects.organizers().exists():
        raise Http404


def setup(request: Request, token: str) -> HttpResponse:
    require_setup_link(token)
    club_form = NewClubForm(posted(request), instance=request.club)
    form = FirstOrganizerForm(posted(request))
    if club_form.is_valid() & form.is_valid():
        member = form.save(commit=False)
        with refusals_on(form):
            with write_lock():
                require_setup_link(token)
                name, member.claimed_name, member.is_superuser = member.claimed_name, "", True
                member.save()
                link_player(member, name, member)
                save_logged(club_form.instance, member)
                Link.objects.filter(kind=Link.SETUP).delete()
            login(request, member, BACKEND)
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
        member = form.save(commit=False)
        member.approved = False
        with refusals_on(form):
            with write_lock():
                if Member.objects.filter(username=member.username).exists():
                    raise Refusal(gettext_noop("This username is taken."), "username")
                if Member.objects.filter(approved=False).count() >= MAX_WAITING:
                    raise Refusal(gettext_noop("Too many people are waiting for approval. Please tell an organizer."))
                member.save()
            login(request, member, BACKEND)
            return redirect("home")
    context = {"title": _("Join %(club)s") % {"club": request.club.name}, "form": form, "submit": _("Ask to join")}
    return render(request, "form_page.html", context)
