"""How a rule says no."""


class RefusedError(Exception):
    """Nothing was changed, and the message tells the user why."""


class ConflictError(RefusedError):
    """Someone changed the same thing since the user last saw it."""
