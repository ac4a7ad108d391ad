from django.db import models


class Dictionary(models.Model):
    """An ami dictionary, kept as its XML."""

    title = models.TextField(unique=True)
    xml = models.BinaryField()
    size = models.PositiveIntegerField()

    def __str__(self) -> str:
        return self.title
