"""The embedded Postgres and Redis: started by the first command that needs them, and stopped by the last."""

import fcntl
import os
import shutil
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from natuke_web import account, home
from pipeline.downloads import conda_prefix

POSTGRES_MAJOR = "18"
DATABASE_USER = "natuke"
PATIENCE = 120


def program(name: str) -> Path:
    specs = [f"postgresql {POSTGRES_MAJOR}.*", "pgvector 0.8.*", "redis-server"]
    return conda_prefix(f"services-pg{POSTGRES_MAJOR}", specs) / "bin" / name


def has_database() -> bool:
    return bool(os.environ.get("DATABASE_URL")) or os.path.exists(home.path() / "postgres")  # noqa: PTH110


@contextmanager
def running() -> Iterator[None]:
    """Every user of the services holds a shared lock, so whoever can make it exclusive is the last one."""
    home.create()
    with (home.folder("run") / "users.lock").open("w") as users:
        fcntl.flock(users, fcntl.LOCK_SH)
        try:
            start()
            yield
        finally:
            with _turn(), suppress(BlockingIOError):
                fcntl.flock(users, fcntl.LOCK_UN)
                fcntl.flock(users, fcntl.LOCK_EX | fcntl.LOCK_NB)
                _stop()


def start() -> None:
    """Start whichever is not running."""
    with _turn():
        if not os.environ.get("DATABASE_URL") and not _answers(".s.PGSQL.5432"):
            _start_postgres()
        if not os.environ.get("REDIS_URL") and not _answers("redis"):
            _start_redis()


def _turn() -> FileLock:
    return FileLock(home.folder("run") / "services.lock")


def _log(service: str) -> Path:
    return home.folder("logs") / f"{service}.log"


def _failure(service: str) -> home.HomeError:
    last = "\n".join(_log(service).read_text(errors="replace").splitlines()[-6:])
    return home.HomeError(f"{service.capitalize()} did not start. From {_log(service)}:\n{last}")


def _answers(name: str) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        return probe.connect_ex(str(home.sockets() / name)) == 0


def _wait(done: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not (finished := done()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return finished


def _postgres_command(name: str, data: Path, *arguments: str) -> bool:
    with account.reachable(data) as (path, descriptors):
        return account.run([program(name), "-D", path, *arguments], _log("postgres"), descriptors)


def _create_cluster(data: Path) -> None:
    # Made under another name, so that an interrupted first start leaves nothing that looks like a database.
    draft = data.with_name("postgres.new")
    shutil.rmtree(draft, ignore_errors=True)
    account.hand_over(draft)
    locale = ("--locale-provider=builtin", "--builtin-locale=C.UTF-8", "--lc-ctype=C.UTF-8", "--encoding=UTF8")
    if not _postgres_command("initdb", draft, "-U", DATABASE_USER, "--auth=trust", *locale):
        raise _failure("postgres")
    draft.rename(data)


def _start_postgres() -> None:
    data = home.path() / "postgres"
    if not data.exists():
        _create_cluster(data)
    account.hand_over(data)
    account.hand_over(home.sockets())
    if (major := (data / "PG_VERSION").read_text().strip()) != POSTGRES_MAJOR:
        raise home.HomeError(
            f"This home was made with PostgreSQL {major}, and this release has {POSTGRES_MAJOR}. "
            "Run `backup` with the release that made it, then `restore` into an empty home with this one."
        )
    options = f"-h '' -k {home.sockets()} -p 5432 -c shared_buffers=256MB -c work_mem=32MB -c jit=off"
    options += " -c random_page_cost=1.1"
    # After a crash, the old server's processes may take a moment to go.
    if not _wait(lambda: _postgres_command("pg_ctl", data, "-o", options, "-t", str(PATIENCE), "start"), 5):
        raise _failure("postgres")


def _start_redis() -> None:
    account.hand_over(home.sockets())
    options = ["--port", "0", "--unixsocket", str(home.sockets() / "redis"), "--dir", str(home.sockets())]
    account.run(
        [program("redis-server"), *options, "--save", "", "--daemonize", "yes", "--pidfile", "pid"], _log("redis")
    )
    if not _wait(lambda: _answers("redis"), 10):
        raise _failure("redis")


def _stop() -> None:
    if _answers("redis"):
        account.run([program("redis-cli"), "-s", home.sockets() / "redis", "shutdown", "nosave"], _log("redis"))
    if _answers(".s.PGSQL.5432"):
        _postgres_command("pg_ctl", home.path() / "postgres", "-m", "fast", "-t", str(PATIENCE), "stop")
    shutil.rmtree(home.sockets(), ignore_errors=True)
