"""The shapes that several of the API's routes take or give."""

from datetime import date
from typing import Annotated, Generic, Literal, TypeVar

from ninja import Schema
from pydantic import BaseModel, ConfigDict, Field, StrictInt

from core.moments import FIRST_DAY, LAST_DAY
from core.names import MAX_NAME
from core.queries import MAX_ID
from matches.sums import MAX_SCORE

T = TypeVar("T")
Id = Annotated[int, Field(ge=1, le=MAX_ID)]
Name = Annotated[str, Field(max_length=MAX_NAME)]
NameOrId = Annotated[StrictInt, Field(ge=1, le=MAX_ID)] | Name
Day = Annotated[date, Field(ge=FIRST_DAY, le=LAST_DAY)]
Number = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=-MAX_SCORE, le=MAX_SCORE)]
Kind = Literal["competitive", "cooperative", "solo"]
Scoring = Literal["highest", "lowest", "places", "outcome"]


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


class Problem(BaseModel):
    detail: str
    field: str = ""
