"""Who may open what. A view with none of these decorators is open to everyone."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from clubsite.http import Request
from players.models import Link, Member

BACKEND = "django.contrib.auth.backends.ModelBackend"
View = Callable[..., HttpResponseBase]


def is_member(request: Request) -> bool:
    return request.user.is_authenticated and request.user.is_member


def is_organizer(request: Request) -> bool:
    return request.user.is_authenticated and request.user.is_organizer


def sees_results(request: Request) -> bool:
    return request.club.public or is_member(request)


def _guard(allowed: Callable[[Request], bool]) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: Request, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if allowed(request):
                return view(request, *args, **kwargs)
            if is_member(request):
                raise PermissionDenied
            if request.user.is_authenticated:
                return render(request, "accounts/waiting.html", status=403)
            if request.htmx and request.method == "POST":  # A preview must not pull the page from under a thumb.
                return HttpResponse(status=401)
            if request.htmx:
                page = request.htmx.current_url_abs_path or reverse("home")
                return HttpResponseClientRedirect(redirect_to_login(page)["Location"])
            return redirect_to_login(request.get_full_path())

        return guarded

    return decorate


for_viewers = _guard(sees_results)
"""Members, and visitors too if the club has opened its results."""
for_members = _guard(is_member)
for_organizers = _guard(is_organizer)


def context(request: Request) -> dict[str, Any]:
    """What every template knows of its reader."""
    return {
        "club": request.club,
        "is_member": is_member(request),
        "is_organizer": is_organizer(request),
        "sees_results": sees_results(request),
    }


def require_setup_link(token: str) -> None:
    if not Link.opens(Link.SETUP, token) or Member.objects.organizers().exists():
        raise Http404
