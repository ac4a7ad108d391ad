"""NATUKE_HOME: the folder that holds all of one installation's state."""

import hashlib
import os
import secrets
from pathlib import Path

import platformdirs
from filelock import FileLock


class HomeError(Exception):
    """The message says what is wrong with the installation and how to mend it."""


def path() -> Path:
    default = Path("/var/lib/natuke") if os.geteuid() == 0 else platformdirs.user_data_path("natuke")
    return Path(os.environ.get("NATUKE_HOME") or default).expanduser().resolve()


def folder(name: str) -> Path:
    """A private folder in the home. The home itself may be the user's own, so its permissions are left alone."""
    try:
        path().mkdir(mode=0o700, parents=True, exist_ok=True)
        (path() / name).mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise HomeError(f"{path()} can't be used as NATUKE_HOME: {error.strerror}.") from error
    return path() / name


def create() -> None:
    folder("files")
    file = folder("run") / "secret"
    with FileLock(file.with_suffix(".lock")):
        if not secret():
            file.write_text(secrets.token_urlsafe(50))


def secret() -> str:
    file = path() / "run" / "secret"
    return file.read_text() if os.access(file, os.R_OK) else ""


def label(purpose: str) -> str:
    """A name that differs from home to home, and that nobody else can guess."""
    return hashlib.sha256(f"{purpose} {path()} {secret()}".encode()).hexdigest()[:16]


def sockets() -> Path:
    """Outside the home, because a socket's path may not be longer than about 100 characters."""
    return Path("/tmp") / f"natuke-{label('sockets')}"
