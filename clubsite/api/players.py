"""The API's players."""

from typing import Any

from django.shortcuts import get_object_or_404
from ninja import Path, Query, Router, Status

from clubsite.api.base import VIEWERS, Id, Name, Page, Search, Strict, answers, fields_of, search_named
from core.roster import save_named
from players import models

router = Router()


class NewPlayer(Strict):
    name: Name


class Player(NewPlayer):
    id: int
    archived: bool


@router.get("/players", auth=VIEWERS, response=answers(200, Page[Player]))
def list_players(request: Any, search: Query[Search]) -> Any:
    """Players, or those whose name contains q."""
    return search_named(models.Player, Player, search)


@router.post("/players", response=answers(201, Player))
def create_player(request: Any, data: NewPlayer) -> Any:
    """Add a player. Logging a session never adds one, so that a typo does not become a person."""
    return Status(201, fields_of(save_named(models.Player(**vars(data)), request.auth), *Player.model_fields))


@router.get("/players/{id}", auth=VIEWERS, response=answers(200, Player))
def get_player(request: Any, id: Path[Id]) -> Any:
    """One player."""
    return fields_of(get_object_or_404(models.Player, pk=id), *Player.model_fields)
