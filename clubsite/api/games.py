"""The API's games."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404
from ninja import Path, Query, Router, Status
from pydantic import Field, StrictInt, model_validator

from clubsite.api.base import (
    VIEWERS,
    Id,
    Kind,
    Name,
    NameOrId,
    Number,
    Page,
    Scoring,
    Search,
    Strict,
    answers,
    by_name_or_id,
    search_named,
)
from core.writes import write_lock
from matches import models
from matches.games import change_game, save_game
from players.models import Player

router = Router()


class NewGame(Strict):
    name: Name
    kind: Kind = "competitive"
    scoring: Scoring = "highest"
    rated: bool = True
    weight: Number = Field(1, description="0 to 4, on the overall ladder. Only organizers can change it.")
    min_players: StrictInt | None = None
    max_players: StrictInt | None = None
    minutes: StrictInt | None = None
    bgg_id: StrictInt | None = None
    owned: bool = Field(False, description="By the club.")
    brought_by: NameOrId | None = Field(None, description="A player. It is given as an id.")
    pad: str = Field("", description="The score pad's categories, one to a line. A minus before one subtracts it.")
    pad_rounds: bool = False


class GameChange(NewGame):
    name: Name = ""
    archived: bool = False

    @model_validator(mode="before")
    @classmethod
    def _ignore_the_id(cls, data: Any) -> Any:
        """So that a game can be read, changed and sent back."""
        return {key: value for key, value in data.items() if key != "id"} if isinstance(data, dict) else data


class Game(NewGame):
    id: int
    archived: bool


def _sent(data: NewGame) -> dict[str, Any]:
    values = data.model_dump(exclude_unset=True)
    if data.brought_by is not None:
        values["brought_by"] = by_name_or_id(Player, data.brought_by, "brought_by")
    return values


def _shown(game: models.Game) -> dict[str, Any]:
    return {name: game.serializable_value(name) for name in Game.model_fields}


@router.get("/games", auth=VIEWERS, response=answers(200, Page[Game]))
def list_games(request: Any, search: Query[Search]) -> Any:
    """Games, or those whose name contains q."""
    return search_named(models.Game, Game, search)


@router.post("/games", response=answers(201, Game))
def create_game(request: Any, data: NewGame) -> Any:
    """Add a game."""
    with write_lock():
        return Status(201, _shown(save_game(models.Game(**_sent(data)), request.auth)))


@router.get("/games/{id}", auth=VIEWERS, response=answers(200, Game))
def get_game(request: Any, id: Path[Id]) -> Any:
    """One game."""
    return _shown(get_object_or_404(models.Game, pk=id))


@router.put("/games/{id}", response=answers(200, Game))
def edit_game(request: Any, id: Path[Id], data: GameChange) -> Any:
    """Change a game, as an organizer. What is left out stays."""
    if not request.auth.is_organizer:
        raise PermissionDenied
    with write_lock():
        return _shown(change_game(get_object_or_404(models.Game, pk=id).pk, request.auth, **_sent(data)))
