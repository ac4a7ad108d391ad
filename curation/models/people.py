from typing import Any

from django.contrib.auth.models import AbstractUser
from django.db import models


class Role(models.IntegerChoices):
    """Each role can do all that those before it can."""

    VIEWER = 1
    CURATOR = 2
    REVIEWER = 3
    ADMIN = 4


class User(AbstractUser):
    class Order(models.TextChoices):
        INFORMATIVE = "informative", "Most to learn from"
        EASY = "easy", "Easiest first"
        DATE = "date", "Oldest upload first"

    role = models.PositiveSmallIntegerField(choices=Role, default=Role.VIEWER)
    queue_order = models.CharField(max_length=12, choices=Order, default=Order.DATE)

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self.is_superuser and self._state.adding:
            self.role = Role.ADMIN
        super().save(*args, **kwargs)

    @property
    def curates(self) -> bool:
        return self.role >= Role.CURATOR

    @property
    def reviews(self) -> bool:
        return self.role >= Role.REVIEWER

    @property
    def administers(self) -> bool:
        return self.role >= Role.ADMIN


class Invitation(models.Model):
    """A link that makes one account. Only the hash of its token is kept."""

    digest = models.CharField(max_length=64, unique=True)
    role = models.PositiveSmallIntegerField(choices=Role)
    expires = models.DateTimeField()

    def __str__(self) -> str:
        return f"Invitation of a {self.get_role_display().lower()}"


class Token(models.Model):
    """Lets a script act as its owner. Only its hash is kept."""

    digest = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.TextField()
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name
