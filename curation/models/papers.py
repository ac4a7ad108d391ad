import uuid
import zlib
from collections.abc import Container

import msgspec
from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVector, SearchVectorField
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower
from django.urls import reverse
from pgvector.django import HnswIndex, SparseVectorField, VectorField

from curation.models.people import User
from pipeline.reading.document import Document, decode_lightly
from pipeline.vectors import DIMENSIONS, SPARSE_DIMENSIONS


class PaperQuerySet(models.QuerySet["Paper"]):
    def with_doi(self, doi: str) -> "PaperQuerySet":
        return self.alias(folded=Lower("doi")).filter(folded=doi.lower()).exclude(doi="")

    def curated(self) -> "PaperQuerySet":
        return self.filter(Q(finished__isnull=False) | Q(imported=True)).exclude(flag=Paper.Flag.OFF_TOPIC)

    def waiting(self) -> "PaperQuerySet":
        return self.filter(file__isnull=False, finished=None, imported=False).exclude(flag=Paper.Flag.OFF_TOPIC)

    def exported(self) -> "PaperQuerySet":
        return self.filter(demo=False).exclude(flag=Paper.Flag.OFF_TOPIC)


class Paper(models.Model):
    """It has a file once one has been read; records are often imported before that."""

    class Flag(models.TextChoices):
        NEEDS_WORK = "needs_work", "Needs work"
        OFF_TOPIC = "off_topic", "Not about natural products"

    uid = models.UUIDField(default=uuid.uuid4, unique=True)
    doi = models.TextField(blank=True)
    title = models.TextField(blank=True)
    authors = ArrayField(models.TextField(), default=list, blank=True)
    journal = models.TextField(blank=True)
    year = models.PositiveSmallIntegerField(null=True, blank=True)
    version = models.PositiveIntegerField(default=0)

    file = models.OneToOneField("Upload", models.PROTECT, null=True, related_name="+")
    techniques = ArrayField(models.TextField(), default=list)
    created = models.DateTimeField(auto_now_add=True)
    demo = models.BooleanField(default=False)
    imported = models.BooleanField(default=False)
    double = models.BooleanField(default=False)
    flag = models.CharField(max_length=12, choices=Flag, blank=True)
    finished = models.DateTimeField(null=True)
    # The newest offer's stage and how unsure it is, kept here for the queue.
    offered_by = models.ForeignKey("Stage", models.SET_NULL, null=True, related_name="+")
    uncertainty = models.FloatField(default=0)

    objects = PaperQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(Lower("doi"), condition=~Q(doi=""), name="one_paper_per_doi")]
        indexes = [GinIndex(fields=["techniques"], name="paper_techniques")]

    def __str__(self) -> str:
        return self.title or self.doi or (self.file.name if self.file else "Untitled paper")

    def get_absolute_url(self) -> str:
        return reverse("review", args=[self.pk])

    def lock(self) -> None:
        """Changes to one paper happen one after another. This also brings the instance up to date."""
        self.refresh_from_db(from_queryset=Paper.objects.select_for_update(no_key=True))


class Upload(models.Model):
    """A file as it was sent. Reading it makes a paper, or joins it to the one with its DOI."""

    class State(models.TextChoices):
        QUEUED = "queued"
        READING = "reading"
        READY = "ready"
        FAILED = "failed"
        DUPLICATE = "duplicate"
        SUPPLEMENT = "supplement"

    name = models.TextField()
    sha256 = models.CharField(max_length=64, db_index=True)
    stored = models.TextField()
    size = models.PositiveBigIntegerField()
    # Null lets the file's own DOI count; an empty text says that it has none.
    given_doi = models.TextField(null=True)  # noqa: DJ001
    state = models.CharField(max_length=12, choices=State, default=State.QUEUED, db_index=True)
    error = models.TextField(blank=True)
    paper = models.ForeignKey(Paper, models.SET_NULL, null=True, related_name="uploads")
    demo = models.BooleanField(default=False)
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("sha256", condition=~Q(state="supplement"), name="one_upload_per_file")]

    def __str__(self) -> str:
        return self.name


class Reading(models.Model):
    """What was read from a paper's file. Evidence points into it, so it is never replaced."""

    paper = models.OneToOneField(Paper, models.CASCADE, primary_key=True)
    gzipped = models.BinaryField(help_text="A Document as JSON, which browsers are sent as it is.")
    profile = models.JSONField()
    concepts = models.JSONField(default=dict, help_text="Its enriched graph's weights, by kind and label.")
    concept_vector = SparseVectorField(dimensions=SPARSE_DIMENSIONS, null=True)

    def __str__(self) -> str:
        return f"Text of {self.paper}"

    @staticmethod
    def pack(document: Document) -> bytes:
        return zlib.compress(msgspec.json.encode(document), wbits=31)

    def document(self, boxes_of: Container[int] | None = None) -> Document:
        """The words' boxes are most of the time and memory, so a caller can name the paragraphs that need them."""
        text = zlib.decompress(self.gzipped, wbits=31)
        return msgspec.json.decode(text, type=Document) if boxes_of is None else decode_lightly(text, boxes_of)


class Passage(models.Model):
    paper = models.ForeignKey(Paper, models.CASCADE, related_name="passages")
    page = models.PositiveIntegerField(null=True)
    text = models.TextField()
    vector = VectorField(dimensions=DIMENSIONS)
    words = models.GeneratedField(
        expression=SearchVector("text", config="english"), output_field=SearchVectorField(), db_persist=True
    )

    class Meta:
        indexes = [
            GinIndex(fields=["words"], name="passage_words"),
            HnswIndex(fields=["vector"], opclasses=["vector_cosine_ops"], name="passage_vectors"),
        ]

    def __str__(self) -> str:
        return self.text
