"""The organizers' page for merging two players, or two games."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from clubsite.access import for_organizers
from clubsite.forms.merges import MergeForm
from clubsite.http import Request, posted, refusals_on
from clubsite.presenters.sessions import load_cards
from clubsite.stale import Stale, check_seen
from core.roster import merge, merge_effects
from core.translation import say
from core.writes import write_lock
from matches.models import shared_sessions
from players.models import Player
from ratings.previews import boards_after_merge

PREVIEW_LINES = 50


@for_organizers
def merge_into(request: Request, model: Any, pk: int) -> HttpResponse:
    old = get_object_or_404(model, pk=pk)
    form = MergeForm(posted(request), model)
    context: dict[str, Any] = {"title": _("Merge “%(name)s”") % {"name": old.name}, "form": form, "old": old}
    if form.is_valid():
        kept = form.cleaned_data["kept"]
        with refusals_on(form):
            if request.POST.get("confirm") == str(kept.pk) and _merged(request, old, kept):
                return redirect(kept)
            context |= {
                "kept": kept,
                "moved": (old.scores if model is Player else old.sessions).count(),
                "effects": merge_effects(old, kept),
                "ladders": [
                    (game, lines[:PREVIEW_LINES], len(lines[PREVIEW_LINES:]))
                    for game, lines in boards_after_merge(request.club, old, kept)
                ],
            }
        context["sessions"] = load_cards([session.pk for session in shared_sessions(old, kept)[:50]])
    return render(request, "merges/merge.html", context)


def _merged(request: Request, old: Any, kept: Any) -> bool:
    """Not if anything but other people's sessions has changed since the preview, which is then shown anew."""
    try:
        with write_lock():
            check_seen(request, lambda entry: entry.subject != "session" or any(map(entry.refers_to, (old, kept))))
            merge(old, kept, request.user)
    except Stale as stale:
        messages.error(request, say(stale))
        return False
    messages.success(request, _("Merged."))
    return True
