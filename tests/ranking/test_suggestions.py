import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.graph.neighbours import Near, Neighbourhood, Node, SimilarPaper
from pipeline.properties import Property
from pipeline.ranking.ranker import Ranker
from pipeline.ranking.suggestions import Outcome, Suggestions
from pipeline.ranking.vocabulary import KnownTerm
from pipeline.reading.document import Document, Paragraph, Section
from tests.ranking.papers import STUDY, paper, scores, suggest

NAME, ACTIVITY, SPECIES, SITE, TYPE = Property


def test_the_first_paper_of_a_new_install_gets_its_own_values_first():
    found = suggest(STUDY).by_property
    assert {s.value: s.label for s in found[NAME][:3]} == {"velutamide A": "1", "velutamide B": "2", "lupeol": "3"}
    assert [found[prop][0].value for prop in (ACTIVITY, SPECIES, SITE, TYPE)] == [
        "Antifungal",
        "Piper aduncum (Piperaceae)",
        "Manaus/AM",
        "Plant Isolated",
    ]


@pytest.mark.parametrize(
    ("prop", "value"),
    [
        (NAME, "methanol"),
        (NAME, "Nystatin"),
        (ACTIVITY, "Cytotoxic"),
        (ACTIVITY, "Insecticidal"),
        (SPECIES, "Cladosporium cladosporioides (Cladosporiaceae)"),
        (SPECIES, "Piper nigrum (Piperaceae)"),
        (SITE, "Campinas/SP"),
        (SITE, "Belem/PA"),
    ],
)
def test_solvents_controls_targets_and_addresses_are_unlikely(prop, value):
    assert scores(suggest(STUDY), prop)[value] < 0.25


def test_a_suggestion_has_its_sentence_page_and_reasons():
    site = suggest(STUDY).by_property[SITE][0]
    assert site.evidence[0].text == "Leaves of P. aduncum were collected in Manaus, Amazonas, Brazil."
    assert site.evidence[0].page == 4
    assert "Given as the place of collection" in site.why


def test_compounds_are_linked_to_their_species_and_outcomes():
    found = suggest(STUDY)
    assert {link.name for link in found.links} == {"velutamide A", "velutamide B", "lupeol"}
    assert {link.species for link in found.links} == {"Piper aduncum (Piperaceae)"}
    assert {link.name: link.outcome for link in found.activity_links if link.activity == "Antifungal"} == {
        "velutamide A": Outcome.ACTIVE,
        "velutamide B": Outcome.INACTIVE,
        None: Outcome.WEAK,
    }


def test_each_compound_goes_with_the_species_that_gave_it():
    two = paper(
        "Constituents of Piper aduncum and Psidium guajava",
        abstract="Lupeol (1) was isolated from Piper aduncum, and betulin (2) from Psidium guajava.",
    )
    assert {(link.name.lower(), link.species.split()[0]) for link in suggest(two).links} == {
        ("lupeol", "Piper"),
        ("betulin", "Psidium"),
    }


def test_an_oils_activity_lands_on_none_of_its_constituents():
    constituents = ["α-Pinene", "Limonene", "Linalool", "Menthol", "Germacrene D", "Bornyl acetate"]
    oil = paper(
        "The antioxidant essential oil of Mentha piperita",
        abstract="The essential oil, rich in menthol, showed strong antioxidant activity. "
        "The antioxidant activity shown may be due to limonene. Linalool has shown antioxidant activity [12].",
        table="Compound\tRI\t%\n" + "\n".join(f"{name}\t1000\t12.5" for name in constituents),
        results="The oil was pale. " * 300,
    )
    found = suggest(oil)
    assert {value.lower() for value, score in scores(found, NAME).items() if score > 0.3} == {
        name.lower() for name in constituents
    }
    assert [(link.name, link.activity) for link in found.activity_links] == [(None, "Antioxidant")]


def test_a_microbe_comes_before_its_host():
    found = suggest(
        paper(
            "Metabolites of Xylaria sp., an endophytic fungus of Piper aduncum",
            abstract="Xylaria sp. was isolated from the leaves of Piper aduncum. Its culture broth gave mellein.",
        )
    ).by_property
    assert (found[SPECIES][0].value, found[SPECIES][0].host) == (
        "Xylaria sp. (Xylariaceae)",
        "Piper aduncum (Piperaceae)",
    )
    assert found[TYPE][0].value == "Microorganism isolated"


@pytest.mark.parametrize(
    ("term", "ours"),
    [
        (KnownTerm(NAME, "Lup-20(29)-en-3β-ol", ("Lupeol",)), "lupeol"),
        (KnownTerm(NAME, "Fagarasterol; lupeol"), "lupeol"),
        (KnownTerm(SPECIES, "Piper aduncun"), "Piper aduncum (Piperaceae)"),
        (KnownTerm(SITE, "MANAUS/AM"), "Manaus/AM"),
        (KnownTerm(ACTIVITY, "Fungicidal"), "Antifungal"),
    ],
)
def test_a_known_term_is_offered_once_in_the_groups_spelling(term, ours):
    offered = scores(suggest(STUDY, [term]), term.property)
    assert offered[term.value] > 0.3
    assert ours not in offered


