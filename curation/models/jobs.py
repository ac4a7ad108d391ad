from django.db import models
from django.db.models import Q

from curation.models.people import User


class Job(models.Model):
    """Work that is owed. This row is the truth; a message in Redis only wakes a worker."""

    class Kind(models.TextChoices):
        READ = "read", "Read a file"
        SUGGEST = "suggest", "Suggest for a paper"
        DESCRIBE = "describe", "Look up new values"
        RETRAIN = "retrain", "Retrain"
        REFRESH = "refresh", "Renew waiting papers' suggestions"
        COMPARE = "compare", "Compare methods"
        DEFINE = "define", "Propose definitions"
        RELATE = "relate", "Find related papers"
        LEADS = "leads", "Find leads"

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    kind = models.CharField(max_length=12, choices=Kind)
    subject = models.PositiveIntegerField(default=0, help_text="The id of the upload, paper or comparison.")
    state = models.CharField(max_length=8, choices=State, default=State.QUEUED)
    attempts = models.PositiveSmallIntegerField(default=0)
    step = models.TextField(blank=True)
    progress = models.FloatField(default=0)
    error = models.TextField(blank=True)
    worker = models.TextField(blank=True)
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("kind", "subject", condition=Q(state="queued"), name="queued_once")]
        indexes = [models.Index(fields=["state", "kind"], name="jobs_by_state")]

    def __str__(self) -> str:
        return self.get_kind_display()


class Worker(models.Model):
    """A heartbeat. A busy worker answers no ping, but a thread of it keeps this row fresh."""

    name = models.TextField(primary_key=True)
    queue = models.TextField()
    seen = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
