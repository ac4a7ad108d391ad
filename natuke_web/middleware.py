"""What holds for every request."""

import errno
import logging
from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from psycopg.errors import DiskFull, QueryCanceled

from curation.refusals import ConflictError, RefusedError
from pipeline.reading.limits import MB

log = logging.getLogger(__name__)
Handler = Callable[[HttpRequest], HttpResponse]

POLICY = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
API = "/api/v1/"


def content_security_policy(respond: Handler) -> Handler:
    def add_policy(request: HttpRequest) -> HttpResponse:
        response = respond(request)
        response.setdefault("Content-Security-Policy", POLICY)
        return response

    return add_policy


def bounded_requests(respond: Handler) -> Handler:
    """Refuse what is too large before it is read, and what Postgres can't hold before it gets there."""

    def check(request: HttpRequest) -> HttpResponse:
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and int(length) > settings.MAX_REQUEST_BYTES:
            return _explain(request, f"An upload may hold {settings.MAX_REQUEST_BYTES // MB} MB at most.", 413)
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return _explain(request, "The address holds a NUL character.", HTTPStatus.BAD_REQUEST)
        return respond(request)

    return check


class SignInRequired(LoginRequiredMiddleware):
    def process_view(self, request: HttpRequest, *view: Any) -> Any:
        """The API asks for a token itself."""
        return None if request.path.startswith(API) else super().process_view(request, *view)

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        """A script gets a status, since it would put the sign-in page where it expected a fragment."""
        if "HX-Request" in request.headers:
            return _explain(request, "Your sign-in has expired.", HTTPStatus.UNAUTHORIZED)
        return super().handle_no_permission(request, view_func)


class Refusals(MiddlewareMixin):
    """A rule's refusal, a full disk and a stopped database or file store each reach the user as a sentence."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, RefusedError):
            return _explain(request, str(error), 409 if isinstance(error, ConflictError) else 422)
        if getattr(error, "errno", None) == errno.ENOSPC or isinstance(error.__cause__, DiskFull):
            log.error("The disk is full", exc_info=error)
            return _explain(request, "The server's disk is full.", HTTPStatus.INSUFFICIENT_STORAGE)
        if getattr(error, "errno", None) == errno.EREMOTE:
            log.error("The file store failed", exc_info=error)
            return _explain(request, "The file store did not answer.", HTTPStatus.SERVICE_UNAVAILABLE)
        if isinstance(error.__cause__, QueryCanceled):
            log.error("A query was stopped", exc_info=error)
            reason = f"The database took more than {settings.QUERY_SECONDS} seconds, so nothing was changed."
            return _explain(request, reason, HTTPStatus.SERVICE_UNAVAILABLE)
        if isinstance(error, OperationalError):
            log.error("The database did not answer", exc_info=error)
            return _explain(request, "The database did not answer.", HTTPStatus.SERVICE_UNAVAILABLE)
        return None


def _explain(request: HttpRequest, reason: str, status: int) -> HttpResponse:
    if request.path.startswith(API):
        return JsonResponse({"detail": reason}, status=status)
    if "HX-Request" in request.headers:
        return HttpResponse(reason, "text/plain; charset=utf-8", status)
    return HttpResponse(render_to_string("refused.html", {"reason": reason}), status=status)
