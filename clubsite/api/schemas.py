"""What the API takes and gives."""

from datetime import date, datetime
from typing import Annotated, Any, Generic, Literal, TypeVar

from ninja import Schema
from pydantic import BaseModel, ConfigDict, Field, StrictInt, model_validator

from core.moments import FIRST_DAY, LAST_DAY
from core.names import MAX_NAME
from core.sql import MAX_ID
from matches import records as r
from matches.sums import MAX_SCORE
from ratings.calculator import MAX_PLAYERS

T = TypeVar("T")
Id = Annotated[int, Field(ge=1, le=MAX_ID)]
Name = Annotated[str, Field(max_length=MAX_NAME)]
NameOrId = Annotated[StrictInt, Field(ge=1, le=MAX_ID)] | Name
Day = Annotated[date, Field(ge=FIRST_DAY, le=LAST_DAY)]
Number = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=-MAX_SCORE, le=MAX_SCORE)]
Kind = Literal["competitive", "cooperative", "solo"]
Scoring = Literal["highest", "lowest", "places", "outcome"]
Outcome = Literal["", "win", "draw", "loss"]


class Strict(BaseModel):
    """A misspelt field is refused, since ignoring it could change a result."""

    model_config = ConfigDict(extra="forbid")


class Paging(Schema):
    limit: int = Field(100, ge=1, le=500)
    offset: int = Field(0, ge=0, le=MAX_ID)


class Page(BaseModel, Generic[T]):
    items: list[T]
    next_offset: int | None = Field(description="The offset of the next page, or null on the last.")


class Search(Paging):
    q: Name = ""


class SessionFilter(Paging):
    game: Name | None = None
    player: Name | None = None
    kind: Kind | None = None
    first: Day | None = None
    last: Day | None = None


class BoardFilter(Paging):
    game: Name | None = None
    season: Id | None = None
    as_of: Day | None = None


class NewPlayer(Strict):
    name: Name


class Player(NewPlayer):
    id: int
    archived: bool


class NewGame(Strict):
    name: Name
    kind: Kind = "competitive"
    scoring: Scoring = "highest"
    rated: bool = True


class Game(NewGame):
    id: int
    archived: bool


class NewScore(Strict):
    player: NameOrId | None = Field(None, description="A name or an id. Null for a guest or a bot.")
    role: Literal["player", "guest", "bot"] = "player"
    score: Number | Annotated[str, Field(max_length=200)] | None = Field(
        None, description="A number, or a sum as text."
    )
    place: int | None = None
    outcome: Outcome = ""
    team: str = ""
    tiebreak: bool = False
    walked_out: bool = False


class NewSession(Strict):
    game: NameOrId = Field(description="A name or an id.")
    played_at: datetime | None = Field(None, description="Now if left out. Club time if it has no zone.")
    scores: list[NewScore] = Field(max_length=r.MAX_SEATS)
    kind: Kind | Literal[""] = Field("", description="Empty follows the game.")
    scoring: Scoring | Literal[""] = Field("", description="Empty follows the game.")
    status: Literal["finished", "unfinished", "void"] = "finished"
    friendly: bool = False
    weight: Number | None = Field(None, description="0.25 to 4. Only organizers can change it.")
    location: str = ""
    duration: int | None = Field(None, description="In minutes.")
    notes: str = ""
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


class Contender(Strict):
    rating: Number
    score: Number
    sessions: int | None = None
    junior: bool | None = None
    walked_out: bool | None = Field(None, description="For the counter.")
    deviation: Number | None = None
    volatility: Number | None = None


class Calculation(Strict):
    system: str | None = Field(None, description="elo, classic, counter or glicko2. The club's if left out.")
    parameters: dict[str, Number | None] = Field({}, description="Such as k, d and w. The club's if left out.")
    players: list[Contender] = Field(min_length=2, max_length=MAX_PLAYERS)


class Step(BaseModel):
    fee: float
    earned: float
    change: float
    rating: float
    deviation: float | None


class Problem(BaseModel):
    detail: str
    field: str = ""
