from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from pgvector.django import VectorField

from curation.models.papers import Paper
from curation.models.people import User
from curation.models.terms import Term
from pipeline.vectors import DIMENSIONS


class Stage(models.Model):
    """One trained model. Stage 0, the starting weights with no graph, has no row."""

    number = models.PositiveIntegerField(primary_key=True)
    live = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    seconds = models.FloatField()
    topics_file = models.TextField()
    ranker_file = models.TextField()
    held_back = models.TextField(blank=True)
    counts = models.JSONField(help_text="papers, trained, topics, nodes and edges")
    # The stage that was live before this one, measured on the curated papers that it had not trained on.
    scored = models.PositiveIntegerField()
    figures = models.JSONField(help_text="By property: papers, pairs, hits@k and mrr")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint("live", condition=Q(live=True), name="one_live_stage")]

    def __str__(self) -> str:
        return f"Stage {self.number}"


class StageNode(models.Model):
    """A paper, topic or value of a stage's graph. It has no vector index: a stage is small enough to scan exactly."""

    stage = models.ForeignKey(Stage, models.CASCADE, related_name="nodes", db_index=False)
    kind = models.CharField(max_length=12)
    key = models.TextField()
    vector = VectorField(dimensions=DIMENSIONS)
    tie = models.BinaryField()
    degree = models.PositiveIntegerField()
    term = models.ForeignKey(Term, models.CASCADE, null=True, related_name="+")
    paper = models.ForeignKey(Paper, models.CASCADE, null=True, related_name="nodes")
    # A paper's edges: its closest topics, dropped ones too, and the terms that it was trained with.
    topics = ArrayField(models.PositiveIntegerField(), default=list)
    terms = ArrayField(models.PositiveBigIntegerField(), default=list)
    place = ArrayField(models.FloatField(), default=list, help_text="A paper's x and y on the map, from 0 to 1.")

    class Meta:
        indexes = [models.Index(fields=["stage", "kind"], name="nodes_by_kind")]

    def __str__(self) -> str:
        return f"{self.kind} {self.key}"


class Comparison(models.Model):
    """A run of the benchmark on the group's own papers."""

    methods = ArrayField(models.TextField())
    folds = models.PositiveSmallIntegerField(default=1)
    year = models.PositiveSmallIntegerField(
        null=True, help_text="Set for a test of the leads: the last year trained on."
    )
    table = models.JSONField(null=True, help_text="The later links and their importance, in Dyport's columns.")
    report = models.TextField(blank=True, help_text="The report's body, as HTML.")
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"leads after {self.year}" if self.year else ", ".join(self.methods)
