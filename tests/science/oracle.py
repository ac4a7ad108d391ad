"""EPHEN as it is published, one node at a time. The sparse code must agree with it."""

import numpy as np


def ephen_by_loop(graph, rounds=30):
    network = graph.network
    text = {paper.node: paper.text for paper in graph.papers}
    vectors = {node: text.get(node, np.zeros(graph.texts.shape[1], np.float32)) for node in network}
    for _ in range(rounds):
        new = dict(vectors)
        for node in network:
            neighbours = list(network[node])
            if neighbours:
                weights = np.array([1 / np.sqrt(network.degree[other]) for other in neighbours], np.float32)
                mean = weights @ np.array([vectors[other] for other in neighbours]) / weights.sum()
                new[node] = 0.85 * text[node] + 0.15 * mean if node in text else mean
        vectors = new
    return np.array([vectors[node] for node in graph.nodes])
