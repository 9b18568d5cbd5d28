"""What the API's routes share: tokens, paging, and finding things by name."""

from collections.abc import Sequence
from typing import Any, TypeVar

from django.http import HttpRequest
from ninja.security import HttpBearer

from clubsite.api.schemas import Paging, Problem, Search
from clubsite.http import as_ids
from core.messages import Refusal, gettext_noop
from core.models import Named
from core.names import search_key
from core.roster import get_named
from players.models import Member, Token

N = TypeVar("N", bound=Named)
PROBLEMS = {frozenset({400, 401, 403, 404, 409, 422, 503}): Problem}


class Bearer(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Member | None:
        return Token.owner(token)


def public(request: Any) -> bool:
    """A request without a token may read what a visitor may."""
    return request.club.public and "Authorization" not in request.headers


MEMBERS, VIEWERS = Bearer(), [Bearer(), public]


def answers(status: int, schema: Any) -> dict[Any, Any]:
    return {status: schema, **PROBLEMS}


def paged(items: Sequence[Any], paging: Paging) -> dict[str, Any]:
    """A page from the items at its offset, of which one more than its limit tells that there is a next."""
    return {
        "items": items[: paging.limit],
        "next_offset": paging.offset + paging.limit if len(items) > paging.limit else None,
    }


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
    found = model.objects.filter(search__contains=search_key(search.q)).order_by("pk").values(*schema.model_fields)
    return paged(window(found, search), search)


def fields_of(row: Any, schema: Any) -> dict[str, Any]:
    return {name: getattr(row, name) for name in schema.model_fields}
