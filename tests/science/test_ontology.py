import pytest

from pipeline.ontology import readers, related
from pipeline.ontology.analogy import AnalogyDefiner
from pipeline.ontology.builtin import builtin
from pipeline.ontology.concepts import Concept, Ontology
from pipeline.ontology.defining import Definer
from pipeline.reading.document import UnreadableError

OBO = b"""format-version: 1.2\r\nontology: x\r\n\r\n[Term]\r\nid: X:1\r\nname: organ\r\n\r\n[Term]\r\nid: X:2\r\nname: leaf\r
synonym: "folha" EXACT []\r\nis_a: X:1 ! organ\r\n\r\n[Term]\r\nid: X:3\r\nname: gone\r\nis_obsolete: true\r\n"""
TURTLE = b"""@prefix o: <http://purl.obolibrary.org/obo/> . @prefix r: <http://www.w3.org/2000/01/rdf-schema#> .
o:X_1 a r:Class ; r:label "organ" . o:X_2 r:subClassOf o:X_1 ; r:label "folha"@pt, "leaf"@en ."""
OWL = b"""<?xml version="1.0"?><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="http://www.w3.org/2002/07/owl#"
xmlns:r="http://www.w3.org/2000/01/rdf-schema#" xmlns:i="http://www.geneontology.org/formats/oboInOwl#">
<owl:Class rdf:about="http://purl.obolibrary.org/obo/X_1"><r:label>organ</r:label></owl:Class>
<owl:Class rdf:about="http://purl.obolibrary.org/obo/X_2"><r:label>leaf</r:label><i:hasExactSynonym>folha</i:hasExactSynonym>
<r:subClassOf rdf:resource="http://purl.obolibrary.org/obo/X_1"/></owl:Class></rdf:RDF>"""


@pytest.mark.parametrize(("name", "data"), [("a.obo", OBO), ("a.ttl", TURTLE), ("a.owl", OWL), ("b.owl", TURTLE)])
def test_class_trees_are_read_alike_from_every_format(name, data):
    assert readers.read(name, data) == [Concept("X:1", "organ"), Concept("X:2", "leaf", ("folha",), ("X:1",))]


def test_a_mesh_heading_has_a_parent_in_each_of_its_trees():
    tree = Ontology(readers.read("mtrees.bin", b"Body;A01\nFace;A01.456\nEye;A01.456.505\nSenses;A09\nEye;A09.371\n"))
    assert [tree.label(parent) for parent in tree.parents(tree.named("eye")[0])] == ["Face", "Senses"]


def rf2(kind, header, *rows):
    lines = [
        f"id effectiveTime active moduleId {header}".split(),
        *([row[0], "20240101", row[1], "1", *row[2:]] for row in rows),
    ]
    return f"sct2_{kind}_Snapshot_INT_20240101.txt", "\r\n".join("\t".join(map(str, line)) for line in lines).encode()


SNAPSHOT = [
    rf2("Concept", "definitionStatusId", (10, 1, 0), (20, 1, 0), (30, 0, 0)),
    rf2(
        "Description",
        "conceptId languageCode typeId term caseSignificanceId",
        (1, 1, 10, "en", 900000000000013009, '"Broken" bone', 0),
        (2, 1, 10, "en", 900000000000003001, "Fracture (disorder)", 0),
        (3, 1, 30, "en", 900000000000003001, "Retired (disorder)", 0),
    ),
    rf2(
        "Relationship",
        "sourceId destinationId relationshipGroup typeId characteristicTypeId modifierId",
        (4, 1, 10, 20, 0, 116680003, 0, 0),
        (5, 0, 10, 30, 0, 116680003, 0, 0),
        (6, 1, 10, 20, 1, 363698007, 0, 0),
    ),
]


def test_rf2_gives_the_active_concepts_with_their_active_relationships():
    [concept] = Ontology(readers.read_rf2(SNAPSHOT)).concepts.values()
    assert concept == Concept(
        "SCTID:10", "Fracture", ('"Broken" bone',), ("SCTID:20",), (("SCTID:363698007", "SCTID:20"),)
    )
    with pytest.raises(UnreadableError, match="Concept file is missing"):
        readers.read_rf2(SNAPSHOT[1:])


@pytest.mark.parametrize(
    ("name", "data"),
    [("a.obo", b""), ("a.ttl", b"<a> <b"), ("a.txt", b"hello"), ("a.csv", b"x,y\n1,2"), ("a.doc", b"x")],
)
def test_a_file_that_is_no_vocabulary_is_refused(name, data):
    with pytest.raises(UnreadableError):
        readers.read(name, data)


@pytest.fixture(scope="module")
def traits():
    parts, qualities = (
        ["leaf", "stem", "root", "seed", "fruit", "petal", "bark", "tuber"],
        ["length", "width", "colour"],
    )
    concepts = [Concept(f"P:{part}", part) for part in parts] + [
        Concept(f"Q:{quality}", quality) for quality in qualities
    ]
    concepts += [Concept(f"T:{part}", f"{part} trait", attributes=(("entity", f"P:{part}"),)) for part in parts]
    pairs = [(part, quality) for part in parts for quality in qualities if (part, quality) != ("tuber", "width")]
    return Ontology(
        concepts
        + [
            Concept(f"T:{p}-{q}", f"{p} {q}", (), (f"T:{p}",), (("entity", f"P:{p}"), ("quality", f"Q:{q}")))
            for p, q in pairs
        ]
    )


def test_a_new_term_is_defined_the_way_its_siblings_are(traits):
    found = Definer(traits).define("Tuber width")
    assert (found.parents[0].id, {(a.relation, a.id) for a in found.attributes}) == (
        "T:tuber",
        {("entity", "P:tuber"), ("quality", "Q:width")},
    )
    assert found.grammar(traits).startswith(
        "T:tuber |tuber trait| : "
    ) and "quality |quality| = Q:width |width|" in found.grammar(traits)


def test_the_analogy_gives_each_relation_a_target_from_the_right_vocabulary(traits):
    found = AnalogyDefiner(traits).define("tuber width")
    assert found.attributes and {(a.relation, a.id[0]) for a in found.attributes} <= {("entity", "P"), ("quality", "Q")}


def test_ndcg_is_one_for_the_best_order_and_less_for_others():
    assert related.ndcg([2, 1, 0], [0, 1, 2]) == 1
    assert related.ndcg([0, 2], [2, 0]) == pytest.approx(0.6309, abs=1e-4)


def test_stray_spaces_and_case_in_a_table_of_definitions_change_nothing():
    table = "Term;Label;Relation;Target\nT:1;leaf\u00a0length\0;Entity ;P:1".encode()
    assert readers.read("a.csv", table)[0] == Concept("T:1", "leaf length", attributes=(("entity", "P:1"),))


def test_an_inhibition_is_never_offered_as_a_kind_of_enzyme():
    parents = [
        parent.label.lower() for parent in Definer(builtin()).define("inhibition of cysteine protease X").parents
    ]
    assert len(parents) > 1 and all("inhibition" in label for label in parents)
