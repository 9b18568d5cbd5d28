"""Gives each request its club, time zone and language, and turns away those that no page could answer."""

import ipaddress
import logging
import socket
import time
from collections.abc import Callable
from contextlib import suppress

from django.conf import settings
from django.http import HttpResponse
from django.http.request import split_domain_port
from django.utils import timezone, translation
from django.utils.cache import patch_cache_control, patch_vary_headers
from django.utils.translation.trans_real import parse_accept_lang_header

from clubsite import bodies
from clubsite.http import Request
from clubsite.views import errors
from core.database import is_outage
from core.models import Club, Entry

logger = logging.getLogger(__name__)
MACHINE = socket.gethostname().lower()
LOCAL_NAMES = {"localhost", MACHINE, f"{MACHINE}.local"}
SLOW = 1.0


class ClubMiddleware:
    def __init__(self, get_response: Callable[[Request], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: Request) -> HttpResponse:
        started, wanted = time.perf_counter(), _wanted_language(request)
        try:
            request.club = club = Club.objects.load()
            request.seen = Entry.objects.last_id()  # Before the view reads, or a change in between would count as seen.
        except Exception as error:
            if not is_outage(error):
                raise
            with translation.override(wanted or settings.LANGUAGE_CODE):
                return errors.unavailable(request, error)
        language = wanted or club.language
        with timezone.override(club.zone), translation.override(language):
            if not _is_ours(split_domain_port(request.get_host())[0], club):
                response = errors.unknown_host(request)
            elif "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
                response = errors.bad_request(request)
            elif limit := request.META.get(f"HTTP_{bodies.EXCEEDED}"):
                response = errors.too_large(request, int(limit))
            else:
                response = self.get_response(request)
        response.headers.setdefault("Content-Language", language)
        patch_vary_headers(response, ["HX-Request", "Cookie", "Accept-Language"])
        patch_cache_control(response, private=True, no_cache=True)
        if request.is_secure():
            for cookie in response.cookies.values():
                cookie["secure"] = True
        if (seconds := time.perf_counter() - started) > SLOW:
            logger.info("Slow: %s %r took %.1f s", request.method, request.path, seconds)
        return response

    def process_exception(self, request: Request, exception: Exception) -> HttpResponse | None:
        return errors.unavailable(request, exception) if is_outage(exception) else None


def _wanted_language(request: Request) -> str | None:
    """The one that the person chose here, or else the first of their browser's that the site speaks."""
    accepted = [code for code, weight in parse_accept_lang_header(request.headers.get("Accept-Language", "")) if weight]
    for code in (request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, ""), *accepted):
        with suppress(LookupError):
            return translation.get_supported_language_variant(code)
    return None


def _is_ours(host: str, club: Club) -> bool:
    """The public address, this machine's own names, or a bare IP address, which no stranger's DNS can point here."""
    if host in LOCAL_NAMES or host == club.public_host or host in settings.ALLOWED_HOSTS:
        return True
    try:
        ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return False
    return True
