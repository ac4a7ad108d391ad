"""Who may call a view, and what every view does with its input."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django_htmx.middleware import HtmxDetails

from curation.models import Role, User
from curation.refusals import RefusedError

View = Callable[..., HttpResponseBase]


class Request(HttpRequest):
    """What a view gets once the middleware has let it through."""

    user: User
    htmx: HtmxDetails


def require(user: User, role: Role) -> None:
    if user.role < role:
        raise PermissionDenied(f"This needs the {role.label.lower()} role. Ask an admin.")


def role_required(role: Role) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: Request, *args: Any, **kwargs: Any) -> HttpResponseBase:
            require(request.user, role)
            return view(request, *args, **kwargs)

        return guarded

    return decorate


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    """For forms whose mistakes are shown as one message, not beside their fields."""
    if not form.is_valid():
        field, errors = next(iter(form.errors.items()))
        raise RefusedError(f"{form[field].label}: {errors[0]}" if field in form.fields else str(errors[0]))
    return form.cleaned_data