def test_another_member_of_a_series_is_not_taken_for_a_known_one():
    offered = scores(suggest(STUDY, [KnownTerm(NAME, "velutamide C")]), NAME)
    assert "velutamide A" in offered
    assert "velutamide C" not in offered


def test_a_known_term_is_found_where_no_pattern_would():
    study = paper("A pigment", abstract="Dragon red was isolated, and showed fin regrowth activity.")
    found = suggest(study, [KnownTerm(NAME, "Dragon red"), KnownTerm(ACTIVITY, "Fin regrowth")])
    assert (found.by_property[NAME][0].value, found.by_property[ACTIVITY][0].value) == ("Dragon red", "Fin regrowth")


def test_a_value_of_similar_papers_is_offered_and_rises_with_their_number():
    def offered(count):
        value = frozenset({Node(ACTIVITY, "Sedative")})
        papers = [SimilarPaper(f"p{n}", 0.9, value if n < count else frozenset()) for n in range(6)]
        near = Neighbourhood({ACTIVITY: [Near("Sedative", 0.9)]}, papers)
        found = suggest(STUDY, [KnownTerm(ACTIVITY, "Sedative", papers=count)], near).by_property[ACTIVITY]
        return next(suggestion for suggestion in found if suggestion.value == "Sedative")

    assert 0 < offered(1).score < offered(2).score < offered(5).score
    assert offered(2).similar_papers == ("p0", "p1")
    assert "Similar papers have it" in offered(5).why


def test_suggestions_and_rankers_survive_a_round_trip():
    found = suggest(STUDY)
    assert msgspec.json.decode(msgspec.json.encode(found), type=Suggestions) == found
    assert suggest(STUDY, ranker=Ranker.load(Ranker.shipped().dump())) == found


@pytest.mark.parametrize("data", [b"", b"[]", b'{"format": 99}', b'{"format": 1, "weights": 3}'])
def test_a_foreign_file_is_no_ranker(data):
    with pytest.raises(ValueError, match="ranker"):
        Ranker.load(data)


PIECES = st.sampled_from(
    [
        *" ".join(paragraph.text for paragraph in STUDY.paragraphs).split(),
        *(
            "A-C",
            "(1-3)",
            "3,4-",
            "β-",
            "acids",
            "sp.",
            "(",
            ")",
            "[",
            "\n",
            "\t",
            "12°30′S",
            "45°W",
            "İ",
            "ß",
            "State",
        ),
    ]
)
PROSE = st.lists(PIECES | st.text(max_size=6), max_size=40).map(" ".join)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.builds(Paragraph, PROSE, st.sampled_from(list(Section))), max_size=4))
def test_any_text_gives_ordered_probabilities_and_evidence_that_is_in_it(paragraphs):
    terms = [KnownTerm(prop, value) for prop in Property for value in ("lupeol", "Manaus/AM", "*", "Piper sp.")]
    for found in suggest(Document(tuple(paragraphs)), terms).by_property.values():
        chances = [suggestion.score for suggestion in found]
        assert chances == sorted(chances, reverse=True)
        assert all(0 <= chance <= 1 for chance in chances)
        assert len({suggestion.value for suggestion in found}) == len(found) <= 50
        for evidence in (evidence for suggestion in found for evidence in suggestion.evidence):
            mention = paragraphs[evidence.paragraph].text[evidence.start : evidence.end]
            assert mention.strip()
            assert mention.strip() in evidence.text


def test_two_results_joined_by_and_each_keep_their_own_compound():
    joined = paper(
        "Antifungal and cytotoxic triterpenes from Piper aduncum",
        abstract="Lupeol (1) and betulin (2) were isolated from Piper aduncum. "
        "Compound 1 showed antifungal activity, and compound 2 was cytotoxic to HeLa cells.",
    )
    assert {(link.name.lower(), link.activity) for link in suggest(joined).activity_links} == {
        ("lupeol", "Antifungal"),
        ("betulin", "Cytotoxic"),
    }


def test_a_known_activity_is_found_when_its_words_are_in_another_order():
    study = paper("A plant", abstract="The compounds inhibited the elongation of lettuce roots at 5 µM.")
    terms = [KnownTerm(ACTIVITY, "Root elongation inhibition"), KnownTerm(ACTIVITY, "Root hair formation")]
    found = {s.value: s.evidence for s in suggest(study, terms).by_property[ACTIVITY]}
    assert "lettuce" in found["Root elongation inhibition"][0].text and not found.get("Root hair formation")
    grown = paper("A plant", abstract="The elongation of the roots was measured daily.")
    assert not any(s.evidence for s in suggest(grown, terms).by_property[ACTIVITY])


@pytest.mark.parametrize(
    "where", ["in Lavras, 230 km from Belo Horizonte, MG", "at the Agronomic Institute of Belo Horizonte, Lavras, MG"]
)
def test_a_landmark_or_an_institutes_name_is_not_the_site(where):
    assert (
        suggest(paper("A plant", methods=f"Leaves were collected {where}.")).by_property[SITE][0].value == "Lavras/MG"
    )
