"""A form that is sent twice does its work once, and lands where the first one did.

`{% form_guard %}` gives each form a ticket. What a ticket with the same values led to is kept beside the logins, since
it can hold one: like them, it expires, is in no backup, and ends with a restore.
"""

import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.messages.storage import default_storage
from django.contrib.sessions.models import Session as Stored
from django.http import HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from clubsite.http import Request
from core.writes import one_at_a_time

KEPT_FOR = timedelta(days=7)
DOUBLE_TAP = 60
"""For this many seconds the first answer is given again whole. Later, what it said may no longer be true."""


class ResendMiddleware:
    """It comes before the CSRF check, which a resend fails if the first one logged somebody in."""

    def __init__(self, get_response: Callable[[Request], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: Request) -> HttpResponse:
        if request.method != "POST" or request.path.startswith(reverse("api:api-root")) or "ticket" not in request.POST:
            return self.get_response(request)
        files = [(name, [(file.name, file.size) for file in each]) for name, each in request.FILES.lists()]
        form = _digest(request.path, sorted(request.POST.lists()), files)
        key = _digest(form, request.COOKIES.get(settings.CSRF_COOKIE_NAME))  # No other browser gets this answer.
        with one_at_a_time(form):
            if first := Stored.objects.filter(pk=key, expire_date__gt=timezone.now()).first():
                return _again(request, first.get_decoded())
            response = self.get_response(request)
            if answer := _answer(request, response):
                for each in {key, _digest(form, request.META.get("CSRF_COOKIE"))}:  # Logging in changes that cookie.
                    Stored.objects.save(each, answer, timezone.now() + KEPT_FOR)
        return response


def _digest(*values: Any) -> str:
    return salted_hmac("resend", ascii(values)).hexdigest()


def _answer(request: Request, response: HttpResponse) -> dict[str, Any] | None:
    """A view that has done its work redirects, or answers 201 with a secret that is shown once."""
    if response.status_code not in (201, 302) or any(
        each.level == messages.ERROR for each in messages.get_messages(request)
    ):
        return None
    cookies = [cookie.OutputString() for cookie in response.cookies.values()]
    return {"url": response.get("Location"), "cookies": cookies, "at": time.time()}


def _again(request: Request, answer: dict[str, Any]) -> HttpResponse:
    response = HttpResponseRedirect(answer["url"] or request.get_full_path())
    if answer["url"] and time.time() - answer["at"] < DOUBLE_TAP:
        for cookie in answer["cookies"]:
            response.cookies.load(cookie)
    else:
        notices = default_storage(request)
        notices.add(messages.INFO, _("This form had been sent before, so nothing was done a second time."))
        notices.update(response)
    return response
