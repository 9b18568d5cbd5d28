"""The API's games."""

from typing import Any

from django.shortcuts import get_object_or_404
from ninja import Path, Query, Router, Status

from clubsite.api.base import VIEWERS, Id, Kind, Name, Page, Scoring, Search, Strict, answers, fields_of, search_named
from core.roster import save_named
from matches import models

router = Router()


class NewGame(Strict):
    name: Name
    kind: Kind = "competitive"
    scoring: Scoring = "highest"
    rated: bool = True


class Game(NewGame):
    id: int
    archived: bool


@router.get("/games", auth=VIEWERS, response=answers(200, Page[Game]))
def list_games(request: Any, search: Query[Search]) -> Any:
    """Games, or those whose name contains q."""
    return search_named(models.Game, Game, search)


@router.post("/games", response=answers(201, Game))
def create_game(request: Any, data: NewGame) -> Any:
    """Add a game."""
    return Status(201, fields_of(save_named(models.Game(**vars(data)), request.auth), *Game.model_fields))


@router.get("/games/{id}", auth=VIEWERS, response=answers(200, Game))
def get_game(request: Any, id: Path[Id]) -> Any:
    """One game."""
    return fields_of(get_object_or_404(models.Game, pk=id), *Game.model_fields)
