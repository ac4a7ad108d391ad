import uuid

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from pgvector.django import BitField

from curation.models.decisions import Import
from curation.models.papers import Paper
from curation.models.people import User
from curation.models.terms import Term
from pipeline.properties import Property
from pipeline.vectors import FINGERPRINT_BITS

TERM_FIELDS = {
    "name": Property.NAME,
    "type": Property.TYPE,
    "species": Property.SPECIES,
    "site": Property.SITE,
    "host": Property.SPECIES,
    "activity": Property.BIOACTIVITY,
}


class Entry(models.Model):
    """What samples, records and results share. Their terms are as entered: follow `canonical()` through merges."""

    uid = models.UUIDField(default=uuid.uuid4, unique=True)
    paper = models.ForeignKey(Paper, models.CASCADE, related_name="%(class)ss")
    wording = models.JSONField(
        default=dict, help_text="By field: imported cells that differ from their term, until edited."
    )
    version = models.PositiveIntegerField(default=0)
    evidence = models.JSONField(
        null=True, help_text="text, page, and paragraph, start and end or, if imported, curator and date"
    )
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    source = models.ForeignKey(Import, models.PROTECT, null=True, related_name="+")
    modified = models.DateTimeField(auto_now=True)

    class Meta:
        abstract = True

    def cell(self, field: str) -> str:
        """A field as it is exported: its imported wording, or else its term or text."""
        value = getattr(self, field)
        return str(self.wording.get(field) or (value.canonical() if isinstance(value, Term) else value or ""))


class Sample(Entry):
    species = models.ForeignKey(Term, models.PROTECT, null=True, related_name="+")
    site = models.ForeignKey(Term, models.PROTECT, null=True, related_name="+")
    host = models.ForeignKey(Term, models.PROTECT, null=True, related_name="+")
    part = models.TextField(blank=True)
    voucher = models.TextField(blank=True)
    strain = models.TextField(blank=True)

    def __str__(self) -> str:
        return " · ".join(str(detail) for detail in (self.species, self.strain, self.part, self.site) if detail)


class Record(Entry):
    """One compound in one sample."""

    class Presence(models.TextChoices):
        ISOLATED = "isolated"
        DETECTED = "detected"
        CITED = "cited"

    sample = models.ForeignKey(Sample, models.RESTRICT, null=True, related_name="records")
    name = models.ForeignKey(Term, models.PROTECT, null=True, related_name="+")
    type = models.ForeignKey(Term, models.PROTECT, null=True, related_name="+")
    label = models.TextField(blank=True)
    presence = models.CharField(max_length=8, choices=Presence, default=Presence.ISOLATED)
    percentage = models.FloatField(null=True)
    parent = models.ForeignKey("self", models.SET_NULL, null=True, related_name="derivatives")
    classes = ArrayField(models.TextField(), default=list)
    smiles = models.TextField(blank=True)
    inchikey = models.CharField(max_length=27, blank=True, db_index=True)
    formula = models.TextField(blank=True)
    pattern = BitField(length=FINGERPRINT_BITS, null=True, help_text="Screens for substructures.")
    morgan = BitField(length=FINGERPRINT_BITS, null=True, help_text="Measures similarity.")
    descriptors = models.JSONField(default=dict, help_text="By NuBBE's column name, as text.")
    comment = models.TextField(blank=True)
    code = models.TextField(blank=True, help_text="Its number in the database that it was imported from.")

    def __str__(self) -> str:
        return str(self.name or (self.label and f"compound {self.label}") or self.formula or "unnamed compound")


class Result(Entry):
    """An activity of one compound, or of a sample's extract or oil."""

    class Outcome(models.TextChoices):
        ACTIVE = "active"
        WEAK = "weak"
        INACTIVE = "inactive"

    record = models.ForeignKey(Record, models.CASCADE, null=True, related_name="results")
    sample = models.ForeignKey(Sample, models.RESTRICT, null=True, related_name="results")
    activity = models.ForeignKey(Term, models.PROTECT, related_name="+")
    outcome = models.CharField(max_length=8, choices=Outcome, default=Outcome.ACTIVE)
    target = models.TextField(blank=True)
    measure = models.TextField(blank=True)
    relation = models.CharField(max_length=2, choices=[(sign, sign) for sign in "=<>≤≥~"], blank=True)
    value = models.FloatField(null=True)
    unit = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(record=None) ^ Q(sample=None), name="result_of_a_record_or_a_sample")
        ]

    def __str__(self) -> str:
        return f"{self.activity} of {self.record or f'the extract of {self.sample}'}"
