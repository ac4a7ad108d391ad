import errno
import os

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from curation import files, intake, integrity, jobs
from curation.models import Annotation, Job, Upload
from tests import lab, writing

pytestmark = pytest.mark.django_db


def test_a_file_that_keeps_killing_its_worker_is_given_up_with_a_reason_and_can_be_retried():
    upload = intake.receive("paper.txt", writing.text()).upload
    Job.objects.update(state="running", attempts=jobs.MAX_ATTEMPTS)
    jobs.work_off(Job.objects.all())
    upload.refresh_from_db()
    assert (upload.state, upload.error) == ("failed", "Its worker stopped in the middle of it 3 times.")
    jobs.retry(Job.objects.get())
    lab.work()
    assert Upload.objects.get().state == "ready"


def test_on_a_full_disk_an_upload_is_refused_whole_and_works_once_there_is_room(client, curator, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    def send():
        return client.post("/upload", {"files": SimpleUploadedFile("a.txt", data)}, headers={"HX-Request": "true"})

    data = writing.text(species="Senna reticulata")
    client.force_login(curator)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        refused = send()
    assert (refused.status_code, refused.text) == (507, "The server's disk is full.")
    assert not Upload.objects.exists() and not default_storage.exists(f"papers/{files.checksum(data)}")
    assert send().status_code == 200 and Upload.objects.exists()


def test_verify_finds_a_changed_file_a_missing_model_and_an_annotation_without_its_decision(curator):
    paper = lab.add_paper(species="Senna obtusifolia")
    lab.finish(paper, curator, name="emodin")
    stage = lab.retrain()
    assert list(integrity.damage()) == []
    with open(default_storage.path(paper.file.stored), "ab") as file:  # noqa: PTH123
        file.write(b"!")
    default_storage.delete(stage.topics_file)
    Annotation.objects.all().delete()
    changed, missing, derived = integrity.damage()
    assert "checksum" in changed and "topics of Stage 1" in missing and "do not follow" in derived
