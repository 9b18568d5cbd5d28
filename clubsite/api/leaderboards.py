"""The API's leaderboards."""

from typing import Any

from ninja import Query, Router
from pydantic import BaseModel, Field

from clubsite.api.base import VIEWERS, Day, Id, Name, Page, Paging, answers, in_address, paged, window
from clubsite.forms.leaderboards import BoardChoice
from core.messages import Refusal
from matches.models import Game

router = Router()


class BoardFilter(Paging):
    game: Name | None = None
    season: Id | None = None
    as_of: Day | None = None


class Line(BaseModel):
    rank: int | None
    player: str
    player_id: int
    rating: float
    deviation: float | None
    change: float | None = Field(description="Over the 30 days up to the latest session.")
    sessions: int
    wins: int
    provisional: bool
    inactive: bool


@router.get("/leaderboard", auth=VIEWERS, response=answers(200, Page[Line]))
def leaderboard(request: Any, filters: Query[BoardFilter]) -> Any:
    """The overall leaderboard or a game's: ranked players, then provisional, then inactive ones."""
    choice = BoardChoice(vars(filters) | {"game": in_address(Game, filters.game, "game") or ""})
    for field, errors in choice.errors.items():
        raise Refusal("%(name)s: %(error)s", field, name=field, error=errors[0])
    lines = [
        {name: getattr(line, name, None) for name in Line.model_fields}
        | {"player": line.name, "player_id": line.player}
        for line in window(choice.lines(request.club), filters)
    ]
    return paged(lines, filters)
