"""Getting an account, by the first-run link or the club's join link, and looking after it."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash, views
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from clubsite.access import BACKEND, for_members, require_setup_link
from clubsite.forms.accounts import PASSWORD_HELP, FirstOrganizerForm, NewClubForm, NewMemberForm, TokenForm
from clubsite.http import Request, posted, refusals_on
from core.names import name_key
from core.writes import write_lock
from players.membership import ask_to_join, found_club
from players.models import Link, Token

log_in = views.LoginView.as_view(template_name="accounts/login.html", extra_context={"title": gettext_lazy("Log in")})


class ResetView(views.PasswordResetConfirmView):
    template_name = "accounts/reset.html"
    post_reset_login = True
    post_reset_login_backend = BACKEND
    success_url = reverse_lazy("home")
    title = gettext_lazy("Set a new password")

    def get_form(self, form_class: Any = None) -> Any:
        form = super().get_form(form_class)
        form.fields["new_password1"].help_text = PASSWORD_HELP
        return form


@for_members
def account(request: Request) -> HttpResponse:
    form, secret = TokenForm(posted(request)), ""
    if form.is_valid():
        form, secret = TokenForm(), Token.issue(request.user, form.cleaned_data["label"])
    return render(request, "accounts/account.html", {"form": form, "secret": secret}, status=201 if secret else 200)


@for_members
@require_POST
def revoke_token(request: Request, pk: int) -> HttpResponse:
    request.user.tokens.filter(pk=pk).delete()
    messages.success(request, _("The token no longer works."))
    return redirect("account")


@for_members
def password(request: Request) -> HttpResponse:
    form = PasswordChangeForm(request.user, posted(request))
    form.fields["new_password1"].help_text = PASSWORD_HELP
    if form.is_valid():
        form.save(commit=False).save(update_fields=["password"])
        update_session_auth_hash(request, request.user)
        messages.success(request, _("Your password is changed, and your other logins have ended."))
        return redirect("account")
    return render(request, "form_page.html", {"title": _("Change your password"), "form": form})


def attempted_username(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """Attempts count together whatever their letter case."""
    return name_key((credentials or request.POST).get("username") or "").replace("\0", "")[:150]


def locked_out(request: HttpRequest, *args: Any) -> HttpResponse:
    minutes = settings.AXES_COOLOFF_TIME.seconds // 60
    return render(request, "accounts/locked_out.html", {"minutes": minutes}, status=429)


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
    return render(request, "accounts/setup.html", context)


def join(request: Request, token: str) -> HttpResponse:
    if not Link.opens(Link.JOIN, token):
        return render(request, "accounts/expired.html", {"title": _("This invitation has expired")}, status=404)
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
