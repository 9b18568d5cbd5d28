"""The list of sessions, a session's page, and what can be done from it."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from clubsite.access import for_members, for_organizers, for_viewers, is_member, is_organizer
from clubsite.forms.calculator import address_of
from clubsite.forms.sessions import SessionFilter
from clubsite.http import Request, ids_in, refusals_as_messages, render_page
from clubsite.presenters.history import describe_entries
from clubsite.presenters.sessions import load_card, load_cards
from core.models import Club, Entry
from core.moments import days_span, moment
from matches import store
from matches.models import Session
from ratings.leaderboards import overtakes
from ratings.previews import stored_stakes, tables
from ratings.rulebook import OVERALL, Ladder
from ratings.timeline import find_sessions

PAGE_SIZE = 20


@for_viewers
def session_list(request: Request) -> HttpResponse:
    form, page = SessionFilter(request.GET), max([1, *ids_in(request, "page")])
    ids = []
    if form.is_valid():
        data = form.cleaned_data
        game, player = (data[name].pk if data[name] else 0 for name in ("game", "player"))
        span = days_span(data["first"], data["last"], request.club.zone)
        ids = find_sessions(PAGE_SIZE + 1, (page - 1) * PAGE_SIZE, game, player, data["kind"], span)
    cards, older = load_cards(ids[:PAGE_SIZE]), page + 1 if len(ids) > PAGE_SIZE else 0
    return render_page(request, "sessions/list.html#found", form=form, sessions=cards, newer=page - 1, older=older)


@for_viewers
def session(request: Request, pk: int) -> HttpResponse:
    card, row = load_card(pk), Session.objects.select_related("logged_by__player").filter(pk=pk).first()
    history = describe_entries(Entry.objects.about("session", pk)[:50]) if is_member(request) else []
    if not card or not row:
        if not history or history[0].entry.action != "deleted":
            raise Http404
        may = store.may_correct(request.user, *store.deleted_session(history[0].entry))
        return render(request, "sessions/deleted.html", {"history": history, "may_correct": may}, status=410)
    ladders = {OVERALL: _("Overall"), Ladder(card.record.game): card.game}
    position = moment(card.record.played_at), pk
    context: dict[str, Any] = {
        "card": card,
        "session": row,
        "history": history,
        "version": store.version_of(card.record),
        "may_correct": is_member(request) and store.may_correct(request.user, row, card.record),
    }
    if not card.unrated:
        players = [each.seat.player for each in card.rows if each.seat.player]
        context["ladders"] = [
            (title, [(card.names[stake.player], stake) for stake in stored_stakes(ladder, position, players)])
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
    card = load_card(pk)
    if not card or card.unrated:
        return redirect("session", pk)
    ladders = []
    for ladder, table in tables(card.record, card.verdict, pk).items():
        names = [card.names[player] for side in table.players for player in side]
        sides = [", ".join(card.names[player] for player in side) for side in table.players]
        title, calculator = card.game if ladder.game else _("Overall"), address_of(table, names, is_organizer(request))
        figures = {"working": table.working(sides), "stakes": list(zip(names, table.stakes()))}
        ladders.append({"title": title, "system": table.system, "calculator": calculator, **figures})
    return render(request, "sessions/why.html", {"card": card, "ladders": ladders})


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
