"""The organizers' pages for adding, editing, merging and anonymizing players and games."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from clubsite.anonymizing import anonymize
from clubsite.merging import merge, shared_sessions
from clubsite.pages.played import load_played
from core.forms import DayField, NameField
from core.http import Request, locked_post, posted, refusals_on
from core.models import Club
from core.naming import save_named
from core.writes import write_lock
from matches.models import Game
from players.access import for_organizers
from players.models import Player
from ratings.boards import board
from ratings.ledger import catch_up
from ratings.models import Result
from ratings.trials import side_by_side

PREVIEW_LINES = 15


class PlayerForm(forms.ModelForm):
    class Meta:
        model = Player
        fields = ["name", "adult_on", "archived"]
        field_classes = {"adult_on": DayField}
        labels = {"name": pgettext_lazy("of a person", "Name")}


class GameForm(forms.ModelForm):
    class Meta:
        model = Game
        fields = ["name", "kind", "scoring", "rated", "archived"]


class AnonymizeForm(forms.Form):
    sure = forms.BooleanField(label=gettext_lazy("I understand that this cannot be undone"))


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
        request, "manage/named.html", {"title": title, "form": form, "pk": pk, "lost": lost, "is_game": model is Game}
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
        context["sessions"] = load_played([session.pk for session in shared_sessions(old, kept)[:50]])
    return render(request, "manage/merge.html", context)


def _preview(club: Club, old: Any, kept: Any) -> list[Any]:
    """The board before and after. The merge is made and rolled back, so that the preview cannot differ from it."""
    game, concerned = (kept.pk, ()) if isinstance(kept, Game) else (0, (old.name, kept.name))
    with write_lock():
        boards = [board(club, game)]
        merge(old, kept, None)
        boards.append(board(club, game))
        transaction.set_rollback(True)
    return [row for n, row in enumerate(side_by_side(*boards)) if n < PREVIEW_LINES or row[0] in concerned]


@for_organizers
def anonymize_player(request: Request, pk: int) -> HttpResponse:
    player = get_object_or_404(Player, pk=pk, anonymized=False)
    form = AnonymizeForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            anonymize(player, request.user)
            return redirect(player)
    intro = _(
        "Their name goes from every page, note and entry in the history, and their account ends. Their results stay, "
        "so the others' ratings stand. Backups made before now still hold the name."
    )
    title = _("Anonymize %(name)s") % {"name": player.name}
    return render(request, "form_page.html", {"title": title, "form": form, "intro": intro, "submit": _("Anonymize")})
