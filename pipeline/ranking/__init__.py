"""From mentions and the graph to suggestions with a probability."""
