"""What every view may rely on in its request, and helpers that most views need."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django_htmx.middleware import HtmxDetails

from core.messages import Refusal
from core.models import Club
from core.translation import say
from core.writes import write_lock
from ratings import odds
from ratings.forecast.model import Forecast

PAGE_SIZE = 50
FORECAST_PATIENCE = 0.3


class Request(HttpRequest):
    club: Club
    htmx: HtmxDetails
    seen: int  # The latest entry of the change log, as the request began.
    user: Any


def public_url(request: Request, path: str) -> str:
    """A link to hand out: on the club's public address, or else on the one that this request came to."""
    address = request.club.public_address
    return address + path if address else request.build_absolute_uri(path)


def render_page(request: Request, template: str, **context: Any) -> HttpResponse:
    """For `page.html#part`: the whole page, or for htmx only that partial of it."""
    return render(request, template if request.htmx else template.partition("#")[0], context)


def posted(request: Request) -> QueryDict | None:
    """What to bind a form to."""
    return request.POST if request.method == "POST" else None


def locked_post(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """For a view that loads a row and saves it whole: no other write comes in between."""

    @wraps(view)
    def locked(request: Request, *args: Any, **kwargs: Any) -> HttpResponse:
        with write_lock() if request.method == "POST" else nullcontext():
            return view(request, *args, **kwargs)

    return locked


def as_ids(texts: Iterable[str]) -> list[int]:
    return [int(text) for text in texts if re.fullmatch("[0-9]{1,9}", text)]


def ids_in(request: Request, name: str) -> list[int]:
    """The values of an address's parameter that can be ids."""
    return as_ids(request.GET.getlist(name))


def page_of(request: Request, items: Any, size: int = PAGE_SIZE) -> Page:
    return Paginator(items, size).get_page(request.GET.get("page"))


@contextmanager
def refusals_on(form: BaseForm) -> Iterator[None]:
    """Show a refusal beside the field that it names. The code after the block runs only if there was one."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(refusal.field if refusal.field in form.fields else None, say(refusal))


@contextmanager
def refusals_as_messages(request: Request) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        messages.error(request, say(refusal))


def with_forecast(
    request: Request, template: str, context: dict[str, Any], work: Callable[[Forecast], dict[str, Any]] | None
) -> HttpResponse:
    """A page whose `answer` partial comes by htmx, or at once if the address says `wait`."""
    if work and (request.htmx or "wait" in request.GET):
        try:
            with odds.current(FORECAST_PATIENCE if request.htmx else -1) as forecast:
                context |= work(forecast) | {"ready": True}
        except odds.Busy:
            return render(request, "components/later.html", {"again": True})
    return render(request, f"{template}#answer" if request.htmx else template, context | {"asked": bool(work)})
