"""The API's reference page, drawn from its OpenAPI description. Swagger UI would need a looser security policy."""

from functools import cache
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from clubsite.api.routes import api
from clubsite.http import Request, public_url


def _type(schema: dict[str, Any]) -> str:
    if "$ref" in schema:
        return schema["$ref"].rpartition("/")[2]
    if options := schema.get("anyOf"):
        return " | ".join(map(_type, options))
    if values := schema.get("enum") or ("const" in schema and [schema["const"]]):
        return " | ".join(f'"{value}"' for value in values)
    return f"[{_type(schema['items'])}]" if "items" in schema else schema.get("format") or schema.get("type", "")


def _body(message: dict[str, Any]) -> str:
    return _type(message.get("content", {}).get("application/json", {}).get("schema", {}))


@cache
def _reference() -> dict[str, Any]:
    description = api.get_openapi_schema()
    operations = [
        {
            "line": f"{method.upper()} {path}",
            "description": operation["description"],
            "parameters": [(each["name"], each["in"], _type(each["schema"])) for each in operation["parameters"]],
            "takes": _body(operation.get("requestBody", {})),
            "gives": next(f"{status} {_body(answer)}" for status, answer in operation["responses"].items()),
        }
        for path, methods in description["paths"].items()
        for method, operation in methods.items()
    ]
    shapes = {
        name: [
            (field, field in shape.get("required", ()), _type(schema), schema.get("description", ""))
            for field, schema in shape["properties"].items()
        ]
        for name, shape in description["components"]["schemas"].items()
    }
    return {"operations": operations, "shapes": shapes}


def page(request: Request) -> HttpResponse:
    address = public_url(request, reverse("api:api-root").rstrip("/"))
    return render(request, "api_docs/reference.html", _reference() | {"address": address})
