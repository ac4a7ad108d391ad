import ipaddress
from http import HTTPStatus

from django.conf import settings
from django.contrib import auth
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.views import LoginView
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare

from curation import team
from curation.models import User
from natuke_web import peers

PROXY_HEADERS = ("Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP")


class NewAccountForm(UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username"]


@login_not_required
def sign_in(request: HttpRequest) -> HttpResponseBase:
    if not User.objects.exists():
        return redirect("setup")
    return LoginView.as_view(template_name="accounts/login.html")(request)


@login_not_required
def setup(request: HttpRequest) -> HttpResponse:
    if User.objects.exists():
        return redirect("login")
    if not (_is_local(request) or constant_time_compare(request.GET.get("key", ""), team.setup_key())):
        raise PermissionDenied("To make the first account, open the link that the server printed when it started.")
    form = NewAccountForm(request.POST or None)
    if form.is_valid():
        team.found(form.save(commit=False))
        return _enter(request, form.instance)
    return render(request, "accounts/new.html", {"form": form, "heading": "Create the admin account"})


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = team.invitation_for(token)
    if invitation is None:
        raise Http404
    form = NewAccountForm(request.POST or None)
    if form.is_valid():
        team.join(invitation, form.save(commit=False))
        return _enter(request, form.instance)
    return render(
        request, "accounts/new.html", {"form": form, "heading": f"Join as {invitation.get_role_display().lower()}"}
    )


def forbidden(request: HttpRequest, exception: object = "", reason: str = "") -> HttpResponse:
    """Also the answer to a failed CSRF check, which Django gives a `reason`."""
    text = "Your sign-in has expired, or the form is too old." if reason else str(exception)
    if "HX-Request" in request.headers:
        return HttpResponse(
            text, "text/plain; charset=utf-8", HTTPStatus.UNAUTHORIZED if reason else HTTPStatus.FORBIDDEN
        )
    return render(request, "refused.html", {"reason": text}, status=HTTPStatus.FORBIDDEN)


def _enter(request: HttpRequest, user: User) -> HttpResponse:
    auth.login(request, user, "django.contrib.auth.backends.ModelBackend")
    return redirect("papers")


def _is_local(request: HttpRequest) -> bool:
    """This user's browser on this machine. Most proxies show by their headers, or by speaking HTTP/1.0."""
    old_protocol = request.META["SERVER_PROTOCOL"] in ("HTTP/1", "HTTP/1.0")
    proxied = old_protocol or any(name in request.headers for name in PROXY_HEADERS)
    exposed = settings.PUBLIC_URL or settings.LISTENS_BEYOND_LOOPBACK
    if proxied or exposed or not ipaddress.ip_address(request.META["REMOTE_ADDR"]).is_loopback:
        return False
    return not peers.strangers_on(int(request.META["SERVER_PORT"]))
