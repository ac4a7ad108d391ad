"""The NatUKE benchmark: its protocol, the methods that it compares, and its report."""

METHOD_NAMES = ("natuke", "ephen", "frequency", "metapath2vec", "deepwalk", "node2vec")
