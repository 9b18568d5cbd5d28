"""The API's sessions. They take the same road to the database as the logging form's."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Annotated, Any, Literal, get_type_hints

from django.db import transaction
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone
from ninja import Header, Path, Query, Router, Status
from pydantic import BaseModel, BeforeValidator, Field, create_model, model_validator

from clubsite.api.base import (
    VIEWERS,
    Day,
    Id,
    Kind,
    Name,
    NameOrId,
    Number,
    Page,
    Paging,
    Scoring,
    Strict,
    answers,
    by_name_or_id,
    few_keys,
    fields_of,
    in_address,
    paged,
)
from clubsite.presenters.sessions import Card, load_card, load_cards
from core.messages import gettext_noop
from core.moments import days_span
from core.translation import say
from core.writes import write_lock
from matches import models, store
from matches import records as r
from matches.fields import MAX_LENGTH, Choice, parse_score, typed_parts
from matches.games import offer_pad
from matches.models import Game, records_of
from matches.results import clear_rival_starters
from matches.surprises import lost_parts
from players.models import Member, Player
from ratings.timeline import find_sessions

router = Router()
PRIVATE = ("location", "notes", "version")
ALWAYS_SENT = {
    *("game", "played_at", "version", "kind", "scoring", "status", "friendly", "weight", "location", "duration"),
    *("notes", "player", "role", "score", "place", "outcome", "team", "tiebreak", "walked_out"),
}
"""Left out, these count as sent with their defaults. Never add to them: a caller must not erase what it cannot know."""
Sum = Annotated[str, Field(max_length=MAX_LENGTH)]
Parts = Annotated[dict[str, Number | Sum], BeforeValidator(partial(few_keys, most=r.MAX_PARTS))]
Outcome = Literal["", "win", "draw", "loss"]


def _completed(part: type) -> Callable[[Any], Any]:
    """Gives a schema each field of the record that it does not declare itself."""

    def complete(schema: Any) -> Any:
        fields: dict[str, Any] = {}
        for name, kind in get_type_hints(part).items():
            if name in r.FIELDS and name not in schema.model_fields:
                if isinstance(field := r.FIELDS[name], Choice):
                    kind = Literal[r.DEFAULTS[name], *field.options]
                fields[name] = kind, r.DEFAULTS[name]
        return create_model(schema.__name__, __base__=schema, **fields)

    return complete


class SessionFilter(Paging):
    game: Name | None = None
    player: Name | None = None
    kind: Kind | None = None
    first: Day | None = None
    last: Day | None = None


@_completed(r.Seat)
class NewScore(Strict):
    player: NameOrId | None = Field(None, description="A name or an id. Null for a guest or a bot.")
    score: Number | Sum | None = Field(None, description="A number, or a sum as text.")
    parts: Parts = Field(
        {}, description="Points by category or round, in order. They add up to the score, or with none, give it."
    )


@_completed(r.Record)
class NewSession(Strict):
    game: NameOrId = Field(description="A name or an id.")
    played_at: datetime | None = Field(None, description="Now if left out. Club time if it has no zone.")
    scores: list[NewScore] = Field(max_length=r.MAX_SEATS)
    kind: Kind | Literal[""] = Field("", description="Empty follows the game.")
    scoring: Scoring | Literal[""] = Field("", description="Empty follows the game.")
    weight: Number | None = Field(None, description="0.25 to 4. Only organizers can change it.")
    duration: int | None = Field(None, description="In minutes.")
    expansions: list[str] = Field([], max_length=r.MAX_EXPANSIONS)
    version: str = Field("", description="In a PUT: refuse if the session has changed since this version.")

    @model_validator(mode="before")
    @classmethod
    def _ignore_what_is_worked_out(cls, data: Any) -> Any:
        """So that a session can be read, changed and sent back."""
        worked_out = Session.model_fields.keys() - cls.model_fields.keys()
        return {key: value for key, value in data.items() if key not in worked_out} if isinstance(data, dict) else data


class Result(BaseModel):
    player: str
    player_id: int
    place: int | None
    outcome: Outcome
    change: float | None = Field(description="On the overall ladder.")


class Session(NewSession):
    id: int
    game_id: int
    unrated: str = Field(description="Why it is not rated, or empty.")
    results: list[Result]
    notice: str = Field("", description="After a PUT: what it changed besides what was sent, or empty.")


def _sent(data: BaseModel) -> dict[str, Any]:
    sent = data.model_dump(include=ALWAYS_SENT | data.model_fields_set)
    return sent | {"scores": list(map(_sent, data.scores))} if isinstance(data, NewSession) else sent


def _record(data: NewSession, stored: r.Record | None = None) -> r.Record:
    values = _sent(data)
    known = Player.find_all([seat.player for seat in data.scores if isinstance(seat.player, str)])
    for number, seat in enumerate(values["scores"]):
        if (player := seat["player"]) is not None:
            seat["player"] = (known.get(player) or by_name_or_id(Player, player, f"scores.{number}.player")).pk
        if isinstance(seat["score"], str):
            seat["score"] = parse_score(seat["score"], f"scores.{number}.score")
        if "parts" in seat:
            seat["parts"] = typed_parts(seat["parts"].items(), f"scores.{number}.parts")
    if data.played_at and not data.played_at.tzinfo:
        values["played_at"] = timezone.make_aware(data.played_at)
    if data.weight is None:
        del values["weight"]
    record = r.build(values | {"game": by_name_or_id(Game, data.game, "game").pk, "seats": values["scores"]}, stored)
    if stored and {seat.player for seat in record.seats if seat.first} <= {s.player for s in stored.seats if s.first}:
        clear_rival_starters(record)  # A caller that splits the team that went first need not know of it.
    return record


def _shown(request: Any, card: Card) -> dict[str, Any]:
    values: dict[str, Any] = card.record.to_json() | {"version": store.version_of(card.record)}
    if not isinstance(request.auth, Member):
        values |= dict.fromkeys(PRIVATE, "")
    values["scores"] = [
        seat | {"player": card.names.get(seat["player"]), "parts": dict(seat["parts"])} for seat in values.pop("seats")
    ]
    values["results"] = [
        {"player": row.name, "player_id": pk, "change": row.change} | fields_of(row.side, "place", "outcome")
        for row in card.rows
        if (pk := row.seat.player)
    ]
    return values | {"id": card.pk, "game": card.game, "game_id": card.record.game, "unrated": card.unrated}


def _one(request: Any, pk: int) -> dict[str, Any]:
    if card := load_card(pk):
        return _shown(request, card)
    raise Http404


@router.get("/sessions", auth=VIEWERS, response=answers(200, Page[Session]))
def list_sessions(request: Any, filters: Query[SessionFilter]) -> Any:
    """Sessions, latest first."""
    game, player = in_address(Game, filters.game, "game"), in_address(Player, filters.player, "player")
    span = days_span(filters.first, filters.last, request.club.zone)
    ids = find_sessions(filters.limit + 1, filters.offset, game, player, filters.kind or "", span)
    return paged([_shown(request, card) for card in load_cards(ids)], filters)


@router.post("/sessions", response=answers(201, Session))
@transaction.atomic  # The answer is read after the replay, and before anyone else can write.
def create_session(request: Any, data: NewSession, key: str = Header("", alias="Idempotency-Key")) -> Any:
    """Log a session. Sent again with the same Idempotency-Key, it answers with the same session."""
    content = _sent(data)
    with write_lock():
        pk = store.received(request.auth, key, content) if key else None
        if pk and not records_of([pk]):
            raise store.Conflict(gettext_noop("This was sent before, and that session has since been deleted."), pk)
        if not pk:
            session = store.add_session(record := _record(data), request.auth)
            offer_pad(record, request.auth)
            pk = session.pk
            if key:
                store.give_receipt(request.auth, key, content, session)
    return Status(201, _one(request, pk))


@router.get("/sessions/{id}", auth=VIEWERS, response=answers(200, Session))
def get_session(request: Any, id: Path[Id]) -> Any:
    """One session, with its results."""
    return _one(request, id)


@router.put("/sessions/{id}", response=answers(200, Session))
@transaction.atomic
def replace_session(request: Any, id: Path[Id], data: NewSession) -> Any:
    """Correct a session. Its time, weight and details stay if they are left out. A new score drops unchanged parts."""
    with write_lock():
        stored = get_object_or_404(models.Session, pk=id).record()
        store.change_session(id, record := _record(data, stored), request.auth, data.version)
    dropped = lost_parts(stored, record)
    return _one(request, id) | {"notice": say(dropped.phrase) if dropped else ""}


@router.delete("/sessions/{id}", response=answers(204, None))
def delete_session(request: Any, id: Path[Id]) -> Any:
    """Delete a session. It can be restored from its page."""
    with write_lock():
        get_object_or_404(models.Session, pk=id)
        store.delete_session(id, request.auth)
    return Status(204, None)
