"""A retrain: score the live stage, train the next one, and put it live in one step."""

import time
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import F, Max

from curation import corpus, files, jobs, live, stages, terms
from curation.models import Annotation, Job, Paper, Reason, Stage, StageNode, Term
from pipeline.evaluation.metrics import measure
from pipeline.graph.building import build
from pipeline.graph.embedding import Embedding, tie_order
from pipeline.graph.ephen import ephen
from pipeline.graph.held_out import held_out_neighbourhoods
from pipeline.graph.layout import flatten
from pipeline.graph.neighbours import PAPER, TOPIC, Node
from pipeline.properties import Property
from pipeline.ranking.provenance import was_fitted_on
from pipeline.ranking.training import Example, adapt
from pipeline.reading.document import Document

# The ranker is small and learns little from more papers than this; the graph takes them all.
RANKER_PAPERS = 300


def retrain(job: Job) -> None:
    started, before = time.monotonic(), stages.live()
    jobs.report(job, "Fitting topics", 0.05)
    topics = corpus.fit_topics()

    jobs.report(job, "Building and embedding the graph", 0.3)
    papers = corpus.gather(topics)
    stored = before.nodes.filter(kind=PAPER) if before else StageNode.objects.none()
    previous = {Node(PAPER, key): np.array(vector, np.float32) for key, vector in stored.values_list("key", "vector")}
    embedding = ephen(build(papers.papers), previous)

    jobs.report(job, "Scoring the live stage", 0.4)
    curated = Paper.objects.filter(pk__in=[p.key for p in papers.papers if p.values and p.text is not None])
    newest = curated.order_by(F("finished").desc(nulls_last=True), "-pk").values_list("pk", flat=True)
    documents = corpus.documents(list(newest[:RANKER_PAPERS]))
    fresh = set(documents) - {str(pk) for pk in stages.trained_nodes(before).values_list("paper", flat=True)}
    unseen = [str(pk) for pk, doi in curated.filter(pk__in=fresh).values_list("pk", "doi") if not was_fitted_on(doi)]
    figures = _score(before, {key: documents[key] for key in unseen})

    jobs.report(job, "Training the ranker", 0.7)
    counts = Counter(papers.term_ids[node] for p in papers.papers for node in p.values if node in papers.term_ids)
    vocabulary = live.vocabulary(Term.objects.filter(pk__in=list(counts)), counts)
    adapted = adapt(live.model(before).ranker, _examples(papers, documents, fresh), vocabulary)

    jobs.report(job, "Storing the vectors", 0.9)
    stage = Stage(
        number=(Stage.objects.aggregate(last=Max("number"))["last"] or 0) + 1,
        seconds=0,
        by=job.by,
        topics_file=files.store("models", papers.topics.dump()),
        ranker_file=files.store("models", adapted.ranker.dump()),
        held_back=adapted.held_back or "",
        scored=before.number if before else 0,
        figures=figures,
        counts={
            "papers": len(papers.papers),
            "trained": sum(bool(paper.values) for paper in papers.papers),
            "topics": len(papers.topics.words),
            "nodes": len(embedding.graph.nodes),
            "edges": embedding.graph.network.number_of_edges(),
        },
    )
    nodes = _nodes(stage, papers, embedding)
    with transaction.atomic():
        stage.save(force_insert=True)
        # A demo paper may have been removed meanwhile, or an imported one joined to another.
        present = {None, *Paper.objects.values_list("pk", flat=True)}
        StageNode.objects.bulk_create([node for node in nodes if node.paper_id in present], batch_size=500)
        Stage.objects.filter(pk=stage.pk).update(seconds=time.monotonic() - started)
        stages.make_live(stage)
        jobs.enqueue(Job.Kind.LEADS)
        Job.objects.filter(pk=job.pk).update(state=Job.State.DONE)


def _score(stage: Stage | None, documents: Mapping[str, Document]) -> dict[str, dict[str, float]]:
    """The stage gets neither these papers' decisions nor the values that they brought into the vocabulary."""
    model = live.model(stage, as_trained=True)
    rankings: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for key, document in documents.items():
        for prop, found in model.suggest(document, corpus.vectors_of(int(key))).by_property.items():
            known = terms.find_all((prop, suggestion.value) for suggestion in found)
            rankings[prop][key] = [str(known.get((prop, s.value), s.value)) for s in found]
    figures = {}
    for prop in Property:
        right = Annotation.objects.filter(paper__in=list(documents), accepted=True, term__property=prop)
        if pairs := [(str(paper), value) for paper, value in right.values_list("paper", "term__value")]:
            figures[str(prop)] = measure(pairs, rankings[prop]) | {"papers": len(dict(pairs)), "pairs": len(pairs)}
    return figures


def _examples(papers: corpus.Corpus, documents: Mapping[str, Document], fresh: Collection[str]) -> list[Example]:
    near = held_out_neighbourhoods(papers.papers, documents)
    said: dict[tuple[str, str], dict[Node, Any]] = defaultdict(dict)
    for note in Annotation.objects.filter(paper__in=list(documents)).select_related("term", "decision"):
        kind = (
            "accepted" if note.accepted else "unrecorded" if note.decision.reason == Reason.UNRECORDED else "rejected"
        )
        said[str(note.paper_id), kind][Node(note.term.property, note.term.value)] = note.decision.evidence
    return [
        Example(
            document=document,
            neighbourhood=near[key],
            accepted=frozenset(said[key, "accepted"]),
            rejected=frozenset(said[key, "rejected"]),
            unrecorded=frozenset(said[key, "unrecorded"]),
            accepted_evidence={node: evidence["text"] for node, evidence in said[key, "accepted"].items() if evidence},
            fresh=key in fresh,
        )
        for key, document in sorted(documents.items())
    ]


def _nodes(stage: Stage, papers: corpus.Corpus, embedding: Embedding) -> Sequence[StageNode]:
    """Descriptor and class nodes shape the vectors, but nothing looks them up."""
    graph = embedding.graph
    nodes = {
        node: StageNode(
            stage=stage,
            kind=node.kind,
            key=node.key,
            vector=embedding[node],
            tie=tie_order(node.key),
            degree=graph.network.degree[node],
            term_id=papers.term_ids.get(node),
        )
        for node in graph.nodes
        if node.kind in (PAPER, TOPIC) or node in papers.term_ids
    }
    # Only papers with text are on the map. Imported ones without would take up its room unseen.
    mapped = [paper.node for paper in graph.papers if paper.text is not None]
    places = dict(zip(mapped, flatten(embedding.vectors[[graph.rows[node] for node in mapped]]).tolist(), strict=True))
    for paper in graph.papers:
        stored = nodes[paper.node]
        stored.paper_id, stored.place = int(paper.key), places.get(paper.node, [])
        stored.topics = sorted(papers.closest_topics.get(paper.key, ()))
        stored.terms = sorted(papers.term_ids[value] for value in paper.values if value in papers.term_ids)
    return list(nodes.values())
