from collections import Counter
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import render

from curation import stages
from curation.models import Paper, Term
from curation.views.access import Request
from pipeline.graph.neighbours import PAPER

MAP = (640, 420)
MARGIN = 12


def page(request: Request, number: int | None = None) -> HttpResponse:
    stage = stages.live()
    if stage is None:
        return render(request, "model/topics.html")
    topics = stages.topics_in(stage.topics_file)
    if number is not None and number >= len(topics.words):
        raise Http404
    nodes = list(
        stage.nodes.filter(kind=PAPER).exclude(topics=[]).values("paper", "paper__title", "topics", "terms", "place")
    )
    sizes = Counter(topic for node in nodes for topic in node["topics"])
    listed = [
        {"number": topic, "words": topics.words[topic], "papers": size, "dropped": topic in topics.dropped}
        for topic, size in sizes.most_common()
    ]
    dropped = request.GET.get("show") == "dropped"
    context: dict[str, Any] = {
        "stage": stage,
        "topics": Paginator([topic for topic in listed if topic["dropped"] == dropped], 60).get_page(
            request.GET.get("page")
        ),
        "dropped": dropped,
        "counts": {"dropped": len(topics.dropped), "kept": len(listed) - len(topics.dropped)},
        "dots": [
            (node["paper"], node["paper__title"], number in node["topics"], *_on_map(node["place"])) for node in nodes
        ],
    }
    if number is not None:
        having = [node for node in nodes if number in node["topics"]]
        counts = dict(Counter(term for node in having for term in node["terms"]).most_common(15))
        context |= {
            "chosen": {"number": number, "words": topics.words[number], "dropped": number in topics.dropped},
            "papers": Paper.objects.filter(pk__in=[node["paper"] for node in having]).select_related("file")[:200],
            "values": sorted(
                ((counts[t.pk], t) for t in Term.objects.filter(pk__in=counts)), key=lambda pair: -pair[0]
            ),
        }
    return render(request, "model/topics.html", context)


def _on_map(place: list[float]) -> list[int]:
    return [round(MARGIN + share * (side - 2 * MARGIN)) for share, side in zip(place, MAP, strict=True)]
