from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from curation import querying, team
from curation.api import api
from curation.refusals import RefusedError
from curation.views.access import Request, cleaned

SHOWN = 500
EXAMPLE = """SELECT ?species (COUNT(?compound) AS ?compounds) WHERE {
  ?compound nubbeprop:collectionSpecie ?species .
} GROUP BY ?species ORDER BY DESC(?compounds) LIMIT 20"""


class TokenForm(forms.Form):
    name = forms.CharField(max_length=100)


def reference(request: Request) -> HttpResponse:
    token = team.issue_token(request.user, cleaned(TokenForm(request.POST))["name"]) if request.method == "POST" else ""
    schema = api.get_openapi_schema()
    operations = [
        {"method": method.upper(), "path": path, "body": _fields(schema, operation.get("requestBody", {})), **operation}
        | {"answer": _fields(schema, next(iter(operation["responses"].values())))}
        for path, methods in schema["paths"].items()
        for method, operation in methods.items()
    ]
    return render(request, "api.html", {"token": token, "operations": operations})


@require_POST
def revoke(request: Request, pk: int) -> HttpResponse:
    request.user.tokens.filter(pk=pk).delete()
    return redirect("api")


def sparql(request: Request) -> HttpResponse:
    context: dict[str, Any] = {"query": request.POST.get("query", EXAMPLE), "seconds": querying.SECONDS}
    try:
        answer = querying.ask(context["query"]) if request.method == "POST" else {}
    except RefusedError as error:
        return render(request, "collection/sparql.html", context | {"error": error})
    if isinstance(answer, str) or "boolean" in answer:
        context["text"] = answer if isinstance(answer, str) else str(answer["boolean"])
    elif answer:
        names, found = answer["head"]["vars"], answer["results"]["bindings"]
        rows = [[row.get(name, {}).get("value", "") for name in names] for row in found[:SHOWN]]
        context |= {"names": names, "rows": rows, "total": len(found)}
    return render(request, "collection/sparql.html", context)


def _fields(schema: dict[str, Any], message: dict[str, Any]) -> str:
    """The field names of a request or response, nested as they are."""

    def outline(node: dict[str, Any]) -> str:
        node = schema["components"]["schemas"][node["$ref"].rpartition("/")[2]] if "$ref" in node else node
        if "properties" in node:
            return (
                "{"
                + ", ".join(
                    f"{name}{outline(part) and ': ' + outline(part)}" for name, part in node["properties"].items()
                )
                + "}"
            )
        return f"[{outline(node['items'])}]" if "items" in node else " | ".join(map(str, node.get("enum", ())))

    return "".join(outline(content.get("schema", {})) for content in message.get("content", {}).values())
