"""Bring a home's database up to this release, keeping a way back."""

import sys

from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from curation import backups
from curation.locks import Lock
from natuke_web import home


def upgrade() -> None:
    try:
        if not _pending():
            return
    except OperationalError as error:
        raise home.HomeError(f"The database did not answer: {error}") from error
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [Lock.MIGRATIONS.value])
        if _pending():
            if "curation_paper" in connection.introspection.table_names():
                file = home.folder("backups") / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.zip"
                print(f"Backing up to {file} before upgrading the database", file=sys.stderr)
                backups.create(file)
            call_command("migrate", verbosity=0, skip_checks=True)
        cursor.execute("SELECT pg_advisory_unlock(%s)", [Lock.MIGRATIONS.value])


def _pending() -> bool:
    executor = MigrationExecutor(connection)
    if any(app == "curation" for app, _ in set(executor.loader.applied_migrations) - set(executor.loader.graph.nodes)):
        raise home.HomeError("This database was written by a later release of NatUKE. Use that release.")
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))
