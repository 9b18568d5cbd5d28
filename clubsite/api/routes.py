"""The API's players, games, leaderboards and calculation, and all its routes in one place."""

from typing import Any

from django.http import QueryDict
from django.shortcuts import get_object_or_404
from ninja import Path, Query, Status

from clubsite.api import schemas, sessions
from clubsite.api.base import VIEWERS, answers, api, in_address, paged, window
from core.figures import digits
from core.names import search_key
from core.naming import save_named
from core.phrases import Refusal, gettext_noop
from matches.models import Game
from players.models import Player
from ratings.calculator import SEAT, Calculator
from ratings.choosing import BoardChoice
from ratings.rulebook import OVERALL, Rulebook

api.add_router("", sessions.router)


def _list(model: Any, schema: Any, search: schemas.Search) -> dict[str, Any]:
    found = model.objects.filter(search__contains=search_key(search.q)).order_by("pk").values(*schema.model_fields)
    return paged(window(found, search), search)


def _fields(row: Any, schema: Any) -> dict[str, Any]:
    return {name: getattr(row, name) for name in schema.model_fields}


@api.get("/players", auth=VIEWERS, response=answers(200, schemas.Page[schemas.Player]))
def list_players(request: Any, search: Query[schemas.Search]) -> Any:
    """Players, or those whose name contains q."""
    return _list(Player, schemas.Player, search)


@api.post("/players", response=answers(201, schemas.Player))
def create_player(request: Any, data: schemas.NewPlayer) -> Any:
    """Add a player. Logging a session never adds one, so that a typo does not become a person."""
    return Status(201, _fields(save_named(Player(**vars(data)), request.auth), schemas.Player))


@api.get("/players/{id}", auth=VIEWERS, response=answers(200, schemas.Player))
def get_player(request: Any, id: Path[schemas.Id]) -> Any:
    """One player."""
    return _fields(get_object_or_404(Player, pk=id), schemas.Player)


@api.get("/games", auth=VIEWERS, response=answers(200, schemas.Page[schemas.Game]))
def list_games(request: Any, search: Query[schemas.Search]) -> Any:
    """Games, or those whose name contains q."""
    return _list(Game, schemas.Game, search)


@api.post("/games", response=answers(201, schemas.Game))
def create_game(request: Any, data: schemas.NewGame) -> Any:
    """Add a game."""
    return Status(201, _fields(save_named(Game(**vars(data)), request.auth), schemas.Game))


@api.get("/games/{id}", auth=VIEWERS, response=answers(200, schemas.Game))
def get_game(request: Any, id: Path[schemas.Id]) -> Any:
    """One game."""
    return _fields(get_object_or_404(Game, pk=id), schemas.Game)


@api.get("/leaderboard", auth=VIEWERS, response=answers(200, schemas.Page[schemas.Line]))
def leaderboard(request: Any, filters: Query[schemas.BoardFilter]) -> Any:
    """The overall leaderboard or a game's: ranked players, then provisional, then inactive ones."""
    choice = BoardChoice(
        {"game": in_address(Game, filters.game, "game") or "", "season": filters.season, "as_of": filters.as_of}
    )
    for field, errors in choice.errors.items():
        raise Refusal("%(name)s: %(error)s", field, name=field, error=errors[0])
    lines = [
        {name: getattr(line, name, None) for name in schemas.Line.model_fields}
        | {"player": line.name, "player_id": line.player}
        for line in window(choice.lines(request.club), filters)
    ]
    return paged(lines, filters)


@api.post("/calculate", auth=None, response=answers(200, list[schemas.Step]))
def calculate(request: Any, data: schemas.Calculation) -> Any:
    """What one session would do to some ratings. It needs no token, like the calculator."""
    query = QueryDict(mutable=True)
    query.update({name: "" if value is None else digits(value) for name, value in data.parameters.items()})
    if data.system:
        query["system"] = data.system
    for name, (_, default) in SEAT.items():
        query.setlist(
            name, [str(default if (value := getattr(each, name)) is None else value + 0) for each in data.players]
        )
    calculator = Calculator(query, Rulebook().system(OVERALL))
    for name in data.parameters.keys() - {each.id for each in calculator.settings.inputs}:
        raise Refusal(gettext_noop("This system has no parameter “%(name)s”."), "parameters", name=name[:40])
    for field, error in [("system", calculator.settings.error), *((each.id, each.error) for each in calculator.inputs)]:
        if error:
            raise Refusal("%(name)s: %(error)s", field, name=field, error=error)
    return [_fields(stake, schemas.Step) for stake in calculator.stakes]
