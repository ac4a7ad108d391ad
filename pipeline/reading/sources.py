"""The papers in a file, a folder, a ZIP or a manifest. One that is bad fails when it is read, and stops no other."""

import lzma
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from unicodedata import normalize

from pipeline import sheets
from pipeline.reading import doi, limits
from pipeline.reading.document import UnreadableError

MANIFEST_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
SYSTEM_NAMES = ("__MACOSX", "Thumbs.db", "desktop.ini")
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, OSError, EOFError, NotImplementedError, ValueError)
NO_DOI = ("", "-", "na", "n/a", "none", "null")


@dataclass(frozen=True)
class Source:
    name: str
    read: Callable[[], bytes] = field(compare=False, repr=False)
    doi: str | None = None


def expand(path: Path) -> Iterator[Source]:
    if path.is_dir():
        for file in sorted(path.rglob("*")):
            # A spreadsheet in a folder lists or describes its papers, and is not one of them.
            if not file.is_dir() and _is_paper(file.relative_to(path)):
                yield from expand(file)
    elif path.suffix.lower() == ".zip":
        yield from _members(path)
    elif path.suffix.lower() in MANIFEST_SUFFIXES:
        yield from _listed(path)
    else:
        yield Source(str(path), partial(read_file, path))


def read_file(path: Path) -> bytes:
    try:
        limits.check_size(path.stat().st_size, limits.MAX_BYTES)
        return path.read_bytes()
    except (OSError, ValueError) as error:
        raise UnreadableError(f"The file can't be opened: {getattr(error, 'strerror', error)}.") from error


def _is_paper(path: PurePath) -> bool:
    hidden = any((part.startswith((".", "~$")) and part != "..") or part in SYSTEM_NAMES for part in path.parts)
    return not hidden and path.suffix.lower() not in MANIFEST_SUFFIXES


def _refused(name: str, reason: str) -> Source:
    return Source(name, partial(_refuse, reason))


def _refuse(reason: str) -> bytes:
    raise UnreadableError(reason)


def _members(path: Path) -> Iterator[Source]:
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
    except ZIP_ERRORS as error:
        yield _refused(str(path), f"The ZIP is truncated or can't be opened: {error}.")
        return
    papers = [member for member in members if not member.is_dir() and _is_paper(PurePosixPath(member.filename))]
    if len(papers) > limits.MAX_ZIP_MEMBERS:
        yield _refused(str(path), f"The ZIP has more than {limits.MAX_ZIP_MEMBERS:,} files. Split it.")
    elif _is_bomb(sum(member.file_size for member in papers), path.stat().st_size):
        yield _refused(str(path), "The ZIP unpacks to far more than papers would, and is refused.")
    elif not papers:
        yield _refused(str(path), "The ZIP holds no papers.")
    else:
        yield from (Source(f"{path}/{member.filename}", partial(_unpack, path, member)) for member in papers)


def _is_bomb(size: int, packed: int) -> bool:
    return size > limits.MAX_ZIP_BYTES or size > max(limits.MAX_BYTES, limits.MAX_ZIP_RATIO * packed)


def _unpack(path: Path, member: zipfile.ZipInfo) -> bytes:
    limits.check_size(member.file_size, limits.MAX_BYTES)
    if member.flag_bits & 1:
        raise UnreadableError("The ZIP is encrypted. Unpack it with its password first.")
    try:
        with zipfile.ZipFile(path) as archive, archive.open(member) as file:
            return file.read(member.file_size + 1)
    except ZIP_ERRORS as error:
        raise UnreadableError(f"The file is damaged inside its ZIP: {error}.") from error


def _listed(manifest: Path) -> Iterator[Source]:
    try:
        rows = sheets.read_table(manifest, ["file"])
    except sheets.SheetError as error:
        yield _refused(str(manifest), str(error))
        return
    if not rows:
        yield _refused(str(manifest), "The manifest lists no files.")
    for row in rows:
        file, written = row["file"].strip(), row.get("doi", "").strip()
        path = _locate(manifest.parent, file)
        if not file:
            if written:
                yield _refused(str(manifest), f"The row for {written} names no file.")
        elif written.lower() not in NO_DOI and not doi.normalise(written):
            yield _refused(str(path), f"{manifest.name} gives it the DOI “{written}”, which is not a DOI.")
        else:
            yield Source(str(path), partial(read_file, path), doi.normalise(written))


def _locate(folder: Path, file: str) -> Path:
    """Windows writes backslashes, and macOS an accent apart from its letter."""
    written = file.replace("\\", "/")
    forms = (folder / form for form in (written, normalize("NFC", written), normalize("NFD", written)))
    return next(filter(os.path.exists, forms), folder / written)
