"""A form that is sent twice does its work once, and lands where the first one did.

`{% form_guard %}` gives each form a ticket. What a ticket with the same values led to is kept beside the logins, since
it can hold one: like them, it expires, is in no backup, and ends with a restore.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.messages.storage import default_storage
from django.contrib.sessions.models import Session as Stored
from django.db import Error
from django.http import HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from clubsite.http import Request
from clubsite.views import errors
from core.database import is_outage
from core.models import Entry
from core.writes import one_at_a_time

KEPT_FOR = timedelta(days=7)
DOUBLE_TAP = 60
"""For this many seconds the first answer is given again with its cookies, since the browser may have dropped it."""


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
        try:
            with one_at_a_time(form):
                if first := Stored.objects.filter(pk=key, expire_date__gt=timezone.now()).first():
                    return _again(request, first.get_decoded())
                response = self.get_response(request)
                with suppress(Error):  # The work is done, and the person must hear so.
                    _remember(request, response, {key, _digest(form, request.META.get("CSRF_COOKIE"))})
        except Error as error:
            if not is_outage(error):
                raise
            return errors.unavailable(request, error)
        return response


def _digest(*values: Any) -> str:
    return salted_hmac("resend", ascii(values)).hexdigest()


def _remember(request: Request, response: HttpResponse, keys: set[str]) -> None:
    """A view that has done its work redirects, or answers 201 with a secret that is shown once.

    There are two keys if it has logged somebody in, which changes the browser's CSRF cookie.
    """
    refused = any(each.level == messages.ERROR for each in messages.get_messages(request))
    if response.status_code in (201, 302) and not refused:
        cookies = [cookie.OutputString() for cookie in response.cookies.values()]
        answer = {
            "url": response.get("Location"),
            "cookies": cookies,
            "at": time.time(),
            "seen": Entry.objects.last_id(),
        }
        for key in keys:
            Stored.objects.save(key, answer, timezone.now() + KEPT_FOR)


def _again(request: Request, answer: dict[str, Any]) -> HttpResponse:
    response = HttpResponseRedirect(answer["url"] or request.get_full_path())
    recent = time.time() - answer["at"] < DOUBLE_TAP
    for cookie in answer["cookies"] if recent else ():
        response.cookies.load(cookie)
    if not (recent and answer["url"] and answer["seen"] == Entry.objects.last_id()):  # What it said may be untrue now.
        notices = default_storage(request)
        notices.add(messages.INFO, _("This form had been sent before, so nothing was done a second time."))
        notices.update(response)
    return response
