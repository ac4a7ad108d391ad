"""The benchmark's outputs: three tables, and a report that stands alone."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, pstdev

from pipeline.evaluation.charts import line_chart, template
from pipeline.evaluation.metrics import KS, MRR, measure
from pipeline.evaluation.protocol import Study
from pipeline.evaluation.running import Outcome
from pipeline.properties import Property

SECONDS = "seconds"
# The k at which the NatUKE paper reports each property.
HEADLINE = {Property.NAME: 50, Property.BIOACTIVITY: 5, Property.SPECIES: 50, Property.SITE: 20, Property.TYPE: 1}


@dataclass(frozen=True)
class Figure:
    mean: float
    sd: float
    folds: int


# By method, property and metric; then by stage.
Summary = dict[tuple[str, Property, str], dict[int, Figure]]


def summarise(study: Study, outcomes: Iterable[Outcome]) -> Summary:
    folds: dict[tuple[str, Property, str], dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for outcome in outcomes:
        cell = outcome.cell
        for metric, value in (measure(study.splits[cell], outcome.rankings) | {SECONDS: outcome.seconds}).items():
            folds[outcome.method, cell.property, metric][cell.stage].append(value)
    return {
        key: {stage: Figure(mean(values), pstdev(values), len(values)) for stage, values in sorted(stages.items())}
        for key, stages in folds.items()
    }


def plots(summary: Summary, prop: Property) -> dict[str, str]:
    methods = [method for method, about, metric in summary if (about, metric) == (prop, MRR)]

    def by_stage(metric: str) -> dict[str, dict[int, float]]:
        return {m: {stage: figure.mean for stage, figure in summary[m, prop, metric].items()} for m in methods}

    by_k = {m: {k: mean(f.mean for f in summary[m, prop, f"hits@{k}"].values()) for k in KS} for m in methods}
    return {
        "stage": line_chart(f"{prop}: hits@{HEADLINE[prop]}", by_stage(f"hits@{HEADLINE[prop]}")),
        "k": line_chart(f"{prop}: hits@k, mean of stages", by_k, across="k"),
        "time": line_chart(f"{prop}: seconds", by_stage(SECONDS), logarithmic=True),
    }


def body(study: Study, summary: Summary) -> str:
    properties = [prop for prop in Property if any(key[1] == prop for key in summary)]
    return template("report.html").render(
        study=study,
        summary=summary,
        methods=list(dict.fromkeys(key[0] for key in summary)),
        stages=sorted({stage for figures in summary.values() for stage in figures}),
        plots={prop: plots(summary, prop) for prop in properties},
        headline=HEADLINE,
        ks=KS,
        mean=mean,
    )


def write(out: Path, study: Study, outcomes: Sequence[Outcome]) -> Summary:
    summary = summarise(study, outcomes)
    ranked = (
        (outcome.method, *outcome.cell, doi, rank, value)
        for outcome in outcomes
        for doi, values in outcome.rankings.items()
        for rank, value in enumerate(values, 1)
    )
    figures = (
        (method, prop, stage, metric, f"{figure.mean:.4f}", f"{figure.sd:.4f}", figure.folds)
        for (method, prop, metric), stages in summary.items()
        for stage, figure in stages.items()
    )
    timings = ((outcome.method, *outcome.cell, f"{outcome.seconds:.4f}") for outcome in outcomes)
    _write_csv(out / "rankings.csv", "method,property,fold,stage,doi,rank,value", ranked)
    _write_csv(out / "timings.csv", "method,property,fold,stage,seconds", timings)
    _write_csv(out / "metrics.csv", "method,property,stage,metric,mean,sd,folds", figures)
    (out / "report.html").write_text(template("page.html").render(body=body(study, summary)), encoding="utf-8")
    for prop in {key[1] for key in summary}:
        for name, chart in plots(summary, prop).items():
            (out / "plots").mkdir(exist_ok=True)
            (out / "plots" / f"{prop}-{name}.svg").write_text(chart, encoding="utf-8")
    return summary


def _write_csv(path: Path, header: str, rows: Iterable[Iterable[object]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(header.split(","))
        writer.writerows(rows)
