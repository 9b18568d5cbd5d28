"""A form is refused, with what has changed, if its page is out of date.

`{% form_guard %}` gives each form the number of the last entry of the change log that its page could have shown.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from django.contrib import messages
from django.db.models import Model
from django.forms import ModelForm
from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from clubsite.access import is_member, is_organizer
from clubsite.http import Request, as_ids, posted
from clubsite.presenters.history import describe_entries
from core.messages import Phrase, Refusal, gettext_noop
from core.models import Entry
from core.translation import say
from matches.models import Session
from matches.store import CHANGED_MEANWHILE

F = TypeVar("F", bound=ModelForm)
Matters = Callable[[Entry], Any]
CHANGED = gettext_noop("Nothing was done: this has changed since you opened the page.")
GONE = gettext_noop("Nothing was done: what that page was about is gone.")
TOLD = 3


class Stale(Refusal):
    def __init__(self, text: str, entries: list[Entry]) -> None:
        told = [change.sentence for change in describe_entries(entries[:TOLD])] + ["…"] * (len(entries) > TOLD)
        super().__init__("%(lead)s %(changes)s", lead=Phrase(text), changes=" ".join(told))
        self.entries = entries


def about(row: Model) -> Matters:
    return lambda entry: (entry.subject, entry.subject_id) == (row._meta.model_name, row.pk)


def moves_ratings(entry: Entry) -> bool:
    return entry.subject not in ("member", "join_link", "wall_link")


def check_seen(request: Request, *matters: Matters) -> None:
    """Raise Stale if the form's page was drawn before an entry that matters to it. Hold the write lock."""
    if entries := unseen(request, *matters):
        raise Stale(CHANGED, entries)


def check_session_seen(request: Request, pk: int) -> None:
    if entries := unseen(request, about(Session(pk))):
        raise Stale(CHANGED_MEANWHILE if any(entry.actor != request.user for entry in entries) else CHANGED, entries)


def unseen(request: Request, *matters: Matters) -> list[Entry]:
    seen = as_ids(request.POST.getlist("seen"))
    newer = Entry.objects.filter(pk__gt=seen[0]).newest_first().iterator() if seen else ()
    return [entry for entry in newer if any(each(entry) for each in matters)]


def editing(request: Request, kind: type[F], row: Model | None) -> F:
    """The form of a row. If the page was stale, it is unbound, and has what was typed on top of what has changed."""
    try:
        if row:
            check_seen(request, about(row))
    except Stale as stale:
        messages.error(request, say(stale))
        sent = kind(request.POST)
        was: dict[str, Any] = {}
        for entry in stale.entries:
            was |= entry.before if entry.action == "changed" and entry.before else {}
        typed = {each.name: each.data for each in sent}
        if any(entry.action == "anonymized" for entry in stale.entries):
            del typed["name"]
        for name in typed.keys() & was.keys():
            if not (field := sent.fields[name]).has_changed(field.to_python(was[name]), typed[name]):
                del typed[name]
        return kind(initial=typed, instance=row)
    return kind(posted(request), instance=row)


class StaleMiddleware:
    def __init__(self, get_response: Callable[[Request], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: Request) -> HttpResponse:
        return self.get_response(request)

    def process_exception(self, request: Request, exception: Exception) -> HttpResponse | None:
        """The form's page was there when it was drawn, so a 404 means that its subject has gone since."""
        if not (isinstance(exception, Http404) and "seen" in request.POST and is_member(request)):
            return None
        endings = unseen(request, lambda entry: entry.subject != "session" and entry.action in Entry.ENDINGS)
        messages.error(request, say(Stale(GONE, endings if is_organizer(request) else [])))
        return redirect("home")
