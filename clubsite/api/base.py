"""The API's tokens, errors and paging."""

from collections.abc import Sequence
from typing import Any, TypeVar

from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja import NinjaAPI
from ninja.errors import ValidationError
from ninja.security import HttpBearer

from clubsite.api import schemas
from core.http import as_ids
from core.models import Named
from core.naming import get_named
from core.phrases import Refusal, gettext_noop
from core.words import say
from matches.store import Conflict
from players.models import Member, Token

N = TypeVar("N", bound=Named)
PROBLEMS = {frozenset({400, 401, 403, 404, 409, 422, 503}): schemas.Problem}


class Bearer(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Member | None:
        return Token.owner(token)


def public(request: Any) -> bool:
    """A request without a token may read what a visitor may."""
    return request.club.public and "Authorization" not in request.headers


MEMBERS, VIEWERS = Bearer(), [Bearer(), public]
api = NinjaAPI(title="Clubsite", version="1", auth=MEMBERS, docs_url=None, urls_namespace="api")


def answers(status: int, schema: Any) -> dict[Any, Any]:
    return {status: schema, **PROBLEMS}


def paged(items: Sequence[Any], paging: schemas.Paging) -> dict[str, Any]:
    """A page from the items at its offset, of which one more than its limit tells that there is a next."""
    return {
        "items": items[: paging.limit],
        "next_offset": paging.offset + paging.limit if len(items) > paging.limit else None,
    }


def window(items: Any, paging: schemas.Paging) -> list[Any]:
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


def _problem(status: int, detail: str, field: str = "") -> HttpResponse:
    return JsonResponse({"detail": detail, "field": field}, status=status)


def _refused(request: HttpRequest, refusal: Any) -> HttpResponse:
    return _problem(
        409 if isinstance(refusal, Conflict) else 422, say(refusal), refusal.field.replace("seats.", "scores.")
    )


def _invalid(request: HttpRequest, error: Any) -> HttpResponse:
    first = error.errors[0]
    path = [str(part) for part in first["loc"][2 if first["loc"][0] == "body" else 1 :]]
    field = ".".join(part for part in path if not part.startswith(("constrained-", "literal[")))
    return _problem(422, f"{field}: {first['msg']}" if field else first["msg"], field)


api.add_exception_handler(Refusal, _refused)
api.add_exception_handler(ValidationError, _invalid)
