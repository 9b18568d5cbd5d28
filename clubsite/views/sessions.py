"""The list of sessions, a session's page, and what can be done from it."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from clubsite.access import for_members, for_organizers, for_viewers, is_member, is_organizer
from clubsite.forms.calculator import address_of
from clubsite.forms.sessions import SessionFilter
from clubsite.http import Request, ids_in, locked_post, page_of, refusals_as_messages, render_page
from clubsite.presenters.bgstats import bgstats_link
from clubsite.presenters.history import describe_entries
from clubsite.presenters.sessions import load_card, load_cards
from clubsite.stale import check_session_seen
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
    card, row = load_card(pk), Session.objects.select_related("logged_by__player", "game").filter(pk=pk).first()
    entries = Entry.objects.about("session", pk) if is_member(request) else Entry.objects.none()
    page = page_of(request, entries)
    context: dict[str, Any] = {"page": page, "history": describe_entries(page)}
    if not card or not row:
        if not (deletion := entries.first()) or deletion.action != "deleted":
            raise Http404
        context["restorable"] = [deletion] * store.may_restore(request.user, deletion)
        return render(request, "sessions/deleted.html", context, status=410)
    ladders = ({OVERALL: _("Overall")} if row.game.weight else {}) | {Ladder(card.record.game): card.game}
    position = moment(card.record.played_at), pk
    may_correct = is_member(request) and store.may_correct(request.user, row, card.record)
    context |= {"card": card, "session": row, "may_correct": may_correct}
    if is_member(request):
        context["bgstats"] = bgstats_link(card, row.game.bgg_id, request.club.public_host or request.get_host())
    if may_correct and "saved" in request.GET:
        latest = entries.filter(after__isnull=False).first()  # Locking is no save.
        context["undoable"] = latest and latest.actor == request.user and latest.action != "restored" and latest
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
        ladders.append(
            {"title": title, "system": table.system, "weight": table.weight, "calculator": calculator, **figures}
        )
    return render(request, "sessions/why.html", {"card": card, "ladders": ladders})


@for_members
def deleted_sessions(request: Request) -> HttpResponse:
    page = page_of(request, store.deletions(), PAGE_SIZE)
    restorable = [entry for entry in page if store.may_restore(request.user, entry)]
    context = {"title": _("Deleted sessions"), "page": page, "restorable": restorable, "empty": _("There are none.")}
    return render(request, "history/feed.html", context | {"history": describe_entries(page)})


@for_members
@locked_post
def delete_session(request: Request, pk: int) -> HttpResponse:
    with refusals_as_messages(request):
        check_session_seen(request, pk)
        if request.method == "POST":
            store.delete_session(pk, request.user)
        else:
            store.open_session(pk, request.user)
            context = {"title": _("Delete this session?"), "pk": pk, "sessions": load_cards([pk])}
            return render(request, "sessions/delete.html", context)
    return redirect("session", pk)


@for_organizers
@require_POST
@locked_post
def lock_session(request: Request, pk: int) -> HttpResponse:
    with refusals_as_messages(request):
        check_session_seen(request, pk)
        store.lock_session(pk, "unlock" not in request.POST, request.user)
    return redirect("session", pk)
