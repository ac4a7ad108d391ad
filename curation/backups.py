"""A backup is a ZIP of the database's dump and every stored file.

It knows nothing of tables, so it can be made before a migration.
"""

import json
import os
import shutil
import subprocess
import tempfile
import zipfile
import zlib
from pathlib import Path

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import connection

from curation import files
from curation.refusals import RefusedError
from natuke_web import services

FORMAT = 1
DUMP, MANIFEST, FILES = "database.dump", "manifest.json", "files/"


def create(target: Path) -> list[str]:
    """Safe while people work: the dump is one snapshot, and the files that it names never change or go away.

    Returns the names of the files that were damaged already. They are kept as they are, and spoil nothing else.
    """
    with files.replacing(target) as out, zipfile.ZipFile(out, "w") as archive, tempfile.TemporaryDirectory() as folder:
        dump = Path(folder) / DUMP
        _postgres("pg_dump", "--format=custom", "--compress=zstd:1", "--no-owner", "--no-privileges", f"--file={dump}")
        archive.write(dump, DUMP)
        damaged = {}
        for name in files.names():
            with default_storage.open(name) as source, archive.open(FILES + name, "w", force_zip64=True) as copy:
                if (checksum := files.checksum_of(source)) != files.checksum_in(name):
                    damaged[FILES + name] = checksum
                source.seek(0)
                shutil.copyfileobj(source, copy)
        with dump.open("rb") as written:
            manifest = {"format": FORMAT, "database": files.checksum_of(written), "damaged": damaged}
        archive.writestr(MANIFEST, json.dumps(manifest))
    return [name.removeprefix(FILES) for name in damaged]


def restore(source: Path) -> None:
    """Replace the database, in one transaction, once every checksum of the backup has been found right."""
    with _opened(source) as archive, tempfile.TemporaryDirectory() as folder:
        for name in (name for name in archive.namelist() if name.startswith(FILES)):
            with archive.open(name) as stored:
                default_storage.save(name.removeprefix(FILES), File(stored))
        script = Path(folder) / "database.sql"
        _postgres("pg_restore", "--no-owner", f"--file={script}", archive.extract(DUMP, folder), connects=False)
        empty = "--command=DROP SCHEMA public CASCADE; CREATE SCHEMA public"
        # The passages' index is built much faster in memory. Parallel workers would need that to be shared memory.
        roomy = "--command=SET maintenance_work_mem = '1GB'; SET max_parallel_maintenance_workers = 0"
        whole = ("--no-psqlrc", "--single-transaction", "--set=ON_ERROR_STOP=1")
        _postgres("psql", *whole, roomy, empty, f"--file={script}")
    connection.close()


def holds_data() -> bool:
    tables = {"curation_user", "curation_paper", "curation_upload", "curation_dictionary", "curation_concept"}
    with connection.cursor() as cursor:
        for table in tables & set(connection.introspection.table_names()):
            cursor.execute(f"SELECT 1 FROM {table} LIMIT 1")
            if cursor.fetchone():
                return True
    return False


def check(source: Path) -> None:
    _opened(source).close()


def _opened(source: Path) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(source)
        manifest = json.loads(archive.read(MANIFEST))
        if manifest["format"] > FORMAT:
            raise RefusedError(f"{source} was made by a later release of NatUKE.")
        expected = {name: files.checksum_in(name) for name in archive.namelist() if name.startswith(FILES)}
        for name, checksum in (expected | manifest["damaged"] | {DUMP: manifest["database"]}).items():
            with archive.open(name) as member:
                if files.checksum_of(member) != checksum:
                    raise RefusedError(f"{source} is damaged: {name} does not match its checksum.")
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError) as error:
        raise RefusedError(f"{source} is damaged, or is not a NatUKE backup: {error}.") from error
    return archive


def _postgres(program: str, *arguments: str, connects: bool = True) -> None:
    database = connection.settings_dict
    names = {"NAME": "PGDATABASE", "USER": "PGUSER", "PASSWORD": "PGPASSWORD", "HOST": "PGHOST", "PORT": "PGPORT"}
    login = {variable: str(database[key]) for key, variable in names.items() if database[key] and connects}
    login |= {f"PG{name.upper()}": str(value) for name, value in database["OPTIONS"].items()}
    done = subprocess.run(
        [services.program(program), *arguments], env=os.environ | login, capture_output=True, text=True
    )
    if done.returncode:
        raise RefusedError(f"{program} failed: {done.stderr.strip()}")
