"""The organizers' pages for adding, editing, merging and anonymizing players and games."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from clubsite.access import for_organizers
from clubsite.forms.fields import NameField
from clubsite.forms.games import GameForm
from clubsite.forms.players import PlayerForm
from clubsite.http import Request, locked_post, posted, refusals_on
from clubsite.merging import merge, shared_sessions
from clubsite.presenters.sessions import load_cards
from core.models import Club
from core.roster import save_named
from core.writes import write_lock
from matches.models import Game
from players.models import Player
from ratings.leaderboards import board
from ratings.ledger import catch_up
from ratings.models import Result
from ratings.previews import side_by_side

PREVIEW_LINES = 15


def _rated_sessions(game: Game) -> int:
    catch_up()
    return Result.objects.filter(game=game.pk, seat=0, points__isnull=False).count()


@for_organizers
@locked_post
def edit(request: Request, model: Any, pk: int | None = None) -> HttpResponse:
    row = get_object_or_404(model, pk=pk) if pk else model()
    title = row.name or (_("Add a player") if model is Player else _("Add a game"))
    form = (PlayerForm if model is Player else GameForm)(posted(request), instance=row)
    lost = 0
    if form.is_valid():
        with refusals_on(form):
            with write_lock():
                # Sessions that lack the new kind of result stop counting, which few would expect.
                risky = pk and "scoring" in form.changed_data and "sure" not in request.POST
                before = _rated_sessions(row) if risky else 0
                save_named(row, request.user)
                lost = before - _rated_sessions(row) if risky else 0
                transaction.set_rollback(lost > 0)
            if lost <= 0:
                return redirect(row)
    return render(
        request, "games/edit.html", {"title": title, "form": form, "pk": pk, "lost": lost, "is_game": model is Game}
    )


@for_organizers
def merge_into(request: Request, model: Any, pk: int) -> HttpResponse:
    old = get_object_or_404(model, pk=pk)
    form = forms.Form(posted(request))
    form.fields["kept"] = NameField(model, label=_("Merge into"))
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
    with write_lock():
        boards = [board(club, game)]
        merge(old, kept, None)
        boards.append(board(club, game))
        transaction.set_rollback(True)
    return [row for n, row in enumerate(side_by_side(*boards)) if n < PREVIEW_LINES or row[0] in concerned]
