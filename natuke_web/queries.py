"""The time limit on queries that someone is waiting for."""

from django.conf import settings
from django.db.backends.base.base import BaseDatabaseWrapper


def limit_time(connection: BaseDatabaseWrapper, **signal: object) -> None:
    """For the web server's connections. Workers and commands may take as long as they need."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT set_config('statement_timeout', %s, false)", [f"{settings.QUERY_SECONDS}s"])
