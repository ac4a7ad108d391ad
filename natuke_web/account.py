"""The account that runs the embedded services. Postgres refuses root, so root starts them as `natuke`."""

import os
import pwd
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from natuke_web import home

NAME = "natuke"


@cache
def unprivileged() -> pwd.struct_passwd | None:
    if os.geteuid() != 0:
        return None
    if not _exists(NAME) and (useradd := shutil.which("useradd", path="/usr/sbin:/sbin")):
        subprocess.run([useradd, "--system", "--no-create-home", "--shell", "/bin/false", NAME], capture_output=True)
    return pwd.getpwnam(NAME if _exists(NAME) else "nobody")


def hand_over(folder: Path) -> None:
    """Make a folder that only the services' account can enter."""
    user = unprivileged()
    folder.mkdir(mode=0o700, exist_ok=True)
    if folder.lstat().st_uid not in (os.geteuid(), user and user.pw_uid):
        raise home.HomeError(f"{folder} belongs to another user. Run NatUKE as the user who made this home.")
    if user:
        os.chown(folder, user.pw_uid, user.pw_gid, follow_symlinks=False)


@contextmanager
def reachable(folder: Path) -> Iterator[tuple[str, tuple[int, ...]]]:
    """A path by which that account reaches its folder, and the descriptors that a child needs to use it.

    On Linux it goes through an open descriptor, so the home above it can stay closed to everyone but root.
    """
    if not unprivileged() or sys.platform != "linux":
        yield str(folder), ()
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield f"/proc/self/fd/{descriptor}", (descriptor,)
    finally:
        os.close(descriptor)


def run(command: Sequence[str | Path], log: Path, descriptors: Sequence[int] = ()) -> bool:
    """Whether it succeeded. It has a session of its own, so Ctrl-C leaves the stopping to the last one out."""
    user = unprivileged()
    try:
        with log.open("ab") as output:
            finished = subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                cwd="/",
                env={"PATH": os.defpath, "LC_ALL": "C"},
                user=user.pw_uid if user else None,
                group=user.pw_gid if user else None,
                extra_groups=[] if user else None,
                pass_fds=descriptors,
                start_new_session=True,
            )
    except PermissionError as error:
        raise home.HomeError(
            f"The unprivileged user who runs the database can't reach {command[0]}. "
            "Set NATUKE_CACHE to a folder that every user can read, such as /var/cache/natuke."
        ) from error
    return finished.returncode == 0


def _exists(name: str) -> bool:
    try:
        return bool(pwd.getpwnam(name))
    except KeyError:
        return False
