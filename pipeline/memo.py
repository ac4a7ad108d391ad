"""Results kept on disk under the hash of all that they depend on."""

import hashlib
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path

import msgspec

import pipeline


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(parts, order="deterministic")).hexdigest()


@cache
def code_version(*subpackages: str) -> str:
    """Changes with any code, word list or weight in these subpackages of the pipeline, or in all of it."""
    root = Path(pipeline.__file__).parent
    files = (file for name in subpackages or ("",) for file in (root / name).rglob("*"))
    return fingerprint([file.read_bytes() for file in sorted(files) if file.is_file() and file.suffix != ".pyc"])


def remembered(folder: Path, key: str, make: Callable[[], bytes]) -> bytes:
    file = folder / key
    if not file.exists():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        partial = file.with_suffix(f".{os.getpid()}")
        partial.write_bytes(make())
        partial.replace(file)
    return file.read_bytes()
