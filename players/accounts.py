"""A member's own account."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash, views
from django.contrib.auth.forms import PasswordChangeForm
from django.forms import modelform_factory
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from core.http import Request, posted
from players.access import for_members
from players.arrivals import BACKEND
from players.forms import PASSWORD_HELP
from players.models import Token

TokenForm = modelform_factory(Token, fields=["label"])
log_in = views.LoginView.as_view(template_name="accounts/login.html", extra_context={"title": gettext_lazy("Log in")})


class ResetView(views.PasswordResetConfirmView):
    template_name = "accounts/reset.html"
    post_reset_login = True
    post_reset_login_backend = BACKEND
    success_url = "/"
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
    return render(
        request, "accounts/account.html", {"form": form, "secret": secret, "tokens": request.user.tokens.order_by("pk")}
    )


@for_members
@require_POST
def revoke_token(request: Request, pk: int) -> HttpResponse:
    get_object_or_404(request.user.tokens, pk=pk).delete()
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
