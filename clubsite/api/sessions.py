"""The API's sessions. They take the same road to the database as the logging form's."""

from typing import Any

from django.http import Http404
from django.utils import timezone
from ninja import Header, Path, Query, Router, Status

from clubsite.api import schemas
from clubsite.api.base import VIEWERS, answers, by_name_or_id, in_address, paged
from clubsite.pages.played import Played, load_played
from core.moments import days_span
from core.names import tidy
from core.phrases import gettext_noop
from core.writes import write_lock
from matches import records as r
from matches import store
from matches.models import Game, records_of
from matches.sums import parse_score
from players.models import Member, Player
from ratings.history import find_sessions
from ratings.ledger import catch_up

router = Router()
PRIVATE = ("location", "notes")


def _record(data: schemas.NewSession, stored: r.Record | None = None) -> r.Record:
    known = Player.find_all([s.player for s in data.scores if isinstance(s.player, str)])
    seats = []
    for number, given in enumerate(data.scores):
        seat = r.Seat(**vars(given))
        seat.team = tidy(given.team)
        if given.player is not None:
            found = known.get(given.player) if isinstance(given.player, str) else None
            seat.player = (found or by_name_or_id(Player, given.player, f"scores.{number}.player")).pk
        if isinstance(given.score, str):
            seat.score = parse_score(given.score, f"scores.{number}.score")
        seats.append(seat)
    played_at = data.played_at or (stored.played_at if stored else timezone.now())
    details = {name: getattr(data, name) for name in r.DETAILS}
    if data.weight is None:
        details["weight"] = stored.weight if stored else 1.0
    game = by_name_or_id(Game, data.game, "game").pk
    return r.Record(game, played_at if played_at.tzinfo else timezone.make_aware(played_at), seats, **details)


def _shown(request: Any, played: Played) -> dict[str, Any]:
    values: dict[str, Any] = played.record.to_json() | (
        {} if isinstance(request.auth, Member) else dict.fromkeys(PRIVATE, "")
    )
    scores = [seat | {"player": played.names.get(seat["player"])} for seat in values.pop("seats")]
    results = [
        {
            "player": row.name,
            "player_id": pk,
            "place": row.side.place,
            "outcome": row.side.outcome,
            "change": row.change,
        }
        for row in played.rows
        if (pk := row.seat.player)
    ]
    return values | {
        "id": played.pk,
        "game": played.game,
        "game_id": played.record.game,
        "scores": scores,
        "results": results,
        "unrated": played.unrated,
        "version": store.version_of(played.record) if isinstance(request.auth, Member) else "",
    }


def _one(request: Any, pk: int) -> dict[str, Any]:
    catch_up()
    for played in load_played([pk]):
        return _shown(request, played)
    raise Http404


def _stored(pk: int) -> r.Record:
    for record in records_of([pk]).values():
        return record
    raise Http404


@router.get("/sessions", auth=VIEWERS, response=answers(200, schemas.Page[schemas.Session]))
def list_sessions(request: Any, filters: Query[schemas.SessionFilter]) -> Any:
    """Sessions, latest first."""
    game, player = in_address(Game, filters.game, "game"), in_address(Player, filters.player, "player")
    span = days_span(filters.first, filters.last, request.club.zone)
    ids = find_sessions(filters.limit + 1, filters.offset, game, player, filters.kind or "", span)
    return paged([_shown(request, played) for played in load_played(ids)], filters)


@router.post("/sessions", response=answers(201, schemas.Session))
def create_session(request: Any, data: schemas.NewSession, key: str = Header("", alias="Idempotency-Key")) -> Any:
    """Log a session. Sent again with the same Idempotency-Key, it answers with the same session."""
    content = data.model_dump()
    with write_lock():
        pk = store.received(request.auth, key, content) if key else None
        if pk and not records_of([pk]):
            raise store.Conflict(gettext_noop("This was sent before, and that session has since been deleted."), pk)
        if not pk:
            session = store.add_session(_record(data), request.auth)
            pk = session.pk
            if key:
                store.give_receipt(request.auth, key, content, session)
        shown = _one(request, pk)
    return Status(201, shown)


@router.get("/sessions/{id}", auth=VIEWERS, response=answers(200, schemas.Session))
def get_session(request: Any, id: Path[schemas.Id]) -> Any:
    """One session, with its results."""
    return _one(request, id)


@router.put("/sessions/{id}", response=answers(200, schemas.Session))
def replace_session(request: Any, id: Path[schemas.Id], data: schemas.NewSession) -> Any:
    """Correct a session. Its time and weight stay if they are left out."""
    with write_lock():
        store.change_session(id, _record(data, _stored(id)), request.auth, data.version)
        return _one(request, id)


@router.delete("/sessions/{id}", response=answers(204, None))
def delete_session(request: Any, id: Path[schemas.Id]) -> Any:
    """Delete a session. It can be restored from its page."""
    with write_lock():
        _stored(id)
        store.delete_session(id, request.auth)
    return Status(204, None)
