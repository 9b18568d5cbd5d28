"""Error pages. They need no database, since that may be what failed."""

import logging
import shutil

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _

from core.database import is_damage, is_outage

logger = logging.getLogger(__name__)


def _page(request: HttpRequest, status: int, title: str, advice: str) -> HttpResponse:
    if request.path.startswith(reverse("api:api-root")):
        return JsonResponse({"detail": f"{title}. {advice}"}, status=status)
    page = render_to_string("errors/error.html", {"status": status, "title": title, "advice": advice})
    return HttpResponse(page, status=status)


def bad_request(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    cause: BaseException | None = exception
    while cause := cause and cause.__context__:  # Django blames the request if it cannot store a login.
        if is_outage(cause):
            return unavailable(request, cause)
    return _page(request, 400, _("That is not a legal move"), _("The request was too large or could not be read."))


def too_large(request: HttpRequest, limit: int) -> HttpResponse:
    advice = _("Nothing was saved. The most that you can send here is %(limit)s MB.") % {"limit": limit // 10**6}
    if limit == settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
        advice += " " + _("To import a file, first log in as an organizer.")
    return _page(request, 413, _("That is too large"), advice)


def unknown_host(request: HttpRequest) -> HttpResponse:
    advice = _("To serve the site here, an organizer sets the public address in the club's settings, or CLUB_URL.")
    return _page(request, 400, _("This is not the club's address"), advice)


def forbidden(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    advice = _("Members can correct their own sessions for a week, unless locked. The rest is for organizers.")
    return _page(request, 403, _("This needs an organizer"), advice)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    if request.path == reverse("login") and request.user.is_authenticated:  # They have logged in on another tab.
        return redirect("home")
    advice = _("Nothing was saved. Go back, reload the page and try again. The site needs cookies.")
    return _page(request, 403, _("The form has expired"), advice)


def not_found(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    advice = _("The address may be mistyped, the link may have expired, or what it led to is gone.")
    return _page(request, 404, _("This piece is missing from the box"), advice)


def server_error(request: HttpRequest) -> HttpResponse:
    return _page(request, 500, _("Something went wrong on our side"), _("The server's log has the details."))


def unavailable(request: HttpRequest, error: BaseException) -> HttpResponse:
    logger.error("%s %r failed: %s", request.method, request.path, error)
    # SQLite can call a full disk an I/O error, and PostgreSQL can shut down over one.
    said = any(words in str(error).lower() for words in ("disk is full", "no space left"))
    full = said or (settings.DATA_DIR.exists() and shutil.disk_usage(settings.DATA_DIR).free < 2**20)
    advice = _("Nothing was half saved. Try again soon, and tell an organizer if it lasts.")
    title = _("The server's disk is full") if full else _("The database is not answering")
    if is_damage(error):
        title, advice = _("The database is damaged"), _("Tell an organizer: the club must be restored from a backup.")
    response = _page(request, 503, title, advice)
    response["Retry-After"] = "5"
    return response
