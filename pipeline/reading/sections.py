"""Gives every paragraph a section: from the headings where there are any, from its words where there are none."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

import numpy as np

from pipeline.reading import classifier, headings
from pipeline.reading.document import Paragraph, Section
from pipeline.reading.wording import pattern, words

BODY = (Section.INTRODUCTION, Section.METHODS, Section.RESULTS, Section.CONCLUSION)
FLOATS = (Section.CAPTION, Section.TABLE)
OPENING = (Section.FRONT, Section.ABSTRACT)
PROSE_LENGTH = 180
ABSTRACT_LENGTH = 2_500
INTRODUCTION_LENGTH = 6_000
NOTE_LENGTH = 1_000
SWITCH_COST = 3.0


def assign(paragraphs: Sequence[Paragraph], footnotes: Collection[int] = ()) -> tuple[Paragraph, ...]:
    """Captions, tables and the footnotes, given by index, keep their section. The others' is replaced."""
    places = [index for index, one in enumerate(paragraphs) if one.section not in FLOATS and index not in footnotes]
    flow = [paragraphs[index] for index in places]
    sections = _by_headings(flow)
    _open_paper(flow, sections)
    _end_late_abstracts(flow, sections)
    _close_paper(flow, sections)
    _classify_unheaded(flow, sections)
    for index, paragraph in enumerate(flow):
        if sections[index] in (Section.ABSTRACT, *BODY) and is_note(paragraph.text):
            sections[index] = Section.FRONT
    found = dict(zip(places, sections, strict=True))
    return tuple(replace(one, section=found.get(index, one.section)) for index, one in enumerate(paragraphs))


def is_prose(text: str) -> bool:
    tokens = text.split()
    lower = sum(token[0].islower() for token in tokens)
    stop = sum(token in words("words", "stop") for token in tokens)
    return len(text) >= PROSE_LENGTH and lower > 0.55 * len(tokens) and stop > 0.15 * len(tokens)


def is_citation(text: str) -> bool:
    """Dense with initials and years, and no account of work done."""
    initials, years, verbs = (
        len(pattern("layout", key).findall(text)) for key in ("author_initials", "year", "narration")
    )
    return years > 0 and initials > 0 and initials + years - 3 * verbs >= max(2, len(text) / 110)


@lru_cache(maxsize=512)
def is_note(text: str) -> bool:
    """An address, a date of receipt or a licence, which pages put amid the body."""
    if len(text) > NOTE_LENGTH:
        return False
    marks = len(pattern("layout", "imprint").findall(text))
    if pattern("layout", "narration").search(text):
        return marks > 2 or bool(pattern("layout", "imprint").search(text[:30]))
    if marks:
        return marks > 1 or not is_prose(text)
    address = pattern("layout", "institution").search(text[:30]) and text.count(",") > 1
    return bool(pattern("layout", "keywords").match(text) or address)


def _by_headings(flow: Sequence[Paragraph]) -> list[Section]:
    named = [headings.named_section(paragraph.text) if paragraph.heading else None for paragraph in flow]
    for index, following in enumerate(flow[1:]):
        # Thieme heads the paper's own DOI "Bibliography".
        if named[index] == Section.REFERENCES and following.text.startswith("DOI"):
            named[index] = None
    labels = _abstract_labels(flow, named)
    last_body = max(
        (index for index, section in enumerate(named) if section in (Section.METHODS, Section.RESULTS)), default=0
    )
    sections: list[Section] = []
    current = Section.FRONT
    for index, (paragraph, section) in enumerate(zip(flow, named, strict=True)):
        level = headings.depth(paragraph.text) if paragraph.heading else None
        # Before the body's last heading, "Funding" is a note in a margin, and the text that it broke into goes on.
        if index < last_body and Section.ACKNOWLEDGEMENT in (
            section,
            None if paragraph.heading or not index else named[index - 1],
        ):
            sections.append(Section.ACKNOWLEDGEMENT)
            continue
        is_label = current == Section.ABSTRACT and section in BODY and paragraph.text.endswith(":")
        if index in labels or (is_label and _within_abstract(flow[:index], sections, section)):
            current = Section.ABSTRACT
        elif section and not (level and level > 1 and current in BODY and section != Section.CONCLUSION):
            current = Section.CONCLUSION if section == Section.ABSTRACT and level and current in BODY else section
        elif paragraph.heading and headings.named_section(paragraph.text, "minor") and current != Section.RESULTS:
            current = Section.METHODS
        elif level == 1 and current in BODY:
            current = headings.suggested_section(paragraph.text)
        sections.append(current)
    return sections


def _within_abstract(before: Sequence[Paragraph], sections: Sequence[Section], label: Section | None) -> bool:
    """Some journals end the body's headings with colons too, and there "Introduction:" follows the whole abstract."""
    length = sum(len(one.text) for one, section in zip(before, sections, strict=True) if section == Section.ABSTRACT)
    return length < (PROSE_LENGTH if label == Section.INTRODUCTION else ABSTRACT_LENGTH)


def _abstract_labels(flow: Sequence[Paragraph], named: Sequence[Section | None]) -> set[int]:
    """The "Background", "Methods" and "Results" of a structured abstract: close together, and named again later."""
    labels: dict[Section | None, int] = {}
    since_label = 0
    for index, section in enumerate(named):
        if section in BODY:
            if section in labels or (labels and (section == Section.INTRODUCTION or since_label > 1_300)):
                break
            labels[section], since_label = index, 0
        elif section == Section.REFERENCES:
            break
        since_label += len(flow[index].text)
    repeated = labels and set(labels) & set(named[max(labels.values()) + 1 :])
    return set(labels.values()) if len(labels) > 1 and repeated else set()


