from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from pipeline.graph.neighbours import Node
from pipeline.properties import Property
from pipeline.ranking.features import features
from pipeline.ranking.labelling import label_all
from pipeline.ranking.ranker import Ranker
from pipeline.ranking.scoring import Weights
from pipeline.ranking.survey import survey
from pipeline.ranking.training import Example, adapt
from pipeline.ranking.vocabulary import KnownTerm, Vocabulary
from tests.ranking.papers import STUDY, paper, scores, suggest

NAME, ACTIVITY, SPECIES, SITE, TYPE = Property
LUPEOL = frozenset({Node(NAME, "lupeol")})
AMIDES = frozenset({Node(NAME, "velutamide A"), Node(NAME, "velutamide B")})


def terms(examples):
    counts = Counter(node for example in examples for node in example.accepted)
    return [KnownTerm(kind, key, papers=count) for (kind, key), count in counts.items()]


def adapted(examples, live=None):
    return adapt(live or Ranker.shipped(), examples, Vocabulary(terms(examples)))


def after(examples, document, prop):
    return scores(suggest(document, terms(examples), ranker=adapted(examples).ranker), prop)


@pytest.mark.parametrize("count", [0, 1, 5])
def test_papers_without_decisions_change_nothing(count):
    ranker, held_back = adapted([Example(STUDY)] * count)
    assert held_back is None
    assert suggest(STUDY, ranker=ranker) == suggest(STUDY)


def test_an_import_without_names_teaches_nothing_about_names():
    examples = [Example(STUDY, accepted=frozenset({Node(SITE, "Manaus/AM")}))] * 8
    assert after(examples, STUDY, NAME) == scores(suggest(STUDY), NAME)


def test_a_rejected_value_sinks_unless_it_was_true_but_not_recorded():
    rejected = after([Example(STUDY, accepted=AMIDES, rejected=LUPEOL)] * 6, STUDY, NAME)
    unrecorded = after([Example(STUDY, accepted=AMIDES, unrecorded=LUPEOL)] * 6, STUDY, NAME)
    assert rejected["lupeol"] < 0.5 < unrecorded["lupeol"]


def test_a_cue_is_learned_from_accepted_evidence():
    def study(place):
        return paper("A plant", methods=f"Leaves were collected at {place} and dried.")

    def example(place, site):
        node, document = Node(SITE, site), study(place)
        return Example(document, accepted=frozenset({node}), accepted_evidence={node: document.paragraphs[1].text})

    examples = [example("Lanternwood", "Cunha/SP")] * 3 + [example("Mistyfold", "Lavras/MG")] * 5
    found = suggest(study("Lanternwood"), terms(examples), ranker=adapted(examples).ranker).by_property[SITE]
    assert found[0].value == "Cunha/SP"
    assert found[0].evidence[0].text == "Leaves were collected at Lanternwood and dried."


def test_a_papers_own_labels_are_no_evidence_for_it():
    def graph_signs(copies):
        examples = [Example(STUDY, accepted=frozenset({Node(SITE, "Manaus/AM")}))] * copies
        examples += [Example(paper("A plant"), accepted=frozenset({Node(SITE, "Cunha/SP")}))] * 8
        vocabulary = Vocabulary(terms(examples))
        tables = [survey(example.document, vocabulary)[SITE] for example in examples]
        first = label_all(SITE, examples, tables, vocabulary[SITE].papers)[0][0]
        [row] = first.rows[first.right > 0]
        return {f.name for f, size in zip(features(SITE), row, strict=True) if size and f.measure == "graph"}

    assert graph_signs(1) == set()
    assert graph_signs(3) >= {"graph frequency", "graph share", "graph species cue"}


def test_no_decisions_can_turn_the_graph_against_a_value():
    examples = [Example(STUDY, accepted=AMIDES | LUPEOL)] * 5 + [Example(STUDY, rejected=AMIDES | LUPEOL)] * 25
    weights = adapted(examples).ranker.weights[NAME].by_name(NAME)
    assert all(weight > 0 for name, weight in weights.items() if name.startswith("graph") and "passed" not in name)


def test_a_ranker_that_is_clearly_worse_on_twenty_new_papers_is_held_back():
    """This group records the solvent, and its live ranker has come to know that."""
    solvents = np.array([50.0 * (feature.name == "is reagent") for feature in features(NAME)])
    live = Ranker({**Ranker.shipped().weights, NAME: Weights(solvents, 0.0)})

    def example(number):
        solvent = ["methanol", "hexane", "toluene", "acetone", "ethanol", "benzene", "pentane"][number % 7]
        isolated = f"Vel{chr(ord('a') + number)}tamides A-H (1-8) were isolated."
        study = paper("New amides", abstract=isolated, methods=f"We eluted with {solvent}.")
        return Example(study, accepted=frozenset({Node(NAME, solvent)}), fresh=True)

    usual = [Example(STUDY, accepted=AMIDES | LUPEOL)] * 40
    examples = [example(number) for number in range(20)]
    ranker, held_back = adapt(live, usual + examples, Vocabulary())
    assert ranker is live
    assert "20 newly finished papers" in held_back
    fewer = [replace(examples[0], fresh=False), *examples[1:]]
    assert adapt(live, usual + fewer, Vocabulary()).held_back is None


def test_a_state_that_other_papers_name_only_in_their_addresses_still_counts_where_it_is_the_site():
    def study(methods):
        return paper("A plant", front="Institute of Chemistry, Lavras, Minas Gerais, Brazil", methods=methods)

    elsewhere = Example(study("Leaves were collected in Manaus, AM."), accepted=frozenset({Node(SITE, "Manaus/AM")}))
    here = study("Leaves were collected in the State of Minas Gerais.")
    ranker = adapted([elsewhere] * 30).ranker
    assert not any("wasn't accepted" in why for s in suggest(here, ranker=ranker).by_property[SITE] for why in s.why)
