"""The site's part in limiting failed logins."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from core.names import name_key


def attempted_username(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """Attempts count together whatever their letter case."""
    return name_key((credentials or request.POST).get("username") or "").replace("\0", "")[:150]


def locked_out(request: HttpRequest, *args: Any) -> HttpResponse:
    return render(
        request, "accounts/locked_out.html", {"minutes": settings.AXES_COOLOFF_TIME.seconds // 60}, status=429
    )
