import uuid
from functools import cached_property

import msgspec
from django.db import models

from curation.models.papers import Paper
from curation.models.people import User
from curation.models.terms import PROPERTIES, Term
from pipeline.ranking.suggestions import Suggestions


class Verdict(models.TextChoices):
    ACCEPT = "accept", "accepted"
    REJECT = "reject", "rejected"
    WITHDRAW = "withdraw", "withdrew"


class Reason(models.TextChoices):
    CITED = "cited", "Only cited"
    ASSAY = "assay", "Assay organism, control or reagent"
    INACTIVE = "inactive", "Tested, but inactive"
    MISREAD = "misread", "Misread or misspelt"
    UNRECORDED = "unrecorded", "True, but not recorded"


class Import(models.Model):
    """One file of curated records that was loaded."""

    name = models.TextField()
    checksum = models.CharField(max_length=64)
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class Decision(models.Model):
    """Append-only, which a trigger enforces. Accepting no term at all says that the property is not stated."""

    paper = models.ForeignKey(Paper, models.CASCADE, related_name="decisions")
    property = models.CharField(max_length=12, choices=PROPERTIES)
    term = models.ForeignKey(Term, models.PROTECT, null=True, related_name="decisions")
    verdict = models.CharField(max_length=8, choices=Verdict)
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="decisions")
    source = models.ForeignKey(Import, models.PROTECT, null=True, related_name="decisions")
    created = models.DateTimeField(auto_now_add=True)
    batch = models.UUIDField(default=uuid.uuid4)
    undoes = models.UUIDField(null=True)
    settles = models.BooleanField(default=False, help_text="It overrules both curators of a doubly curated paper.")
    reason = models.CharField(max_length=12, choices=Reason, blank=True)
    evidence = models.JSONField(null=True, help_text="text, page, paragraph, start and end")
    probability = models.FloatField(null=True)
    stage = models.PositiveIntegerField(null=True, help_text="0 for the starting weights; null if never suggested.")

    def __str__(self) -> str:
        if self.term is None:
            return f"{'marked' if self.verdict == Verdict.ACCEPT else 'unmarked'} {self.property} as not stated"
        return f"{self.get_verdict_display()} {self.property} {self.term}"


class Annotation(models.Model):
    """What stands for a paper, derived from its decisions. Its term is never a merged one."""

    paper = models.ForeignKey(Paper, models.CASCADE, related_name="annotations")
    term = models.ForeignKey(Term, models.PROTECT, related_name="annotations")
    accepted = models.BooleanField()
    decision = models.ForeignKey(Decision, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["paper", "term"], name="one_annotation_per_term")]

    def __str__(self) -> str:
        return str(self.decision)


class Offer(models.Model):
    """One set of suggestions for a paper. Disposable; an open page keeps using the one that it was given."""

    paper = models.ForeignKey(Paper, models.CASCADE, related_name="offers")
    stage = models.PositiveIntegerField()
    packed = models.BinaryField()
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Suggestions of stage {self.stage}"

    @cached_property
    def suggestions(self) -> Suggestions:
        return msgspec.json.decode(self.packed, type=Suggestions)


class Assignment(models.Model):
    """One person's turn at one paper: her hold on it, her time, and whether she has finished."""

    paper = models.ForeignKey(Paper, models.CASCADE, related_name="assignments")
    user = models.ForeignKey(User, models.PROTECT, related_name="assignments")
    held_until = models.DateTimeField()
    seen = models.DateTimeField()
    seconds = models.PositiveIntegerField(default=0)
    skipped = models.BooleanField(default=False)
    finished = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["paper", "user"], name="one_assignment_per_person")]

    def __str__(self) -> str:
        return f"{self.user} on {self.paper}"


class Event(models.Model):
    """A line of a paper's history other than a decision: a note, a flag, or an edit with what it replaced."""

    paper = models.ForeignKey(Paper, models.CASCADE, related_name="events")
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    text = models.TextField()
    note = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.text
