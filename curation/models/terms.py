import uuid

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex, OpClass
from django.db import models
from django.urls import reverse

from pipeline.properties import Property

PROPERTIES = [(prop.value, prop.value) for prop in Property]


class Term(models.Model):
    """A value of a property. A synonym is a term that is merged into another, so a merge can be undone."""

    uid = models.UUIDField(default=uuid.uuid4, unique=True)
    property = models.CharField(max_length=12, choices=PROPERTIES)
    value = models.TextField()
    key = models.TextField()
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    # Where the chain of merges ends, kept so that queries need no recursion. Null for a term that stands itself.
    root = models.ForeignKey("self", models.PROTECT, null=True, related_name="synonyms")
    proposal = models.JSONField(null=True, help_text="For an activity that the trees lack: where it may belong.")
    definition = models.JSONField(null=True, help_text="The parent and attributes that a person confirmed.")

    modified = models.DateTimeField(auto_now=True, db_index=True)
    described = models.BooleanField(default=False, db_index=True)
    lineage = ArrayField(models.TextField(), default=list, help_text="All that it is a kind or part of, folded.")
    family = models.TextField(blank=True)
    taxon_id = models.PositiveIntegerField(null=True)
    geonames_id = models.PositiveIntegerField(null=True)
    latitude = models.FloatField(null=True)
    longitude = models.FloatField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key", "property"], name="one_term_per_spelling")]
        indexes = [
            GinIndex(OpClass("key", name="gin_trgm_ops"), name="term_key_trigrams"),
            GinIndex(fields=["lineage"], name="term_lineage"),
        ]

    def __str__(self) -> str:
        return self.value

    def get_absolute_url(self) -> str:
        return reverse("term", args=[self.root_id or self.pk])

    def canonical(self) -> "Term":
        return self.root or self
