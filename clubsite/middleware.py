"""Gives each request its club, time zone and language, and turns away those that no page could answer."""

import ipaddress
import logging
import socket
import time
from collections.abc import Callable

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpResponse
from django.http.request import split_domain_port
from django.utils import timezone, translation
from django.utils.cache import patch_cache_control, patch_vary_headers

from clubsite.http import Request
from clubsite.views import errors
from core.models import Club

logger = logging.getLogger(__name__)
MACHINE = socket.gethostname().lower()
LOCAL_NAMES = {"localhost", MACHINE, f"{MACHINE}.local"}
OUTAGES = (OperationalError, InterfaceError, OSError)
SLOW = 1.0


class ClubMiddleware:
    def __init__(self, get_response: Callable[[Request], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: Request) -> HttpResponse:
        started = time.perf_counter()
        try:
            request.club = club = Club.objects.load()
        except OUTAGES as error:
            return errors.unavailable(request, error)
        chosen = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME)
        language = chosen if chosen in dict(settings.LANGUAGES) else club.language
        with timezone.override(club.zone), translation.override(language):
            if not _is_ours(split_domain_port(request.get_host())[0], club):
                response = errors.unknown_host(request)
            elif "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
                response = errors.bad_request(request)
            else:
                response = self.get_response(request)
        response.headers.setdefault("Content-Language", language)
        patch_vary_headers(response, ["HX-Request", "Cookie"])
        patch_cache_control(response, private=True, no_cache=True)
        if request.is_secure():
            for cookie in response.cookies.values():
                cookie["secure"] = True
        if (seconds := time.perf_counter() - started) > SLOW:
            logger.info("Slow: %s %r took %.1f s", request.method, request.path, seconds)
        return response

    def process_exception(self, request: Request, exception: Exception) -> HttpResponse | None:
        return errors.unavailable(request, exception) if isinstance(exception, OUTAGES) else None


def _is_ours(host: str, club: Club) -> bool:
    """The public address, this machine's own names, or a bare IP address, which no stranger's DNS can point here."""
    if host in LOCAL_NAMES or host == club.public_host or host in settings.ALLOWED_HOSTS:
        return True
    try:
        ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return False
    return True
