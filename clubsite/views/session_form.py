"""Logging and editing a session."""

import secrets
from itertools import chain, repeat
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from clubsite.access import for_members
from clubsite.forms.session_form import BESIDE_THE_NAME, CLOCKS, SessionForm, rematch_of
from clubsite.http import Request, ids_in, locked_post, posted
from clubsite.presenters.history import Clash
from clubsite.presenters.sessions import load_cards
from core.messages import Refusal
from core.names import near_matches
from core.queries import MAX_ID
from core.translation import say
from core.writes import write_lock
from matches import records as r
from matches import store
from matches.duplicates import find_duplicate
from matches.edits import combine
from matches.models import Game, Session, records_of
from matches.results import RESULT_FIELD, UNRATED, judge
from players.models import Player
from ratings.previews import tables
from ratings.timeline import recent_first

NOT_THE_RESULT = {"csrfmiddlewaretoken", "token", "rematch", "correct", "accepted", *CLOCKS}


class Question(Exception):
    """The form comes back with something for the member to read or answer first."""

    def __init__(self, **context: Any) -> None:
        self.context = context


@for_members
def new_session(request: Request) -> HttpResponse:
    form, token = SessionForm(posted(request), request.user), request.POST.get("token") or secrets.token_hex(16)
    if not form.is_bound:
        # The copy that the phone keeps must not use up the member's messages.
        kept: dict[str, Any] = {"messages": [], "kept": True} if "offline" in request.GET else {}
        return _show(request, form.showing(_prefilled(request)), 200, token=token, **kept)
    try:
        with write_lock():
            pk = _log(request, form, token)
    except Question as question:
        return _show(request, form, 409, token=token, **question.context)
    except Refusal as refusal:
        form.refuse(refusal)
        pk = None
    return _saved(request, pk) if pk else _show(request, form, 422, token=token)


def _log(request: Request, form: SessionForm, token: str) -> int | None:
    """Returns the session, if the form is valid. A token stands for one, unless the member says it is a rematch."""
    content = {key: value for key, value in request.POST.items() if value and key not in NOT_THE_RESULT}
    rematch, earlier = "rematch" in request.POST, None
    try:
        if pk := store.received(request.user, token, content):
            return pk
    except store.Conflict as conflict:
        earlier = None if rematch else Session.objects.filter(pk=conflict.session).first()
    if not form.is_valid():
        return None
    _warn(form)
    if earlier:
        stored = earlier.record()
        version = store.may_correct(request.user, earlier, stored) and store.version_of(stored)
        if request.POST.get("correct") != version:
            raise Question(duplicate=earlier.pk, own=True, version=version)
        form.record.played_at = form.cleaned_data["played_at"] or stored.played_at
        form.record.weight = form.record.weight if request.user.is_organizer else stored.weight
        session = store.change_session(earlier.pk, form.with_new_names(form.record), request.user)
    elif not rematch and (duplicate := find_duplicate(form.record, form.rules, request.user)):
        raise Question(duplicate=duplicate)
    else:
        session = store.add_session(form.with_new_names(form.record), request.user)
    store.give_receipt(request.user, token, content, session)
    return session.pk


@for_members
@locked_post
def edit_session(request: Request, pk: int) -> HttpResponse:
    form = SessionForm(posted(request), request.user, pk)
    deletion = store.deletions().filter(subject_id=pk).first()
    try:
        if deletion and "restore" in request.POST and form.is_valid():
            store.revert(deletion, request.user)
        _session, stored = store.open_session(pk, request.user)
        if not form.is_bound:
            return _show(request, form.showing(stored, stored), 200)
        if form.is_valid():
            if stored not in (form.base, form.record):
                both = combine(form.base, form.record, stored)
                clash = Clash(pk, form.base, stored, both, form.new)
                return _show(request, form.showing(both.record, stored), 409, clash=clash)
            if form.record != stored:
                _warn(form)
            changed = form.record != form.base
            with write_lock():  # A refusal then takes the new names back.
                store.change_session(pk, form.with_new_names(form.record), request.user)
            return _saved(request, pk, changed)
    except Question as question:
        return _show(request, form, 409, **question.context)
    except store.Conflict:
        if not form.is_bound:
            return redirect("session", pk)
        return _show(
            request, form, 409, deleted=True, may_restore=deletion and store.may_restore(request.user, deletion)
        )
    except PermissionDenied:
        if not form.is_bound:
            raise
        return _show(request, form, 403, closed=True)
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
        # While the table is being filled in, that it lacks a rival or a result is no news. Once it has some results,
        # those who lack theirs are marked, in the room that their stakes have.
        context["unrated"] = len(seated) > 1 and verdict.unrated != "no_result" and UNRATED.get(verdict.unrated)
        if verdict.unrated == "no_result" and any(
            r.stated(seat).keys() & set(BESIDE_THE_NAME) for seat in form.record.seats
        ):
            lacking = [player for side in verdict.sides if side.merit is None for player in side.players]
            context |= {"lacking": map(seated.index, lacking), "needed": RESULT_FIELD[verdict.scoring]}
    context["alike"] = [
        (row.name, other, row._meta.model_name)
        for row in form.new.values()
        for other in near_matches(row.name, type(row).objects.values_list("name", flat=True), typed=True)
    ]
    return render(request, "session_form/preview.html", context)


def _prefilled(request: Request) -> r.Record:
    """A rematch (`again`), or a `game` and each `player`, with a `team` each if there are teams."""
    for last in records_of(ids_in(request, "again")).values():
        return rematch_of(last)
    teams = chain(request.GET.getlist("team"), repeat(""))
    seats = [{"player": pk, "team": team} for pk, team in zip(ids_in(request, "player")[: r.MAX_SEATS], teams)]
    return r.build({"game": next(iter(ids_in(request, "game")), 0), "seats": seats})


def _wants_json(request: Request) -> bool:
    """The page's script sends results itself, and only needs to hear whether they were saved."""
    return request.headers.get("Accept") == "application/json"


def _saved(request: Request, pk: int, changed: bool = True) -> HttpResponse:
    url = reverse("session", args=[pk]) + "?saved" * changed
    return JsonResponse({"url": url}) if _wants_json(request) else redirect(url)


def _warn(form: SessionForm) -> None:
    for name, phrase in form.surprises().items():
        raise Question(warning=say(phrase), accepted=name)


def _show(request: Request, form: SessionForm, status: int, **context: Any) -> HttpResponse:
    if status != 200 and _wants_json(request):
        return JsonResponse({name: context.get(name) for name in ("warning", "accepted")}, status=status)
    roster = {
        "archived": list(Game.objects.filter(archived=True).values_list("name", "kind", "scoring")),
        "games": [(game.name, game.kind, game.scoring) for game in recent_first(Game, "kind", "scoring")],
        "players": [player.name for player in recent_first(Player, leading=request.user.player_id)],
    }
    context |= {"title": _("Edit the session") if form.pk else _("Log a session"), "form": form, "roster": roster}
    context["duplicates"] = context.get("duplicate") and load_cards([context["duplicate"]])
    return render(request, "session_form/form.html", context, status=status)
