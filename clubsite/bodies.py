"""How large a request's body may be. Waitress would store all of it before Django could object."""

import time
from contextlib import closing, suppress

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.db import Error, connection
from django.http import Http404, parse_cookie
from django.urls import resolve
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser

from clubsite.access import require_setup_link
from players.models import Member
from transfer.readers import plays

MAX_BACKUP = 512 * 2**20
MAX_IMPORT = plays.MAX_BYTES + 500_000  # With room for the form around the files.
LINGER = 0.5
EXCEEDED = "limit"
"""The header that tells the site which limit a body broke. No client can send it, as theirs are put in upper case."""


def upload_limit(path: str, cookies: str) -> int:
    """What this sender may upload here, or 0. Every connection waits meanwhile, so it must never write."""
    with closing(connection), suppress(Http404, Error):
        page = resolve(path)
        if page.url_name == "setup_restore":
            require_setup_link(page.kwargs["token"])
            return MAX_BACKUP
        if page.url_name == "imports":
            login = SessionStore(parse_cookie(cookies).get(settings.SESSION_COOKIE_NAME))
            if Member.objects.organizers().filter(pk=login.get(SESSION_KEY, 0)).exists():
                return MAX_IMPORT
    return 0


class Parser(HTTPRequestParser):
    """Hands a request that is too large to the site at once, with no body, and ends its connection."""

    path: str
    upload_limit: int | None = None

    def received(self, data: bytes) -> int:
        consumed = super().received(data)
        size = max(self.content_length, self.body_bytes_received)  # A body in chunks does not state its length.
        if size <= (ordinary := settings.DATA_UPLOAD_MAX_MEMORY_SIZE):
            return consumed
        if self.upload_limit is None:
            self.upload_limit = upload_limit(self.path, self.headers.get("COOKIE", ""))
        if size <= (limit := self.upload_limit or ordinary):
            return consumed
        self.close()
        self.body_rcv, self.completed, self.expect_continue = None, True, False
        self.headers = {**self.headers, EXCEEDED: str(limit), "CONTENT_LENGTH": "0", "CONNECTION": "close"}
        return len(data)  # Or the body's start would be read as another request.


class Channel(HTTPChannel):
    """Stays open a moment after a refusal. Closing on unread data resets it, and a proxy then drops the answer."""

    parser_class = Parser
    open_until = 0.0

    def service(self) -> None:
        if EXCEEDED in self.requests[0].headers:
            self.open_until = time.monotonic() + LINGER
        super().service()

    def is_lingering(self) -> bool:
        return not self.total_outbufs_len and time.monotonic() < self.open_until

    def writable(self) -> bool:
        return not self.is_lingering() and super().writable()

    def handle_close(self) -> None:
        if not self.is_lingering():
            super().handle_close()
