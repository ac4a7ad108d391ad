"""Accounts: the first admin, invitations, roles and API tokens."""

import hashlib
import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from curation import locks
from curation.models import Invitation, Role, Token, User
from curation.refusals import RefusedError

INVITATION_LASTS = timedelta(days=7)


def setup_key() -> str:
    """Printed by `up`, so that it proves access to the server's console."""
    return salted_hmac("first admin", "", algorithm="sha256").hexdigest()[:24]


@transaction.atomic
def found(admin: User) -> None:
    locks.hold(locks.Lock.ACCOUNTS)
    if User.objects.exists():
        raise RefusedError("The admin account has just been made by someone else.")
    admin.role = Role.ADMIN
    admin.save()


def invite(role: Role) -> str:
    token = secrets.token_urlsafe(24)
    Invitation.objects.create(digest=digest(token), role=role, expires=timezone.now() + INVITATION_LASTS)
    return token


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires__gt=timezone.now()).order_by("pk")


def invitation_for(token: str) -> Invitation | None:
    return open_invitations().filter(digest=digest(token)).first()


@transaction.atomic
def join(invitation: Invitation, newcomer: User) -> None:
    if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        raise RefusedError("This invitation has just been used.")
    newcomer.role = invitation.role
    newcomer.save()


@transaction.atomic
def set_access(person: User, role: Role, active: bool) -> None:
    locks.hold(locks.Lock.ACCOUNTS)
    User.objects.filter(pk=person.pk).update(role=role, is_active=active)
    if not User.objects.filter(role=Role.ADMIN, is_active=True).exists():
        raise RefusedError("That would leave no admin. Make someone else an admin first.")


def issue_token(user: User, name: str) -> str:
    token = secrets.token_urlsafe(32)
    Token.objects.create(digest=digest(token), user=user, name=name)
    return token


def bearer(token: str) -> User | None:
    return User.objects.filter(tokens__digest=digest(token), is_active=True).first()


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
