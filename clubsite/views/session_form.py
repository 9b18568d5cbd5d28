"""Logging and editing a session."""

import secrets
from contextlib import suppress
from itertools import chain, repeat
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from clubsite.access import for_members
from clubsite.forms.bgstats import from_file
from clubsite.forms.session_form import BESIDE_THE_NAME, CLOCKS, SessionForm, rematch_of
from clubsite.http import Request, ids_in, posted
from clubsite.presenters.games import game_details
from clubsite.presenters.history import Clash, compare_records
from clubsite.presenters.sessions import load_cards
from clubsite.stale import Stale, about, unseen
from core.messages import Refusal, gettext_noop
from core.models import Entry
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

NOT_THE_RESULT = {"csrfmiddlewaretoken", "token", "rematch", "correct", "accepted", "member", "seen", *CLOCKS}
FORM_CHANGED = gettext_noop("This has changed since you opened the form.")


class Question(Exception):
    """Nothing is stored, and the form comes back with something for the member to read or answer first."""

    def __init__(self, **context: Any) -> None:
        self.context = context


@for_members
def new_session(request: Request) -> HttpResponse:
    if request.POST.get("member", str(request.user.pk)) != str(request.user.pk):
        raise PermissionDenied  # A result that waited in a tab, while somebody else logged in on that device.
    form, token = SessionForm(posted(request), request.user), request.POST.get("token") or secrets.token_hex(16)
    if not form.is_bound and (typed := from_file(request.GET)):
        (form := SessionForm(typed, request.user)).full_clean()  # It marks the names that the club lacks.
        return _show(request, form, 200, token=token, from_file=True)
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
    _warn(request, form)
    if earlier:
        session = _correct(request, form, earlier)
    elif not rematch and (duplicate := find_duplicate(form.record, form.rules, request.user)):
        raise Question(duplicate=duplicate)
    else:
        session = store.add_session(form.with_new_names(form.record), request.user)
    store.give_receipt(request.user, token, content, session)
    return session.pk


def _correct(request: Request, form: SessionForm, earlier: Session) -> Session:
    """The form is an edit of what this member sent before, which others may have edited since."""
    stored, mine = earlier.record(), form.record
    own = Entry.objects.about("session", earlier.pk).filter(actor=request.user, after__isnull=False).first()
    sent = r.Record.from_json(own.after) if own else stored
    mine.played_at = form.cleaned_data["played_at"] or sent.played_at
    corrected = combine(sent, mine, stored).record
    version = store.may_correct(request.user, earlier, stored) and store.version_of(stored)
    if request.POST.get("correct") != version:
        differences = compare_records(stored, corrected, form.new)
        raise Question(duplicate=earlier.pk, own=True, version=version, differences=differences)
    return store.change_session(earlier.pk, form.with_new_names(corrected), request.user)


@for_members
def edit_session(request: Request, pk: int) -> HttpResponse:
    form = SessionForm(posted(request), request.user, pk)
    if not form.is_bound:
        with suppress(store.Conflict):
            _session, stored = store.open_session(pk, request.user)
            return _show(request, form.showing(stored, stored), 200)
        return redirect("session", pk)
    try:
        with write_lock():
            changed = _edit(request, form, pk)
    except Question as question:
        return _show(request, question.context.pop("form", form), 409, **question.context)
    except PermissionDenied:
        return _show(request, form, 403, closed=True)
    except Refusal as refusal:
        form.refuse(refusal)
    return _saved(request, pk, changed) if form.is_valid() else _show(request, form, 422)


def _edit(request: Request, form: SessionForm, pk: int) -> bool:
    """Returns whether the form is valid and differs from what it opened with."""
    if not Session.objects.filter(pk=pk).exists():
        deletion = store.deletions().filter(subject_id=pk).first()
        if not deletion or "restore" not in request.POST or not form.is_valid():
            raise Question(deleted=True, may_restore=deletion and store.may_restore(request.user, deletion))
        store.revert(deletion, request.user)
    session, stored = store.open_session(pk, request.user)
    if not form.is_valid():
        return False
    if stored not in (form.base, form.record):
        both = combine(form.base, form.record, stored)
        saves = [entry for entry in unseen(request, about(session)) if entry.after]
        raise Question(form=form.showing(both.record, stored), clash=Clash(form, stored, both, saves))
    if form.record != stored or form.new_pad():
        _warn(request, form)
    changed = form.record != form.base
    store.change_session(pk, form.with_new_names(form.record), request.user)
    return changed


@for_members
@require_POST
def preview(request: Request, pk: int | None = None) -> HttpResponse:
    """What each player would gain or lose, and new names that look like old ones."""
    form = SessionForm(request.POST, request.user, pk)
    context: dict[str, Any] = {}
    if form.is_valid():
        verdict, seated = judge(form.record, form.rules), [seat.player for seat in form.record.seats]
        stakes = [table.stakes() for table in tables(form.record, verdict, pk or MAX_ID).values()]
        context["stakes"] = [(seated.index(game.player), overall, game) for *overall, game in zip(*stakes)]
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


def _warn(request: Request, form: SessionForm) -> None:
    """Each warning is given once: the form comes back with its name among the accepted."""
    warnings = dict(form.surprises())
    if entries := unseen(request, form.is_changed_by):
        warnings[f"entry{entries[0].pk}"] = Stale(FORM_CHANGED, entries).phrase
    for name, phrase in warnings.items():
        if name not in request.POST.get("accepted", "").split():
            raise Question(warning=say(phrase), accepted=name)


def _show(request: Request, form: SessionForm, status: int, **context: Any) -> HttpResponse:
    if status != 200 and _wants_json(request):
        return JsonResponse({name: context.get(name) for name in ("warning", "accepted")}, status=status)
    roster = {
        "archived": list(Game.objects.filter(archived=True).values_list("name", "kind", "scoring")),
        "games": [(game.name, game.kind, game.scoring) for game in recent_first(Game, "kind", "scoring")],
        "players": [player.name for player in recent_first(Player, leading=request.user.player_id)],
    }
    context |= {"details": game_details(), "max_parts": r.MAX_PARTS}
    context |= {"title": _("Edit the session") if form.pk else _("Log a session"), "form": form, "roster": roster}
    context["duplicates"] = context.get("duplicate") and load_cards([context["duplicate"]])
    return render(request, "session_form/form.html", context, status=status)
