"""Logging and editing a session."""

import secrets
from itertools import chain, repeat
from typing import Any

from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from clubsite.access import for_members
from clubsite.forms.session_form import SessionForm
from clubsite.http import Request, ids_in, locked_post, posted
from clubsite.presenters.history import Clash
from clubsite.presenters.sessions import load_cards
from core.messages import Refusal
from core.names import near_matches
from core.queries import MAX_ID
from core.writes import write_lock
from matches import records as r
from matches import store
from matches.duplicates import find_duplicate
from matches.edits import combine
from matches.models import Game, records_of
from matches.results import UNRATED, judge
from players.models import Player
from ratings.previews import tables
from ratings.timeline import recent_first

NOT_THE_RESULT = {"csrfmiddlewaretoken", "token", "now", "rematch"}


@for_members
def new_session(request: Request) -> HttpResponse:
    form, token = SessionForm(posted(request), request.user), request.POST.get("token") or secrets.token_hex(16)
    if not form.is_bound:
        # The copy that the phone keeps must not use up the member's messages.
        quiet: dict[str, Any] = {"messages": []} if "offline" in request.GET else {}
        return _show(request, form.showing(_prefilled(request)), 200, token=token, **quiet)
    content = {key: value for key, value in request.POST.items() if value and key not in NOT_THE_RESULT}
    duplicate = None
    try:
        with write_lock():
            if pk := store.received(request.user, token, content):
                return _saved(request, pk)
            if form.is_valid() and "rematch" not in request.POST:
                duplicate = find_duplicate(form.record, request.user)
            if form.is_valid() and not duplicate:
                session = store.add_session(form.with_new_names(form.record), request.user)
                store.give_receipt(request.user, token, content, session)
                return _saved(request, session.pk)
    except store.Conflict as conflict:
        return _show(request, form, 409, token=secrets.token_hex(16), duplicate=conflict.session, refusal=conflict)
    except Refusal as refusal:
        form.refuse(refusal)
    return _show(request, form, 409 if duplicate else 422, token=token, duplicate=duplicate)


@for_members
@locked_post
def edit_session(request: Request, pk: int) -> HttpResponse:
    form = SessionForm(posted(request), request.user, pk)
    try:
        _session, stored = store.open_session(pk, request.user)
        if not form.is_bound:
            return _show(request, form.showing(stored, stored), 200)
        if form.is_valid():
            if stored not in (form.base, form.record):
                both = combine(form.base, form.record, stored)
                clash = Clash(pk, form.base, stored, both, form.new)
                return _show(request, form.showing(both.record, stored), 409, clash=clash)
            changed = form.record != form.base
            with write_lock():  # A refusal then takes the new names back.
                store.change_session(pk, form.with_new_names(form.record), request.user)
            return _saved(request, pk, changed)
    except store.Conflict as deleted:
        return _show(request, form, 409, refusal=deleted) if form.is_bound else redirect("session", pk)
    except Refusal as refusal:
        form.refuse(refusal)
    return _show(request, form, 422)


@for_members
@require_POST
def preview(request: Request, pk: int | None = None) -> HttpResponse:
    """What each player would gain or lose, and new names that look like old ones."""
    form = SessionForm(request.POST, request.user, pk)
    context: dict[str, Any] = {}
    if form.is_valid():
        verdict, seated = judge(form.record, form.rules), [seat.player for seat in form.record.seats]
        stakes = [table.stakes() for table in tables(form.record, verdict, pk or MAX_ID).values()]
        context["stakes"] = [(seated.index(overall.player), overall, game) for overall, game in zip(*stakes)]
        # While the table is being filled in, that it lacks a rival or a result is no news.
        context["unrated"] = len(seated) > 1 and verdict.unrated != "no_result" and UNRATED.get(verdict.unrated)
    context["alike"] = [
        (row.name, other, row._meta.model_name)
        for row in form.new.values()
        for other in near_matches(row.name, type(row).objects.values_list("name", flat=True))
    ]
    return render(request, "session_form/preview.html", context)


def _prefilled(request: Request) -> r.Record:
    """A rematch (`again`), or a `game` and each `player`, with a `team` each if there are teams."""
    for last in records_of(ids_in(request, "again")).values():
        seats = [{"player": seat.player, "role": seat.role, "team": seat.team} for seat in last.seats]
        alike = {name: getattr(last, name) for name in ("game", "kind", "scoring", "friendly")}
        return r.build(alike | {"seats": seats})
    teams = chain(request.GET.getlist("team"), repeat(""))
    seats = [{"player": pk, "team": team} for pk, team in zip(ids_in(request, "player")[: r.MAX_SEATS], teams)]
    return r.build({"game": next(iter(ids_in(request, "game")), 0), "seats": seats})


def _wants_json(request: Request) -> bool:
    """The page's script sends results itself, and only needs to hear whether they were saved."""
    return request.headers.get("Accept") == "application/json"


def _saved(request: Request, pk: int, changed: bool = True) -> HttpResponse:
    url = reverse("session", args=[pk]) + "?saved" * changed
    return JsonResponse({"url": url}) if _wants_json(request) else redirect(url)


def _show(request: Request, form: SessionForm, status: int, **context: Any) -> HttpResponse:
    if status != 200 and _wants_json(request):
        return JsonResponse({}, status=status)
    roster = {
        "games": [(game.name, game.kind, game.scoring) for game in recent_first(Game, "kind", "scoring")],
        "players": [player.name for player in recent_first(Player, leading=request.user.player_id)],
    }
    context |= {"title": _("Edit the session") if form.pk else _("Log a session"), "form": form, "roster": roster}
    context["duplicates"] = context.get("duplicate") and load_cards([context["duplicate"]])
    return render(request, "session_form/form.html", context, status=status)
