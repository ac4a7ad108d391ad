from typing import Any

from curation import jobs, stages
from curation.management.base import Base
from curation.models import Job


class Command(Base):
    help = "Make the next stage, and wait for it."

    def handle(self, *args: Any, **options: Any) -> None:
        job = stages.request_retrain()
        self.tell("Retraining…")
        jobs.work_off(Job.objects.filter(pk=job.pk))
        job.refresh_from_db()
        stage = stages.live()
        if job.error or stage is None:
            self.fail("The retrain failed, and nothing was changed", job.error)
            return
        summary = "{papers} papers, {trained} of them curated, {topics} topics, {edges} edges".format(**stage.counts)
        self.stdout.write(f"{stage} is live: {summary} ({stage.seconds:.0f} s).")
        if stage.held_back:
            self.stdout.write(stage.held_back)
