import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.properties import Property
from pipeline.spelling import fold, near, term_key

NAME, ACTIVITY, SPECIES, SITE, TYPE = Property


@pytest.mark.parametrize(
    ("prop", "a", "b"),
    [
        (NAME, "Quercetin 3-O-β-D-glucoside", "quercetin-3‐O-beta-D-glucoside"),
        (NAME, "3′,4″-dihydroxyflavone", "3', 4''-dihydroxy flavone"),
        (NAME, "(−)-catechin", "(-)-Catechin"),
        (ACTIVITY, "Anti-inflammatory", "antiinflammatory"),
        (SPECIES, "Mentha × piperita", "Mentha piperita (Lamiaceae)"),
        (SPECIES, "Xylaria spp.", "Xylaria sp"),
        (SITE, "Ribeirão Preto/SP", "ribeirao preto / sp"),
    ],
)
def test_forms_of_one_spelling_share_a_key(prop, a, b):
    assert term_key(prop, a) == term_key(prop, b)


@pytest.mark.parametrize(
    ("prop", "a", "b"),
    [
        (NAME, "quercetin", "quercitin"),
        (NAME, "dibenzyl sulphide", "dibenzyl sulfide"),
        (ACTIVITY, "Anti-inflammatory", "Anti-inflamatory"),
        (SPECIES, "Piper umbellatum", "Piper umbellata"),
        (SITE, "Araraquara/SP", "Araraquarra/SP"),
    ],
)
def test_a_slip_is_a_near_spelling(prop, a, b):
    assert near(prop, a, b)


@pytest.mark.parametrize(
    ("prop", "a", "b"),
    [
        (NAME, "α-pinene", "β-pinene"),
        (NAME, "casearin A", "casearin B"),
        (NAME, "herbarumin II", "herbarumin III"),
        (NAME, "4-hydroxymellein", "4'-hydroxymellein"),
        (NAME, "1,2-diol", "12-diol"),
        (NAME, "(+)-catechin", "(-)-catechin"),
        (NAME, "(+)-catechin", "catechin"),
        (NAME, "cis-verbenol", "trans-verbenol"),
        (NAME, "methyl gallate", "ethyl gallate"),
        (NAME, "hexadecanoic acid", "hexadecenoic acid"),
        (NAME, "vitamin E", "vitamine"),
        (ACTIVITY, "Inhibition of Cathepsin B", "Inhibition of Cathepsin L"),
        (ACTIVITY, "Inhibition of α-Glucosidase", "Inhibition of β-Glucosidase"),
        (SPECIES, "Alibertia macrophylla", "Alibertia microphylla"),
        (SPECIES, "Streptomyces sp. A12", "Streptomyces sp. A13"),
        (SITE, "Rio Claro/SP", "Rio Claro/RJ"),
    ],
)
def test_different_things_are_never_near(prop, a, b):
    assert not near(prop, a, b)


@settings(derandomize=True)
@given(st.text())
def test_folding_keeps_every_offset(text):
    assert len(fold(text)) == len(text)


@settings(derandomize=True)
@given(st.sampled_from(list(Property)), st.text(max_size=30), st.text(max_size=30))
def test_nearness_goes_both_ways(prop, a, b):
    assert near(prop, a, a)
    assert near(prop, a, b) == near(prop, b, a)


@settings(derandomize=True)
@given(st.integers(1, 40), st.integers(1, 40), st.text("abcdehilmnoprstxy", min_size=4, max_size=25))
def test_a_locant_is_never_a_slip(one, other, stem):
    assert near(NAME, f"{one}-{stem}", f"{other}-{stem}") == (one == other)
