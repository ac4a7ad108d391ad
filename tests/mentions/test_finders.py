import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.mentions import labels
from pipeline.mentions.activities import find_activities
from pipeline.mentions.compounds import find_compounds
from pipeline.mentions.coordinates import find_positions
from pipeline.mentions.facts import Facts, facts, starter_values
from pipeline.mentions.places import find_places
from pipeline.mentions.species import find_species
from pipeline.mentions.text import Text
from pipeline.mentions.wordlists import wordlist
from pipeline.properties import Property
from pipeline.reading.document import Document, Paragraph, Section


def found(finder, prose):
    return {finding.value: finding for finding in finder(Text(Document((Paragraph(prose, Section.RESULTS),))))}


@pytest.mark.parametrize(
    "name",
    [
        "lupeol",
        "betulinic acid",
        "bornyl acetate",
        "germacrene D",
        "(−)-epicatechin",
        "5,7,4′-trihydroxy-3′-methoxyflavone",
        "kaempferol 3-O-α-L-rhamnopyranosyl-(1→6)-β-D-glucopyranoside",
        "methyl 3,4-dihydroxybenzoate",
        "3,5-dicaffeoylquinic acid methyl ester",
        "3 beta,7 beta-dihydroxyergost-5-en-24-one",
        "ácido ursólico",
    ],
)
def test_a_compound_is_read_whole(name):
    assert list(found(find_compounds, f"The bark gave {name}, as white needles.")) == [name]


def test_a_prefix_that_is_printed_last_is_put_first():
    assert list(found(find_compounds, "3\tOcimene<(Z)-beta->\t10.05")) == ["(Z)-beta-ocimene"]


def test_classes_and_ordinary_words_are_no_compounds():
    assert not found(find_compounds, "We examine the protein, the flavonoids and a terpene within the baseline zone.")


@pytest.mark.parametrize(
    ("prose", "numbered"),
    [
        ("velutinols A–C (1–3) were new", {"velutinol A": "1", "velutinol B": "2", "velutinol C": "3"}),
        ("velutinic acids B (2) and D (5a) were new", {"velutinic acid B": "2", "velutinic acid D": "5a"}),
        ("velutins II-IV were new", {"velutin II": None, "velutin III": None, "velutin IV": None}),
        ("velutin A (4), and A large yield", {"velutin A": "4"}),
    ],
)
def test_a_series_is_expanded_with_its_numbers(prose, numbered):
    assert {value: finding.label for value, finding in found(find_compounds, prose).items()} == numbered


def test_a_compound_is_followed_by_its_number():
    prose = "It gave lupeol (1) and betulin (2). Compound 2 was active. We took 1 mg."
    compounds = found(find_compounds, prose)
    assert [prose[start:end] for start, end, _ in compounds["betulin"].mentions] == ["betulin", "2"]
    assert len(compounds["lupeol"].mentions) == 1


def test_a_misread_name_is_doubtful():
    compounds = found(find_compounds, "It gave 30,40-dimethoxyflavone and 3′,5′-dimethoxyflavone.")
    assert [finding.doubtful for finding in compounds.values()] == [True, False]


@settings(derandomize=True)
@given(st.integers(1, 90), st.integers(1, 30), st.sampled_from(["-", "–", "--", " to "]))
def test_a_range_of_labels_has_every_number(first, more, dash):
    assert labels.expand(f"{first}{dash}{first + more}") == [str(n) for n in range(first, first + more + 1)]


def test_an_abbreviation_joins_its_binomial():
    species = found(find_species, "Piper aduncum L. and Psidium guajava grow here. P. aduncum gave an oil.")
    assert {value: len(finding.mentions) for value, finding in species.items()} == {
        "Piper aduncum (Piperaceae)": 2,
        "Psidium guajava (Myrtaceae)": 1,
    }


@pytest.mark.parametrize(
    ("prose", "value"),
    [
        ("Leaves of Mentha × piperita were dried.", "Mentha piperita (Lamiaceae)"),
        ("The fungus Xylaria sp. was grown.", "Xylaria sp. (Xylariaceae)"),
        ("Oil from Ocimum sanctum Linn. is sold.", "Ocimum sanctum (Lamiaceae)"),
        ("Bark of Velutaria imaginaria (Rutaceae) was dried.", "Velutaria imaginaria (Rutaceae)"),
        ("It was tested on S. aureus.", "Staphylococcus aureus (Staphylococcaceae)"),
        ("A Bacillus sp. was grown.", "Bacillus sp. (Bacillaceae)"),
        ("The shrub Leucothoe imaginaria was dried.", "Leucothoe imaginaria (Ericaceae)"),
        ("Leaves of Ageratum conyoides were dried.", "Ageratum conyzoides (Asteraceae)"),
        ("Bark of Cinchonu officinalis (Rubiaceae) was dried.", "Cinchona officinalis (Rubiaceae)"),
    ],
)
def test_a_species_is_given_with_its_family(prose, value):
    assert list(found(find_species, prose)) == [value]


