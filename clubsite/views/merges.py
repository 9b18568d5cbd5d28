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
from core.models import Club
from core.roster import merge
from core.writes import rehearsal
from matches.models import Game, shared_sessions
from players.models import Player
from ratings.leaderboards import board
from ratings.previews import side_by_side

PREVIEW_LINES = 15


@for_organizers
def merge_into(request: Request, model: Any, pk: int) -> HttpResponse:
    old = get_object_or_404(model, pk=pk)
    form = MergeForm(posted(request), model)
    context: dict[str, Any] = {"title": _("Merge “%(name)s”") % {"name": old.name}, "form": form, "old": old}
    if form.is_valid():
        kept = form.cleaned_data["kept"]
        with refusals_on(form):
            if request.POST.get("confirm") == str(kept.pk):
                merge(old, kept, request.user)
                messages.success(request, _("Merged."))
                return redirect(kept)
            context |= {"kept": kept, "moved": (old.scores if model is Player else old.sessions).count()}
            context["comparison"] = _preview(request.club, old, kept)
        context["sessions"] = load_cards([session.pk for session in shared_sessions(old, kept)[:50]])
    return render(request, "merges/merge.html", context)


def _preview(club: Club, old: Any, kept: Any) -> list[Any]:
    """The board before and after. The merge is made and rolled back, so that the preview cannot differ from it."""
    game, concerned = (kept.pk, ()) if isinstance(kept, Game) else (0, (old.name, kept.name))
    with rehearsal():
        boards = [board(club, game)]
        merge(old, kept, None)
        boards.append(board(club, game))
    compared = enumerate(side_by_side(*boards))
    return [(name, lines) for number, (name, lines) in compared if number < PREVIEW_LINES or name in concerned]
