from django.contrib.postgres.fields import ArrayField
from django.db import models


class Vocabulary(models.Model):
    """One ontology or file of definitions that was loaded."""

    name = models.TextField(unique=True)
    loaded = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class Concept(models.Model):
    """What one vocabulary says of a concept. Several may speak of the same one."""

    vocabulary = models.ForeignKey(Vocabulary, models.CASCADE, related_name="concepts")
    identifier = models.TextField()
    label = models.TextField()
    synonyms = ArrayField(models.TextField())
    parents = ArrayField(models.TextField())
    attributes = models.JSONField(help_text="Pairs of a relation and its target's identifier.")

    def __str__(self) -> str:
        return self.label
