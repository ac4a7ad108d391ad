"""ami XML dictionaries, and their terms in a paper's sentences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from lxml import etree

from pipeline.reading import markup, sentences
from pipeline.reading.characters import plain
from pipeline.reading.document import Document, Section, UnreadableError
from pipeline.spelling import fold

WORD = re.compile(r"[^\W_]+")
UNSEARCHED = (Section.REFERENCES, Section.ACKNOWLEDGEMENT)
ACRONYM_LENGTH = 4

Key = tuple[str, ...]


@dataclass(frozen=True)
class Entry:
    term: str
    synonyms: tuple[str, ...] = ()
    wikidata: str | None = None


@dataclass(frozen=True)
class Dictionary:
    title: str
    entries: tuple[Entry, ...]


@dataclass(frozen=True)
class Match:
    term: str
    text: str
    sentence: str
    page: int | None
    section: Section


def parse(data: bytes) -> Dictionary:
    root = markup.parse(data)
    if root.tag != "dictionary":
        raise UnreadableError(f"The XML is not an ami dictionary: its root is <{root.tag}>, not <dictionary>.")
    entries = tuple(entry for element in root.iter("entry") if (entry := _entry(element)).term)
    if not entries:
        raise UnreadableError("The dictionary has no <entry> with a term.")
    return Dictionary(root.get("title", "").strip(), entries)


def dump(dictionary: Dictionary) -> bytes:
    root = etree.Element("dictionary", title=_storable(dictionary.title))
    for entry in dictionary.entries:
        element = etree.SubElement(root, "entry", term=_storable(entry.term), name=_storable(entry.term))
        if entry.wikidata:
            element.set("wikidataID", entry.wikidata)
        for synonym in entry.synonyms:
            etree.SubElement(element, "synonym").text = _storable(synonym)
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def match(dictionary: Dictionary, document: Document) -> list[Match]:
    """Each term once a sentence, whatever its case, hyphens or plural. Addresses and references are not searched."""
    found, index = [], _index(dictionary)
    for paragraph in document.paragraphs:
        if paragraph.section in UNSEARCHED or (
            paragraph.section == Section.FRONT and document.title not in (paragraph.text, paragraph.text[:-1])
        ):
            continue
        for start, end in sentences.spans(paragraph.text):
            sentence, seen = paragraph.text[start:end], set()
            for term, first, last in _terms(index, sentence):
                if term not in seen:
                    seen.add(term)
                    found.append(
                        Match(term, sentence[first:last], sentence, paragraph.page_at(start + first), paragraph.section)
                    )
    return found


def _entry(element: markup.Element) -> Entry:
    attributes = {str(name).lower(): " ".join(str(value).split()) for name, value in element.items()}
    synonyms = (markup.text_of(synonym) for synonym in element.iter("synonym"))
    wikidata = attributes.get("wikidataid") or attributes.get("wikidata")
    return Entry(attributes.get("term") or attributes.get("name", ""), tuple(filter(None, synonyms)), wikidata or None)


def _storable(text: str) -> str:
    return " ".join(re.sub("[\ufffe\uffff]", "", plain(text)).split())


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    """Short acronyms keep their capitals: "HD" is hydrodistillation, and "hd" is not."""
    if word.isupper() and 1 < len(word) <= ACRONYM_LENGTH:
        return word
    return re.sub(r"(?<=\w\w)ies$", "y", fold(word)).removesuffix("s" if len(word) > 3 else "")


def _index(dictionary: Dictionary) -> dict[Key, str | None]:
    """The term of each spelling, and None for the words that only begin one. A term outranks another's synonym."""
    spellings = [(synonym, entry.term) for entry in dictionary.entries for synonym in entry.synonyms]
    spellings += [(entry.term, entry.term) for entry in dictionary.entries]
    terms = {tuple(map(_stem, WORD.findall(spelling))): term for spelling, term in spellings}
    return {**{key[:length]: None for key in terms for length in range(1, len(key))}, **terms}


def _terms(index: dict[Key, str | None], sentence: str) -> Iterator[tuple[str, int, int]]:
    """The longest spelling at each word."""
    tokens = list(WORD.finditer(sentence))
    stems = tuple(_stem(token[0]) for token in tokens)
    start = 0
    while start < len(stems):
        longest, end = None, start + 1
        while end <= len(stems) and stems[start:end] in index:
            longest = (term, end) if (term := index[stems[start:end]]) else longest
            end += 1
        if longest:
            yield longest[0], tokens[start].start(), tokens[longest[1] - 1].end()
        start = longest[1] if longest else start + 1
