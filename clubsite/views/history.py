"""The feed of changes, going back on one, and the notices of them."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from clubsite.access import for_members, for_organizers
from clubsite.http import Request, as_ids, locked_post, page_of, refusals_as_messages
from clubsite.presenters.history import describe_entries
from clubsite.stale import check_session_seen
from core.models import Entry
from matches import store


@for_organizers
def feed(request: Request) -> HttpResponse:
    page = page_of(request, Entry.objects.order_by("-pk").values_list("pk", flat=True), 25)
    history = describe_entries(Entry.objects.filter(pk__in=list(page)).newest_first())
    context = {"title": _("All changes"), "page": page, "history": history, "empty": _("Nothing has changed yet.")}
    restorable = store.deletions().filter(pk__in=list(page))
    return render(request, "history/feed.html", context | {"may_correct": True, "restorable": restorable})


@for_members
@require_POST
@locked_post
def revert(request: Request, pk: int) -> HttpResponse:
    entry = get_object_or_404(Entry, pk=pk, subject="session", before__isnull=False)
    with refusals_as_messages(request):
        check_session_seen(request, entry.subject_id or 0)
        store.revert(entry, request.user)
        messages.success(request, _("The session is back as it was."))
    return redirect("session", entry.subject_id)


@for_members
@require_POST
def dismiss_notices(request: Request) -> HttpResponse:
    request.user.notices.filter(entry__in=as_ids(request.POST.getlist("entry"))).delete()
    return redirect("home")
