"""The NatUKE benchmark: its protocol, the methods that it compares, and its report."""
