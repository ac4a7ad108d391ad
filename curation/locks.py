"""Things that happen one at a time across all processes. Jobs and papers have locks of their own."""

from enum import IntEnum

from django.db import connection


class Lock(IntEnum):
    LIVE_STAGE = 1
    ACCOUNTS = 2
    MIGRATIONS = 3
    VOCABULARY = 4


def hold(lock: Lock) -> None:
    """Until the transaction ends."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [int(lock)])