def test_a_mended_species_is_doubtful_and_one_that_ncbi_merely_lacks_is_kept():
    species = found(find_species, "Ageratum conyoides, Olea capensis and Swietenia microphylla were dried.")
    assert {value.split(" (")[0]: finding.doubtful for value, finding in species.items()} == {
        "Ageratum conyzoides": True,
        "Olea capensis": False,
        "Swietenia microphylla": False,
    }


def test_each_microbe_gets_its_own_host():
    species = found(
        find_species, "The endophytes Xylaria sp., from Piper aduncum, and Phoma sp., from Senna alata, were grown."
    )
    assert [finding.host for finding in species.values() if finding.host] == [
        "Piper aduncum (Piperaceae)",
        "Senna alata (Fabaceae)",
    ]


def test_an_endophyte_is_given_with_its_host():
    species = found(find_species, "Xylaria sp., an endophytic fungus of Piper aduncum, was grown.")
    assert species["Xylaria sp. (Xylariaceae)"].host == "Piper aduncum (Piperaceae)"


@pytest.mark.parametrize(
    ("where", "site"),
    [
        ("in Ribeirão Preto, São Paulo, Brazil", "Ribeirao Preto/SP"),
        ("in Rio Claro-RJ", "Rio Claro/RJ"),
        ("near Kunming, Yunnan Province, China", "Kunming/China"),
        ("in Yunnan Province, China", "Yunnan/China"),
        ("in the State of Minas Gerais", "N/A/MG"),
        ("at Zelverhoopa, Kenya", "Zelverhoopa/Kenya"),
        ("in Madagascar", "N/A/Madagascar"),
        ("in Vigosa, MG, Brazil", "Vicosa/MG"),
        ("in Minis Gerais, Brazil", "N/A/MG"),
        ("in Santa atarina, Brazil", "N/A/SC"),
        ("in Korup National Park", "Mundemba/Cameroon"),
        ("in the Lantern Forest Reserve, Kenya", "Lantern Forest Reserve/Kenya"),
        ("at 3°06′07″S, 60°01′30″W", "Manaus/AM"),
    ],
)
def test_a_site_is_written_in_the_standard_form(where, site):
    assert site in found(find_places, f"The leaves were collected {where}.")


def test_a_reserve_stands_for_its_town_only_where_the_paper_gives_none():
    alone = found(find_places, "The leaves were collected in the Serra do Cipó, Minas Gerais.")
    assert alone["Santana do Riacho/MG"].doubtful and "Cipo/BA" not in alone
    assert "Santana do Riacho/MG" not in found(find_places, "It was collected in the Serra do Cipó, Jaboticatubas, MG.")


def test_every_listed_reserve_has_a_town_in_the_gazetteer():
    assert [site for site in wordlist("reserves") if not facts(Property.SITE, site).geonames_id] == []


@pytest.mark.parametrize(
    ("site", "latitude", "longitude"),
    [("N/A/MG", -19, -44), ("N/A/Madagascar", -20, 47), ("Kenya", 0, 36), ("Korup National Park/Cameroon", 5, 9)],
)
def test_states_countries_and_reserves_have_a_position(site, latitude, longitude):
    known = facts(Property.SITE, site)
    assert (known.latitude, known.longitude) == pytest.approx((latitude, longitude), abs=2)


@settings(derandomize=True)
@given(st.integers(0, 89), st.integers(0, 179), st.integers(0, 59), st.sampled_from("NS"), st.sampled_from("EW"))
def test_coordinates_are_read_as_printed(north, east, minutes, pole, side):
    [position] = find_positions(f"({north}°{minutes:02}′{pole}; {east}°{minutes:02}′{side})")
    assert position.latitude == pytest.approx((north + minutes / 60) * (1 if pole == "N" else -1))
    assert position.longitude == pytest.approx((east + minutes / 60) * (1 if side == "E" else -1))


@pytest.mark.parametrize(
    ("prose", "activities"),
    [
        ("It was active in the DPPH test.", ["Antioxidant"]),
        ("Mostrou atividade antifúngica.", ["Antifungal"]),
        ("It inhibited tyrosinase, with an increase in yield.", ["Inhibition of Tyrosinase"]),
        ("It inhibits cathepsins K and L.", ["Inhibition of Cathepsin K", "Inhibition of Cathepsin L"]),
        ("The cells were digested with collagenase.", []),
    ],
)
def test_activities_are_named_or_implied(prose, activities):
    assert list(found(find_activities, prose)) == activities


def test_facts_of_typed_values():
    assert facts(Property.SPECIES, "mentha piperita") == Facts("Lamiaceae", 34256)
    assert facts(Property.SPECIES, "Piper imaginarium") == Facts("Piperaceae")
    assert facts(Property.SITE, "Kunming/China").latitude == pytest.approx(25, abs=0.2)
    assert facts(Property.SITE, "Rio Claro/SP").geonames_id != facts(Property.SITE, "Rio Claro/RJ").geonames_id
    assert facts(Property.SITE, "Nowhere/XX") == facts(Property.NAME, "lupeol") == Facts()
    assert len(starter_values(Property.TYPE)) == 5


@settings(derandomize=True)
@given(st.sampled_from(list(Property)), st.text(max_size=40))
def test_any_typed_value_has_facts(prop, value):
    assert isinstance(facts(prop, value), Facts)
