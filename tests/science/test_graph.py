import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.graph import walks
from pipeline.graph.building import GraphPaper, build
from pipeline.graph.ephen import ephen, fold_in
from pipeline.graph.held_out import held_out_neighbourhoods
from pipeline.graph.neighbours import TOPIC, Node
from pipeline.topics import fitting
from pipeline.topics.model import Topics
from pipeline.vectors import DIMENSIONS, unit
from tests.science.oracle import ephen_by_loop


def random_papers(seed, count=12):
    rng = np.random.default_rng(seed)
    return [
        GraphPaper(
            f"p{number}",
            rng.normal(size=DIMENSIONS).astype(np.float32),
            frozenset(rng.choice(8, rng.integers(1, 4), replace=False).tolist()),
            frozenset(Node(kind, f"v{rng.integers(5)}") for kind in ("species", "site")[: rng.integers(3)]),
        )
        for number in range(count)
    ]


@settings(max_examples=15)
@given(st.integers(0, 10_000), st.integers(1, 15))
def test_sparse_ephen_agrees_with_the_published_loop(seed, count):
    graph = build(random_papers(seed, count), [Node("species", "in no paper")])
    assert np.allclose(ephen(graph).vectors, ephen_by_loop(graph), atol=1e-4)


def test_a_warm_start_ends_where_a_cold_one_does():
    papers = random_papers(1)
    earlier = ephen(build([paper.uncurated() for paper in papers]))
    graph = build(papers)
    assert np.allclose(ephen(graph, {p.node: earlier[p.node] for p in papers}).vectors, ephen(graph).vectors, atol=1e-4)


def test_a_folded_in_paper_lands_where_a_retrain_would_put_it():
    *papers, new = random_papers(2, 60)
    trained, retrained = ephen(build(papers)), ephen(build([*papers, new.uncurated()]))
    degrees = [trained.graph.network.degree[topic] for topic in new.topic_nodes]
    folded = fold_in(new.text, np.array([trained[topic] for topic in new.topic_nodes]), degrees)
    assert np.linalg.norm(folded - retrained[new.node]) < np.linalg.norm(0.85 * new.text - retrained[new.node]) / 2


def test_a_held_out_paper_never_meets_a_value_that_only_it_has():
    papers = [
        *random_papers(3),
        GraphPaper("own", np.ones(DIMENSIONS, np.float32), frozenset([1]), frozenset([Node("species", "unique")])),
    ]
    near = held_out_neighbourhoods(papers, ["own"])["own"]
    assert near.values["species"] and "unique" not in dict(near.values["species"])


@pytest.mark.parametrize(("p", "back"), [(1, 1 / 4), (0.5, 2 / 5)])
def test_a_walk_follows_edges_and_steps_back_as_often_as_p_says(p, back):
    star = build([GraphPaper("hub", None, frozenset(range(4)))])
    steps = walks.walk(star.adjacency, np.ones(20_000, np.int64), 3, np.random.default_rng(0), p)
    assert set(steps[:, 1]) == {0}
    assert np.mean(steps[:, 2] == 1) == pytest.approx(back, abs=0.015)


def test_a_metapath_walk_keeps_to_one_kind_of_node():
    graph = build(random_papers(4))
    kinds = {
        (frozenset(graph.nodes[n].kind for n in row[::2]), frozenset(graph.nodes[n].kind for n in row[1::2]))
        for row in walks.metapath_walks(graph, np.random.default_rng(0))
    }
    assert kinds == {(frozenset(["paper"]), frozenset([kind])) for kind in (TOPIC, "species", "site")}


@pytest.mark.parametrize("embed", [walks.deepwalk, walks.node2vec, walks.metapath2vec, ephen])
def test_every_embedding_finds_the_value_of_a_papers_own_community_and_repeats_itself(embed):
    texts = np.eye(2, DIMENSIONS, dtype=np.float32)
    papers = [
        GraphPaper(
            f"p{n}", texts[n % 2], frozenset([n % 2, 2 + n % 4]), frozenset([Node("site", f"town {n % 2}")] * (n > 1))
        )
        for n in range(24)
    ]
    first, second = (embed(build(papers), None, 7) for _ in range(2))
    assert first.rank("site", [papers[0].node, papers[1].node], 1) == [["town 0"], ["town 1"]]
    assert np.array_equal(first.vectors, second.vectors)


def test_topics_separate_passages_survive_a_file_and_drop_what_every_paper_has():
    rng = np.random.default_rng(0)
    vectors = unit(np.repeat(np.eye(2, DIMENSIONS), 20, axis=0) + rng.normal(0, 0.01, (40, DIMENSIONS))).astype(
        np.float32
    )
    topics = fitting.fit(["fungus culture rice"] * 20 + ["leaves essential oil"] * 20, vectors)
    moulds, oils = topics.assign(vectors[:20]), topics.assign(vectors[20:])
    assert not moulds & oils and all("fungus" in topics.words[topic] for topic in moulds)
    again = Topics.load(fitting.drop_common(topics, [moulds | oils, moulds, moulds, moulds]).dump())
    assert again.assign(vectors) == oils
