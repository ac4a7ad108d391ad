from html import escape
from typing import Any

from django.core.paginator import Paginator
from django.db import connection
from django.db.models import BigIntegerField, F, Func, QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.safestring import mark_safe

from curation import stages
from curation.models import Paper, StageNode, Term
from curation.views.access import Request
from pipeline.graph.neighbours import PAPER

MAP = (640, 420)
MARGIN = 12
DOT = '<a href="/papers/{0}/" tabindex="-1"><title>{1}</title><circle cx="{2}" cy="{3}" r="5" class="{4}"/></a>'


def page(request: Request, number: int | None = None) -> HttpResponse:
    stage = stages.live()
    if stage is None:
        return render(request, "model/topics.html")
    topics = stages.topics_in(stage.topics_file)
    if number is not None and number >= len(topics.words):
        raise Http404
    papers = stage.nodes.filter(kind=PAPER).exclude(topics=[])
    sizes = _commonest(papers, "topics")
    listed = [
        {"number": topic, "words": topics.words[topic], "papers": size, "dropped": topic in topics.dropped}
        for topic, size in sizes
    ]
    dropped = request.GET.get("show") == "dropped"
    context: dict[str, Any] = {
        "stage": stage,
        "topics": Paginator([topic for topic in listed if topic["dropped"] == dropped], 60).get_page(
            request.GET.get("page")
        ),
        "dropped": dropped,
        "counts": {"dropped": len(topics.dropped), "kept": len(listed) - len(topics.dropped)},
        "dots": _dots(papers, number),
    }
    if number is not None:
        having = papers.filter(topics__contains=[number])
        counts = dict(_commonest(having, "terms")[:15])
        context |= {
            "chosen": {"number": number, "words": topics.words[number], "dropped": number in topics.dropped},
            "papers": Paper.objects.filter(pk__in=having.values("paper")).select_related("file")[:200],
            "values": sorted(
                ((counts[t.pk], t) for t in Term.objects.filter(pk__in=counts)), key=lambda pair: -pair[0]
            ),
        }
    return render(request, "model/topics.html", context)


def _commonest(nodes: QuerySet[StageNode], array: str) -> list[tuple[int, int]]:
    each = nodes.annotate(item=Func(F(array), function="unnest", output_field=BigIntegerField())).values("item")
    inner, parameters = each.query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT item, count(*) FROM ({inner}) GROUP BY 1 ORDER BY 2 DESC, 1", parameters)
        return list(cursor.fetchall())


def _dots(papers: QuerySet[StageNode], topic: int | None) -> str:
    """Written here, as a template's loop over thousands of papers would take most of the page's time."""
    lit = set(papers.filter(topics__contains=[topic]).values_list("paper", flat=True)) if topic is not None else ()
    dots = (
        DOT.format(pk, escape(title or "Paper"), *_on_map(place), "lit" * (pk in lit))
        for pk, title, place in papers.values_list("paper", "paper__title", "place")
    )
    return mark_safe("".join(dots))


def _on_map(place: list[float]) -> list[int]:
    return [round(MARGIN + share * (side - 2 * MARGIN)) for share, side in zip(place, MAP, strict=True)]
