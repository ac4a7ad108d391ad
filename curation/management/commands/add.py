from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from tqdm import tqdm

from curation import intake, jobs
from curation.management.base import Base
from curation.models import Job, Upload
from pipeline.reading.sources import expand


class Command(Base):
    help = "Store and process papers, and wait for them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "paths", nargs="+", type=Path, help="files, folders, ZIPs, or a CSV with file and doi columns"
        )

    def handle(self, *args: Any, paths: list[Path], **options: Any) -> None:
        receipts = list(intake.receive_all(source for path in paths for source in expand(path)))
        if not receipts:
            self.fail(", ".join(map(str, paths)), "There are no papers there.")
        pks = {receipt.upload.pk for receipt in receipts if receipt.upload}
        owed = Job.objects.filter(kind=Job.Kind.READ, subject__in=pks)
        with tqdm(total=len(pks), unit="paper", disable=None) as bar:
            jobs.work_off(owed, lambda: bar.update(len(pks) - owed.filter(pk__in=jobs.unfinished()).count() - bar.n))

        uploads = Upload.objects.select_related("paper").in_bulk(pks)
        for receipt in receipts:
            upload = receipt.upload and uploads.get(receipt.upload.pk)
            if upload is None or upload.state == Upload.State.FAILED:
                self.fail(receipt.name, upload.error if upload else receipt.error)
            elif receipt.new and upload.state == Upload.State.READY:
                self.stdout.write(f"{receipt.name}: ready")
            else:
                self.stdout.write(f"{receipt.name}: already here as “{upload.paper}”")
