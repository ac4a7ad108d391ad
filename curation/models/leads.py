from django.db import models


class Lead(models.Model):
    """A hypothesis. Nothing that trains or exports reads this table."""

    class Kind(models.TextChoices):
        COMPOUND_ACTIVITY = "name-bioactivity", "Activity of a compound"
        SPECIES_ACTIVITY = "species-bioactivity", "Activity of a species"
        SPECIES_COMPOUND = "species-name", "Compound in a species"

    class Mark(models.TextChoices):
        STARRED = "starred"
        DISMISSED = "dismissed"

    identity = models.CharField(max_length=64, unique=True)
    kind = models.CharField(max_length=20, choices=Kind)
    source = models.TextField()
    value = models.TextField()
    likelihood = models.FloatField()
    importance = models.FloatField()
    why = models.JSONField(help_text="Each path's text, and the ids of its papers.")
    mark = models.CharField(max_length=10, choices=Mark, blank=True)
    current = models.BooleanField(default=True, help_text="A marked lead is kept after it has left the list.")

    def __str__(self) -> str:
        return f"{self.source}: {self.value}"
