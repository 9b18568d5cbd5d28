"""What the API's routes share: types, tokens, paging, and finding things by name."""

from collections.abc import Sequence
from datetime import date
from typing import Annotated, Any, Generic, Literal, TypeVar

from django.http import HttpRequest
from ninja import Schema
from ninja.security import HttpBearer
from pydantic import BaseModel, ConfigDict, Field, StrictInt, model_validator

from clubsite.http import as_ids
from core.messages import Refusal, gettext_noop
from core.models import Named
from core.moments import FIRST_DAY, LAST_DAY
from core.names import MAX_NAME
from core.queries import MAX_ID
from core.roster import N, get_named
from matches.fields import MAX_SCORE
from players.models import Member, Token

T = TypeVar("T")
MAX_KEYS = 50
Id = Annotated[int, Field(ge=1, le=MAX_ID)]
Name = Annotated[str, Field(max_length=MAX_NAME)]
NameOrId = Annotated[StrictInt, Field(ge=1, le=MAX_ID)] | Name
Day = Annotated[date, Field(ge=FIRST_DAY, le=LAST_DAY)]
Number = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=-MAX_SCORE, le=MAX_SCORE)]
Kind = Literal["competitive", "cooperative", "solo"]
Scoring = Literal["highest", "lowest", "places", "outcome"]


def few_keys(data: Any, *, most: int = MAX_KEYS) -> Any:
    """Pydantic would write out an error for every key, however many there are."""
    if isinstance(data, dict) and len(data) > most:
        raise ValueError(f"an object has at most {most} keys")
    return data


class Strict(BaseModel):
    """A misspelt field is refused, since ignoring it could change a result."""

    model_config = ConfigDict(extra="forbid")
    _few_keys = model_validator(mode="before")(few_keys)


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


class Bearer(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Member | None:
        return Token.owner(token)


def public(request: Any) -> bool:
    """A request without a token may read what a visitor may."""
    return request.club.public and "Authorization" not in request.headers


MEMBERS, VIEWERS = Bearer(), [Bearer(), public]


def answers(status: int, schema: Any) -> dict[Any, Any]:
    return {status: schema, frozenset({400, 401, 403, 404, 409, 413, 422, 503}): Problem}


def paged(items: Sequence[Any], paging: Paging) -> dict[str, Any]:
    """A page from the items at its offset, of which one more than its limit tells that there is a next."""
    more = len(items) > paging.limit
    return {"items": items[: paging.limit], "next_offset": paging.offset + paging.limit if more else None}


def window(items: Any, paging: Paging) -> list[Any]:
    return list(items[paging.offset : paging.offset + paging.limit + 1])


def by_name_or_id(model: type[N], value: int | str, field: str) -> N:
    if isinstance(value, str):
        return get_named(model, value, field)
    if found := model.objects.filter(pk=value).first():
        return found
    raise Refusal(gettext_noop("Nothing has the id %(id)s."), field, id=value)


def in_address(model: type[Named], text: str | None, field: str) -> int:
    """The id of what an address's parameter names, or 0. Digits are an id, unless something has them as its name."""
    if not text:
        return 0
    is_id = as_ids([text]) and not model.find(text)
    return by_name_or_id(model, int(text) if is_id else text, field).pk


def search_named(model: Any, schema: Any, search: Search) -> dict[str, Any]:
    found = model.matching(search.q).order_by("pk").values(*schema.model_fields)
    return paged(window(found, search), search)


def fields_of(row: Any, *names: str) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names}
