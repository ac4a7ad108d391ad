"""The sentences and the reasons behind a suggestion."""

import re
from functools import cached_property

import numpy as np

from pipeline.mentions.finding import Mention
from pipeline.mentions.text import Text
from pipeline.ranking.candidates import Candidates
from pipeline.ranking.features import Array, features
from pipeline.ranking.scoring import Weights
from pipeline.ranking.suggestions import Evidence, Suggestion

MOST_EVIDENCE = 10
REASONS_FOR = 4
REASONS_AGAINST = 2
SMALLEST_REASON = 0.25
# A curator can check a sentence that spells the value out, and not one that only hints at it.
INDIRECT = {"is:by number": 3, "is:bare": 3, "in:references": 3, "is:implied": 0.5, "is:abbreviated": 0.3}


class Explainer:
    def __init__(self, candidates: Candidates, weights: Weights) -> None:
        self.candidates, self.weights = candidates, weights
        self.features = features(candidates.table.prop)
        self.mentions = candidates.table.mentions

    def suggestion(self, row: int, probability: float) -> Suggestion:
        finding = self.candidates.findings[row]
        return Suggestion(
            finding.value,
            round(probability, 6),
            self._evidence(row),
            tuple(self.candidates.similar_papers.get(finding.value, ())),
            self._why(row),
            finding.label,
            finding.host,
            finding.doubtful,
        )

    @cached_property
    def _merits(self) -> Array:
        """Each mention's own score: the weights of the conditions that it meets."""
        merits = np.zeros(len(self.mentions.all))
        for feature, weight in zip(self.features, self.weights.values, strict=True):
            if feature.measure in ("any", "count", "share"):
                merits += weight * self.mentions.where(feature.subject)
        for condition, cost in INDIRECT.items():
            merits -= cost * self.mentions.where(condition)
        return merits

    def _evidence(self, row: int) -> tuple[Evidence, ...]:
        text = self.mentions.text
        own = np.arange(*np.searchsorted(self.mentions.owners, [row, row + 1]))
        best: dict[int, Mention] = {}
        for index in own[np.argsort(-self._merits[own], kind="stable")]:
            best.setdefault(text.sentence_index(self.mentions.all[index].start), self.mentions.all[index])
            if len(best) == MOST_EVIDENCE:
                break
        word = self.candidates.cue_words.get(self.candidates.findings[row].value)
        if not best and word and (cue := re.search(rf"(?<![a-z]){word}(?![a-z])", text.folded)):
            best[0] = Mention(*cue.span())
        return tuple(evidence(text, mention) for mention in best.values())

    def _why(self, row: int) -> tuple[str, ...]:
        parts = self.candidates.rows[row] * self.weights.values
        order = [column for column in np.argsort(-parts, kind="stable") if self.features[column].why]
        pro = [column for column in order if parts[column] > 0]
        pro = pro[:1] + [column for column in pro[1:] if parts[column] >= SMALLEST_REASON]
        against = [c for c in reversed(order) if parts[c] <= -2 * SMALLEST_REASON and self.features[c].start < 0]
        reasons = list(dict.fromkeys(self.features[column].why for column in pro))[:REASONS_FOR]
        doubts = list(dict.fromkeys(self.features[column].why for column in against))[:REASONS_AGAINST]
        return (*reasons, *(f"But: {doubt[0].lower()}{doubt[1:]}" for doubt in doubts))


def evidence(text: Text, mention: Mention) -> Evidence:
    index = text.paragraph_at(mention.start)
    paragraph, offset = text.document.paragraphs[index], text.paragraph_starts[index]
    first, last = text.sentence_at(mention.start)
    start, end = mention.start - offset, min(mention.end - offset, len(paragraph.text))
    return Evidence(text.raw[first : max(last, offset + end)].strip(), paragraph.page_at(start), index, start, end)
