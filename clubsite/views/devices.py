"""What phones and monitors ask for, as opposed to people."""

from django.http import HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse

from clubsite.http import Request


def health(request: Request) -> HttpResponse:
    """Reached only if the database answered: the middleware reads the club first."""
    return HttpResponse("ok\n", content_type="text/plain")


def manifest(request: Request) -> HttpResponse:
    icons = [
        {"src": static(f"icon-{size}.png"), "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    app = {"name": request.club.name, "start_url": reverse("home"), "display": "standalone", "icons": icons}
    app |= {"theme_color": "#17463a", "background_color": "#f4ecdc"}
    return JsonResponse(app, content_type="application/manifest+json")


def service_worker(request: Request) -> HttpResponse:
    """At the root, since a worker controls only the paths below its own."""
    return HttpResponse(render_to_string("devices/sw.js"), content_type="text/javascript")