def _open_paper(flow: Sequence[Paragraph], sections: list[Section]) -> None:
    """Many papers head neither their abstract nor their introduction."""
    first_body = next((index for index, section in enumerate(sections) if section in BODY), len(flow))
    headed = first_body < len(flow) and sections[first_body] == Section.INTRODUCTION
    has_abstract = Section.ABSTRACT in sections[:first_body]
    length, closed = 0, False
    for index, paragraph in enumerate(flow[:first_body]):
        text = paragraph.text
        if paragraph.heading:
            closed = closed and sections[index] != Section.ABSTRACT
        elif pattern("layout", "keywords").match(text):
            closed = length > 0
        elif sections[index] == Section.ABSTRACT or is_prose(text) or (closed and sections[index - 1] in BODY):
            if is_note(text) or (sections[index] not in OPENING and not is_prose(text)):
                continue
            if sections[index] not in OPENING and pattern("layout", "thanks").search(text):
                continue
            if closed and not headed:
                sections[index] = Section.INTRODUCTION
            elif sections[index] == Section.ABSTRACT or not has_abstract or headed or length == 0:
                sections[index] = Section.ABSTRACT
                length += len(text)
                closed = closed or length > (ABSTRACT_LENGTH if headed else ABSTRACT_LENGTH / 5)
            else:
                sections[index] = Section.INTRODUCTION


def _end_late_abstracts(flow: Sequence[Paragraph], sections: list[Section]) -> None:
    """An abstract or a note that the page order put amid the body ends, and the body goes on, with no heading."""
    body, length = None, 0
    for index, paragraph in enumerate(flow):
        if sections[index] not in OPENING:
            body, length = sections[index] if sections[index] in BODY else body, 0
        elif body and length > ABSTRACT_LENGTH and is_prose(paragraph.text):
            sections[index] = body
        else:
            length += len(paragraph.text)


def _close_paper(flow: Sequence[Paragraph], sections: list[Section]) -> None:
    """Finds references and thanks that have no heading, and body text that the page order put after them."""
    body = Section.RESULTS
    cited = [not paragraph.heading and is_citation(paragraph.text) for paragraph in flow]
    length, seen = sum(len(paragraph.text) for paragraph in flow), 0
    for index, paragraph in enumerate(flow):
        text, section, late = paragraph.text, sections[index], seen > length / 2
        seen += len(text)
        body = section if section in BODY else body
        if paragraph.heading:
            continue
        if (
            cited[index]
            and late
            and (section not in BODY or sum(cited[index - 1 : index + 2]) > 1 or index == len(flow) - 1)
        ):
            if not (section == Section.ACKNOWLEDGEMENT and pattern("layout", "thanks").search(text)):
                sections[index] = Section.REFERENCES
        elif (
            late
            and section != Section.REFERENCES
            and sections[index - 1] == Section.REFERENCES
            and any(cited[index + 1 : index + 4])
            and not _narrates(text)
        ):
            sections[index] = Section.REFERENCES
        elif section == Section.REFERENCES and not cited[index] and _narrates(text):
            sections[index] = Section.ACKNOWLEDGEMENT if _best(text) == Section.ACKNOWLEDGEMENT else body
        elif section == Section.ACKNOWLEDGEMENT and not flow[index - 1].heading and _narrates(text):
            thanks = pattern("layout", "thanks").search(text) or _best(text) == Section.ACKNOWLEDGEMENT
            sections[index] = section if thanks else body
        elif section == Section.FRONT and late and _narrates(text) and not is_note(text):
            sections[index] = body
        elif section in BODY and late and pattern("layout", "thanks").search(text[:PROSE_LENGTH]):
            sections[index] = Section.ACKNOWLEDGEMENT if _best(text) == Section.ACKNOWLEDGEMENT else section


def _narrates(text: str) -> bool:
    verbs, years = (len(pattern("layout", key).findall(text)) for key in ("narration", "year"))
    return (verbs > years and (verbs > 1 or len(text) > PROSE_LENGTH / 2)) or (
        years == 0 and len(text) > 2 * PROSE_LENGTH and not pattern("layout", "author_initials").search(text)
    )


def _best(text: str) -> Section:
    model = classifier.load()
    return model.sections[int(model.scores([text]).argmax())]


def _classify_unheaded(flow: Sequence[Paragraph], sections: list[Section]) -> None:
    """An "introduction" that no heading for the results ever ends holds the rest of the paper too."""
    if Section.RESULTS in sections:
        return
    for section, run in groupby(range(len(flow)), key=sections.__getitem__):
        indices = list(run)
        if section != Section.INTRODUCTION:
            continue
        if Section.METHODS not in sections or sum(len(flow[index].text) for index in indices) > INTRODUCTION_LENGTH:
            for index, found in zip(indices, classify([flow[index].text for index in indices], BODY), strict=True):
                sections[index] = found


def classify(texts: Sequence[str], allowed: Sequence[Section]) -> list[Section]:
    """The best sections for consecutive paragraphs, where each change of section has a cost (Viterbi)."""
    model = classifier.load()
    scores = model.scores(texts)[:, [model.sections.index(section) for section in allowed]]
    cost = SWITCH_COST * (1 - np.eye(len(allowed)))
    totals, steps = np.zeros(len(allowed)), []
    for row in scores:
        options = totals[:, None] - cost
        steps.append(options.argmax(axis=0))
        totals = options.max(axis=0) + row
    path = [int(totals.argmax())]
    for step in reversed(steps[1:]):
        path.append(int(step[path[-1]]))
    return [allowed[state] for state in reversed(path)][: len(texts)]
