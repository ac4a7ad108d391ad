import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from curation import demo, intake, papers, terms
from curation.models import Decision, Paper, Upload
from curation.refusals import ConflictError, RefusedError
from pipeline.properties import Property
from tests import lab, writing
from tests.pdfs import encrypted

pytestmark = pytest.mark.django_db


def test_the_first_paper_gets_suggestions_from_its_own_text(paper):
    assert next(iter(lab.offered(paper, "species"))) == "Piper aduncum (Piperaceae)"
    assert next(iter(lab.offered(paper, "site"))) == "Araraquara/SP"
    assert {"Antifungal", "Cytotoxic"} <= set(lab.offered(paper, "bioactivity"))
    assert set(writing.COMPOUNDS) <= {name.lower() for name in lab.offered(paper, "name")}


def test_the_same_file_twice_is_one_paper(paper):
    again = intake.receive("other name.txt", writing.text())
    assert (again.new, again.upload.paper, Paper.objects.count()) == (False, paper, 1)


def test_another_file_with_the_same_doi_is_kept_aside_and_can_be_made_a_paper():
    first = lab.add_paper("10.5555/ABC1")
    second = intake.receive("copy.pdf", writing.pdf("10.5555/abc1")).upload
    lab.work()
    second.refresh_from_db()
    assert (second.state, second.paper) == ("duplicate", first)
    intake.read_again(second, doi="")
    lab.work()
    assert sorted(Paper.objects.values_list("doi", flat=True)) == ["", "10.5555/ABC1"]


def test_a_file_that_cannot_be_read_says_why_and_the_others_go_on():
    intake.receive("locked.pdf", encrypted(writing.pdf()))
    intake.receive("good.pdf", writing.pdf())
    lab.work()
    locked, good = Upload.objects.order_by("pk")
    assert (locked.state, good.state) == ("failed", "ready")
    assert "password" in locked.error or "encrypted" in locked.error


@pytest.mark.parametrize("records_first", [True, False])
def test_records_and_their_file_are_joined_by_doi_whichever_came_first(records_first):
    steps = [lab.load, lambda: lab.add_paper("10.5555/ONE")]
    for step in steps if records_first else steps[::-1]:
        step()
    paper = lab.with_doi("10.5555/one")
    assert paper.file and paper.records.count() == 1


def test_typing_in_a_doi_joins_the_records_that_were_waiting_for_it(paper, curator):
    lab.load()
    lab.accept(paper, "name", "pellitorine", curator)
    papers.edit(paper, {"doi": "10.5555/one"}, 0, curator)
    assert {"pellitorine", "piperine"} <= lab.accepted(lab.with_doi("10.5555/one"))


def test_details_are_not_overwritten_unseen_and_a_doi_is_never_shared(paper, curator, colleague):
    lab.add_paper("10.5555/taken", species="Senna alata")
    papers.edit(paper, {"title": "Hers"}, 0, colleague)
    with pytest.raises(ConflictError):
        papers.edit(paper, {"title": "Mine"}, 0, curator)
    with pytest.raises(RefusedError, match="already the DOI"):
        papers.edit(paper, {"doi": "10.5555/TAKEN"}, 1, curator)


def test_a_zip_is_opened_but_a_manifest_from_a_browser_is_never_followed(client, curator, tmp_path):
    (tmp_path / "private.txt").write_bytes(writing.text(species="Senna alata"))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("papers/one.txt", writing.text())
    manifest = f"file,doi\n{tmp_path}/private.txt,10.5555/x\n".encode()
    client.force_login(curator)
    client.post(
        "/upload",
        {"files": [SimpleUploadedFile("all.zip", packed.getvalue()), SimpleUploadedFile("list.csv", manifest)]},
    )
    assert list(Upload.objects.order_by("pk").values_list("name", flat=True)) == ["all.zip/papers/one.txt", "list.csv"]


def test_the_page_says_so_when_no_worker_is_running(client, curator):
    intake.receive("paper.txt", writing.text())
    client.force_login(curator)
    assert "No worker is running" in client.get("/").text
    assert client.get("/healthz").json() == {"database": True, "redis": True, "worker": False}


def test_a_supplement_is_only_ever_downloaded(client, curator, paper):
    intake.attach(paper, 'a"b\r\n.html', b"<script>alert(1)</script>", curator)
    client.force_login(curator)
    response = client.get(f"/uploads/{Upload.objects.get(state='supplement').pk}/file")
    assert response["Content-Disposition"] == 'attachment; filename="a\\"b.html"'
    assert response["Content-Type"] == "application/octet-stream"


def test_demo_papers_reach_no_export_and_leave_in_one_step(curator):
    demo.add(curator)
    lab.work()
    lab.finish(Paper.objects.first(), curator, name="demoamide A")
    lab.retrain()
    assert lab.rows() == []
    demo.remove()
    assert not (Paper.objects.exists() or Upload.objects.exists() or Decision.objects.exists())
    assert "demoamide A" not in lab.offered(lab.add_paper(), "name")
    assert terms.completions(Property.NAME, "demo") == []
