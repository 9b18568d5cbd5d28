"""The API as a whole: its routes, and how it answers bad input."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja import NinjaAPI
from ninja.errors import ValidationError

from clubsite.api import calculator, games, leaderboards, players, sessions
from clubsite.api.base import MEMBERS
from core.messages import Refusal
from core.translation import say
from matches.store import Conflict


class API(NinjaAPI):
    def get_openapi_operation_id(self, operation: Any) -> str:
        """Generated clients name their methods by it, so it does not follow the code's layout."""
        name = operation.view_func.__name__
        return f"clubsite_api_{'sessions' if 'session' in name else 'routes'}_{name}"


api = API(title="Clubsite", version="1", auth=MEMBERS, docs_url=None, urls_namespace="api")
for family in (players, games, leaderboards, calculator, sessions):
    api.add_router("", family.router)


def _problem(status: int, detail: str, field: str = "") -> HttpResponse:
    return JsonResponse({"detail": detail, "field": field}, status=status)


@api.exception_handler(Refusal)
def _refused(request: HttpRequest, refusal: Any) -> HttpResponse:
    status = 409 if isinstance(refusal, Conflict) else 422
    return _problem(status, say(refusal), refusal.field.replace("seats.", "scores."))


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: Any) -> HttpResponse:
    first = error.errors[0]
    path = [str(part) for part in first["loc"][2 if first["loc"][0] == "body" else 1 :]]
    field = ".".join(part for part in path if not part.startswith(("constrained-", "literal[")))
    return _problem(422, f"{field}: {first['msg']}" if field else first["msg"], field)
