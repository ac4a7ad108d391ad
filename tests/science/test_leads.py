from dataclasses import replace

import networkx as nx
import pytest

from pipeline.graph.neighbours import Node
from pipeline.leads import importance
from pipeline.leads.evaluation import evaluate
from pipeline.leads.knowledge import Link, Report

FAMILIES = [
    ("c1ccc2OCOc2c1", "Piper", "Antifungal"),
    ("N1CCCCC1", "Senna", "Sedative"),
    ("C1=CC(=O)OC1", "Croton", "Cytotoxic"),
]
REPORTS = [
    Report(f"{genus}{size}", 2000 + size, "C" * size + core, "", f"{genus} {epithet}", (activity,), (genus,))
    for core, genus, activity in FAMILIES
    for size, epithet in enumerate(["alba", "nigra", "minor", "rubra", "lutea", "major"], 1)
]


def test_later_links_that_follow_structure_and_taxon_are_foreseen_and_popularity_cannot_tell():
    found = evaluate(REPORTS, 2004, {"citations": {"Piper5": 9}})
    assert found.positives == {"compound-activity": 6, "species-activity": 6, "species-compound": 6}
    assert {figures["natuke"].auc for kind, figures in found.figures.items() if kind != "species-compound"} == {1}
    assert {figures["popularity"].auc for figures in found.figures.values()} == {0.5}
    assert (
        found.figures["compound-activity"]["node2vec"].auc > 0.9
        and found.figures["compound-activity"]["distmult"].auc > 0.6
    )
    assert found.table[0] == [
        "source",
        "target",
        "source_st",
        "target_st",
        "origin_db",
        "ig",
        "eigenvector",
        "betweenness",
        "jaccard",
        "mentions",
        "citations",
        "IMP_manh",
    ]


def test_nothing_is_learned_from_after_the_year():
    swapped = {"Antifungal": "Sedative", "Sedative": "Cytotoxic", "Cytotoxic": "Antifungal"}
    reports = [replace(r, activities=(swapped[r.activities[0]],)) if r.year > 2004 else r for r in REPORTS]
    assert evaluate(reports, 2004, methods=["natuke"]).figures["compound-activity"]["natuke"].auc < 0.5


def test_a_year_with_nothing_after_it_is_refused():
    with pytest.raises(ValueError, match="after it"):
        evaluate(REPORTS, 2050)


def test_a_bridge_between_unlike_parts_matters_more_than_a_link_within_one():
    network = nx.relabel_nodes(
        nx.disjoint_union(nx.cycle_graph(5), nx.cycle_graph(5)), lambda number: Node("name", str(number))
    )
    within, bridge = (Link(Node("name", "0"), Node("name", end)) for end in "27")
    parts = importance.components(network, [within, bridge])
    assert parts["betweenness"][1] > parts["betweenness"][0] and parts["jaccard"][1] > parts["jaccard"][0]


def test_betweenness_is_networkxs():
    network = nx.relabel_nodes(nx.gnm_random_graph(40, 50, seed=1), lambda number: Node("name", str(number)))
    links, expected = [Link(*edge) for edge in network.edges], nx.edge_betweenness_centrality(network)
    assert importance.components(network, links)["betweenness"] == pytest.approx([expected[link] for link in links])
