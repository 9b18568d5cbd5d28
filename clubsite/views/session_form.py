"""Logging and editing a session."""

import secrets
from functools import cache
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from clubsite.access import for_members
from clubsite.forms.session_form import SessionForm
from clubsite.http import Request, ids_in, posted
from clubsite.presenters.history import describe_entries
from clubsite.presenters.sessions import load_cards
from core.messages import Refusal
from core.models import Entry
from core.names import near_matches
from core.queries import MAX_ID
from core.translation import say
from core.writes import write_lock
from matches import records as r
from matches import store
from matches.duplicates import find_twin
from matches.edits import combine
from matches.models import Game, Session, records_of
from matches.results import UNRATED, judge
from players.models import Player
from ratings.previews import tables
from ratings.timeline import recent_first

NOT_THE_RESULT = {"csrfmiddlewaretoken", "token", "now", "rematch"}
SEAT_CHOICES = {"outcomes": r.OUTCOMES, "roles": r.ROLES}


@for_members
def new_session(request: Request) -> HttpResponse:
    form = SessionForm(posted(request), request.user)
    token = request.POST.get("token") or secrets.token_hex(16)
    context: dict[str, Any] = {"title": _("Log a session"), "token": token}
    if not form.is_bound:
        _prefill(request, form)
        if "offline" in request.GET:  # The copy that the phone keeps must not use up the member's messages.
            context["messages"] = []
        return _show(request, form, context)
    content = {key: value for key, value in request.POST.items() if value and key not in NOT_THE_RESULT}
    try:
        with write_lock():
            if pk := store.received(request.user, token, content):
                return _saved(request, pk)
            if form.is_valid():
                context["twin"] = "rematch" not in request.POST and find_twin(form.record, request.user)
                if not context["twin"]:
                    form.save_new_names()
                    session = store.add_session(form.record, request.user)
                    store.give_receipt(request.user, token, content, session)
                    return _saved(request, session.pk)
    except store.Conflict as conflict:
        context |= {"twin": conflict.session, "conflict": say(conflict), "token": secrets.token_hex(16)}
    except Refusal as refusal:
        form.refuse(refusal)
    if context.get("twin"):
        context["twins"] = load_cards([context["twin"]])
    return _show(request, form, context)


@for_members
def edit_session(request: Request, pk: int) -> HttpResponse:
    session, stored = Session.objects.filter(pk=pk).first(), records_of([pk]).get(pk)
    if request.method != "POST" and not stored:
        return redirect("session", pk)
    if session and stored and not store.may_correct(request.user, session, stored):
        raise PermissionDenied
    form = SessionForm(posted(request), request.user, stored)
    version = request.POST.get("version") or (store.version_of(stored) if stored else "")
    context: dict[str, Any] = {"title": _("Edit the session"), "pk": pk, "version": version}
    if stored and not form.is_bound:
        _fill(form, stored)
        return _show(request, form, context)
    try:
        with write_lock():
            if form.is_valid():
                form.save_new_names()
                store.change_session(pk, form.record, request.user, version)
                return _saved(request, pk, changed=not stored or form.record.to_json() != stored.to_json())
    except store.Conflict as conflict:
        current, unseen = records_of([pk]).get(pk), _unseen(pk, version)
        context |= {"conflict": say(conflict), "changes": describe_entries(unseen)}
        if current:
            context["version"] = store.version_of(current)
            if unseen and not form.unsaved:  # New names went with the rollback, and only the typed form has them.
                base = r.Record.from_json(unseen[-1].before)
                as_seen = SessionForm(request.POST, request.user, base)
                if as_seen.is_valid():
                    form = SessionForm(None, request.user, current)
                    _fill(form, combine(base, as_seen.record, current))
    except Refusal as refusal:
        form.refuse(refusal)
    return _show(request, form, context)


@for_members
@require_POST
def preview(request: Request, pk: int = MAX_ID) -> HttpResponse:
    """What each player would gain or lose, and new names that look like old ones."""
    form = SessionForm(request.POST, request.user, records_of([pk]).get(pk))
    context: dict[str, Any] = {}
    if form.is_valid():
        verdict = judge(form.record, form.game_row.rules)
        stakes = [table.stakes() for table in tables(form.record, verdict, pk).values()]
        seated = [seat.player for seat in form.record.seats]
        context["stakes"] = [(seated.index(pair[0].player), *pair) for pair in zip(*stakes)]
        # While the table is being filled in, that it lacks a rival or a result is no news.
        context["unrated"] = len(seated) > 1 and verdict.unrated != "no_result" and UNRATED.get(verdict.unrated)
    context["alike"] = [
        (row.name, other, row._meta.model_name)
        for row in form.unsaved.values()
        for other in near_matches(row.name, type(row).objects.values_list("name", flat=True))
    ]
    return render(request, "session_form/form.html#preview", context)


def _unseen(pk: int, version: str) -> list[Entry]:
    """The latest changes of a session, back to the version that an editor saw."""
    unseen = []
    for entry in Entry.objects.about("session", pk).filter(before__isnull=False)[:10]:
        unseen.append(entry)
        if store.version_of(r.Record.from_json(entry.before)) == version:
            break
    return unseen


def _fill(form: SessionForm, record: r.Record) -> None:
    game = Game.names({record.game}).get(record.game, "")
    form.fill(record, game, Player.names(set(record.players)))


def _prefill(request: Request, form: SessionForm) -> None:
    """A rematch (`again`), or a `game` and each `player`, with a `team` each if there are teams."""
    if last := next(iter(records_of(ids_in(request, "again")).values()), None):
        seats = [r.Seat(seat.player, seat.role, team=seat.team) for seat in last.seats]
        _fill(form, r.Record(last.game, timezone.now(), seats, last.kind, last.scoring, friendly=last.friendly))
    elif "game" in request.GET or "player" in request.GET:
        players = ids_in(request, "player")[: r.MAX_SEATS]
        teams = request.GET.getlist("team") + [""] * len(players)
        seats = [r.Seat(player, team=team) for player, team in zip(players, teams)]
        _fill(form, r.Record(next(iter(ids_in(request, "game")), 0), timezone.now(), seats))


def _wants_json(request: Request) -> bool:
    """The page's script sends results itself, and only needs to hear whether they were saved."""
    return request.headers.get("Accept") == "application/json"


def _saved(request: Request, pk: int, changed: bool = True) -> HttpResponse:
    url = f"/sessions/{pk}/{'?saved' if changed else ''}"
    return JsonResponse({"url": url}) if _wants_json(request) else redirect(url)


def _show(request: Request, form: SessionForm, context: dict[str, Any]) -> HttpResponse:
    status = 409 if context.get("twin") or context.get("conflict") else 422 if form.is_bound else 200
    if status != 200 and _wants_json(request):
        return JsonResponse({}, status=status)
    names = {
        "games": [(game.name, game.kind, game.scoring) for game in recent_first(Game, "kind", "scoring")],
        "players": [player.name for player in recent_first(Player, leading=request.user.player_id)],
    }
    blank, seated = _blank_seat(get_language()), len(form.seats)
    spare = "".join(blank.replace("-N-", f"-{number}-") for number in range(seated, max(6, seated + 2)))
    context |= {"form": form, "roster": names, "blank_seat": blank, "spare_seats": mark_safe(spare), **SEAT_CHOICES}
    return render(request, "session_form/form.html", context, status=status)


@cache
def _blank_seat(language: str) -> SafeString:
    """The script copies this for each player, and a browser without scripts gets a few of them."""
    return mark_safe(render_to_string("session_form/form.html#seat", {"n": "N", **SEAT_CHOICES}))
