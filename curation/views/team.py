from django import forms
from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from curation import team
from curation.models import Invitation, Role, User
from curation.views.access import Request, cleaned, role_required


class AccessForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=lambda text: Role(int(text)))
    active = forms.BooleanField(required=False)


@role_required(Role.ADMIN)
def page(request: Request) -> HttpResponse:
    link = ""
    if request.method == "POST":
        path = reverse("join", args=[team.invite(cleaned(AccessForm(request.POST))["role"])])
        link = settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
    people = User.objects.order_by("username")
    context = {"people": people, "roles": Role.choices, "link": link, "invitations": team.open_invitations()}
    return render(request, "admin/team.html", context)


@require_POST
@role_required(Role.ADMIN)
def set_access(request: Request, pk: int) -> HttpResponse:
    team.set_access(get_object_or_404(User, pk=pk), **cleaned(AccessForm(request.POST)))
    return redirect("team")


@require_POST
@role_required(Role.ADMIN)
def revoke(request: Request, pk: int) -> HttpResponse:
    Invitation.objects.filter(pk=pk).delete()
    return redirect("team")
