"""OBO, OWL, Turtle, MeSH's tree file, SNOMED CT's RF2 snapshot and tables of definitions, as concepts."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PurePath

import pyoxigraph

from pipeline import sheets
from pipeline.ontology.concepts import Concept
from pipeline.reading.characters import plain
from pipeline.reading.document import UnreadableError

RF2_FILE = re.compile(r"sct2_(Concept|Description|Relationship)_.*Snapshot")
_IS_A, _FULL_NAME = "116680003", "900000000000003001"
_RDF = {".ttl": "TURTLE", ".nt": "N_TRIPLES", ".owl": "RDF_XML", ".rdf": "RDF_XML"}
_LABELS = ("rdf-schema#label", "core#prefLabel")
_SYNONYMS = ("core#altLabel", "#hasExactSynonym", "#hasRelatedSynonym")
_PARENTS = ("rdf-schema#subClassOf", "core#broader")
_DEFINITION_COLUMNS = ("term", "relation", "target")


def read(name: str, data: bytes) -> list[Concept]:
    suffix = PurePath(name).suffix.lower()
    try:
        if suffix == ".obo":
            found = list(_obo(_text(data)))
        elif suffix in _RDF:
            found = list(_classes(data, _RDF[suffix]))
        elif suffix in (".bin", ".txt"):
            found = list(_mesh(_text(data)))
        elif suffix in (".csv", ".tsv", ".xlsx"):
            found = list(_definitions(name, data))
        else:
            raise ValueError(
                "Vocabularies are .obo, .owl, .ttl, MeSH trees, RF2 files, tables of definitions or ami .xml"
            )
    except (ValueError, SyntaxError, sheets.SheetError) as error:
        raise UnreadableError(f"{str(error).rstrip('.')}.") from error
    if not found:
        raise UnreadableError("The file holds no terms.")
    return [replace(one, label=_tidy(one.label), synonyms=tuple(map(_tidy, one.synonyms))) for one in found]


def read_rf2(files: Iterable[tuple[str, bytes]]) -> list[Concept]:
    """The snapshot's concept, description and relationship files belong together. Inactive rows are left out."""
    active: set[str] = set()
    parts: list[Concept] = []
    kinds = set()
    for name, data in files:
        kinds.add(kind := (RF2_FILE.search(name) or ["", ""])[1])
        rows = csv.DictReader(io.StringIO(_text(data)), delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
        try:
            for row in (row for row in rows if row["active"] == "1"):
                if kind == "Concept":
                    active.add(f"SCTID:{row['id']}")
                else:
                    parts.append(_description(row) if kind == "Description" else _relationship(row))
        except (KeyError, csv.Error) as error:
            raise UnreadableError(f"{name} does not have the columns of an RF2 file: {error}.") from error
    if missing := {"Concept", "Description", "Relationship"} - kinds:
        raise UnreadableError(f"The snapshot's {' and '.join(sorted(missing))} file is missing.")
    return [part for part in parts if part.id in active]


def _tidy(text: str) -> str:
    return " ".join(plain(text).split())


def _text(data: bytes) -> str:
    return sheets.decode(data).replace("\0", "")


def _description(row: dict[str, str]) -> Concept:
    if row["typeId"] == _FULL_NAME:
        return Concept(f"SCTID:{row['conceptId']}", re.sub(r" \([^()]*\)$", "", row["term"]))
    return Concept(f"SCTID:{row['conceptId']}", synonyms=(row["term"],))


def _relationship(row: dict[str, str]) -> Concept:
    source, target = f"SCTID:{row['sourceId']}", f"SCTID:{row['destinationId']}"
    if row["typeId"] == _IS_A:
        return Concept(source, parents=(target,))
    return Concept(source, attributes=((f"SCTID:{row['typeId']}", target),))


def _obo(text: str) -> Iterator[Concept]:
    import obonet

    for identifier, said in obonet.read_obo(io.StringIO(text, newline=None)).nodes(data=True):
        quoted = (re.match(r'"((?:\\.|[^"])*)"', synonym) for synonym in said.get("synonym", ()))
        synonyms = (re.sub(r" \((exact|related|narrow|broad)\)$", "", found[1]) for found in quoted if found)
        if "name" in said:
            yield Concept(identifier, said["name"], tuple(dict.fromkeys(synonyms)), tuple(said.get("is_a", ())))


def _classes(data: bytes, syntax: str) -> Iterator[Concept]:
    if syntax == "RDF_XML" and data.lstrip()[:1] in b"@#P":
        syntax = "TURTLE"  # as many .owl files are
    said: dict[str, dict[tuple[str, ...], list[str]]] = defaultdict(lambda: defaultdict(list))
    classes = set()
    for subject, predicate, value, *_ in pyoxigraph.parse(
        _text(data), getattr(pyoxigraph.RdfFormat, syntax), base_iri="urn:natuke:"
    ):
        if not isinstance(subject, pyoxigraph.NamedNode) or not isinstance(
            value, pyoxigraph.NamedNode | pyoxigraph.Literal
        ):
            continue
        identifier, text = _short(subject.value), _short(value.value)
        if predicate.value.endswith(_PARENTS) or (
            predicate.value.endswith("#type") and text.endswith(("#Class", "#Concept"))
        ):
            classes.add(identifier)
        for kind in (kind for kind in (_LABELS, _SYNONYMS, _PARENTS) if predicate.value.endswith(kind)):
            english = getattr(value, "language", None) in (None, "en")
            said[identifier][kind].insert(0 if english else len(said[identifier][kind]), text)
    for identifier in sorted(classes):
        label, *others = said[identifier][_LABELS] or [re.split("[/#:]", identifier)[-1]]
        parents = (parent for parent in said[identifier][_PARENTS] if not parent.endswith("owl#Thing"))
        yield Concept(identifier, label, (*others, *said[identifier][_SYNONYMS]), tuple(parents))


def _short(iri: str) -> str:
    """An OBO class has one id, whether it comes from an OBO or an OWL file."""
    return re.sub(r"^http://purl\.obolibrary\.org/obo/(\w+?)_", r"\1:", iri)


def _mesh(text: str) -> Iterator[Concept]:
    """Lines of "heading;tree number". A heading can stand in several trees, and goes by its first number."""
    headings = {}
    for number, line in enumerate(text.splitlines(), 1):
        if found := re.fullmatch(r"(.+);([A-Z]\d+(?:\.\d+)*)", line.strip()):
            headings[found[2]] = found[1]
        elif line.strip():
            raise ValueError(f"Line {number} is not a MeSH heading and its tree number, such as “Body Regions;A01”")
    ids = {heading: f"MESH:{place}" for place, heading in sorted(headings.items(), reverse=True)}
    for place, heading in headings.items():
        above = headings.get(place.rpartition(".")[0])
        yield Concept(ids[heading], heading, parents=(ids[above],) if above else ())


def _definitions(name: str, data: bytes) -> Iterator[Concept]:
    for row in sheets.under_header(sheets.parse_rows(data), _DEFINITION_COLUMNS, name):
        term, relation, target = (_tidy(row[column]) for column in _DEFINITION_COLUMNS)
        if not (term and relation and target):
            raise ValueError(f"The row of {term or target or relation} lacks its term, relation or target")
        relation = relation if ":" in relation else relation.lower()
        yield Concept(term, row.get("label", ""), attributes=((relation, target),))
        yield Concept(target, row.get("targetlabel", ""))
