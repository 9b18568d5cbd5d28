"""The list of sessions, a session's page, and what can be done from it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from clubsite.pages.describing import tell
from clubsite.pages.played import Played, load_played
from core.forms import ChoiceField, DayField, IdField
from core.http import Request, ids_in, refusals_as_messages, render_page
from core.models import Club, Entry
from core.moments import days_span, moment
from core.words import choices
from matches import records as r
from matches import store
from matches.models import Game, Session
from players.access import for_members, for_organizers, for_viewers, is_member, is_organizer
from players.models import Player
from ratings.boards import overtakes
from ratings.calculator import address_of
from ratings.history import find_sessions, stored_stakes
from ratings.ledger import catch_up
from ratings.rulebook import OVERALL, Ladder
from ratings.trials import tables

PAGE_SIZE = 20


class SessionFilter(forms.Form):
    game = IdField(Game, gettext_lazy("Game"), gettext_lazy("All"))
    player = IdField(Player, gettext_lazy("Player"), gettext_lazy("All"))
    kind = ChoiceField(
        label=gettext_lazy("Kind"), choices=[("", gettext_lazy("All")), *choices(r.KINDS)], required=False
    )
    first = DayField(label=gettext_lazy("From"), required=False)
    last = DayField(label=gettext_lazy("To"), required=False)


@for_viewers
def session_list(request: Request) -> HttpResponse:
    form, page = SessionFilter(request.GET), max([1, *ids_in(request, "page")])
    ids = []
    if form.is_valid():
        data = form.cleaned_data
        game, player = (data[name].pk if data[name] else 0 for name in ("game", "player"))
        span = days_span(data["first"], data["last"], request.club.zone)
        ids = find_sessions(PAGE_SIZE + 1, (page - 1) * PAGE_SIZE, game, player, data["kind"], span)
    context = {
        "form": form,
        "sessions": load_played(ids[:PAGE_SIZE]),
        "newer": page - 1,
        "older": page + 1 if len(ids) > PAGE_SIZE else 0,
    }
    return render_page(request, "sessions/list.html", context, "found")


def _played(pk: int) -> Played | None:
    catch_up()
    return next(iter(load_played([pk])), None)


@for_viewers
def session(request: Request, pk: int) -> HttpResponse:
    played, row = _played(pk), Session.objects.select_related("logged_by__player").filter(pk=pk).first()
    history = tell(Entry.objects.about("session", pk)[:50]) if is_member(request) else []
    if not played or not row:
        if not history or history[0].entry.action != "deleted":
            raise Http404
        may = store.may_correct(request.user, *store.deleted_session(history[0].entry))
        return render(request, "sessions/deleted.html", {"history": history, "may_correct": may}, status=410)
    ladders = {OVERALL: _("Overall"), Ladder(played.record.game): played.game}
    position = moment(played.record.played_at), pk
    context: dict[str, Any] = {
        "played": played,
        "session": row,
        "history": history,
        "version": store.version_of(played.record),
        "may_correct": is_member(request) and store.may_correct(request.user, row, played.record),
    }
    if not played.unrated:
        players = [each.seat.player for each in played.rows if each.seat.player]
        context["ladders"] = [
            (title, [(played.names[stake.player], stake) for stake in stored_stakes(ladder, position, players)])
            for ladder, title in ladders.items()
        ]
        if "saved" in request.GET:
            context["overtakes"] = _overtakes(request.club, ladders, position, players)
    return render(request, "sessions/session.html", context)


def _overtakes(club: Club, ladders: dict[Ladder, str], position: tuple[int, int], players: list[int]) -> list[Any]:
    return [
        (title, climber, ", ".join(line.name for line in passed[:3]) + (f" (+{len(passed) - 3})" if passed[3:] else ""))
        for ladder, title in ladders.items()
        for climber, passed in overtakes(club, ladder.game, position, players)[:5]
    ]


@for_viewers
def why(request: Request, pk: int) -> HttpResponse:
    played = _played(pk)
    if not played or played.unrated:
        return redirect("session", pk)
    ladders = []
    for ladder, table in tables(played.record, played.verdict, pk).items():
        names = [played.names[player] for side in table.players for player in side]
        ladders.append(
            {
                "title": played.game if ladder.game else _("Overall"),
                "system": table.system,
                "working": table.working(
                    [", ".join(played.names[player] for player in side) for side in table.players]
                ),
                "stakes": list(zip(names, table.stakes())),
                "calculator": address_of(table, names, is_organizer(request)),
            }
        )
    return render(request, "sessions/why.html", {"played": played, "ladders": ladders})


@for_members
@require_POST
def delete_session(request: Request, pk: int) -> HttpResponse:
    with refusals_as_messages(request):
        store.delete_session(pk, request.user, request.POST.get("version", ""))
    return redirect("session", pk)


@for_organizers
@require_POST
def lock_session(request: Request, pk: int) -> HttpResponse:
    with refusals_as_messages(request):
        store.lock_session(pk, "unlock" not in request.POST, request.user)
    return redirect("session", pk)


@for_members
@require_POST
def revert(request: Request, pk: int) -> HttpResponse:
    entry = get_object_or_404(Entry, pk=pk, subject="session", before__isnull=False)
    with refusals_as_messages(request):
        store.revert(entry, request.user, request.POST.get("version", ""))
        messages.success(request, _("The session is back as it was."))
    return redirect("session", entry.subject_id)
