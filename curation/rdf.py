"""The RDF names of the flat columns. Compounds use NuBBE's predicates; what those can't say has ours."""

from curation import columns
from pipeline import nubbe

OURS = "urn:natuke:"
PREFIXES = {
    "nubbe": nubbe.NAMESPACE,
    "nubbeprop": nubbe.PREDICATES,
    "natuke": OURS,
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "prov": "http://www.w3.org/ns/prov#",
    "dcterms": "http://purl.org/dc/terms/",
    "bibo": "http://purl.org/ontology/bibo/",
}
TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
LABEL = PREFIXES["rdfs"] + "label"
PROV = PREFIXES["prov"]
UUID = "urn:uuid:"

# For each kind of node: by column, its predicate.
PAPER = {
    "doi": PREFIXES["bibo"] + "doi",
    "title": PREFIXES["dcterms"] + "title",
    **{column: OURS + column for column in ("authors", "journal", "year")},
}
SAMPLE = {column: OURS + column for column in (*columns.SAMPLE_TERMS, *columns.SAMPLE_TEXTS, *columns.DERIVED[2:])}
RECORD = {
    **{
        column: nubbe.predicate(column)
        for column in (*nubbe.COLUMNS, "code")
        if column not in ("molType", "bioActivity")
    },
    **{column: OURS + column for column in ("label", "presence", "percentage", *columns.DERIVED[:2])},
    "name": LABEL,
    "comment": PREFIXES["rdfs"] + "comment",
}
RESULT = {column: OURS + column for column in columns.RESULT}
FACT = {column: OURS + column for column in nubbe.PROPERTY_COLUMNS.values()}
PROVENANCE = {"evidence": PROV + "value", "page": OURS + "page", "date": PROV + "generatedAtTime"}
