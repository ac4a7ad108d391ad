"""The group's figures: how far it is, how often it accepts, how long it takes, and how well it agrees."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import median
from typing import Any

from django.db.models import Count, Prefetch, Q

from curation import annotations
from curation.models import Annotation, Assignment, Decision, Paper
from pipeline.properties import Property


def totals() -> dict[str, int]:
    return {
        "Done": Paper.objects.curated().exclude(finished=None).count(),
        "Imported": Paper.objects.curated().filter(finished=None).count(),
        "Waiting": Paper.objects.waiting().count(),
        "Set aside": Paper.objects.filter(flag=Paper.Flag.OFF_TOPIC).count(),
    }


def acceptance() -> dict[int, list[dict[str, Any] | None]]:
    """By stage, then by property: of the suggestions that were decided on, how many stand accepted."""
    rows = (
        Annotation.objects.exclude(decision__stage=None)
        .values("decision__stage", "term__property")
        .annotate(decided=Count("pk"), taken=Count("pk", filter=Q(accepted=True)))
    )
    cells = {
        (row["decision__stage"], row["term__property"]): row | {"share": row["taken"] / row["decided"]} for row in rows
    }
    return {stage: [cells.get((stage, prop)) for prop in Property] for stage in sorted({stage for stage, _ in cells})}


def minutes_per_paper() -> list[tuple[str, int, float]]:
    """For each curator: papers finished, and the median time with the paper open in front of her."""
    times = defaultdict(list)
    for name, seconds in Assignment.objects.exclude(finished=None).values_list("user__username", "seconds"):
        times[name].append(seconds / 60)
    return [(name, len(minutes), median(minutes)) for name, minutes in sorted(times.items())]


def kappa(pairs: Sequence[tuple[bool, bool]]) -> float | None:
    """Cohen's kappa. It has no value when both said the same of everything, as chance would then do as well."""
    counts, total = Counter(pairs), len(pairs)
    first, second = (sum(pair[side] for pair in pairs) / total for side in (0, 1))
    chance = first * second + (1 - first) * (1 - second)
    return None if chance == 1 else ((counts[True, True] + counts[False, False]) / total - chance) / (1 - chance)


def agreement() -> list[dict[str, Any]]:
    """By property, over the values that either curator of a doubly curated paper decided on."""
    votes = defaultdict(list)
    papers = Paper.objects.filter(double=True).prefetch_related(
        Prefetch("decisions", Decision.objects.select_related("term").order_by("pk")),
        Prefetch("assignments", Assignment.objects.exclude(finished=None).select_related("user").order_by("finished")),
    )
    for paper in papers:
        if len(curators := [turn.user for turn in paper.assignments.all()]) >= 2:
            sides = annotations.DoubleReading.of(list(paper.decisions.all()), curators).sides
            first, second = map(annotations.accepted, sides)
            for slot in (slot for slot in {*sides[0], *sides[1]} if slot[1]):
                votes[slot[0]].append((slot in first, slot in second))
    return [
        {
            "property": prop,
            "values": len(pairs),
            "same": sum(a == b for a, b in pairs) / len(pairs),
            "kappa": kappa(pairs),
        }
        for prop in Property
        if (pairs := votes[prop])
    ]
