"""A paper's candidates: those of its text, joined by those of the graph."""

import heapq
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import log, log1p

import numpy as np

from pipeline.graph.neighbours import Neighbourhood
from pipeline.mentions.finding import Finding
from pipeline.ranking.cues import WORD_CLUE, Cues
from pipeline.ranking.features import Array, features
from pipeline.ranking.survey import Table, area_of

COMMONEST = 20
# Papers of one field are all alike to the encoder: their vectors' cosine is seldom below this.
UNRELATED = 0.75


@dataclass(frozen=True)
class Candidates:
    """Row `i` has the features of finding `i`. The first findings are the table's."""

    table: Table
    findings: Sequence[Finding]
    rows: Array
    similar_papers: Mapping[str, Sequence[str]]
    cue_words: Mapping[str, str]


def gather(table: Table, papers: Mapping[str, int], neighbourhood: Neighbourhood, cues: Cues) -> Candidates:
    """`papers` is the number of training papers that have each value. Every graph feature is 0 without any."""
    similar: dict[str, list[str]] = defaultdict(list)
    graph: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    votes = 1 / np.arange(1, len(neighbourhood.papers) + 1) ** 0.5
    for paper, vote in zip(neighbourhood.papers, votes / (votes.sum() + 1), strict=True):
        for value in sorted(key for kind, key in paper.values if kind == table.prop):
            similar[value].append(paper.key)
            graph["votes"][value] += vote
            graph["nearest paper"].setdefault(value, max(0, paper.similarity - UNRELATED) / (1 - UNRELATED))
    for rank, (value, similarity) in enumerate(neighbourhood.values.get(table.prop, ())):
        if similarity > 0:
            graph["closeness"][value] = 1 / (1 + rank) ** 0.5
    taught = cues.strongest(table.clues)
    for (kind, value), (strength, _) in taught.items():
        graph[f"{kind} cue"][value] = strength

    in_text = {finding.value for finding in table.findings}
    common = [value for value in heapq.nlargest(COMMONEST, papers, key=papers.__getitem__) if papers[value] > 0]
    from_graph = dict.fromkeys([*similar, *graph["closeness"], *(v for _, v in taught if v in papers), *common])
    findings = [*table.findings, *(Finding(value) for value in from_graph if value not in in_text)]
    total = sum(papers.values()) + 5
    for finding in findings:
        graph["frequency"][finding.value] = log(max(papers.get(finding.value, 0), 1))
        graph["passed over"][finding.value] = log1p(cues.passed_over.get(finding.value, 0)) * bool(finding.mentions)
        graph["share"][finding.value] = papers.get(finding.value, 0) / total

    rows = np.zeros((len(findings), table.rows.shape[1]))
    rows[: len(table.rows)] = table.rows
    for column, feature in enumerate(features(table.prop)):
        if feature.measure == "bias":
            rows[:, column] = 1
        elif feature.measure == "graph":
            rows[:, column] = [graph[feature.subject].get(finding.value, 0) for finding in findings]
        elif feature.measure == "area":
            rows[:, column] = [table.areas[column].get(area_of(finding.value), 0) for finding in findings]
    words = {value: word for (kind, value), (_, word) in taught.items() if kind == WORD_CLUE}
    return Candidates(table, findings, rows, similar, words)
