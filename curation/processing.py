"""The workers' side of intake: from a stored file to a paper with suggestions."""

import msgspec
from django.db import transaction

from curation import corpus, demo, files, jobs, live, offers, papers, relating, stages
from curation.models import Job, Paper, Passage, Reading, Stage, Upload
from pipeline import guarded
from pipeline.reading.document import UnreadableError
from pipeline.reading.profile import profile
from pipeline.suggesting import Model
from pipeline.topics import encoder
from pipeline.topics.passages import cut

RENEWED_AT_A_TIME = 25


def warm_up() -> None:
    """Load the reader, the encoder and the word lists, so that the first upload does not wait for them."""
    name, data = next(demo.sources())
    encoder.encode([name])
    Model().suggest(guarded.read(data, name))


def read_upload(job: Job) -> None:
    unread = Upload.objects.filter(pk=job.subject, state__in=[Upload.State.QUEUED, Upload.State.READING])
    if not unread.update(state=Upload.State.READING):
        return
    upload = unread.get()
    try:
        document = guarded.read(files.fetch(upload.stored), upload.name)
    except UnreadableError as error:
        unread.update(state=Upload.State.FAILED, error=str(error))
        return
    passages, stage, about = cut(document), stages.live(), profile(document)
    vectors = encoder.encode([passage.text for passage in passages])
    suggestions = live.model(stage).suggest(document, vectors)

    with transaction.atomic():
        if not unread.select_for_update():
            return
        paper = papers.for_doi((document.doi or "") if upload.given_doi is None else upload.given_doi)
        paper.lock()
        if paper.file_id:
            unread.update(state=Upload.State.DUPLICATE, paper=paper)
            return
        paper.file, paper.demo, paper.techniques = upload, upload.demo, list(about.techniques)
        paper.title, paper.journal = paper.title or document.title or "", paper.journal or document.journal or ""
        paper.year, paper.authors = paper.year or document.year, paper.authors or list(document.authors)
        paper.save()
        Reading.objects.create(paper=paper, gzipped=Reading.pack(document), profile=msgspec.to_builtins(about))
        relating.store(paper, document, suggestions)
        Passage.objects.bulk_create(
            Passage(paper=paper, page=passage.page, text=passage.text, vector=vector)
            for passage, vector in zip(passages, vectors, strict=True)
        )
        offers.store(paper, suggestions, stage.number if stage else 0)
        unread.update(state=Upload.State.READY, paper=paper)
        if stages.live() != stage:
            jobs.enqueue(Job.Kind.SUGGEST, paper.pk)


def suggest_again(job: Job) -> None:
    if paper := Paper.objects.filter(pk=job.subject).exclude(file=None).first():
        stage = stages.live()
        _renew(paper, live.model(stage), stage)


def renew_waiting(job: Job) -> None:
    """A few papers at a time, so that another retrain can come in between."""
    stage = stages.live()
    stale = list(offers.untouched().exclude(offered_by=stage).order_by("file")[:RENEWED_AT_A_TIME])
    model = live.model(stage)
    for paper in stale:
        _renew(paper, model, stage)
    if len(stale) == RENEWED_AT_A_TIME:
        jobs.enqueue(Job.Kind.REFRESH)


def _renew(paper: Paper, model: Model, stage: Stage | None) -> None:
    offers.store(
        paper, model.suggest(paper.reading.document(), corpus.vectors_of(paper.pk)), stage.number if stage else 0
    )
