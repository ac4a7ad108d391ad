"""The JSON API. It has the same roles as the pages, and calls the same rules."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja import NinjaAPI
from ninja.security import HttpBearer

from curation import team
from curation.api import collection, papers
from curation.models import User


class TokenAuth(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if user := team.bearer(token):
            request.user = user
        return user


api = NinjaAPI(title="NatUKE", version="1", auth=TokenAuth(), docs_url=None)
api.add_router("", papers.router)
api.add_router("", collection.router)


@api.exception_handler(PermissionDenied)
def forbidden(request: HttpRequest, error: PermissionDenied) -> HttpResponse:
    return JsonResponse({"detail": str(error)}, status=403)
