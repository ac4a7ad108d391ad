"""Stored files. Each is named by its checksum and never changes, so any copy can be verified."""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import IO, BinaryIO, cast

from django.core.files.base import ContentFile, File
from django.core.files.storage import FileSystemStorage, default_storage


@contextmanager
def replacing(target: Path) -> Iterator[BinaryIO]:
    """The file appears whole or not at all, is private, and is on the disk before anyone is told that it is saved."""
    try:
        descriptor, partial = tempfile.mkstemp(dir=target.parent, prefix=".")
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(target)) from error
    try:
        with os.fdopen(descriptor, "w+b") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(partial).replace(target)
    finally:
        Path(partial).unlink(missing_ok=True)
    folder = os.open(target.parent, os.O_RDONLY)
    os.fsync(folder)
    os.close(folder)


class DurableStorage(FileSystemStorage):
    def _save(self, name: str, content: "File[bytes]") -> str:
        target = Path(self.path(name))
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(target) as file:
            file.writelines(content.chunks())
        return name

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def checksum_of(file: IO[bytes]) -> str:
    return hashlib.file_digest(cast(BufferedReader, file), "sha256").hexdigest()


def checksum_in(name: str) -> str:
    return name.rpartition("/")[2]


def store(folder: str, data: bytes) -> str:
    return default_storage.save(f"{folder}/{checksum(data)}", ContentFile(data))


def fetch(name: str) -> bytes:
    with default_storage.open(name) as file:
        return bytes(file.read())


def names() -> Iterator[str]:
    for folder in default_storage.listdir("")[0]:
        yield from (f"{folder}/{name}" for name in default_storage.listdir(folder)[1] if not name.startswith("."))
